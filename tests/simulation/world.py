"""A seeded store, the other program that uploads for it, and the server that both send to.

Times are the store's. Nothing here uses the app's own rules.
"""

import random
from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from app.core.clock import days_between
from app.core.gaps.checks import Coverage
from app.core.readings import DataType

SALES, BUYS, CLOSE = DataType
HABITS = ("at night", "as it sells", "next morning")
INSTALLED = date(2026, 1, 5)
DAY = timedelta(days=1)


def at(day, hours):
    return datetime.combine(day, time()) + timedelta(hours=hours)


@dataclass(frozen=True)
class Scenario:
    name: str
    # Its part of the stores in a full run.
    share: float
    # The chance that a failure starts on a given day, and that the PC stays off on one.
    failing: float = 0.04
    pc_off: float = 0


PC_ON = Scenario("The PC is on during each trading day", 0.4)
PC_OFF = Scenario("It is also off on one day in ten", 0.4, pc_off=0.1)
NEVER_FAILS = Scenario("The same, and the other program never fails", 0.2, failing=0, pc_off=0.1)
SCENARIOS = PC_ON, PC_OFF, NEVER_FAILS


class Store:
    """`lines[kind][day]` has the hour of each line. A line's code is its place in that list."""

    def __init__(self, rng, length, pc_off):
        self.opens, self.closes = rng.choice([9, 10, 10, 11]), rng.choice([17, 18, 20, 21])
        self.has_times = rng.random() < 0.7
        shut_on = rng.choice([None, None, 6, 0])
        self.end = INSTALLED + length * DAY
        calendar = days_between(INSTALLED - rng.choice([20, 60]) * DAY, self.end)
        self.days = [day for day in calendar if day.weekday() != shut_on and rng.random() > 0.01]
        usual = {SALES: rng.randint(30, 120), BUYS: rng.randint(12, 50)}
        self.lines = {kind: {} for kind in DataType}
        for day in self.days:
            self.lines[CLOSE][day] = [self.closes]
            for kind, size in usual.items():
                count = round(size * rng.uniform(0.6, 1.4) * (1.5 if day.weekday() == 5 else 1))
                hours = (rng.uniform(self.opens, self.closes) for _ in range(count))
                self.lines[kind][day] = sorted(hours)
        self.pc_on = self._pc_on(rng, pc_off)

    def _pc_on(self, rng, pc_off):
        """When the PC is started and shut down. Some are left on overnight."""
        left_on, periods = rng.random() < 0.15, []
        # The app is installed at any time of the first day.
        first = min(day for day in self.days if day >= INSTALLED)
        for day in (day for day in self.days if day >= first):
            if day > first and rng.random() < pc_off:
                periods.append(None)
                continue
            early = self.opens - rng.uniform(0.1, 1)
            start = at(day, rng.uniform(early, self.closes - 1) if day == first else early)
            if left_on and periods and periods[-1]:
                start = periods.pop()[0]
            periods.append((start, at(day, self.closes + rng.uniform(0.1, 1))))
        return [period for period in periods if period]


class OtherProgram:
    """`uploads` is all that it will send: (when, kind, day, codes), in order of time."""

    def __init__(self, rng, store, habit, failing):
        self._rng, self._store, self._habit = rng, store, habit
        self._hour = {
            "at night": rng.uniform(store.closes + 0.7, 28),
            "as it sells": store.closes + 0.7,
            "next morning": 24 + rng.uniform(7, 11.2),
        }[habit]
        self._extra_rows = rng.randint(-3, 3)
        # It started before this PC's exports did, or with them.
        self.earlier_days = rng.choice([0, 500])
        self.uploads = []
        # When it sent each day's first rows, for the days on which it worked.
        self.on_time = {}
        self.missed = []
        failures = self._failures(failing)
        for day in store.days:
            usual_time = at(day, self._hour + rng.uniform(-0.6, 0.6))
            for kind in DataType:
                if (kind, day) not in failures:
                    self._send(kind, day, usual_time)
                    continue
                self.missed.append((kind, day))
                if back_fill := failures[kind, day]:
                    self.uploads.append((back_fill, kind, day, self._codes(kind, day)))
        self.uploads.sort(key=lambda upload: upload[0])

    def _failures(self, failing):
        """The days and types that it misses, each with when it back-fills them, if it does."""
        rng, failures, day = self._rng, {}, INSTALLED + DAY
        while day < self._store.end - 12 * DAY:
            if rng.random() < failing:
                days = days_between(day, day + rng.randint(0, 5) * DAY)
                kinds = rng.sample(list(DataType), rng.choice([3, 3, 3, 2, 1]))
                day = days[-1] + DAY
                later = at(day + rng.randint(0, 3) * DAY, self._hour)
                back_fill = later if rng.random() < 0.3 else None
                failures |= {(kind, lost): back_fill for kind in kinds for lost in days}
            day += DAY
        return failures

    def _codes(self, kind, day):
        differs_by = 0 if kind is CLOSE else self._extra_rows + self._rng.randint(-1, 1)
        return range(len(self._store.lines[kind][day]) + differs_by)

    def _send(self, kind, day, usual_time):
        codes = self._codes(kind, day)
        if self._habit != "as it sells" or kind is CLOSE:
            self.uploads.append((usual_time, kind, day, codes))
            self.on_time[kind, day] = usual_time
            return
        hours = self._store.lines[kind][day]
        for code in codes:
            self.uploads.append((at(day, hours[min(code, len(hours) - 1)]), kind, day, [code]))
        self.on_time[kind, day] = at(day, hours[0])


class Server:
    """Upserts by day and code, and records who wrote what."""

    def __init__(self, store, other):
        self._waiting = deque(other.uploads)
        self._rows = {kind: defaultdict(set) for kind in DataType}
        self._count = {kind: other.earlier_days * (1 if kind is CLOSE else 50) for kind in DataType}
        self._oldest = store.days[0] - other.earlier_days * DAY
        self._newest = store.days[0]
        self._others_days = set()
        self.arrived = {}
        self.sent_by_app = {}
        self.overwritten = []

    def advance(self, now):
        while self._waiting and self._waiting[0][0] <= now:
            when, kind, day, codes = self._waiting.popleft()
            self._others_days.add((kind, day))
            self._upsert(when, kind, day, codes)

    def coverage(self, now, kind):
        self.advance(now)
        return Coverage(self._count[kind], self._oldest, self._newest if kind is CLOSE else None)

    def accept(self, now, kind, day, codes):
        """An upload from the app."""
        self.advance(now)
        if (kind, day) in self._others_days:
            self.overwritten.append((kind, day))
        self.sent_by_app.setdefault((kind, day), now)
        self._upsert(now, kind, day, codes)

    def _upsert(self, when, kind, day, codes):
        rows = self._rows[kind][day]
        self._count[kind] -= len(rows)
        rows.update(codes)
        self._count[kind] += len(rows)
        self.arrived.setdefault((kind, day), when)
        if kind is CLOSE:
            self._newest = max(self._newest, day)


class World:
    def __init__(self, seed, scenario, length):
        rng = random.Random(seed)
        self.seed, self.habit = seed, HABITS[seed % len(HABITS)]
        self.store = Store(rng, length, scenario.pc_off)
        self.other = OtherProgram(rng, self.store, self.habit, scenario.failing)
        self.server = Server(self.store, self.other)
