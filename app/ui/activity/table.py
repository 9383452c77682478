"""A table of any length that holds only the rows in view.

It is a QTableWidget, and no model of ours, so that Qt paints without calling Python for each cell.
"""

import contextlib
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from app.core.errors import AppError

_T = TypeVar("_T")


class LazyTable(QTableWidget, Generic[_T]):
    # Emitted when a person, not the code, selects a row.
    picked = Signal(object)

    def __init__(
        self,
        name: str,
        columns: int,
        fetch: Callable[[int, int], Sequence[_T]],
        cells: Callable[[_T], Sequence[QTableWidgetItem]],
    ) -> None:
        """`fetch` takes an offset and a limit."""
        super().__init__(0, columns)
        self.rows: dict[int, _T] = {}
        self._fetch = fetch
        self._cells = cells
        self._marking = False
        self.setAccessibleName(name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalScrollBar().valueChanged.connect(self.load)
        self.itemSelectionChanged.connect(self._selected)

    def show_rows(self, count: int) -> None:
        self._quietly(lambda: self.setRowCount(count))
        self.load()

    def mark(self, row: int | None) -> None:
        """Move the highlight without scrolling, and without saying that a person did."""
        if row is None:
            self._quietly(self.clearSelection)
        else:
            self._quietly(lambda: self.setCurrentCell(row, 0))

    def load(self) -> None:
        first = self.verticalScrollBar().value()
        room = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        # The overview reports trouble with the journal.
        with contextlib.suppress(AppError):
            fresh = dict(enumerate(self._fetch(first, room), first)) if self.rowCount() else {}
            for row in self.rows.keys() - fresh.keys():
                for column in range(self.columnCount()):
                    self.takeItem(row, column)
            for row, value in fresh.items():
                if row < self.rowCount() and value != self.rows.get(row):
                    for column, cell in enumerate(self._cells(value)):
                        self.setItem(row, column, cell)
            self.rows = {row: value for row, value in fresh.items() if row < self.rowCount()}

    def redraw(self) -> None:
        """Make the cells again, for a change of colors."""
        for row, value in self.rows.items():
            for column, cell in enumerate(self._cells(value)):
                self.setItem(row, column, cell)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.load()

    def _quietly(self, change: Callable[[], None]) -> None:
        self._marking = True
        self.setAutoScroll(False)
        change()
        self.setAutoScroll(True)
        self._marking = False

    def _selected(self) -> None:
        chosen = self.selectedRanges()
        if chosen and not self._marking:
            row = chosen[0].topRow()
            with contextlib.suppress(AppError):
                for value in [self.rows[row]] if row in self.rows else self._fetch(row, 1):
                    self.picked.emit(value)
