"""The parts that every screen is made of.

No dialog is ever run with exec(): its nested event loop would stall the uploads. Text is always
plain, because much of it comes from files and servers.
"""

import asyncio
import contextlib
import re
import sys
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from app.core.errors import AppError, Problem
from app.system.threads import in_thread
from app.ui.theme import Tone, colour, follow_system

__all__ = ["Tone", "colour"]

APP_NAME = "POS Catchup"
# In a row or a column, None takes up the spare room.
Part = QWidget | QLayout | None
_Box = TypeVar("_Box", bound=QBoxLayout)
# Opening any other file might run it, so its folder is opened instead.
_DOCUMENTS = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".dbf", ".toml"}
_running: set[asyncio.Task[None]] = set()


def label(
    text: str = "", tone: Tone = Tone.TEXT, *, wrap: bool = True, selectable: bool = False
) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("tone", tone.value)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def heading(text: str = "", scale: float = 1.4, *, wrap: bool = True) -> QLabel:
    """A scale of 1 gives bold text of the usual size."""
    made = label(text, wrap=wrap)
    made.setFont(strong(made.font(), scale))
    return made


def strong(font: QFont, scale: float = 1) -> QFont:
    bold = QFont(font)
    bold.setPointSizeF(font.pointSizeF() * scale)
    bold.setWeight(QFont.Weight.DemiBold)
    return bold


def say(target: QLabel, text: str, tone: Tone = Tone.TEXT) -> None:
    """Change a label's words and colour."""
    target.setText(text)
    if target.property("tone") != tone.value:
        target.setProperty("tone", tone.value)
        target.style().unpolish(target)
        target.style().polish(target)


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def breakable(text: str) -> str:
    """Let a label wrap inside a long path, which would otherwise widen its window."""
    return re.sub(r"\S{60}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", text)


def text_box(name: str) -> QPlainTextEdit:
    """For text that is read and copied."""
    made = QPlainTextEdit()
    made.setReadOnly(True)
    made.setTabChangesFocus(True)
    made.setAccessibleName(name)
    return made


def progress_bar(name: str) -> QProgressBar:
    made = QProgressBar()
    made.setTextVisible(False)
    made.setAccessibleName(name)
    return made


def once(owner: QObject, milliseconds: int, act: Callable[[], object]) -> QTimer:
    """A timer that acts once each time it is started."""
    made = QTimer(owner)
    made.setSingleShot(True)
    made.setInterval(milliseconds)
    made.timeout.connect(act)
    return made


def button(
    text: str, on_click: Callable[[], object] | None = None, *, primary: bool = False
) -> QPushButton:
    """An AppError from `on_click` is shown in a box. Enter presses a dialog's primary button."""
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("primary", primary)
    made.setDefault(primary)

    def clicked() -> None:
        assert on_click
        with reporting(made.window()):
            on_click()

    if on_click:
        made.clicked.connect(clicked)
    return made


def acknowledge(pressed: QPushButton, text: str) -> None:
    """Show for a moment that a button did its work."""
    if pressed.text() != text:
        usual = pressed.text()
        pressed.setMinimumWidth(pressed.width())
        pressed.setText(text)
        QTimer.singleShot(2000, pressed, lambda: pressed.setText(usual))


@contextlib.contextmanager
def disabled(widget: QWidget) -> Iterator[None]:
    widget.setEnabled(False)
    try:
        yield
    finally:
        if isValid(widget):
            widget.setEnabled(True)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin)


def _fill(box: _Box, parts: tuple[Part, ...], spacing: int, margin: int) -> _Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def card(*parts: Part, spacing: int = 8, margin: int = 16) -> QFrame:
    made = QFrame()
    made.setProperty("card", True)
    made.setLayout(column(*parts, spacing=spacing, margin=margin))
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    inside = QWidget()
    inside.setProperty("inside", True)
    inside.setLayout(layout)
    area = QScrollArea()
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(inside)
    return area


class Blank(QFrame):
    """Stands where there is nothing to list."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.title, self._detail = heading(scale=1.25), label(tone=Tone.MUTED)
        for line in (self.title, self._detail):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.title, self._detail, None, margin=40))

    def say(self, title: str, detail: str) -> None:
        self.title.setText(title)
        self._detail.setText(detail)


class Dialog(QDialog):
    """It is deleted when it closes, which also ends its `run` tasks."""

    def __init__(self, parent: QWidget | None, title: str = APP_NAME) -> None:
        follow_system()
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # With no parent, this connection is all that keeps Python from collecting the dialog.
        self.finished.connect(lambda: self.deleteLater())


class Notice(Dialog):
    def __init__(self, parent: QWidget | None, title: str, detail: str, yes: str, no: str) -> None:
        super().__init__(parent)
        self.title = heading(title, 1.15)
        self.detail = label(detail, selectable=True)
        self.yes = button(yes, self.accept, primary=True)
        buttons = row(None, self.yes, *([button(no, self.reject)] if no else []))
        self.setLayout(column(self.title, self.detail, None, buttons, spacing=12, margin=20))
        self.detail.setVisible(bool(detail))
        self.setFixedSize(440, self.heightForWidth(440))
        self.open()


def tell(parent: QWidget | None, title: str, detail: str = "") -> Notice:
    return Notice(parent, title, detail, "OK", "")


def confirm(
    parent: QWidget | None,
    title: str,
    detail: str,
    yes: str,
    on_yes: Callable[[], object],
    *,
    no: str = "Cancel",
) -> Notice:
    def accepted() -> None:
        with reporting(parent):
            on_yes()

    notice = Notice(parent, title, detail, yes, no)
    notice.accepted.connect(accepted)
    return notice


@contextlib.contextmanager
def reporting(parent: QWidget | None) -> Iterator[None]:
    try:
        yield
    except AppError as error:
        tell(parent, error.problem.title, error.problem.remedy)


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
                tell(owner.window(), error.problem.title, error.problem.remedy)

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


async def breathe() -> None:
    """Let Qt paint and take clicks. A sleep of 0 would only let other tasks run."""
    await asyncio.sleep(0.002)


async def end_tasks() -> None:
    for task in _running:
        task.cancel()
    await asyncio.gather(*_running, return_exceptions=True)


def open_path(owner: QWidget, *paths: Path) -> None:
    """The first that exists, in the system's program for it. Looking may block, on a dead share."""

    def find() -> Path | None:
        with contextlib.suppress(OSError):
            for path in filter(Path.exists, paths):
                return path if path.is_dir() or path.suffix.lower() in _DOCUMENTS else path.parent
        return None

    async def look() -> None:
        found = await in_thread(find)
        if not (found and QDesktopServices.openUrl(QUrl.fromLocalFile(found))):
            tell(owner.window(), "That cannot be opened.", breakable(f"Look for it at {paths[0]}"))

    run(owner, look())


def save_as(
    parent: QWidget, title: str, name: str, on_chosen: Callable[[Path], object]
) -> QFileDialog:
    from platformdirs import user_documents_path

    suffix = Path(name).suffix[1:]
    dialog = QFileDialog(parent, title, str(user_documents_path()), f"*.{suffix}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.fileSelected.connect(lambda file: on_chosen(Path(file)))
    dialog.open()
    return dialog
