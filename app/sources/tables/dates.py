"""The store's day that a cell stands for."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any

from app.core.errors import Setting
from app.core.settings import SourceSettings
from app.sources.errors import DateOrderError
from app.sources.tables.cells import Memo, identifier, quoted, text

_MONTHS = "january february march april may june july august september october november december"
MONTHS = _MONTHS.split()
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
_ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SERIAL_ZERO = date(1899, 12, 30)

_LOCAL_TIME = re.compile(
    r"(?:,? (?:at |- )?|T)[012]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[AP]M)?$", re.MULTILINE
)
_TIME = re.compile(
    r"(?:,? +(?:at +|- +)?|T)(?P<hour>[012]?\d)"
    r"(?:[:.](?P<minute>[0-5]\d)(?:[:.][0-6]\d(?:[.,:]\d+)?)?|(?= ?[AP]M))"
    r" *(?:(?P<half>[AP])(?:\.?M\.?|$))? *(?P<zone>[A-Z]{1,3})?"
    r" *(?:(?P<sign>[-+])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?)?$",
    re.IGNORECASE,
)
_YEAR_AFTER_TIME = re.compile(r"^(\w{3} \w{3} \d\d?) (\d\d:.*) (\d{4})$")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)(?:[t ]?\d{6}|\.0+)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})"
_WITH_MONTH_NAME = [
    re.compile(rf"{_DAY}[-/. ]*{_MONTH}[-/., ]*(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH}[-/. ]*{_DAY}[-/., ]+(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"(?P<year>\d{{4}})[-/. ]*{_MONTH}[-/. ]*{_DAY}"),
]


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

    def __init__(self, settings: SourceSettings, section: str, zone: tzinfo) -> None:
        super().__init__(self._day)
        self.order = settings.date_order
        self._section = section
        self._zone = zone

    def column(self, cells: Iterable[Any]) -> list[date | None]:
        return super().column(_without_times(cells if isinstance(cells, list) else list(cells)))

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

    def _day(self, cell: Any) -> date | None:
        try:
            if isinstance(cell, datetime):
                return (cell.astimezone(self._zone) if cell.tzinfo else cell).date()
            return cell if isinstance(cell, date) else self._day_of_text(text(cell))
        except (ValueError, OverflowError, OSError):
            return None

    def _day_of_text(self, written: str) -> date | None:
        if len(written) > 60:
            return None
        written = _YEAR_AFTER_TIME.sub(r"\1 \3 \2", " ".join(identifier(written).split()))
        if len(written) > 16 and written[4] == written[7] == "-" and written[13] == ":":
            try:
                return self._day(datetime.fromisoformat(written))
            except ValueError:
                pass
        clock = _TIME.search(written)
        if not clock:
            return self._date_alone(written) or self._day_of_number(written)
        day = self._date_alone(written[: clock.start()])
        if day is None:
            # The end of "4. 03.26" is no time.
            return self._date_alone(written)
        if not (clock["zone"] or clock["sign"]):
            return day
        if (hours := _ZONES.get((clock["zone"] or "Z").upper())) is None:
            return None
        shift = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
        zone = timezone(timedelta(hours=hours) + (-shift if clock["sign"] == "-" else shift))
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
        minute = int(clock["minute"] or 0)
        return self._day(datetime(day.year, day.month, day.day, hour, minute, tzinfo=zone))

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

    def _day_of_number(self, written: str) -> date | None:
        """A spreadsheet's count of days or a Unix time, from 1990 on."""
        if not (parts := re.fullmatch(r"(\d{5}|\d{10}|\d{13})(?:[.,]\d+)?", written)):
            return None
        if len(parts[1]) == 5:
            serial = int(parts[1])
            return _SERIAL_ZERO + timedelta(serial) if 32_874 <= serial < 73_051 else None
        seconds = int(parts[1][:10])
        return self._day(datetime.fromtimestamp(seconds, UTC)) if seconds < 2**31 else None


def _without_times(cells: list[Any]) -> Sequence[Any]:
    """Times make every cell different, which would defeat the memo."""
    try:
        joined = "\n".join(cells)
    except TypeError:
        return cells
    if ":" not in joined:
        return cells
    days = _LOCAL_TIME.sub("", joined).split("\n")
    return days if len(days) == len(cells) else cells
