"""Which days a query has rows for.

Finding out means reading every date, which is too much to ask of the POS's database each hour. So
it is done once a day. In between, the settled days (those that were well in the past) are taken as
they were, and only the rows outside them are read.
"""

from collections.abc import Collection, Mapping
from datetime import UTC, date, timedelta
from functools import partial
from typing import NamedTuple

from app.core.clock import Clock
from app.core.readings import FIRST_REAL_DAY, Survey
from app.sources.errors import MappingError
from app.sources.sql.connection import SUBJECT
from app.sources.sql.date_lookup import DateLookup
from app.sources.sql.query import DatedQuery, FoundDates
from app.sources.sql.runner import QueryRunner
from app.sources.sql.subquery import Condition
from app.sources.tables.date_column import TimeSpan

_REREAD_SECONDS = 24 * 3600
# Longer than the gap between any store's day and UTC's, so that today is never settled.
_SETTLES_AFTER = timedelta(days=2)


class _Settled(NamedTuple):
    read_at: float
    first: date
    last: date
    times: Mapping[date, TimeSpan | None]
    listed_days: Collection[date]

    def among(self, days: Collection[date]) -> set[date]:
        return {day for day in days if self.first <= day <= self.last}


class QuerySurvey:
    def __init__(self, runner: QueryRunner, clock: Clock) -> None:
        self._runner = runner
        self._clock = clock
        self._settled: _Settled | None = None

    def take(self) -> Survey:
        """Raises ReadError."""

        def overview(query: DatedQuery) -> tuple[DateLookup, bool, Mapping[str, str]]:
            lookup = query.lookup()
            return lookup, bool(query.undated_rows(lookup)), query.layout.mapping

        lookup, has_undated, mapping = self._runner.run_dated(overview)
        if settled := self._still_settled(lookup):
            found = self._read(lookup.outside(settled.first, settled.last))
            found.times.update(settled.times)
        else:
            found = self._read(lookup.parts())
            # An unreadable date that the lookup does not know of may lie among the settled days,
            # where it would be forgotten.
            hidden = found.unreadable and not has_undated
            self._settled = None if hidden else self._settle(found, lookup)
        problems = []
        if has_undated or found.unreadable:
            remedy = "Correct them, or leave them out with a WHERE."
            fault = MappingError("gives rows whose date is blank or cannot be read", remedy)
            problems.append(fault.problem(SUBJECT))
        days = frozenset(day for day in found.times if day >= FIRST_REAL_DAY)
        # One time on every row, such as midnight, is only a placeholder.
        spans = ((day, found.times[day]) for day in days)
        first_times = {day: span.first for day, span in spans if span and span.first != span.last}
        return Survey(days, problems, mapping, first_times)

    def _read(self, parts: list[Condition]) -> FoundDates:
        found = FoundDates()
        for part in parts:
            more = self._runner.run_dated(partial(DatedQuery.find_dates, where=part))
            found.unreadable |= more.unreadable
            for day, span in more.times.items():
                found.add(day, span)
        return found

    def _still_settled(self, lookup: DateLookup) -> _Settled | None:
        settled = self._settled
        if settled is None or not 0 <= self._clock.now() - settled.read_at < _REREAD_SECONDS:
            return None
        unchanged = settled.among(lookup.listed_days) == settled.among(settled.listed_days)
        return settled if unchanged else None

    def _settle(self, found: FoundDates, lookup: DateLookup) -> _Settled | None:
        last = self._clock.today(UTC) - _SETTLES_AFTER
        past = {day: span for day, span in found.times.items() if day <= last}
        if not past:
            return None
        return _Settled(self._clock.now(), min(past), max(past), past, lookup.listed_days)
