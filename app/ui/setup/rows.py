"""A few of a source's real rows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from app.core.readings import DataType, Sample
from app.core.text import plain
from app.ui import theme
from app.ui.theme import Tone

_SHOWN_ROWS = 4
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
    def __init__(self, kind: DataType) -> None:
        super().__init__()
        # A close's numbers are all sent, matched or not.
        self._all_used = kind is DataType.DAILY_CLOSE
        self.setAccessibleName("Rows from the source")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setStyleSheet(_STYLE.format(edge=theme.colour("edge").name()))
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

    def fill(self, sample: Sample) -> None:
        """Columns that are not used are greyed."""
        self.clear()
        self.setColumnCount(len(sample.headers))
        self.setRowCount(len(sample.rows))
        self.setHorizontalHeaderLabels([plain(header, 60) for header in sample.headers])
        used = set(sample.headers if self._all_used else sample.mapping.values())
        for row, cells in enumerate(sample.rows):
            for column, (header, cell) in enumerate(zip(sample.headers, cells, strict=False)):
                item = QTableWidgetItem(plain(cell))
                if header not in used:
                    item.setForeground(theme.colour(Tone.MUTED))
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
