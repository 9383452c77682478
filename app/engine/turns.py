"""Readers' threads take turns, a day at a time.

Several that compute at once are no faster, and the loop waits for each of them: without turns,
a year's upload takes longer and stalls the window for over 100 ms.
"""

import contextlib
import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")

# Seconds after which the others go on without a turn, so that a source that hangs stops no other.
LONGEST_TURN = 0.1


class _Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ends = 0.0

    @contextlib.contextmanager
    def take(self) -> Iterator[None]:
        if mine := self._lock.acquire(timeout=max(self._ends - time.monotonic(), 0)):
            self._ends = time.monotonic() + LONGEST_TURN
        try:
            yield
        finally:
            if mine:
                self._lock.release()


_turns = _Turns()


def in_turns(items: Iterable[_T]) -> Iterator[_T]:
    """Each item is worked out during a turn, and handed over after it."""
    each = iter(items)
    while True:
        with _turns.take():
            try:
                item = next(each)
            except StopIteration:
                return
        yield item
