"""Whether BuyerKiosk has a day, as far as this PC can tell. The server cannot be asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from app.core.outcomes import OPEN, TROUBLED, Outcome, State
from app.core.readings import DataType
from app.core.reconcile import Comparison, Verdict
from app.core.totals import Totals


class Presence(Enum):
    MISSING = "Missing"
    PARTIAL = "Partly sent"
    MAYBE_MISSING = "May be missing"
    ON_ITS_WAY = "On its way"
    SENT = "Sent from here"
    SENT_BY_OTHER = "Sent by another program"
    NO_DATA = "Nothing to send"
    UNKNOWN = "Not known"


# The worst first.
INCOMPLETE = (Presence.MISSING, Presence.PARTIAL, Presence.MAYBE_MISSING)


class Evidence(Enum):
    """What the server's counts and requests say about a day, apart from this app's uploads."""

    NONE = auto()
    PRESENT = auto()
    MISSING = auto()
    # The counts fall short, or the day was asked for and could not go.
    SUSPECTED = auto()


@dataclass(frozen=True, slots=True)
class Upload:
    """What the server last accepted from this app for one day and data type."""

    whole: bool
    at: float
    # Release 0.1.0 did not keep these.
    totals: Totals | None = None
    comparison: Comparison | None = None


@dataclass(frozen=True, slots=True)
class TypeStatus:
    """One data type of one day."""

    # How the latest try ended, if there has been one.
    outcome: Outcome | None = None
    upload: Upload | None = None
    evidence: Evidence = Evidence.NONE

    @property
    def presence(self) -> Presence:
        state = self.outcome.state if self.outcome else None
        if state in OPEN:
            return Presence.ON_ITS_WAY
        if self.upload:
            return Presence.SENT if self.upload.whole else Presence.PARTIAL
        if self.evidence is Evidence.PRESENT:
            return Presence.SENT_BY_OTHER
        if state is State.NO_DATA:
            return Presence.NO_DATA
        if self.evidence is Evidence.MISSING:
            return Presence.MISSING
        if self.evidence is Evidence.SUSPECTED:
            return Presence.MAYBE_MISSING
        return Presence.UNKNOWN

    @property
    def is_troubled(self) -> bool:
        """The day is not all on the server, or a change to it is waiting for a person."""
        held = self.outcome is not None and self.outcome.state in TROUBLED
        return held or self.presence in INCOMPLETE

    @property
    def totals(self) -> Totals | None:
        """What was sent, or else what the latest try read."""
        if self.upload and self.upload.totals:
            return self.upload.totals
        return self.outcome.totals if self.outcome else None

    @property
    def comparison(self) -> Comparison | None:
        """The comparison with the close that belongs to `totals`."""
        if self.upload and self.upload.totals:
            return self.upload.comparison
        return self.outcome.comparison if self.outcome else None


@dataclass(frozen=True, slots=True)
class DayStatus:
    day: date
    # Each data type that has a source, in the order sales, buys, daily close.
    types: Mapping[DataType, TypeStatus]

    @property
    def presence(self) -> Presence:
        """The worst of its types. With nothing wrong, that of the first type with any data."""
        found = [status.presence for status in self.types.values()]
        for presence in (*INCOMPLETE, Presence.ON_ITS_WAY):
            if presence in found:
                return presence
        return next((each for each in found if each is not Presence.NO_DATA), Presence.NO_DATA)


def matches_close(comparison: Comparison | None) -> bool | None:
    """None if the close can neither confirm nor contradict the day."""
    if comparison is None or comparison.verdict is Verdict.PLAUSIBLE:
        return None
    return comparison.verdict is Verdict.AGREES
