"""What every command shares: exit codes, and the streams that it may print to."""

import os
import sys
from enum import IntEnum

from app.core.errors import Cause, Problem


class Exit(IntEnum):
    DONE = 0
    OPEN = 1
    USAGE = 2


def exit_for(problem: Problem) -> Exit:
    return Exit.USAGE if problem.cause in (Cause.SETTINGS, Cause.KEYRING) else Exit.OPEN


def warn(text: str) -> None:
    # The windowed program has no streams.
    if sys.stderr:
        print(text, file=sys.stderr)


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))
