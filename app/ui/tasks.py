"""Background work that belongs to a widget, and ends when the widget does."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QWidget,
)

from app.core.errors import AppError, Problem
from app.ui.dialogs import inform
from app.ui.widgets import breakable

_running: set[asyncio.Task[None]] = set()


def run(
    owner: QWidget,
    work: Coroutine[Any, Any, object],
    on_error: Callable[[Problem], object] | None = None,
) -> asyncio.Task[None]:
    """The task is cancelled when `owner` is deleted. By default, a box shows an AppError."""

    async def guarded() -> None:
        try:
            await work
        except AppError as error:
            if on_error:
                on_error(error.problem)
            else:
                inform(owner.window(), error.problem.title, error.problem.remedy)

    def done(_: object) -> None:
        _running.discard(task)
        work.close()  # it never began, if the task was cancelled at once
        if link:
            QObject.disconnect(link)
        if not task.cancelled() and (error := task.exception()):
            sys.excepthook(type(error), error, error.__traceback__)

    task = asyncio.ensure_future(guarded())
    _running.add(task)
    link = owner.destroyed.connect(lambda: task.cancel())
    task.add_done_callback(done)
    return task


async def yield_to_qt() -> None:
    """Let Qt paint and take clicks. A sleep of 0 would only let other tasks run."""
    await asyncio.sleep(0.002)


async def cancel_all() -> None:
    for task in _running:
        task.cancel()
    await asyncio.gather(*_running, return_exceptions=True)


def open_folder(owner: QWidget, folder: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(folder)):
        inform(owner.window(), "That cannot be opened.", breakable(f"Look for it at {folder}"))
