"""The query's rows by day, within one session."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, time
from itertools import chain, islice

from app.sources.formats.sheets import HEAD_ROWS, Row
from app.sources.sql.date_lookup import MOST_UNDATED, DateLookup, TypedLookup
from app.sources.sql.sqlite_lookup import SqliteLookup
from app.sources.sql.subquery import EVERY_ROW, MOST_ROWS, Condition, Subquery, TooManyRowsError
from app.sources.tables.cells import text
from app.sources.tables.date_column import DateColumn, TimeSpan
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Layout

# Under None are rows whose date cannot be read.
RowsByDay = dict[date | None, list[Row]]


@dataclass
class FoundDates:
    # For each day, the span of its times, or None if its dates have no times.
    times: dict[date, TimeSpan | None] = field(default_factory=dict)
    # Whether a date has a digit in it and cannot be read. One with none may be a total's label.
    unreadable: bool = False

    def add(self, day: date, span: TimeSpan | None) -> None:
        known = self.times.get(day)
        self.times[day] = span.joined(known) if span else known


class DatedQuery:
    def __init__(self, subquery: Subquery, layout: Layout, position: int, dates: Dates) -> None:
        """`position` is that of the date among the columns."""
        self.subquery = subquery
        self.layout = layout
        self._position = position
        self._dates = dates
        # Only under a header that names a zone does it matter what the first rows' times are.
        zoned = dates.under(subquery.headers[position]).written_in
        self._first_rows = subquery.first_rows(HEAD_ROWS) if zoned else []
        self.date_column = DateColumn(dates, subquery.headers, position, self._first_rows)

    def lookup(self) -> DateLookup:
        """It can be used in later sessions, for the days that had rows by now."""
        if self.subquery.session.is_sqlite:
            return SqliteLookup(self.subquery, self._position, self._dates)
        return TypedLookup(self.subquery, self._position, self._dates)

    def find_dates(self, where: Condition) -> FoundDates:
        positions, found = self.date_column.positions, FoundDates()
        headers, *first_rows = (
            [row[n] for n in positions] for row in (self.subquery.headers, *self._first_rows)
        )
        date_column = DateColumn(self._dates, headers, 0, first_rows)
        for batch in self.subquery.distinct(positions, where):
            days, times = date_column.days_and_times(batch)
            times_by_day: dict[date, list[time]] = {day: [] for day in set(days) if day}
            for day, at in zip(days, times, strict=False):
                if day and at:
                    times_by_day[day].append(at)
            for day, own in times_by_day.items():
                found.add(day, TimeSpan(min(own), max(own)) if own else None)
            unread = (row[0] for row, day in zip(batch, days, strict=True) if not day)
            found.unreadable |= any(re.search(r"\d", text(value)) for value in unread)
        return found

    def undated_rows(self, lookup: DateLookup) -> list[Row]:
        """Some of the records whose date is blank or cannot be read."""
        found: list[Row] = []
        for where in lookup.undated():
            with closing(self.subquery.some_rows(where)) as batches:
                rows = filter(self._is_undated_record, chain.from_iterable(batches))
                found += islice(rows, MOST_UNDATED - len(found))
        return found

    def fetch(self, days: Sequence[date], lookup: DateLookup) -> RowsByDay:
        """Under None are records near these days, such as one dated "2026-03-04 at noon"."""
        expected = set(map(text, lookup.expected(days)))
        found = self._by_day(
            chain.from_iterable(map(self.subquery.all_rows, lookup.near(days))), days
        )
        if expected:
            rows = chain.from_iterable(found.values())
            if not expected <= {text(row[self._position]) for row in rows}:
                found = self._by_day(self.subquery.some_rows(EVERY_ROW), days)
        found[None] = list(islice(filter(self.layout.is_record, found[None]), MOST_UNDATED))
        return found

    def _is_undated_record(self, row: Row) -> bool:
        return self.date_column.days([row]) == [None] and self.layout.is_record(row)

    def _by_day(self, batches: Iterable[Sequence[Row]], days: Sequence[date]) -> RowsByDay:
        found: RowsByDay = {day: [] for day in (None, *days)}
        for batch in batches:
            for day, row in zip(self.date_column.days(batch), batch, strict=True):
                if day in found:
                    found[day].append(row)
            if sum(map(len, found.values())) > MOST_ROWS:
                raise TooManyRowsError
        return found
