"""The small controls that the pages share. Each is given its accessible name when it is made."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import TypeAdapter
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from app.core.errors import Problem
from app.ui import dialogs, widgets
from app.ui.setup.wording import on_screen
from app.ui.theme import Tone

_MARKS = {Tone.GOOD: "✓", Tone.BUSY: "…", Tone.WARN: "!", Tone.BAD: "✕", Tone.MUTED: "·"}


def text(words: str = "", tone: Tone = Tone.TEXT) -> QLabel:
    """A label that a long path or name cannot stretch the page with."""
    made = widgets.label(words, tone, selectable=True)
    made.setMinimumWidth(1)
    return made


def hint(words: str) -> QLabel:
    return widgets.label(words, Tone.MUTED)


def line(name: str, value: object = None, example: str = "") -> QLineEdit:
    made = QLineEdit("" if value is None else str(value))
    made.setAccessibleName(name)
    made.setPlaceholderText(example)
    return made


def tick(words: str, value: object) -> QCheckBox:
    made = QCheckBox(words)
    made.setAccessibleName(words)
    # A file may say "false", in quotes.
    made.setChecked(TypeAdapter(bool).validate_python(value))
    return made


def option(words: str) -> QRadioButton:
    made = QRadioButton(words)
    made.setAccessibleName(words)
    return made


def action(words: str, on_click: Callable[[], object], name: str = "") -> QPushButton:
    made = dialogs.button(words, on_click)
    made.setAccessibleName(name or words)
    return made


def link(words: str, on_click: Callable[[], object], name: str = "") -> QPushButton:
    """A button that looks like a link, for what most people can pass over."""
    made = action(words, on_click, name)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setStyleSheet(
        "QPushButton { background: none; border: 1px solid transparent; padding: 2px;"
        " color: palette(link); } QPushButton:focus { border-color: palette(link); }"
    )
    return made


def group(*parts: widgets.Part, spacing: int = 8, indent: int = 0) -> QWidget:
    made = QWidget()
    layout = widgets.column(*parts, spacing=spacing)
    layout.setContentsMargins(indent, 0, 0, 0)
    made.setLayout(layout)
    return made


def field(control: QWidget, note: str = "", *beside: widgets.Part) -> QWidget:
    """A control under its name, with any buttons beside it and a note below."""
    caption = widgets.label(control.accessibleName(), wrap=False)
    control.setAccessibleDescription(note)
    return group(caption, widgets.row(control, *beside), *([hint(note)] if note else []), spacing=4)


def even(*parts: QWidget) -> QLayout:
    """A row of equal widths."""
    layout = widgets.row(spacing=16)
    for part in parts:
        layout.addWidget(part, 1, Qt.AlignmentFlag.AlignTop)
    return layout


class Choice(QComboBox):
    # A person has chosen another entry than the one that was shown.
    picked = Signal()

    def __init__(self, name: str, options: Iterable[tuple[str, Any]] = (), value: Any = None):
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(16)
        self.offer(options, value)
        self.activated.connect(self._activated)

    def offer(
        self, options: Iterable[tuple[str, Any]], value: Any, *, or_none: bool = False
    ) -> None:
        """If `value` is not among them, the first is shown, or with `or_none` the placeholder."""
        self.clear()
        for words, data in options:
            self.addItem(words, data)
        values = [self.itemData(index) for index in range(self.count())]
        self._shown = values.index(value) if value in values else -1 if or_none else 0
        self.setCurrentIndex(self._shown)

    def _activated(self, index: int) -> None:
        if index != self._shown:
            self._shown = index
            self.picked.emit()

    def showPopup(self) -> None:
        """Long column names often differ only at the end, so the list is as wide as they are."""
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page past a drop-down must not change it."""
        event.ignore()


class More(QWidget):
    """Rare settings, tucked away behind a button."""

    def __init__(self, words: str, *parts: widgets.Part, shown: bool = False) -> None:
        super().__init__()
        self._words = words
        self._inside = group(*parts, spacing=14)
        self.toggle = link(words, self._toggled)
        self.setLayout(widgets.column(widgets.row(self.toggle, None), self._inside))
        self.reveal(shown)

    def reveal(self, shown: bool = True) -> None:
        self._inside.setVisible(shown)
        self.toggle.setText(f"{'▾' if shown else '▸'} {self._words}")
        self.toggle.setAccessibleDescription("Shown" if shown else "Hidden")

    def _toggled(self) -> None:
        self.reveal(self._inside.isHidden())
        # The page has its new height only after its layouts have had a turn.
        QTimer.singleShot(50, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        above = self.parentWidget()
        while above and not isinstance(above, QScrollArea):
            above = above.parentWidget()
        if isinstance(above, QScrollArea):
            above.ensureWidgetVisible(self, 0, 8)


class Status(QWidget):
    """A test's result, shown by a symbol as well as by color. It is hidden while it has no text."""

    def __init__(self) -> None:
        super().__init__()
        self.tone: Tone | None = None
        self._mark = widgets.heading("", 1, wrap=False)
        self._mark.setFixedWidth(16)
        self._mark.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        self._words = text()
        self._words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.bar = widgets.progress_bar("Progress")
        self.bar.setFixedWidth(180)
        self.bar.hide()
        self.setLayout(widgets.row(self._mark, self._words, self.bar, spacing=6))
        self.hide()

    def text(self) -> str:
        return self._words.text()

    def say(self, words: str, tone: Tone) -> None:
        self.tone = tone
        widgets.set_text(self._mark, _MARKS[tone], tone)
        widgets.set_text(self._words, widgets.breakable(words), tone)
        self.bar.hide()
        self.show()

    def progress(self, done: int, steps: int, doing: str) -> None:
        self.say(doing, Tone.BUSY)
        self.bar.setRange(0, steps)
        self.bar.setValue(done)
        self.bar.show()

    def fail(self, problem: Problem) -> None:
        self.say(on_screen(problem), Tone.BAD)

    def clear(self) -> None:
        self.tone = None
        self._words.clear()
        self.hide()
