"""The parts that every screen is made of.

No dialog is ever run with exec(): its nested event loop would stall the uploads. Text is always
plain, because much of it comes from files and servers.
"""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from app.core.errors import AppError, Problem
from app.ui.theme import Tone, colour

__all__ = ["Tone", "colour"]

APP_NAME = "POS Catchup"
# In a row or a column, None takes up the spare room.
Part = QWidget | QLayout | None
_Box = TypeVar("_Box", bound=QBoxLayout)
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
    inside.setLayout(layout)
    area = QScrollArea()
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(inside)
    return area


class Dialog(QDialog):
    """It is deleted when it closes, which also ends its `run` tasks."""

    def __init__(self, parent: QWidget | None, title: str = APP_NAME) -> None:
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
            task.get_loop().call_exception_handler({"message": "Task failed", "exception": error})

    task = asyncio.ensure_future(guarded())
    _running.add(task)
    link = owner.destroyed.connect(lambda: task.cancel())
    task.add_done_callback(done)
    return task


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
