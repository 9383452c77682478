"""When garbage is collected, and when freed memory goes back to the system."""

import contextlib
import gc
import sys
from collections.abc import Iterator

_USUAL = gc.get_threshold()
_readers: set[object] = set()


@contextlib.contextmanager
def rare_collections() -> Iterator[None]:
    """Reading makes many short-lived tuples and no cycles. Collections would only stall it."""
    _readers.add(reader := object())
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        _readers.remove(reader)
        if not _readers:
            gc.set_threshold(*_USUAL)


def give_back() -> None:
    """glibc keeps what reader threads have freed until it is asked for."""
    if sys.platform == "linux":
        import ctypes

        # Other C libraries have no such function.
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
