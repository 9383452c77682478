"""Where the upload of one day and data type stands. `job_states` says how it gets there."""

from dataclasses import dataclass
from enum import StrEnum

from app.core.errors import Problem
from app.core.questions import Asked
from app.core.readings import BadLine
from app.core.reconcile import Comparison
from app.core.totals import Totals


class State(StrEnum):
    QUEUED = "queued"  # has not had its quick tries
    WAITING = "waiting"  # could not be read or sent, and is tried again without end
    DAY_OPEN = "day_open"  # goes when the day has ended
    HELD = "held"  # nothing was sent, because it would be wrong
    PARTIAL = "partial"
    FAILED = "failed"
    NO_SOURCE = "no_source"
    CANCELLED = "cancelled"
    WITHDRAWN = "withdrawn"  # it was proved missing, but no longer is
    NO_DATA = "no_data"
    SENT = "sent"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    State.QUEUED: "Sending",
    State.WAITING: "Will try again",
    State.DAY_OPEN: "Goes when the day ends",
    State.HELD: "Held",
    State.PARTIAL: "Partly sent",
    State.FAILED: "Failed",
    State.NO_SOURCE: "Not set up",
    State.CANCELLED: "Canceled",
    State.WITHDRAWN: "No longer missing",
    State.NO_DATA: "No data",
    State.SENT: "Sent",
}

OPEN = frozenset({State.QUEUED, State.WAITING, State.DAY_OPEN})
TROUBLED = frozenset({State.HELD, State.PARTIAL, State.FAILED})
UNFINISHED = OPEN | TROUBLED
COMPLETE = frozenset({State.SENT, State.NO_DATA, State.WITHDRAWN})

# For how long after a day had no data its export is still looked for.
WATCHED_DAYS = 14


@dataclass(frozen=True, slots=True)
class Outcome:
    state: State
    problem: Problem | None = None
    totals: Totals | None = None
    notes: tuple[str, ...] = ()
    bad: tuple[BadLine, ...] = ()
    # Stands for what the source said, so that a change can be told.
    digest: str = ""
    # The day against its close, where there is one to compare with.
    comparison: Comparison | None = None
    # The same as `digest`, of the codes, quantities and amounts alone.
    figures_digest: str = ""
    questions: tuple[Asked, ...] = ()
    # Some codes are this app's own, so they would add to another program's rows.
    made_up_codes: bool = False
    # Of a held day: some codes with leading zeros, by which to tell if a spreadsheet strips them.
    zero_codes: tuple[str, ...] = ()
    # A person chose to send the day as `digest` has it, whatever would have held it.
    approved: bool = False

    @property
    def is_vouched(self) -> bool:
        """Whether the register's close shows that the day is whole."""
        return self.comparison is not None and self.comparison.vouches
