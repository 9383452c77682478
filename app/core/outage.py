"""When to stop sending a data type, and when to probe the server with one day.

    Event                                        Sending               In an outage
    A day is accepted                            (goes on)             ends it
    A 401, 403 or 404, or a long Retry-After     starts an outage      sets the next probe
    Any other failure                            the 8th in a row does sets the next probe
    The PC wakes, or a person asks               (goes on)             probes at once

A day that fails outside an outage is tried again on its own schedule, so that one bad day keeps
no other waiting. In an outage all days wait together, and only the probe is sent.
"""

import random
from dataclasses import dataclass, replace

from app.core.backoff import LONGEST_QUICK_WAIT, next_pass
from app.core.errors import ServerError, TransientError

# This many days failing in a row means the server, and not the days.
FAILURES_FOR_AN_OUTAGE = 8


@dataclass(frozen=True, slots=True)
class Outage:
    """The default is no outage, which is also the state after any success."""

    failures_in_a_row: int = 0
    failed_probes: int = 0
    next_probe: float | None = None

    @property
    def is_on(self) -> bool:
        return self.next_probe is not None

    def is_probe_due(self, now: float) -> bool:
        return self.next_probe is not None and now >= self.next_probe

    def after_failure(self, error: ServerError, now: float, rng: random.Random) -> "Outage":
        failures = self.failures_in_a_row + 1
        may_pass = isinstance(error, TransientError) and error.retry_after <= LONGEST_QUICK_WAIT
        starts = not self.is_on and (not may_pass or failures >= FAILURES_FOR_AN_OUTAGE)
        # Uploads that were already in flight also fail, and must not push the probe further out.
        if not (starts or self.is_probe_due(now)):
            return replace(self, failures_in_a_row=failures)
        probes = self.failed_probes + 1
        return Outage(failures, probes, next_pass(now, probes, rng, error))

    def probing_now(self) -> "Outage":
        return replace(self, failed_probes=0, next_probe=0) if self.is_on else self
