"""The days that a file's name, or the folders above it, speak of."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from app.sources.tables.dates import MONTHS, calendar_day, month_number

_GAP = r"[-_./ ]"
_YEAR = r"(?:199\d|20\d\d)"
_MONTH = "(?<![a-z])(" + "|".join(f"{name}|{name[:3]}" for name in MONTHS) + "|sept)(?![a-z])"
_TIME = r"(?:[t_ -]?\d{6}|\d{4})?"
_DAY = re.compile(
    rf"(?<!\d)(?:({_YEAR}){_GAP}(\d\d?){_GAP}(\d\d?)|({_YEAR})(0\d|1[012])(\d\d){_TIME}"
    rf"|(\d\d?){_GAP}(\d\d?){_GAP}({_YEAR})|(\d\d)(\d\d)({_YEAR})"
    rf"|(\d\d?){_GAP}?{_MONTH}{_GAP}?({_YEAR})|{_MONTH}{_GAP}?(\d\d?),?{_GAP}({_YEAR})"
    rf"|({_YEAR}){_GAP}?{_MONTH}{_GAP}?(\d\d?))(?!\d)"
)
_SHORT_DAY = re.compile(r"(?<!\d)(?:(\d\d)(\d\d)(\d\d)|(\d\d?)[-_.](\d\d?)[-_.](\d\d))(?!\d)")
_A_MONTH = re.compile(
    rf"(?<!\d)(?:({_YEAR}){_GAP}?(?:(0[1-9]|1[012])|{_MONTH})|{_MONTH}{_GAP}?({_YEAR}))(?!\d)"
)
_A_YEAR = re.compile(r"(?<![\da-z])(20[1-3]\d)(?![\da-z])")
# Six digits may start or end with the year; only a reading in these years is taken.
_SHORT_YEARS = range(2015, 2040)


class Period(NamedTuple):
    first: date
    last: date

    @property
    def day(self) -> date | None:
        return self.first if self.first == self.last else None


@lru_cache(maxsize=16384)
def period_of(name: str, order: str) -> Period | None:
    """`name` is a path with forward slashes. The file's own name outranks its folders'."""
    parts = name.lower().split("/")
    tails = ["/".join(parts[-depth:]) for depth in range(1, len(parts) + 1)]
    for find in (_days, _short_days, _months, _years):
        for tail in tails:
            if days := [day for day in find(tail, order) if day]:
                return Period(min(days), max(days))
    return None


def day_of_sheet(name: str, file: Period | None, order: str) -> date | None:
    """The day in a sheet's name, or else its file's. "Mar 4" takes the year nearest the file's."""
    if (own := period_of(name, order)) and own.day:
        return own.day
    if file and re.search(_MONTH, name.lower()):
        years = range(file.first.year - 1, file.last.year + 2)
        days = [day for year in years for day in _days(f"{name.lower()} {year}", order) if day]
        if days and file.first.year == file.last.year:
            return min(days, key=lambda day: max(file.first - day, day - file.last))
    return file.day if file else None


def _by_order(first: str, second: str, year: str, order: str) -> date | None:
    return calendar_day(year, *((first, second) if order == "mdy" else (second, first)))


def _days(name: str, order: str) -> Iterator[date | None]:
    for found in _DAY.finditer(name):
        a, b, c = filter(None, found.groups())
        if a.isalpha():
            yield calendar_day(c, month_number(a), b)
        elif b.isalpha():
            year, day = (a, c) if len(a) == 4 else (c, a)
            yield calendar_day(year, month_number(b), day)
        else:
            yield calendar_day(a, b, c) if len(a) == 4 else _by_order(a, b, c, order)


def ambiguous_date_order(name: str) -> bool:
    """Whether the name has a date, such as 03-04-2026, that each order reads as another day."""
    periods = {period_of(name, order) for order in ("mdy", "dmy")}
    return len(periods) == 2 and all(period and period.day for period in periods)


def contradicts(name: str, order: str) -> bool:
    """Whether the name has a date, such as 31-01-2026, that only the other order can read."""
    name, other = name.lower(), "dmy" if order == "mdy" else "mdy"
    return not any(_days(name, order)) and any(_days(name, other))


def _short_days(name: str, order: str) -> Iterator[date | None]:
    for found in _SHORT_DAY.finditer(name):
        a, b, c = filter(None, found.groups())
        for day in (_by_order(a, b, c, order), calendar_day(a, b, c)):
            if day and day.year in _SHORT_YEARS:
                yield day


def _months(name: str, _order: str) -> Iterator[date | None]:
    for found in _A_MONTH.finditer(name):
        year, written = sorted(filter(None, found.groups()), key=lambda part: part[0].isalpha())
        month = int(written) if written.isdigit() else month_number(written)
        yield date(int(year), month, 1)
        yield date(int(year), month, calendar.monthrange(int(year), month)[1])


def _years(name: str, _order: str) -> Iterator[date | None]:
    for year in _A_YEAR.findall(name):
        yield from (date(int(year), 1, 1), date(int(year), 12, 31))
