"""A time of day as exports write it, and the zone that it or its header names."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta, timezone, tzinfo
from typing import Any

from app.sources.tables.cells import text

_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
_ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10}
_OFFSET = r"(?:(?P<sign>[-+])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?)?"
_HALF = r"(?P<half>[AP])(?:\.? ?M\.?|$)"
_CLOCK = (
    r"(?P<hour>[012]?\d)"
    r"(?:[:.h](?P<minute>[0-5]\d)(?:[:.][0-6]\d(?:[.,:]\d+)?)?|(?= ?[AP]\.? ?M))"
    rf" *(?:{_HALF})? *\(?(?P<zone>[A-Z]{{1,4}})? *{_OFFSET}\)?$"
)
# The time that ends a cell, with whatever joins it to the date.
TIME_AFTER_DATE = re.compile(r"(?:,? +(?:at +|- +)?|T)" + _CLOCK, re.IGNORECASE)
_TIME_ALONE = re.compile(_CLOCK, re.IGNORECASE)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_UTC_HEADER = re.compile(rf"(?:\b|date|time)(?:utc|gmt|zulu)(?![a-z]) *{_OFFSET}", re.IGNORECASE)


def time_of(clock: re.Match[str]) -> time:
    """To the minute, with its zone if it has one. Raises ValueError if there is no such time."""
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
    zone = None
    if clock["zone"] or clock["sign"]:
        if (hours := _ZONES.get((clock["zone"] or "Z").upper())) is None:
            raise ValueError("unknown time zone")
        zone = timezone(timedelta(hours=hours) + _offset(clock))
    # Some systems write the hour after midnight as 24.
    return time(0 if hour == 24 else hour, int(clock["minute"] or 0), tzinfo=zone)


def time_in(cell: Any) -> time | None:
    """The time in a column of times, which may also repeat the date."""
    if isinstance(cell, datetime):
        cell = cell.timetz()
    if isinstance(cell, time):
        return cell.replace(second=0, microsecond=0)
    if isinstance(cell, float) and 0 <= cell < 1:
        return time_of_fraction(cell)
    written = " ".join(text(cell)[:60].split())
    clock = _TIME_ALONE.match(written) or TIME_AFTER_DATE.search(written)
    try:
        return time_of(clock) if clock else None
    except ValueError:
        return None


def time_of_fraction(part_of_day: float) -> time:
    """A spreadsheet stores a time as a part of a day."""
    minutes = min(round(part_of_day * 86400), 86399) // 60
    return time(*divmod(minutes, 60))


def zone_named_by(headers: Iterable[str]) -> tzinfo | None:
    """The zone of a header such as "Date (UTC)", "created_at_utc" or "Time GMT-5"."""
    for header in headers:
        if found := _UTC_HEADER.search(_WORD_START.sub(" ", header)):
            return timezone(_offset(found))
    return None


def _offset(found: re.Match[str]) -> timedelta:
    shift = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    return -shift if found["sign"] == "-" else shift
