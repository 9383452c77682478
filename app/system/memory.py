"""Handing freed memory back to the system."""

import contextlib
import sys


def give_back() -> None:
    """glibc keeps what reader threads have freed until it is asked for."""
    if sys.platform == "linux":
        import ctypes

        # Other C libraries have no such function.
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
