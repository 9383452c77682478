"""The store's date, allowing for a PC whose clock is wrong."""

from datetime import date, datetime, tzinfo

from app.core.clock import Clock, end_of
from app.core.errors import Cause, Problem

# Seconds by which this PC's clock may differ from the server's: unremarked, and at all.
TOLERANCE = 600.0
WRONG_DAY = 12 * 3600


def clock_problem(skew: float) -> Problem | None:
    if abs(skew) < TOLERANCE:
        return None
    title = f"This PC's clock is {'ahead of' if skew > 0 else 'behind'} BuyerKiosk's."
    return Problem(Cause.CLOCK, title, "Set the PC's date, time and time zone.")


class StoreClock:
    def __init__(self, clock: Clock, zone: tzinfo) -> None:
        self.clock = clock
        self.zone = zone
        self._skew = 0.0

    def set_skew(self, seconds_ahead_of_server: float) -> None:
        self._skew = seconds_ahead_of_server if abs(seconds_ahead_of_server) >= TOLERANCE else 0

    @property
    def today(self) -> date:
        """By this PC's clock or the server's, whichever is behind, so that no day ends early."""
        return datetime.fromtimestamp(self.clock.now() - max(self._skew, 0), self.zone).date()

    def end_of(self, day: date) -> float:
        """What this PC's clock will show when the day has ended."""
        return end_of(day, self.zone) + max(self._skew, 0)

    @property
    def date_may_be_wrong(self) -> bool:
        """The clock is so far out that no check is kept, and nothing is sent unasked."""
        return abs(self._skew) > WRONG_DAY
