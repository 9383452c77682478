"""The daily look at a day that was sent: what its source now says, against what the server has."""

from dataclasses import replace
from enum import Enum, auto

from app.core import holds
from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome, State

READ_DIFFERENTLY = Problem(
    Cause.READ_DIFFERENTLY,
    "The settings or a new version read these days differently from how they were sent.",
    "If the new figures are right, send them. If not, keep what was sent, and check Settings.",
)


class Finding(Enum):
    # The source cannot be read just now.
    UNKNOWN = auto()
    # It says the same, or there is nothing in it that could replace what was sent.
    STANDS = auto()
    # It has been corrected, and the day goes again.
    CORRECTED = auto()
    # The same data may only be read another way, so a person decides.
    READ_DIFFERENTLY = auto()
    # The day is as it was sent, but a close that has come since disagrees with it.
    DIFFERS_FROM_CLOSE = auto()


def says_the_same(sent: Outcome, now: Outcome) -> bool:
    """In codes, quantities and amounts. A new description alone is no reason to send again."""
    same_figures = bool(sent.figures_digest) and sent.figures_digest == now.figures_digest
    return sent.digest == now.digest or same_figures


def review(sent: Outcome, now: Outcome, *, read_the_same_way: bool) -> Finding:
    if now.state is State.WAITING:
        return Finding.UNKNOWN
    if says_the_same(sent, now):
        # A day that went although its close disagreed did so on a person's word.
        accepted = sent.comparison is not None and sent.comparison.holds_day
        disagrees = now.comparison is not None and now.comparison.holds_day
        return Finding.DIFFERS_FROM_CLOSE if disagrees and not accepted else Finding.STANDS
    if now.state is State.NO_DATA:
        return Finding.STANDS
    if read_the_same_way:
        return Finding.CORRECTED
    # While some lines cannot be read, there are no new figures to show.
    return Finding.READ_DIFFERENTLY if now.totals and not now.bad else Finding.STANDS


def flag(finding: Finding, now: Outcome) -> Outcome | None:
    """What a person is shown, if the finding needs one."""
    if finding is Finding.READ_DIFFERENTLY:
        return replace(now, problem=READ_DIFFERENTLY, notes=())
    if finding is Finding.DIFFERS_FROM_CLOSE and now.comparison:
        return replace(now, problem=holds.differs_from_close(now.comparison), notes=())
    return None
