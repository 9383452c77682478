"""How long to wait before trying again. Waits are random, so that stores do not return together."""

import random

from app.core.errors import AppError, TransientError

QUICK_TRIES = 3
# A server that asks for a longer wait than this gets no quick try.
LONGEST_QUICK_WAIT = 10.0
FIRST_PASS = 10.0
LONGEST_PASS = 900.0
LONGEST_RETRY_AFTER = 3600.0
MAX_IN_FLIGHT = 8


def quick_delay(failures: int, rng: random.Random) -> float:
    return rng.uniform(0, 0.25 * (1 << failures))


def pass_delay(failed_passes: int, rng: random.Random) -> float:
    return rng.uniform(0, min(LONGEST_PASS, FIRST_PASS * (1 << min(failed_passes - 1, 10))))


def next_pass(
    now: float, failed_passes: int, rng: random.Random, error: AppError | None = None
) -> float:
    """When to try again. The random wait comes on top of the server's Retry-After."""
    retry_after = error.retry_after if isinstance(error, TransientError) else 0
    return now + retry_after + pass_delay(failed_passes, rng)


class ConcurrencyLimit:
    """How many POSTs may be in flight: halved when the server is busy, and regained slowly."""

    def __init__(self) -> None:
        self._size = float(MAX_IN_FLIGHT)

    @property
    def size(self) -> int:
        return int(self._size)

    def busy(self) -> None:
        self._size = max(1.0, self._size / 2)

    def accepted(self) -> None:
        self._size = min(MAX_IN_FLIGHT, self._size + 1 / self._size)
