"""Telling a correction to a sent day from damage to its export."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import time
from itertools import islice

from app.core.outcomes import Outcome
from app.core.readings import Lines
from app.core.reconcile import Comparison

# Enough to notice that a spreadsheet has stripped them.
_REMEMBERED_ZERO_CODES = 50


@dataclass(frozen=True, slots=True)
class Extent:
    """Which lines a day had: each one's code in the source's order, and the span of their times."""

    codes: Sequence[str] = ()
    first_time: time | None = None
    last_time: time | None = None

    @classmethod
    def of(cls, lines: Lines) -> "Extent":
        return cls([line.code for line in lines.lines], lines.first_time, lines.last_time)


@dataclass(frozen=True, slots=True)
class SentDay:
    """What this app knows of a day from earlier attempts."""

    # The codes, or close fields, that the server may hold from this app, confirmed or not.
    names: Collection[str] = ()
    # Of the last upload that the server accepted.
    outcome: Outcome | None = None
    extent: Extent = Extent()
    # Codes with leading zeros that the day had when it was last held.
    zero_codes: Collection[str] = ()
    # The day against its close, when it was last held or sent with one.
    comparison: Comparison | None = None
    # Stands for the settings and the release under which `outcome` was read.
    reading_id: str = ""


def lost_only_its_ends(sent: SentDay, lines: Lines, lines_read: int) -> bool:
    """Whether the day has rolled part-way out of an export, or been cut off.

    A line that has been marked as a void is still in the source, so it leaves `lines_read` as it
    was. Amounts are not compared: a day that has lost its morning is not whole, whatever else has
    been corrected in it.
    """
    before, totals = sent.extent, sent.outcome and sent.outcome.totals
    if not totals or lines_read >= totals.lines or len(lines.lines) >= len(before.codes):
        return False
    now = Extent.of(lines)
    if _joined(now.codes) in _joined(before.codes):
        return True
    # In an export that is sorted some other way, only the times show which lines have gone.
    starts_later = now.first_time and before.first_time and now.first_time > before.first_time
    ends_earlier = now.last_time and before.last_time and now.last_time < before.last_time
    return bool(starts_later or ends_earlier) and Counter(now.codes) <= Counter(before.codes)


def close_backs_smaller_day(sent: SentDay, now: Outcome) -> bool:
    """A close allows 1% either way, so it may agree with both. The nearer one is then the day."""
    totals = sent.outcome and sent.outcome.totals
    if not (totals and now.comparison and now.comparison.vouches):
        return False
    return now.comparison.difference < now.comparison.with_totals(totals).difference


def zero_codes(codes: Iterable[str]) -> tuple[str, ...]:
    """Some of the codes that a spreadsheet would change."""
    return tuple(islice(filter(_has_leading_zero, codes), _REMEMBERED_ZERO_CODES))


def stripped_codes(sent: SentDay, codes: Collection[str]) -> list[str]:
    """Earlier codes that are now there only without their leading zeros.

    A spreadsheet strips them all, so if one still has its zeros, this is something else.
    """
    earlier = {*filter(_has_leading_zero, sent.names), *sent.zero_codes}
    if not earlier or not earlier.isdisjoint(codes):
        return []
    present = set(codes)
    return sorted(code for code in earlier if code.lstrip("0") in present)


def _has_leading_zero(code: str) -> bool:
    return code[:1] == "0" and len(code) > 1 and code.isdecimal()


def _joined(codes: Sequence[str]) -> str:
    """No code holds a line break, so a run of codes is a run of this text."""
    return "\n" + "\n".join(codes) + "\n"
