"""When the other program uploads, learned from the times at which the count was seen to grow."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from app.core.gaps.checks import Check, by_day

NOON = time(12)
# A program that uploads the next morning has been seen by then.
MORNING_OVER = time(14)
# Growth from noon until then is not a program that uploads once a day.
_AFTERNOON_OVER = time(17)
_WITH_NO_HABIT = time(8)
_GRACE = timedelta(hours=2)
_HOUR = timedelta(hours=1)
_DAY = timedelta(days=1)
_FIRST_DAYS = timedelta(days=6)
# So many days must be watched to say that the count does not grow while the store trades.
_ENOUGH_DAYS = 3
_ENOUGH_DAYS_OF_HANDFULS = 12
_HANDFUL = 5


@dataclass(frozen=True, slots=True)
class Habit:
    # The count grows while the store trades.
    as_it_sells: bool = False
    # The count has been watched for long enough to say that it does not.
    once_a_day: bool = False
    # When the rows of the day before have always been there. None if it was never seen to upload.
    done_by: time | None = None
    # From when, today, the rows of the day before are late.
    late_from: time = _WITH_NO_HABIT


class _Growth(NamedTuple):
    """Rows of the other program's that arrived between two checks."""

    since: datetime
    seen: datetime
    rows: int

    @property
    def in_the_afternoon(self) -> bool:
        same_day = self.since.date() == self.seen.date()
        return same_day and self.since.time() >= NOON and self.seen.time() <= _AFTERNOON_OVER


def habit_of(history: Sequence[Check], today: date) -> Habit:
    """From the days before today, so that it does not change in the course of a day."""
    days = {day: checks for day, checks in by_day(history).items() if day < today}
    if not days:
        return Habit()
    counted = [check for checks in days.values() for check in checks]
    growth = [
        _Growth(before.at, after.at, rows)
        for before, after in pairwise(counted)
        if (rows := (after.others or 0) - (before.others or 0)) > 0
    ]
    growing_days = len({one.seen.date() for one in growth})
    afternoons = sum(one.in_the_afternoon for one in growth)
    # A few afternoons are a back-fill, or a person's resync.
    if afternoons >= max(2, growing_days / 4):
        return Habit(as_it_sells=True, done_by=time.min, late_from=time.min)

    # Waiting is no use past the time at which the PC is usually switched off.
    last_chance = _shifted(median_high(checks[-1].at.time() for checks in days.values()), -_HOUR)
    done_by = None
    if growth:
        mornings = [one.seen.time() for one in growth if one.seen.time() < MORNING_OVER]
        done_by = min(_shifted(max(mornings, default=time.min), _GRACE), MORNING_OVER, last_chance)
    late_from = done_by or _WITH_NO_HABIT
    # A program that uploads just after this app would only overwrite its rows, and never show in
    # the count. So if the first days show little growth, it is given the morning to itself.
    if growing_days < len(days) / 2 and today - min(days) >= _FIRST_DAYS:
        late_from = min(MORNING_OVER, last_chance)
    return Habit(once_a_day=_is_once_a_day(growth), done_by=done_by, late_from=late_from)


def _is_once_a_day(growth: Sequence[_Growth]) -> bool:
    """This widens the proof, so chance must not be able to explain it."""
    days = len({one.seen.date() for one in growth})
    if days < _ENOUGH_DAYS or len(growth) > 1.5 * days:
        return False
    # A store that buys one item a day may well do so before noon for a week.
    if median_high(one.rows for one in growth) <= _HANDFUL:
        return days >= _ENOUGH_DAYS_OF_HANDFULS and not any(one.in_the_afternoon for one in growth)
    return True


def _shifted(moment: time, by: timedelta) -> time:
    midnight = datetime(2000, 1, 1)
    return max(datetime.combine(midnight, moment) + by, midnight).time()


def last_late_day(habit: Habit, history: Sequence[Check], trading: Set[date]) -> date:
    """The last day whose rows the other program should have sent by the time of the latest check.

    It may run on this PC, and so upload Saturday's rows on Monday morning. Once it has a usual
    time, a day is late before that only if the store has traded, or the PC been on, on a later one.
    """
    now = history[-1].at
    today = now.date()
    if now.time() >= habit.late_from:
        return today - _DAY
    if habit == Habit():
        return today - 2 * _DAY
    watched = {check.at.date() for check in history}
    earlier = [day for day in watched | trading if day < today]
    return max(earlier, default=today - _DAY) - _DAY
