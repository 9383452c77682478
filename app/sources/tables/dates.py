"""The store's day that a cell stands for."""

import contextlib
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from app.core.errors import Setting
from app.core.settings import SourceSettings
from app.sources.errors import DateOrderError
from app.sources.tables.cells import Memo, identifier, quoted, text
from app.sources.tables.times import (
    TIME_AFTER_DATE,
    time_in,
    time_of,
    time_of_fraction,
    zone_named_by,
)

_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
_SERIAL_ZERO = date(1899, 12, 30)

# The end of each line of a column, with the plain time of day before it if there is one.
_LINE_END = re.compile(
    r"(?=[\n ,T])(?:(?:,? (?:at |- )?|T)([012]?\d:[0-5]\d)(?::[0-5]\d(?:\.\d+)?)?( ?[AP]M)?)?\n"
)
_COMPACT_TIME = re.compile(r"(\d{8})[T ]?(\d\d)(\d\d)\d\d(Z?)", re.IGNORECASE)
_YEAR_AFTER_TIME = re.compile(r"^(\w{3} \w{3} \d\d?) (\d\d:.*) (\d{4})$")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)(?:\.0+)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})"
_WITH_MONTH_NAME = [
    re.compile(rf"{_DAY}[-/. ]*{_MONTH}[-/., ]*(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH}[-/. ]*{_DAY}[-/., ]+(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"(?P<year>\d{{4}})[-/. ]*{_MONTH}[-/. ]*{_DAY}"),
]

# A day, and the time in it if one is given.
Moment = tuple[date | None, time | None]


class OrderDependentDate(date):
    """A day that was written like 03/04/2026, and so was read by `date_order`."""


def calendar_day(year: str, month: int | str, day: int | str) -> date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def month_number(name: str) -> int:
    """0 if it is no month's name."""
    return next((n for n, month in enumerate(MONTHS, 1) if month.startswith(name)), 0)


def swapped(day: date) -> date | None:
    return date(day.year, day.day, day.month) if day.month != day.day <= 12 else None


def ambiguous_date_order(days: Iterable[date]) -> bool:
    """Whether these days would read just as well, but differently, under the other order."""
    ordered = [day for day in days if isinstance(day, OrderDependentDate)]
    return any(map(swapped, ordered)) and all(day.day <= 12 for day in ordered)


class Dates(Memo[date | None]):
    """Cell -> day, or None. Raises DateOrderError at a date that only the other order can read."""

    def __init__(
        self, settings: SourceSettings, section: str, zone: tzinfo, written_in: tzinfo | None = None
    ) -> None:
        """`zone` is the store's. `written_in` is that of times that name none, if it differs."""
        super().__init__(lambda cell: self._moments[cell][0])
        self.order = settings.date_order
        self._settings = settings
        self.zone = zone
        self.written_in = written_in
        self._section = section
        self._moments = Memo(self._moment)
        self._times = Memo(time_in)

    def under(self, *headers: str) -> "Dates":
        """For a column with this header, which may say that its times are in UTC."""
        written_in = zone_named_by(headers)
        return Dates(self._settings, self._section, self.zone, written_in) if written_in else self

    def in_other_order(self) -> "Dates":
        order = "dmy" if self.order == "mdy" else "mdy"
        settings = self._settings.model_copy(update={"date_order": order})
        return Dates(settings, self._section, self.zone, self.written_in)

    def column(self, cells: Iterable[Any]) -> list[date | None]:
        cells = list(cells)
        apart = None if self.written_in else _split_off_times(cells)
        return super().column(apart[0] if apart else cells)

    def column_with_times(self, cells: list[Any]) -> tuple[list[date | None], list[time | None]]:
        """Each cell's day and time, in the store's zone. No list of times if none has one."""
        apart = None if self.written_in else _split_off_times(cells)
        dates, clocks = apart or (cells, [])
        days = super().column(dates)
        times = self._times.column(clocks)
        # What is left of a cell may still have a time, in a rarer spelling or with a zone.
        if any(self._moments[cell][1] for cell in set(dates)):
            rest = [at for _, at in self._moments.column(dates)]
            times = [a or b for a, b in zip(times, rest, strict=True)] if times else rest
        return days, times

    def in_store_zone(self, day: date, at: time) -> Moment:
        if not (zone := at.tzinfo or self.written_in):
            return day, at
        local = datetime.combine(day, at, zone).astimezone(self.zone)
        return local.date(), time(local.hour, local.minute)

    def clear(self) -> None:
        super().clear()
        self._moments.clear()
        self._times.clear()

    def is_date(self, cell: Any) -> bool:
        """In either order, but not as a bare number, which could be anything."""
        try:
            return not re.fullmatch(r"[\d]*\.?\d*", text(cell)) and self[cell] is not None
        except DateOrderError:
            return True

    def contradiction(self, evidence: str) -> DateOrderError:
        first, other = ("month", "dmy") if self.order == "mdy" else ("day", "mdy")
        return DateOrderError(
            f"has {evidence} that does not fit {first}-first dates",
            f'If all its dates are written that way, set date_order = "{other}" '
            f"under [{self._section}]. Otherwise correct the date.",
            Setting.DATE_ORDER,
        )

    def _moment(self, cell: Any) -> Moment:
        try:
            if isinstance(cell, datetime):
                return self._of_datetime(cell)
            return (cell, None) if isinstance(cell, date) else self._of_text(text(cell))
        except (ValueError, OverflowError, OSError):
            return None, None

    def _of_datetime(self, moment: datetime) -> Moment:
        if zone := moment.tzinfo or self.written_in:
            moment = moment.replace(tzinfo=zone).astimezone(self.zone)
        return moment.date(), time(moment.hour, moment.minute)

    def _of_text(self, written: str) -> Moment:
        if len(written) > 60:
            return None, None
        written = _YEAR_AFTER_TIME.sub(r"\1 \3 \2", " ".join(identifier(written).split()))
        if len(written) > 16 and written[4] == written[7] == "-" and written[13] == ":":
            with contextlib.suppress(ValueError):
                return self._of_datetime(datetime.fromisoformat(written))
        if compact := _COMPACT_TIME.fullmatch(written):
            written = "{} {}:{}{}".format(*compact.groups())
        clock = TIME_AFTER_DATE.search(written)
        if clock and (day := self._date_alone(written[: clock.start()])):
            return self.in_store_zone(day, time_of(clock))
        # What looked like a time may be the end of a date, as in "4. 03.26".
        day = self._date_alone(written)
        return (day, None) if day else self._of_number(written)

    def _date_alone(self, written: str) -> date | None:
        written = _WEEKDAY.sub("", written.lower())
        if parts := _YEAR_FIRST.fullmatch(written):
            day = calendar_day(*filter(None, parts.groups()))
            return day if day and day.year < 2200 else None
        if parts := _YEAR_LAST.fullmatch(written):
            first, second, year = parts.groups()
            if self.order == "dmy":
                first, second = second, first
            if day := calendar_day(year, first, second):
                return OrderDependentDate(day.year, day.month, day.day)
            if calendar_day(year, second, first):
                raise self.contradiction(f"a date{quoted(written)}")
        for pattern in _WITH_MONTH_NAME:
            if parts := pattern.fullmatch(written):
                return calendar_day(parts["year"], month_number(parts["month"]), parts["day"])
        return None

    def _of_number(self, written: str) -> Moment:
        """A spreadsheet's count of days or a Unix time, from 1990 on."""
        if not (parts := re.fullmatch(r"(\d{5}|\d{10}|\d{13})(?:[.,](\d+))?", written)):
            return None, None
        if len(parts[1]) > 5:
            seconds = int(parts[1][:10])
            if seconds >= 2**31:
                return None, None
            return self._of_datetime(datetime.fromtimestamp(seconds, UTC))
        if not 32_874 <= (serial := int(parts[1])) < 73_051:
            return None, None
        day = _SERIAL_ZERO + timedelta(serial)
        if part_of_day := float(f"0.{parts[2] or 0}"):
            return self.in_store_zone(day, time_of_fraction(part_of_day))
        return day, None


def _split_off_times(cells: list[Any]) -> tuple[list[str], list[str]] | None:
    """The cells without their times, and the times to the minute. None if that does not apply.

    With its time nearly every cell is different, which would defeat the memo. Apart, a file has
    few different dates and few different minutes, and one pass of a regex parts them all.
    """
    try:
        joined = "\n".join(cells)
    except TypeError:
        return None
    if ":" not in joined:
        return None
    # A ticket's lines share their time.
    distinct = list(dict.fromkeys(cells))
    parts = _LINE_END.split("\n".join(distinct) + "\n")[:-1]
    if len(parts) != 3 * len(distinct):
        return None
    halves = zip(parts[1::3], parts[2::3], strict=True)
    clocks = [clock + half if half else clock or "" for clock, half in halves]
    date_of, clock_of = (dict(zip(distinct, part, strict=True)) for part in (parts[::3], clocks))
    return list(map(date_of.__getitem__, cells)), list(map(clock_of.__getitem__, cells))
