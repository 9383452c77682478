"""A few of a source's real rows."""

import re
from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from app.core.readings import Sample
from app.core.text import plain
from app.ui import theme
from app.ui.theme import Tone

_SHOWN_ROWS = 4
_MONEY = re.compile(r"\W*\d[\d,]*[.,]\d\d\W*")
_DECIDING = ("code", "quantity", "price", "price_total", "cost", "cost_total", "discount")
_STYLE = """
QTableView {{ background: palette(base); }}
QTableView::item {{ padding: 0 10px 0 3px; border: 0; }}
QTableView::item:selected {{ background: palette(highlight); color: white; }}
QAbstractScrollArea::corner {{ background: none; border: 0; }}
QScrollBar:horizontal {{ background: transparent; height: 12px; }}
QScrollBar::handle:horizontal {{ background: {edge}; border-radius: 3px; margin: 3px 2px;
    min-width: 32px; }}
QScrollBar::add-line:horizontal, QScrollBar::sub-line:horizontal {{ width: 0; }}
QScrollBar::add-page:horizontal, QScrollBar::sub-page:horizontal {{ background: none; }}
"""


class Rows(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Rows from the source")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setStyleSheet(_STYLE.format(edge=theme.color("edge").name()))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setMaximumSectionSize(260)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)

    def fill(self, sample: Sample, marked: Collection[str]) -> None:
        """Columns that are not used are gray."""
        self.clear()
        self.setColumnCount(len(sample.headers))
        self.setRowCount(len(sample.rows))
        used = {*sample.mapping.values(), *marked}
        order = _money_first(sample, marked)
        self.setHorizontalHeaderLabels([plain(sample.headers[place], 60) for place in order])
        for row, cells in enumerate(sample.rows):
            for column, place in enumerate(order):
                item = QTableWidgetItem(plain(cells[place]) if place < len(cells) else "")
                if sample.headers[place] not in used:
                    item.setForeground(theme.color(Tone.MUTED))
                self.setItem(row, column, item)
        self.resizeColumnsToContents()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Set the height to a whole number of rows."""
        rows = min(self.rowCount(), _SHOWN_ROWS) * self.verticalHeader().defaultSectionSize()
        wide = self.horizontalHeader().length() > self.viewport().width()
        bar = self.horizontalScrollBar().sizeHint().height() if wide else 0
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + 2)


def _money_first(sample: Sample, marked: Collection[str]) -> list[int]:
    """The columns' places. Those that decide a line's value come first, to be in view."""
    deciding = {sample.mapping.get(name) for name in _DECIDING} | set(marked)

    def is_first(place: int) -> bool:
        cells = (row[place] for row in sample.rows if place < len(row))
        return sample.headers[place] in deciding or any(map(_MONEY.fullmatch, cells))

    return sorted(range(len(sample.headers)), key=lambda place: not is_first(place))
