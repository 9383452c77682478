"""Handing freed memory back to the system."""

import contextlib
import gc
import sys


def give_back() -> None:
    # Young cycles, since collections seldom start by themselves.
    gc.collect(1)
    # glibc keeps what reader threads have freed until it is asked for.
    if sys.platform == "linux":
        import ctypes

        # Other C libraries have no such function.
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
