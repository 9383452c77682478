"""The SQL that is put around an integrator's SELECT.

A database can narrow the rows by date only where dates are typed, or written year first. So each
read first lists the dates that are written any other way, and then asks for those by value. Every
row's date is checked again here.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from app.sources.connection import Batches, Session
from app.sources.layout import Reader
from app.sources.sheets import Row
from app.sources.trouble import MappingError, TooBigError

MOST_ROWS = 1_000_000
_NARROW = "Check its joins: each line must come once."
_SOME_UNDATED = 100
_YEAR_FIRST = "'____-__-__%'"


@dataclass
class Odd:
    """Dates that the database cannot compare with a day."""

    by_day: dict[date | None, set[Any]] = field(default_factory=lambda: defaultdict(set))
    undated: list[Row] = field(default_factory=list)


class Query:
    """The SQL around the integrator's own. A fetched row ends with its date once more."""

    def __init__(self, session: Session, select: str, reader: Reader) -> None:
        self._session = session
        self._dates = reader.dates
        self._inner = f"FROM (\n{select}\n) q"
        columns = session.columns(f"SELECT * {self._inner} WHERE 1 = 0")
        self.layout = layout = reader.layout([name for name, _ in columns])
        self.fault = layout.fault
        if layout.date is None:
            remedy = "Name one, as in SELECT sold_on AS date, or choose it in Settings."
            self.fault = self.fault or MappingError("has no date column", remedy)
            return
        name, self._kind = columns[layout.date]
        quote = session.quote
        self._column = self._date = f"q.{quote}{name.replace(quote, quote * 2)}{quote}"
        self._is_odd = f"{self._date} IS NULL"
        if session.is_sqlite:
            self._kind, self._date = "text", f"CAST({self._column} AS TEXT)"
            self._is_odd = (
                f"{self._date} NOT LIKE {_YEAR_FIRST} OR date(substr({self._date}, 1, 10)) IS NULL"
            )
        elif self._kind == "text":
            self._is_odd += f" OR {self._date} NOT LIKE {_YEAR_FIRST}"
        elif self._kind == "number":
            self._is_odd = "1 = 1"

    def distinct(self, where: str = "1 = 1") -> Iterator[tuple[date | None, Any]]:
        for batch in self._session.batches(
            f"SELECT DISTINCT {self._date} {self._inner} WHERE {where}"
        ):
            values = [row[0] for row in batch]
            yield from zip(self._dates.column(values), values, strict=True)

    def odd(self, wanted: Collection[date]) -> Odd:
        odd = Odd()
        for day, value in self.distinct(self._is_odd):
            if day in wanted or (day is None and len(odd.by_day[None]) < _SOME_UNDATED):
                odd.by_day[day].add(value)
        if unread := odd.by_day.get(None):
            values = [value for value in unread if value is not None]
            where = " OR ".join([f"{self._date} IS NULL", *[f"{self._date} = ?"] * len(values)])
            with closing(self._rows(where, values)) as batches:
                rows = (self._as_written(row) for batch in batches for row in batch)
                odd.undated += islice(filter(self.layout.is_record, rows), _SOME_UNDATED)
        return odd

    def fetch(self, days: Sequence[date], odd: Odd) -> dict[date, list[Row]]:
        tests, parameters = [], list[Any]()
        if self._kind != "number":
            # A time with a zone may be written on the day before or after the store's.
            bounds = [days[0] - timedelta(days=1), days[-1] + timedelta(days=2)]
            tests.append(f"{self._column} >= ? AND {self._column} < ?")
            typed = self._kind == "date"
            parameters += [datetime.combine(d, time()) if typed else d.isoformat() for d in bounds]
        expected = set()
        for values in filter(None, map(odd.by_day.get, days)):
            tests.append(f"{self._date} BETWEEN ? AND ?")
            parameters += [min(values), max(values)]
            expected |= values
        found, seen = self._by_day(" OR ".join(tests) or "1 = 0", parameters, days, expected)
        if not expected <= seen:
            # The database sorts text in an order of its own.
            found, _ = self._by_day("1 = 1", [], days, set())
        return found

    def newest(self, count: int) -> Sequence[Row]:
        """Or just some rows, if there is no date column."""
        order = "" if self.layout.date is None else f" ORDER BY {self._column} DESC"
        sql = f"SELECT * {self._inner}{order}"
        if self._session.limits:
            sql += f" LIMIT {count}"
        with closing(self._session.batches(sql)) as batches:
            return next(batches, [])[:count]

    def _rows(self, where: str, parameters: Sequence[Any]) -> Batches:
        sql = f"SELECT q.*, {self._date} AS catchup_day {self._inner} WHERE {where}"
        return self._session.batches(sql, parameters)

    def _as_written(self, row: Row) -> Row:
        return [row[-1] if n == self.layout.date else cell for n, cell in enumerate(row[:-1])]

    def _by_day(
        self, where: str, parameters: Sequence[Any], days: Sequence[date], expected: set[Any]
    ) -> tuple[dict[date, list[Row]], set[Any]]:
        """Each day's rows, and which of the expected dates came."""
        found: dict[Any, list[Row]] = {day: [] for day in days}
        seen: set[Any] = set()
        for batch in self._rows(where, parameters):
            written = [row[-1] for row in batch]
            for day, row in zip(self._dates.column(written), batch, strict=True):
                if day in found:
                    found[day].append(row[:-1])
            seen |= expected.intersection(written)
            if sum(map(len, found.values())) > MOST_ROWS:
                raise TooBigError(f"it gives over {MOST_ROWS:,} rows for a few days", _NARROW)
        return found, seen
