"""A month by weekday. It is a table, so Qt provides the keyboard and the screen reader's view."""

from calendar import SUNDAY, Calendar
from collections.abc import Mapping, Set
from datetime import date

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from app.core.day_status import DayStatus, Presence, TypeStatus, matches_close
from app.core.readings import DataType
from app.core.text import day_text, money
from app.ui import widgets
from app.ui.days.badges import BADGES, badge_size, draw_badge
from app.ui.theme import Tone, color

MATCH_MARKS = {True: ("✓", Tone.GOOD), False: ("≠", Tone.BAD)}
_WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
_TINT_ALPHA = 28


class MonthGrid(QTableWidget):
    # Emitted with the day when a person, not the code, selects one.
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(0, len(_WEEKDAYS))
        self.days: Mapping[date, DayStatus] = {}
        self.month = self.today = date.min
        self.troubled: Set[date] = frozenset()
        self.weeks: list[list[date]] = []
        self.setObjectName("month")
        self.setAccessibleName("Days of the month")
        self.setHorizontalHeaderLabels(_WEEKDAYS)
        self.setItemDelegate(_DayDelegate(self))
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
        self.currentCellChanged.connect(self._moved)

    def show_month(self, month: date, days: Mapping[date, DayStatus], today: date) -> None:
        """`days` leaves out the days that have not come yet."""
        if (month, days, today) == (self.month, self.days, self.today):
            return
        with QSignalBlocker(self):
            if month != self.month:
                self.weeks = Calendar(SUNDAY).monthdatescalendar(month.year, month.month)
                self.clearContents()
                self.setRowCount(len(self.weeks))
            self.month, self.days, self.today = month, days, today
            for row, week in enumerate(self.weeks):
                for column, day in enumerate(week):
                    self.setItem(row, column, _item(days.get(day)))
        self.viewport().update()

    def tint(self, troubled: Set[date]) -> None:
        if troubled != self.troubled:
            self.troubled = troubled
            self.viewport().update()

    def cell_of(self, day: date) -> tuple[int, int]:
        return divmod((day - self.weeks[0][0]).days, len(_WEEKDAYS))

    def mark(self, day: date) -> None:
        with QSignalBlocker(self):
            self.setCurrentCell(*self.cell_of(day))

    def _moved(self, row: int, column: int) -> None:
        if row >= 0 and self.weeks[row][column] in self.days:
            self.picked.emit(self.weeks[row][column])


def _item(status: DayStatus | None) -> QTableWidgetItem:
    """The delegate draws the cell. This text is for a screen reader and the tooltip."""
    item = QTableWidgetItem()
    if status is None:
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        return item
    parts = [day_text(status.day), status.presence.value]
    sales = _sales(status)
    if sales.totals:
        parts.append(f"{money(sales.totals.value)} sold")
    if (matches := matches_close(sales.comparison)) is not None:
        parts.append("Matches the close" if matches else "Differs from the close")
    item.setText(". ".join(parts))
    item.setToolTip("\n".join(parts))
    return item


def _sales(status: DayStatus) -> TypeStatus:
    return status.types.get(DataType.SALES, TypeStatus())


class _DayDelegate(QStyledItemDelegate):
    def __init__(self, grid: MonthGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        grid = self._grid
        day = grid.weeks[index.row()][index.column()]
        if day.month != grid.month.month:
            return
        status = grid.days.get(day)
        box = QRectF(grid.visualRect(index)).adjusted(1.5, 1.5, -1.5, -1.5)
        margin = min(6, (grid.rowHeight(0) - 2 * grid.fontMetrics().height()) // 3)
        inside = box.adjusted(4, margin, -3, -margin)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_box(painter, box, status, selected=index == grid.currentIndex())
        painter.setFont(widgets.bold(grid.font()) if day == grid.today else grid.font())
        painter.setPen(color(Tone.BUSY if day == grid.today else "muted" if status else "faint"))
        painter.drawText(inside, Qt.AlignmentFlag.AlignTop, str(day.day))
        if status:
            self._draw_badge(painter, inside, status)
            self._draw_sales(painter, inside, _sales(status))
        painter.restore()

    def _draw_box(
        self, painter: QPainter, box: QRectF, status: DayStatus | None, *, selected: bool
    ) -> None:
        fill = color("card" if status else "window")
        if status and status.day in self._grid.troubled:
            fill = QColor(color(Tone.BAD if status.presence is Presence.MISSING else "partial"))
            fill.setAlpha(_TINT_ALPHA)
        painter.setBrush(fill)
        if selected:
            painter.setPen(QPen(color(Tone.BUSY), 2.5 if self._grid.hasFocus() else 1.5))
        else:
            painter.setPen(QPen(color("line")))
        painter.drawRoundedRect(box, 6, 6)

    def _draw_badge(self, painter: QPainter, inside: QRectF, status: DayStatus) -> None:
        grid = self._grid
        if status.day == grid.today and status.presence in (Presence.UNKNOWN, Presence.NO_DATA):
            return
        badge = BADGES[status.presence]
        size = badge_size(badge, grid.font())
        # In a narrow cell a long badge is squeezed, so that it clears the day's number.
        room = inside.width() - grid.fontMetrics().horizontalAdvance("00") - 3
        painter.save()
        painter.translate(inside.right(), inside.top() + 0.5)
        painter.scale(min(1, room / size.width()), 1)
        draw_badge(
            painter, badge, QRectF(-size.width(), 0, size.width(), size.height()), grid.font()
        )
        painter.restore()

    def _draw_sales(self, painter: QPainter, inside: QRectF, sales: TypeStatus) -> None:
        if not sales.totals:
            return
        matches = matches_close(sales.comparison)
        mark, tone = ("", Tone.TEXT) if matches is None else MATCH_MARKS[matches]
        painter.setFont(widgets.bold(self._grid.font()))
        amount = money(sales.totals.value)
        # Cents are left out where the cell is narrow, or the day is a very large one.
        widest = max(amount, "$0,000.00", key=len)
        if painter.fontMetrics().horizontalAdvance(f"{widest} ✓") > inside.width():
            amount = money(round(sales.totals.value, 0)).removesuffix(".00")
        painter.setPen(color(Tone.TEXT))
        painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, amount)
        painter.setPen(color(tone))
        painter.drawText(inside, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, mark)
