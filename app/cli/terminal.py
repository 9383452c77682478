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


def why_no_window() -> str | None:
    if sys.platform in ("win32", "darwin"):
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if "WAYLAND_DISPLAY" in os.environ else "xcb"
    )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display"
    import ctypes

    # Qt needs these from the system, and aborts the process without the second.
    for library in ["libEGL.so.1", *["libxcb-cursor.so.0"] * (platform == "xcb")]:
        try:
            ctypes.CDLL(library)
        except OSError:
            return f"A window needs {library}, which is not installed"
    return None
