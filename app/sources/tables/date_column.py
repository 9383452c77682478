"""When each row of a table was rung up, in the store's own day and time."""

import re
from collections.abc import Sequence
from datetime import date, time
from typing import NamedTuple

from app.sources.formats.sheets import Row, column_of
from app.sources.tables.cells import Memo, text
from app.sources.tables.dates import Dates
from app.sources.tables.headers import header_key
from app.sources.tables.times import time_in

_TIME_HEADER = re.compile(
    "(local|sales?|sold|buy|trans|transaction|txn|ticket|order|invoice|receipt|utc|gmt)?"
    r"(time(ofday|ofsale|sold)?|hora|heure|uhrzeit)(local|(utc|gmt)\d*)?"
)
_UTC = [{"UTC"}, {"GMT"}, {"ETC/UTC"}]


def _is_all_utc(header: str, rows: Sequence[Row], place: int) -> bool:
    """Whether it is a Time Zone column that says UTC. Any other zone is taken for the store's."""
    if header_key(header) not in ("timezone", "tz"):
        return False
    return {text(cell).upper() for cell in column_of(rows, place)} - {""} in _UTC


class TimeSpan(NamedTuple):
    """The earliest and the latest time of some rows, to the minute."""

    first: time
    last: time

    def joined(self, other: "TimeSpan | None") -> "TimeSpan":
        return TimeSpan(min(self.first, other.first), max(self.last, other.last)) if other else self


class DateColumn:
    """A table's date column, with its Time column if it has one.

    `first_rows` are some of the table's rows, if they are at hand.
    """

    def __init__(
        self, dates: Dates, headers: Sequence[str], column: int, first_rows: Sequence[Row] = ()
    ) -> None:
        self._column = column
        named = [n for n, name in enumerate(headers) if _TIME_HEADER.fullmatch(header_key(name))]
        others = [n for n in named if n != column]
        self._time_column = others[0] if len(others) == 1 else None
        self._times = Memo(time_in)
        self._as_written = dates
        self._zone_column = next(
            (n for n, name in enumerate(headers) if _is_all_utc(name, first_rows, n)), None
        )
        labels = [headers[column]] if self._zone_column is None else ["UTC"]
        self._dates = dates.under(*labels)
        if self._dates.written_in and self._has_only_midnights(first_rows):
            # These are plain dates in a type that needs a time. Shifted, each would lose a day.
            self._dates = dates
        self._time_zone = dates
        if self._time_column is not None:
            self._time_zone = dates.under(*labels, headers[self._time_column])

    @property
    def positions(self) -> list[int]:
        """The columns that it reads: the date's, and then any for the time and its zone."""
        return [n for n in (self._column, self._time_column, self._zone_column) if n is not None]

    def days(self, rows: Sequence[Row]) -> list[date | None]:
        return self.days_and_times(rows)[0]

    def days_and_times(self, rows: Sequence[Row]) -> tuple[list[date | None], list[time | None]]:
        """The list of times is empty if no row has one. Raises DateOrderError."""
        cells = column_of(rows, self._column)
        if self._time_column is None:
            return self._dates.column_with_times(cells)
        days, own_times = self._as_written.column_with_times(cells)
        if not set(own_times) <= {None, time()}:
            return self._dates.column_with_times(cells)
        times = self._times.column(column_of(rows, self._time_column))
        if not (self._time_zone.written_in or any(at and at.tzinfo for at in set(times))):
            return days, times
        moments = [
            self._time_zone.in_store_zone(day, at) if day and at else (day, None)
            for day, at in zip(days, times, strict=True)
        ]
        return [day for day, _ in moments], [at for _, at in moments]

    def time_span(self, rows: Sequence[Row]) -> TimeSpan | None:
        """Of one day's rows. One time on every row, such as midnight, is only a placeholder."""
        times = set(filter(None, self.days_and_times(rows)[1]))
        return TimeSpan(min(times), max(times)) if len(times) > 1 else None

    def _has_only_midnights(self, rows: Sequence[Row]) -> bool:
        times = self._as_written.column_with_times(column_of(rows, self._column))[1]
        return times.count(time()) > 1 and set(times) <= {None, time()}
