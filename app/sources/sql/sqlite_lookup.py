"""Finding a day's rows in SQLite, where one column may hold dates in any type and spelling.

SQLite sorts a column's values in one order: numbers, then text, then blobs. In that order a day's
values lie together in a *span*, which starts at the value with its time of day cut off:

    '2026-03-04 09:15:00'   is in the span that starts at   '2026-03-04'
    '3/4/2026 9:15 AM'                                      '3/4/2026 '
    1772637300 (Unix time)                                  1772582400
    any other value                                         itself

A span ends where the next one starts. So once the starts are listed and each is read as a day, any
day can be asked for as a few ranges of the bare column, which an index on it can serve.

With such an index the starts are listed without a scan, in one seek for each span: take the last
value, work out its start, seek the last value before that start, and so on.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from app.sources.sql.date_lookup import MOST_UNDATED, ZONE_SLACK
from app.sources.sql.subquery import EVERY_ROW, Condition, Subquery, any_of
from app.sources.tables.dates import Dates

# Past this many spans, a scan is about as quick as a seek for each.
_MOST_SEEKS = 20_000
# Older builds of SQLite take no more than 999 parameters, and a range has two.
_MOST_RANGES = 400
_SPANS_IN_PART = 30
# In place of no upper bound, given which SQLite may prefer a scan to the index.
_AFTER_EVERY_DATE = b"\xff"
# The steps of a query plan that read a whole table.
_READS_ALL = re.compile(r"^SCAN (?!CONSTANT)|TEMP B-TREE|AUTOMATIC|MATERIALIZE|BLOOM")
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "real": float,
    "text": str,
    "blob": str.encode,
}


def _start_of(value: str) -> str:
    """The SQL for the start of a value's span. It is never more than the value."""
    whole = f"CAST({value} AS INTEGER)"
    up_to_space = f"substr({value}, 1, instr({value}, ' '))"
    # The numbers are 20260304091500, Unix milliseconds, Unix seconds, and those that count days.
    # substr(x, 1) drops padding after a NUL, which would be lost on the way to Python.
    return f"""CASE typeof({value})
        WHEN 'text' THEN CASE
            WHEN {value} GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*'
                THEN substr({value}, 1, 10)
            WHEN {up_to_space} GLOB '[0-9]*[-/.]*[-/.]*[0-9] ' THEN {up_to_space}
            ELSE substr({value}, 1) END
        WHEN 'blob' THEN {value}
        ELSE CASE
            WHEN {value} >= 1e13 THEN {whole} / 1000000 * 1000000
            WHEN {value} >= 1e12 THEN {whole} / 86400000 * 86400000
            WHEN {value} >= 1e9 THEN {whole} / 86400 * 86400
            WHEN {value} < 0 THEN -9e999
            ELSE {whole} END
        END"""


class _Span(NamedTuple):
    start: Any
    # None if its dates cannot be read.
    day: date | None


class SqliteLookup:
    def __init__(self, query: Subquery, position: int, dates: Dates) -> None:
        self._bare_column = query.columns[position]
        # Spans lie together only in the order of their bytes, whatever the column's own collation.
        self._column = f"{self._bare_column} COLLATE BINARY"
        self._is_null = Condition(f"{self._bare_column} IS NULL")
        starts = self._starts_by_seeking(query)
        self._indexed = starts is not None
        if starts is None:
            starts = self._starts_by_scanning(query)
        # Neighbors of one day are joined, since in some spellings each time is a span of its own.
        self._spans: list[_Span] = []
        for start, day in zip(starts, dates.column(starts), strict=True):
            if not (day and self._spans and self._spans[-1].day == day):
                self._spans.append(_Span(start, day))
        self.listed_days: Collection[date] = {span.day for span in self._spans if span.day}

    def near(self, days: Sequence[date]) -> list[Condition]:
        around = {day + shift for day in days for shift in (-ZONE_SLACK, ZONE_SLACK)} | set(days)
        chosen = [n for n, span in enumerate(self._spans) if span.day in around]
        return self._statements(self._ranges(sorted([*chosen, *self._unreadable_spans()])))

    def expected(self, days: Sequence[date]) -> set[Any]:
        return set()

    def undated(self) -> list[Condition]:
        return self._statements([self._is_null, *self._ranges(self._unreadable_spans())])

    def outside(self, first: date, last: date) -> list[Condition]:
        first, last = first + ZONE_SLACK, last - ZONE_SLACK
        days = (span.day for span in self._spans)
        chosen = [n for n, day in enumerate(days) if not (day and first <= day <= last)]
        return self._statements([self._is_null, *self._ranges(chosen)])

    def parts(self) -> list[Condition]:
        # Without an index, each part would be a scan of its own.
        if not self._indexed:
            return [EVERY_ROW]
        count = len(self._spans)
        ranges = [
            self._range(first, min(first + _SPANS_IN_PART, count) - 1)
            for first in range(0, count, _SPANS_IN_PART)
        ]
        return [*ranges, self._is_null]

    def _starts_by_seeking(self, query: Subquery) -> list[Any] | None:
        """None if no index serves the date, or there are too many spans."""

        def last_value(before: str) -> str:
            test = f"{self._column} < {before} ORDER BY {self._column} DESC LIMIT 1"
            return f"SELECT {self._column} {query.from_clause} WHERE {test}"

        seek = last_value(f"x'{_AFTER_EVERY_DATE.hex()}'")
        plan = list(query.session.batches(f"EXPLAIN QUERY PLAN {seek}"))
        if any(_READS_ALL.search(step[-1]) for step in chain.from_iterable(plan)):
            return None
        start = _start_of("span_walk.span_value")
        walk = f"""WITH RECURSIVE span_walk(span_value) AS (
            SELECT ({seek})
            UNION ALL
            SELECT ({last_value(start)})
            FROM span_walk WHERE span_value IS NOT NULL LIMIT {_MOST_SEEKS}
        ) SELECT {start} AS span_start FROM span_walk WHERE span_value IS NOT NULL"""
        starts = _sorted_starts(query, walk)
        return starts if len(starts) < _MOST_SEEKS else None

    def _starts_by_scanning(self, query: Subquery) -> list[Any]:
        column = self._bare_column
        start = f"{_start_of(column)} AS span_start"
        sql = f"SELECT DISTINCT {start} {query.from_clause} WHERE {column} IS NOT NULL"
        return _sorted_starts(query, sql)

    def _unreadable_spans(self) -> list[int]:
        return list(islice((n for n, span in enumerate(self._spans) if not span.day), MOST_UNDATED))

    def _statements(self, conditions: list[Condition]) -> list[Condition]:
        """Given many ORs, SQLite passes over an index. With no index, each statement is a scan."""
        return conditions if self._indexed else [any_of(conditions)]

    def _ranges(self, numbers: Iterable[int]) -> list[Condition]:
        """The spans of these ascending numbers, with each run of neighbors as one range."""
        runs = [
            [number for _, number in run]
            for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
        ]
        if len(runs) > _MOST_RANGES:
            return [self._range(runs[0][0], runs[-1][-1])]
        return [self._range(run[0], run[-1]) for run in runs]

    def _range(self, first: int, last: int) -> Condition:
        column, spans = self._column, self._spans
        end = spans[last + 1].start if last + 1 < len(spans) else _AFTER_EVERY_DATE
        return Condition(f"{column} >= ? AND {column} < ?", [spans[first].start, end])


def _sorted_starts(query: Subquery, starts: str) -> list[Any]:
    """They travel as a type and a text, because an ODBC driver would force them into one type."""
    sql = (
        f"SELECT typeof(span_start), CAST(span_start AS TEXT) FROM ({starts}) "
        "ORDER BY span_start COLLATE BINARY"
    )
    rows = chain.from_iterable(query.session.batches(sql))
    return [_FROM_TEXT[stored_as](written or "") for stored_as, written in rows]
