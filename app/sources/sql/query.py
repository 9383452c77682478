"""The SQL that is put around an integrator's SELECT.

A database can narrow the rows by date only where dates are typed, or written year first. So each
read first lists the dates that are written any other way, and then asks for those by value. Every
row's date is checked again here.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import chain, islice
from typing import Any

from app.core.errors import Setting
from app.sources.errors import MappingError, TooBigError
from app.sources.formats.sheets import Row, column_of
from app.sources.sql.connection import Batches, Session
from app.sources.tables.cells import text
from app.sources.tables.layout import Reader

MOST_ROWS = 1_000_000
_TOO_MANY = f"it gives over {MOST_ROWS:,} rows for a few days", "Check the joins in it."
_MOST_ARGUMENTS = 100
_MOST_UNDATED = 100
# SQLite tells two columns of one name apart as price and price:1.
_DUPLICATE_SUFFIX = re.compile(r":\d+$")
_YEAR_FIRST = "'____-__-__%'"

RowsByDay = dict[date | None, list[Row]]


@dataclass
class NonIsoDates:
    """Dates that the database cannot compare with a day."""

    by_day: dict[date | None, set[Any]] = field(default_factory=lambda: defaultdict(set))
    undated: list[Row] = field(default_factory=list)


class DatedQuery:
    """The integrator's SELECT, used as a subquery so that its rows can be asked for by day."""

    def __init__(self, session: Session, select: str, reader: Reader) -> None:
        self._session = session
        self._dates = reader.dates
        self._inner = f"FROM (\n{select}\n) q"
        columns = session.columns(f"SELECT * {self._inner} WHERE 1 = 0")
        self.layout = layout = reader.layout(
            [_DUPLICATE_SUFFIX.sub("", name) for name, _ in columns]
        )
        quote = session.quote
        names = [f"q.{quote}{name.replace(quote, quote * 2)}{quote}" for name, _ in columns]
        self._texts = ", ".join(f"CAST({name} AS TEXT)" for name in names)
        self._all = self._texts if session.forces_declared_types else "q.*"
        self._can_pack = session.is_sqlite and len(names) <= _MOST_ARGUMENTS
        self.fault = layout.fault
        if layout.date is None:
            remedy = "Name one, as in SELECT sold_on AS date, or choose it in Settings."
            self.fault = self.fault or MappingError(
                "has no date column", remedy, Setting.DATE_COLUMN
            )
            return
        self._date_position = layout.date
        self._date_type = columns[layout.date][1]
        self._column = self._date = names[layout.date]
        self._is_non_iso = f"{self._date} IS NULL"
        if session.is_sqlite:
            self._date_type, self._date = "text", f"CAST({self._column} AS TEXT)"
            self._is_non_iso = (
                f"typeof({self._column}) != 'text' OR {self._date} NOT LIKE {_YEAR_FIRST} "
                f"OR date(substr({self._date}, 1, 10)) IS NULL"
            )
        elif self._date_type == "text":
            self._is_non_iso += f" OR {self._date} NOT LIKE {_YEAR_FIRST}"
        elif self._date_type == "number":
            self._is_non_iso = "1 = 1"

    def distinct_dates(self, where: str = "1 = 1") -> Iterator[tuple[date | None, Any]]:
        for batch in self._session.batches(
            f"SELECT DISTINCT {self._date} {self._inner} WHERE {where}"
        ):
            values = [row[0] for row in batch]
            yield from zip(self._dates.column(values), values, strict=True)

    def non_iso_dates(self, wanted: Collection[date]) -> NonIsoDates:
        non_iso = NonIsoDates()
        for day, value in self.distinct_dates(self._is_non_iso):
            if day in wanted or (day is None and len(non_iso.by_day[None]) < _MOST_UNDATED):
                non_iso.by_day[day].add(value)
        if unread := non_iso.by_day.get(None):
            values = [value for value in unread if value is not None]
            where = " OR ".join([f"{self._date} IS NULL", *[f"{self._date} = ?"] * len(values)])
            with closing(self._rows(where, values)) as batches:
                rows = chain.from_iterable(batches)
                non_iso.undated += islice(filter(self.layout.is_record, rows), _MOST_UNDATED)
        return non_iso

    def fetch(self, days: Sequence[date], non_iso: NonIsoDates) -> RowsByDay:
        """Under None are rows near these days whose date has an ending that cannot be read."""
        tests, parameters = [], list[Any]()
        if self._date_type != "number":
            # A time with a zone may be written on the day before or after the store's.
            bounds = [days[0] - timedelta(days=1), days[-1] + timedelta(days=2)]
            tests.append(f"{self._column} >= ? AND {self._column} < ?")
            typed = self._date_type == "date"
            parameters += [datetime.combine(d, time()) if typed else d.isoformat() for d in bounds]
        expected = set()
        for values in filter(None, map(non_iso.by_day.get, days)):
            tests.append(f"{self._date} BETWEEN ? AND ?")
            parameters += [min(values), max(values)]
            expected |= values
        rows = self._packed if self._can_pack else self._rows
        batches = rows(" OR ".join(tests) or "1 = 0", parameters)
        found, seen = self._by_day(batches, days, listing=bool(expected))
        if not seen.issuperset(map(text, expected)):
            # BETWEEN missed a date, so the database sorts text unlike Python. Read every row.
            found, _ = self._by_day(self._rows("1 = 1", []), days, listing=False)
        found[None] = list(islice(filter(self.layout.is_record, found[None]), _MOST_UNDATED))
        return found

    def newest(self, count: int) -> Sequence[Row]:
        """The latest rows, newest first. Without a date column, the first that come."""
        order = "" if self.layout.date is None else f" ORDER BY {self._column} DESC"
        sql = f"SELECT {self._all} {self._inner}{order}"
        if self._session.supports_limit:
            sql += f" LIMIT {count}"
        with closing(self._session.batches(sql)) as batches:
            return next(batches, [])[:count]

    def _rows(self, where: str, parameters: Sequence[Any]) -> Batches:
        return self._session.batches(f"SELECT {self._all} {self._inner} WHERE {where}", parameters)

    def _packed(self, where: str, parameters: Sequence[Any]) -> Batches:
        """All the rows as one JSON value. Fetching each singly would give up the GIL for each."""
        rows = f"(SELECT * {self._inner} WHERE {where} LIMIT {MOST_ROWS + 1}) q"
        sql = f"SELECT json_group_array(json_array({self._texts})) AS packed FROM {rows}"
        [[(packed,)]] = self._session.batches(sql, parameters)
        if len(unpacked := json.loads(packed)) > MOST_ROWS:
            raise TooBigError(*_TOO_MANY)
        yield unpacked

    def _by_day(
        self, batches: Batches, days: Sequence[date], *, listing: bool
    ) -> tuple[RowsByDay, set[Any]]:
        """Each day's rows, and with `listing` the dates as they were written."""
        found: RowsByDay = {day: [] for day in (None, *days)}
        seen: set[Any] = set()
        for batch in batches:
            written = column_of(batch, self._date_position)
            for day, row in zip(self._dates.column(written), batch, strict=True):
                if day in found:
                    found[day].append(row)
            if listing:
                seen.update(map(text, written))
            if sum(map(len, found.values())) > MOST_ROWS:
                raise TooBigError(*_TOO_MANY)
        return found, seen
