"""What happens to an error that nothing else caught. It needs no stdout or stderr."""

import asyncio
import contextlib
import logging
import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from app import __version__
from app.core.errors import AppError
from app.system.logs import scrub

if TYPE_CHECKING:
    from PySide6.QtWidgets import QDialog

log = logging.getLogger(__name__)
# A fault in painting or refreshing recurs without end, so each origin is reported once.
_seen: set[str] = set()


def install(on_interrupt: Callable[[], None]) -> None:
    def hook(kind: type[BaseException], error: BaseException, _: object) -> None:
        if kind is KeyboardInterrupt:
            on_interrupt()
        else:
            report(error)

    sys.excepthook = hook


@contextlib.contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


def report(error: BaseException, *, fatal: bool = False) -> "QDialog | None":
    origin = f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"
    if origin in _seen:
        return None
    _seen.add(origin)
    # The error's message is left out of the log: it may quote a cell.
    log.error("The window met a fault: %s", origin)
    from app.ui.crash_dialog import CrashDialog

    trace = "".join(traceback.format_exception(error))
    details = scrub(f"POS Catchup {__version__} on {platform.platform()}\n\n{trace}")
    dialog = CrashDialog(details, fatal=fatal)
    dialog.show()
    return dialog


async def show_fatal_error(error: Exception, ending: asyncio.Event) -> None:
    """Say why the app must end, and return once that has been read."""
    from app.ui import dialogs

    if isinstance(error, AppError):
        dialog: QDialog | None = dialogs.inform(None, error.problem.title, error.problem.remedy)
    else:
        dialog = report(error, fatal=True)
    if dialog:
        dialog.finished.connect(lambda: ending.set())
        await ending.wait()
