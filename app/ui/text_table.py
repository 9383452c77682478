"""A few rows of text in columns. It is as tall as its rows, so it needs no scroll bar."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.ui import widgets
from app.ui.theme import Tone

Cell = str | tuple[str, Tone]


class TextTable(QWidget):
    """The last column wraps, and takes the spare width. A column with no text is left out."""

    def __init__(self, headers: Sequence[str], *, right_aligned: Collection[int] = ()) -> None:
        super().__init__()
        self._headers = headers
        self._right_aligned = right_aligned
        self._rows: Sequence[Sequence[Cell]] = ()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(20)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(len(headers) - 1, 1)
        self.hide()

    def show_rows(self, rows: Sequence[Sequence[Cell]]) -> None:
        if rows == self._rows:
            return
        self._rows = rows
        widgets.clear(self._grid)
        for column, header in enumerate(self._headers):
            cells = [row[column] for row in rows]
            if any(cells):
                for number, cell in enumerate([(header, Tone.MUTED), *cells]):
                    self._add(number, column, cell)
        self.setVisible(bool(rows))

    def _add(self, row: int, column: int, cell: Cell) -> None:
        text, tone = (cell, Tone.TEXT) if isinstance(cell, str) else cell
        is_last = column == len(self._headers) - 1
        label = widgets.label(widgets.breakable(text), tone, wrap=is_last, selectable=True)
        right = column in self._right_aligned
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        label.setAlignment(side | Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(label, row, column)
