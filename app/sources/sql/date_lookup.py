"""How to ask a database for the rows of some days, however it stores their dates.

A lookup answers with conditions, one for each statement to run, no two of which share a row. They
may let other days' rows through, since every row's date is read again afterward. They must never
leave out a row of a day that was asked for.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, Protocol

from app.sources.formats.sheets import column_of
from app.sources.sql.subquery import EVERY_ROW, Condition, Subquery, any_of
from app.sources.tables.dates import Dates

# Past this many, more unreadable dates tell a person nothing new.
MOST_UNDATED = 100
# A time with a zone may be written on the day before or after the store's.
ZONE_SLACK = timedelta(days=1)


class DateLookup(Protocol):
    # The days that the stored dates show, before any change of zone, if listing them is cheap.
    listed_days: Collection[date]

    def near(self, days: Sequence[date]) -> list[Condition]:
        """The rows of these days, which are in ascending order."""

    def expected(self, days: Sequence[date]) -> set[Any]:
        """Dates that `near` must bring. If one does not come, every row has to be read."""

    def undated(self) -> list[Condition]:
        """Rows whose date is blank or cannot be read."""

    def outside(self, first: date, last: date) -> list[Condition]:
        """The rows that are not of a day from `first` to `last`."""

    def parts(self) -> list[Condition]:
        """Every row, in parts that can each be read quickly."""


class TypedLookup:
    """For a database whose columns each have one type, which is any but SQLite.

    It can compare a date with a day only if the date is typed, or is text written year first. So
    the dates that are stored any other way are listed beforehand, and then asked for by value.
    """

    listed_days: Collection[date] = ()

    def __init__(self, query: Subquery, position: int, dates: Dates) -> None:
        self._column = column = query.columns[position]
        self._type = query.types[position]
        incomparable = {
            "date": f"{column} IS NULL",
            "text": f"{column} IS NULL OR {column} NOT LIKE '____-__-__%'",
            "number": EVERY_ROW.sql,
        }[self._type]
        self._values: dict[date, set[Any]] = defaultdict(set)
        self._unreadable: list[Any] = []
        for batch in query.distinct([position], Condition(incomparable)):
            values = column_of(batch, 0)
            for day, value in zip(dates.column(values), values, strict=True):
                if day:
                    self._values[day].add(value)
                elif value is not None and len(self._unreadable) < MOST_UNDATED:
                    self._unreadable.append(value)

    def near(self, days: Sequence[date]) -> list[Condition]:
        column = self._column
        conditions = [
            Condition(f"{column} BETWEEN ? AND ?", [min(values), max(values)])
            for values in filter(None, map(self._values.get, days))
        ]
        if self._type != "number":
            bounds = self._bounds(days[0] - ZONE_SLACK, days[-1] + ZONE_SLACK)
            conditions.append(Condition(f"{column} >= ? AND {column} < ?", bounds))
        return [any_of(conditions)]

    def expected(self, days: Sequence[date]) -> set[Any]:
        # BETWEEN misses some of a day's dates if the database sorts text unlike Python.
        return {value for day in days for value in self._values.get(day, ())}

    def undated(self) -> list[Condition]:
        by_value = (Condition(f"{self._column} = ?", [value]) for value in self._unreadable)
        return [any_of([Condition(f"{self._column} IS NULL"), *by_value])]

    def outside(self, first: date, last: date) -> list[Condition]:
        if self._type != "date":
            return [EVERY_ROW]
        column, bounds = self._column, self._bounds(first + ZONE_SLACK, last - ZONE_SLACK)
        return [Condition(f"{column} IS NULL OR {column} < ? OR {column} >= ?", bounds)]

    def parts(self) -> list[Condition]:
        return [EVERY_ROW]

    def _bounds(self, first: date, last: date) -> list[Any]:
        """The start of the first day, and the end of the last."""
        days = first, last + timedelta(days=1)
        return [datetime.combine(d, time()) if self._type == "date" else str(d) for d in days]
