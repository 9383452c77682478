"""Catching up without a request: at start, on wake, after a break in the link, and hourly."""

import asyncio
import contextlib
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from app.buyerkiosk.client import Client
from app.core.backoff import next_pass
from app.core.clock import days_between
from app.core.errors import Cause, Problem, ServerError
from app.core.gaps.checks import Check
from app.core.gaps.evidence import LOOKBACK
from app.core.gaps.habit import NOON
from app.core.gaps.read_back import has_stayed_unusable
from app.core.job_states import Job
from app.core.outcomes import State
from app.core.readings import DataType
from app.core.request import Purpose
from app.engine.catchup.automatic_requests import request_days
from app.engine.catchup.daily_surveys import DailySurveys
from app.engine.catchup.findings import LAST_CHECK, UNUSABLE_ANSWERS, CheckSummary, unproved_days
from app.engine.catchup.forecast import DaysByType, Forecast, forecast
from app.engine.catchup.server_counts import ServerCounts
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved
from app.engine.status.live import LiveStatus
from app.engine.store_clock import StoreClock
from app.engine.store_data import StoreData
from app.engine.upload.throttle import Throttle

# Seconds: the longest random delay before a check, and the longest wait for uploads to finish.
SPREAD = 20.0
LONGEST_WAIT_FOR_UPLOADS = 60
HOUR = 3600.0
DAILY_THROUGH = Saved[date | None]("daily_through", date | None, None)
WRONG_DATE = Problem(Cause.CLOCK, "This PC's date may be wrong.", "Set the PC's date and time.")
_DAY = timedelta(days=1)


@dataclass
class GapCheck:
    data: StoreData
    journal: Journal
    client: Client
    throttle: Throttle
    status: LiveStatus
    store_clock: StoreClock
    rng: random.Random

    def __post_init__(self) -> None:
        self._clock = self.store_clock.clock
        self._counts = ServerCounts(self.journal, self.client, self.throttle, self.store_clock)
        self._surveys = DailySurveys(self.data, self.status)
        # The last forecast, while it may still hold.
        self._last: Forecast | None = None
        self._wanted = asyncio.Event()
        self._asked = asyncio.Event()
        self._wanted.set()

    def soon(self) -> None:
        self._wanted.set()

    def now(self) -> None:
        """A person asked, so there is no delay, and `auto_catchup = false` does not apply."""
        self._asked.set()
        self._wanted.set()

    async def before_upload(self, kind: DataType, jobs: Mapping[date, Job]) -> set[date]:
        """The days to withdraw, because their proof no longer stands. Raises ServerError."""
        if by_proof := {day for day in jobs if jobs[day].terms.purpose is Purpose.PROVED_MISSING}:
            withdrawn = by_proof - await self._counts.still_missing(kind, by_proof)
            if withdrawn:
                self._last = None
                self.soon()
            return withdrawn
        # A close sent from here moves the server's newest one, and would hide the days before it.
        lacking = any(job.terms.lacking for job in jobs.values())
        if kind is DataType.DAILY_CLOSE and not lacking and not self._counts.history(kind):
            with contextlib.suppress(ServerError):
                await self._counts.ask(kind, tries=1)
        return set()

    async def run(self) -> None:
        failures, asked = 0, False
        while True:
            due = self._next_hourly()
            if failures:
                due = min(due, next_pass(self._clock.now(), failures, self.rng))
            await self._clock.wait_until(self._wanted, due)
            if self._wanted.is_set():
                await self._clock.wait(self._asked, self.rng.uniform(0, SPREAD))
            await self._wait_for_uploads()
            asked = self._asked.is_set() or (asked and failures > 0)
            self._wanted.clear()
            self._asked.clear()
            failures = 0 if await self.check(asked=asked) else failures + 1

    def _next_hourly(self) -> float:
        """One check comes just before noon, the latest baseline that a day can have."""
        now = self._clock.now()
        noon = datetime.combine(self.store_clock.today, NOON, self.data.zone).timestamp()
        if noon - HOUR - 900 < now < noon - 900:
            return noon - self.rng.uniform(120, 900)
        return now + HOUR - self.rng.uniform(0, 300)

    async def _wait_for_uploads(self) -> None:
        """Uploads under way would be slowed by the reading."""
        for _ in range(LONGEST_WAIT_FOR_UPLOADS // 2):
            if self._asked.is_set() or State.QUEUED not in self.journal.views.unfinished():
                return
            await self._clock.wait(self._asked, 2)

    async def check(self, *, asked: bool) -> bool:
        """False if something was out of reach, so that the check is worth making again."""
        settings = self.data.settings
        catching_up = asked or settings.auto_catchup
        if not settings.send_every_day:
            self.journal.saved.set(DAILY_THROUGH, None)
        histories: dict[DataType, Sequence[Check]] = {}
        problem: Problem | None = None
        # The server comes first: a slow source must not make the day's baseline late.
        if catching_up or settings.send_every_day:
            try:
                histories = {kind: await self._counts.ask(kind) for kind in self.data.sources}
            except ServerError as error:
                problem = error.problem
            self.status.report("server", problem)
            if not all(histories.values()):
                problem = WRONG_DATE
        if await self._surveys.refresh(self.store_clock.today, every=asked):
            self._last = None

        sending: DaysByType = {}
        if histories and not problem:
            if settings.send_every_day:
                self._send_every_day()
            if catching_up:
                sending = await self._fill(histories)
        problem = problem or self._surveys.problem
        unproved = unproved_days(self.journal)
        self.journal.saved.set(
            LAST_CHECK,
            CheckSummary.of(self._clock.now(), sending, unproved, problem, asked=asked),
        )
        if sending:
            await self._read_back(sending.keys())
        return problem is None

    def _send_every_day(self) -> None:
        yesterday = self.store_clock.today - _DAY
        done = self.journal.saved.get(DAILY_THROUGH) or yesterday - _DAY
        days = days_between(max(done + _DAY, yesterday - LOOKBACK), yesterday)

        def write() -> None:
            why = "Sends each day once it has ended."
            # A day that has gone already goes again only as a correction.
            unsent = {
                kind: {*days} - self.journal.sent_days.outcomes(kind, done, yesterday).keys()
                for kind in self.data.sources
            }
            request_days(self.journal, unsent, why, lacking=True)
            self.journal.saved.set(DAILY_THROUGH, max(done, yesterday))

        self.journal.together(write, durable=bool(days))

    async def _fill(self, histories: Mapping[DataType, Sequence[Check]]) -> DaysByType:
        """Requests the days that go unasked, and returns them."""
        last = self._last
        if (
            last
            and all(last.still_holds(kind, history[-1]) for kind, history in histories.items())
            and not await self._surveys.find_late_exports(last.evidence)
        ):
            return {}
        found = await forecast(self.data, self.journal, histories, self._surveys.latest)
        self.journal.together(lambda: self._write(found), durable=bool(found.send or found.replace))
        self._last = found
        kinds = found.send.keys() | found.replace.keys()
        return {kind: [*found.send.get(kind, ()), *found.replace.get(kind, ())] for kind in kinds}

    def _write(self, found: Forecast) -> None:
        journal, unusable = self.journal, {}
        seen = journal.saved.get(UNUSABLE_ANSWERS)
        for kind, one in found.evidence.items():
            journal.gaps.replace_standings(kind, one.before, found.standings[kind])
            journal.gaps.keep_sizes(kind, one.sizes, since=one.sizes_from)
            if has_stayed_unusable(one.history, has_newest=kind is DataType.DAILY_CLOSE):
                unusable[kind] = seen.get(kind, False)
        for kind in set(DataType) - found.evidence.keys():
            # Its source has been removed from the settings.
            journal.gaps.replace_standings(kind, journal.gaps.standings(kind), {})
        journal.saved.set(UNUSABLE_ANSWERS, unusable)
        why = "BuyerKiosk lacks these days."
        request_days(journal, found.send, why, lacking=True, purpose=Purpose.PROVED_MISSING)
        why = "BuyerKiosk may lack these days, and the settings say to send such days."
        request_days(journal, found.replace, why, purpose=Purpose.REPLACEMENT)

    async def _read_back(self, kinds: Collection[DataType]) -> None:
        """A count taken just after the uploads shows whether the server kept every row."""
        await self._wait_for_uploads()
        with contextlib.suppress(ServerError):
            for kind in kinds:
                await self._counts.ask(kind)
