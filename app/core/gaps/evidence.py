"""All that is known of one data type, on the server and on this PC."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from app.core.clock import days_between
from app.core.gaps.checks import KEPT_DAYS, Check, OwnRows
from app.core.gaps.habit import Habit, habit_of
from app.core.gaps.proof import proved_missing
from app.core.gaps.shortfalls import Span, spans_by_newest, spans_by_time, without_falls
from app.core.readings import DataType

LOOKBACK = timedelta(days=365)


class Standing(StrEnum):
    THERE = "there"  # another program evidently sent it
    MISSING = "missing"  # proved, and later than the other program's habit
    MAYBE = "maybe"  # there is evidence that it is missing, but no proof


class DaySize(NamedTuple):
    records: int
    lines: int


@dataclass
class Evidence:
    """`sizes` and `awaited` are filled in last, since the rest says which days to read for them."""

    kind: DataType
    # Oldest first, ending with the present check.
    history: Sequence[Check]
    own: OwnRows = field(default_factory=OwnRows)
    # The days that the source has.
    local: Set[date] = frozenset()
    first_times: Mapping[date, time] = field(default_factory=dict)
    # Days that it should have: their close shows trade, or a file that may hold them is unreadable.
    awaited: Set[date] = frozenset()
    # What earlier checks found. It outlasts the checks themselves.
    before: Mapping[date, Standing] = field(default_factory=dict)
    sizes: Mapping[date, DaySize] = field(default_factory=dict)

    @property
    def today(self) -> date:
        return self.history[-1].at.date()

    @cached_property
    def habit(self) -> Habit:
        return habit_of(self.history, self.today)

    def proved(self, days: Iterable[date]) -> set[date]:
        """Those of the days that are proved missing, within the last year."""
        first, today = self.today - LOOKBACK, self.today
        unsent = [day for day in days if first <= day < today and day not in self.own.accepted]
        if not unsent:
            return set()
        return proved_missing(
            self.history,
            unsent,
            accepted_rows=sum(self.own.accepted.values()),
            first_times=self.first_times,
            once_a_day=self.habit.once_a_day,
        )

    @cached_property
    def _steady_history(self) -> list[Check]:
        return without_falls(self.history)

    @cached_property
    def added(self) -> Set[date]:
        """The days whose rows are this app's, and so are not in the other program's growth.

        If the count grew by less than was sent, some day that BuyerKiosk asked for may have been
        there already. Then only the days that were proved missing are certain.
        """
        if self._steady_history == list(self.history):
            return self.own.added.keys()
        return {day for day in self.own.added if self.before.get(day) is Standing.MISSING}

    @cached_property
    def spans(self) -> list[Span]:
        """The days since the first check that is kept."""
        history = self._steady_history
        if self.kind is not DataType.DAILY_CLOSE:
            return spans_by_time(history, self.habit)
        if history[-1].newest:
            return spans_by_newest(history)
        # A close dated in the future hides the newest, so from there on the times must do.
        named = [check.at for check in history if check.newest]
        since = [check for check in history if not named or check.at > named[-1]]
        return spans_by_newest(history) + spans_by_time(since, self.habit)

    @cached_property
    def has_first_check(self) -> bool:
        """The app's very first check is still kept. After that, what it showed stays as it is."""
        return len({check.at.date() for check in self.history}) < KEPT_DAYS

    @cached_property
    def first_span(self) -> Span | None:
        """The server's days before the first check."""
        first = self.history[0]
        if not self.has_first_check or first.oldest is None or first.others is None:
            return None
        last = first.newest or first.at.date() - timedelta(days=1)
        return Span(days_between(first.oldest, last), first.others)

    @property
    def has_whole_history(self) -> bool:
        """The source reaches as far back as the server did, so the whole count can be judged."""
        if not (self.first_span and self.first_span.days and self.local):
            return False
        oldest = self.first_span.days[0]
        # Lines must be read to be counted, so that is done for a year at most.
        affordable = self.kind is DataType.DAILY_CLOSE or self.today - oldest <= LOOKBACK
        return affordable and min(self.local) <= oldest

    @property
    def sizes_from(self) -> date:
        """No estimate needs the size of an earlier day."""
        return self.today - LOOKBACK if self.has_first_check else self.history[0].at.date()

    @property
    def days_to_count(self) -> set[date]:
        """The days whose `sizes` the estimates need."""
        if self.kind is DataType.DAILY_CLOSE:
            return set()
        spans = [*self.spans]
        if self.first_span and self.has_whole_history:
            spans.append(self.first_span)
        days = {day for span in spans for day in span.days if day in self.local}
        return days - self.added
