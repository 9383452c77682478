"""The list of months, newest first. One with trouble is red, and counts its days."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import Any, cast

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from app.core.text import count
from app.ui.theme import Tone, color

FEWEST_MONTHS = 13


class MonthList(QListWidget):
    # Emitted with the month's first day when a person, not the code, selects one.
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._months: list[date] = []
        self.setObjectName("months")
        self.setAccessibleName("Months")
        self.setItemDelegate(_KeepsColorWhenSelected(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("May 2000  ● 00") + 34)
        self.currentRowChanged.connect(lambda row: self.picked.emit(self._months[row]))

    def show_months(self, oldest: date, today: date, troubled_days: Iterable[date]) -> None:
        troubled = Counter(day.replace(day=1) for day in troubled_days)
        oldest = min([oldest, *troubled])
        months = [today.replace(day=1)]
        while len(months) < FEWEST_MONTHS or months[-1] > oldest:
            months.append((months[-1] - date.resolution).replace(day=1))
        with QSignalBlocker(self):
            if months != self._months:
                self._months = months
                self.clear()
                self.addItems([""] * len(months))
        for row, month in enumerate(months):
            item, number = self.item(row), troubled[month]
            item.setText(f"{month:%b %Y}  ● {number}" if number else f"{month:%b %Y}")
            item.setToolTip(f"{count(number, 'day')} with trouble" if number else "")
            item.setForeground(color(Tone.BAD if number else Tone.TEXT))

    def mark(self, month: date) -> None:
        if month in self._months and self.currentRow() != self._months.index(month):
            with QSignalBlocker(self):
                self.setCurrentRow(self._months.index(month))


class _KeepsColorWhenSelected(QStyledItemDelegate):
    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        # PySide 6.8's type stubs leave out the option's fields.
        fields = cast(Any, option)
        palette = fields.palette
        palette.setColor(QPalette.ColorRole.HighlightedText, palette.text().color())
        fields.palette = palette
