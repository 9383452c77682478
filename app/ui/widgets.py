"""Labels, cards and layouts that every screen is made of.

Text is always plain, never markup, because much of it comes from files and servers.
"""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QBoxLayout,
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

from app.ui.theme import Tone

APP_NAME = "POS Catchup"
# In a row or a column, None takes up the spare room.
Part = QWidget | QLayout | None
_Box = TypeVar("_Box", bound=QBoxLayout)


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
    made.setFont(bold(made.font(), scale))
    return made


def bold(font: QFont, scale: float = 1) -> QFont:
    bold = QFont(font)
    bold.setPointSizeF(font.pointSizeF() * scale)
    bold.setWeight(QFont.Weight.DemiBold)
    return bold


def set_text(target: QLabel, text: str, tone: Tone = Tone.TEXT) -> None:
    """Change a label's text and color."""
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


def single_shot_timer(owner: QObject, milliseconds: int, act: Callable[[], object]) -> QTimer:
    """A timer that acts once each time it is started."""
    made = QTimer(owner)
    made.setSingleShot(True)
    made.setInterval(milliseconds)
    made.timeout.connect(act)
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


class EmptyState(QFrame):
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


def clear(layout: QLayout) -> None:
    """Delete a layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def fit_screen(window: QWidget, width: int, height: int) -> None:
    """Resize, but leave room on the screen for the title bar and the frame."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(8, 36)))
