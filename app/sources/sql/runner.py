"""Runs work on the query in short sessions, so that nothing stays open on the POS's database."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple, TypeVar

from app.core.errors import Setting
from app.sources.errors import MappingError
from app.sources.formats.sheets import Row
from app.sources.sql.connection import BusyError, PosDatabase
from app.sources.sql.date_lookup import DateLookup
from app.sources.sql.query import DatedQuery, RowsByDay
from app.sources.sql.subquery import Subquery, bare_select
from app.sources.tables.date_column import DateColumn
from app.sources.tables.layout import Layout, Reader

_T = TypeVar("_T")
# Seconds to pause after each try that found the database busy. A sale is saved within moments.
_PAUSES = (0.0, 0.05, 0.1, 0.2)
# Days are fetched in groups of about this many rows. The size in days adapts to the last group.
_GROUP_ROWS = 20_000
_FIRST_GROUP_DAYS, _MOST_GROUP_DAYS = 7, 124


class DayRows(NamedTuple):
    day: date
    layout: Layout
    date_column: DateColumn
    rows: list[Row]
    # Records whose date cannot be read, and which may therefore be this day's.
    undated: list[Row]


class QueryRunner:
    """Its calls raise ReadError."""

    def __init__(self, database: PosDatabase, query: str, reader: Reader) -> None:
        self._database = database
        self._query = query
        self._reader = reader

    def database_stamp(self) -> str:
        return self._database.stamp(bare_select(self._query))

    def release(self) -> None:
        self._database.release()

    def run(self, work: Callable[[Subquery], _T]) -> _T:
        def attempt() -> _T:
            with self._database.session(bare_select(self._query)) as session:
                return work(Subquery(session))

        for pause in _PAUSES:
            try:
                return attempt()
            except BusyError:
                time.sleep(pause)
        return attempt()

    def run_dated(self, work: Callable[[DatedQuery], _T]) -> _T:
        return self.run(lambda subquery: work(self._dated(subquery)))

    def fault(self, layout: Layout) -> MappingError | None:
        """What keeps a query with these columns from being read."""
        if layout.fault or layout.date is not None:
            return layout.fault
        remedy = "Name one, as in SELECT sold_on AS date, or choose it in Settings."
        return MappingError("has no date column", remedy, Setting.DATE_COLUMN)

    def by_day(self, days: Sequence[date]) -> Iterator[DayRows]:
        """The days must be in ascending order, and come in that order."""
        if not days:
            return
        lookup, undated = self.run_dated(_lookup_and_undated)
        left, length = list(days), _FIRST_GROUP_DAYS
        while left:
            group = [day for day in left[:length] if (day - left[0]).days < length]
            del left[: len(group)]
            query, found = self.run_dated(partial(_fetch, group, lookup))
            busiest = max(1, *map(len, found.values()))
            length = max(1, min(_GROUP_ROWS // busiest, length * 4, _MOST_GROUP_DAYS))
            for day in group:
                yield DayRows(
                    day, query.layout, query.date_column, found.pop(day), undated or found[None]
                )

    def _dated(self, subquery: Subquery) -> DatedQuery:
        layout = self._reader.layout(subquery.headers)
        if fault := self.fault(layout):
            # The layout is cached, so its error would otherwise collect a traceback on each raise.
            raise fault.with_traceback(None)
        assert layout.date is not None
        return DatedQuery(subquery, layout, layout.date, self._reader.dates)


def _lookup_and_undated(query: DatedQuery) -> tuple[DateLookup, list[Row]]:
    lookup = query.lookup()
    return lookup, query.undated_rows(lookup)


def _fetch(days: list[date], lookup: DateLookup, query: DatedQuery) -> tuple[DatedQuery, RowsByDay]:
    return query, query.fetch(days, lookup)
