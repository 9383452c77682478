"""What the counts say of how the server stores rows, since it cannot be asked for them."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from app.core.gaps.checks import Check
from app.core.gaps.evidence import DaySize
from app.core.gaps.shortfalls import Span


class ReadBack(NamedTuple):
    # Rows that this app sent for missing days, and how many of them the count never showed.
    sent: int
    lost: int


class Growth(NamedTuple):
    """How often the other program's growth equaled each, on days where the two differ."""

    records: int
    lines: int
    neither: int


def read_back(history: Sequence[Check]) -> ReadBack:
    """The other program's rows may hide a loss, and never look like one."""
    counts = [(c.count, c.added) for c in history if c.count is not None and c.added is not None]
    sent = lost = 0
    for (count, own), (later_count, later_own) in pairwise(counts):
        grew, added = later_count - count, later_own - own
        sent += max(added, 0)
        lost += max(added - grew, 0)
    return ReadBack(sent, lost)


def growth(spans: Sequence[Span], sizes: Mapping[date, DaySize]) -> Growth:
    """If a day grows by its lines, the server keeps more than one row for a day and code."""
    by_records = by_lines = neither = 0
    for span in spans:
        records = sum(sizes[day].records for day in span.days if day in sizes)
        lines = sum(sizes[day].lines for day in span.days if day in sizes)
        if span.gained > 0 and records != lines:
            by_records += span.gained == records
            by_lines += span.gained == lines
            neither += span.gained not in (records, lines)
    return Growth(by_records, by_lines, neither)


def has_stayed_unusable(history: Sequence[Check], *, has_newest: bool) -> bool:
    """Whether, for over a day, every answer has lacked a value or had one that was not believed."""
    for check in reversed(history):
        dates = (check.oldest, check.newest) if has_newest else (check.oldest,)
        if check.count == 0 or (check.count and all(dates)):
            return False
        if history[-1].at - check.at > timedelta(days=1):
            return True
    return False
