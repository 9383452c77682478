"""The calendar's grid: a row for each month, and in each day a bar for each type."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from enum import Enum

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.core.clock import days_between
from app.core.outcomes import State
from app.core.readings import DataType
from app.ui.theme import colour


class Mark(Enum):
    SENT = "Sent"
    WAITING = "Waiting"
    PARTIAL = "Partly sent"
    HELD = "Held or failed"
    NO_DATA = "No data"
    UNTRIED = "Not sent by this PC"


_MARKS: dict[State | None, Mark] = {
    State.SENT: Mark.SENT,
    State.QUEUED: Mark.WAITING,
    State.WAITING: Mark.WAITING,
    State.DAY_OPEN: Mark.WAITING,
    State.PARTIAL: Mark.PARTIAL,
    State.HELD: Mark.HELD,
    State.FAILED: Mark.HELD,
    State.NO_DATA: Mark.NO_DATA,
}
# The colour, and the parts of the bar that it fills as (left, top, width, height). Marks differ in
# shape too, for people who cannot tell the colours apart.
_SHAPES: dict[Mark, tuple[str, list[tuple[float, float, float, float]]]] = {
    Mark.SENT: ("sent", [(0, 0, 1, 1)]),
    Mark.WAITING: ("busy", [(0, 0, 1, 0.2), (0, 0.8, 1, 0.2), (0, 0, 0.07, 1), (0.93, 0, 0.07, 1)]),
    Mark.PARTIAL: ("partial", [(0, 0, 0.55, 1)]),
    Mark.HELD: ("bad", [(0, 0, 0.26, 1), (0.37, 0, 0.26, 1), (0.74, 0, 0.26, 1)]),
    Mark.NO_DATA: ("faint", [(0.3, 0.35, 0.4, 0.3)]),
    Mark.UNTRIED: ("faint", []),
}


def mark_of(state: State | None) -> Mark:
    return _MARKS.get(state, Mark.UNTRIED)


def month_start(day: date, months_on: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, 1)


def draw_marks(painter: QPainter, mark: Mark, bars: Sequence[QRectF]) -> None:
    ink, parts = _SHAPES[mark]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("hover"))
    painter.drawRects(bars)
    painter.setBrush(colour(ink))
    boxes = [(bar.x(), bar.y(), bar.width(), bar.height()) for bar in bars]
    for left, top, width, height in parts:
        painter.drawRects(
            [QRectF(x + left * w, y + top * h, width * w, height * h) for x, y, w, h in boxes]
        )


class YearGrid(QWidget):
    chosen = Signal(object, object)
    # The day under the pointer or the keyboard's cursor, or None.
    pointed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.states: Mapping[tuple[date, DataType], State] = {}
        self._first = self._last = self._cursor = self._anchor = date.min
        self._dragging = False
        self.setAccessibleName("Days of the year. Arrows move, Shift extends, Enter resyncs.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(620, 250)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_days(
        self, first: date, last: date, states: Mapping[tuple[date, DataType], State]
    ) -> None:
        if (first, last) != (self._first, self._last):
            self._cursor = self._anchor = last
        elif states == self.states:
            return
        self._first, self._last, self.states = first, last, states
        self.update()

    def cell(self, day: date) -> QRectF:
        left, top, width, height = self._frame()
        row = (day.year - self._first.year) * 12 + day.month - self._first.month
        return QRectF(left + (day.day - 1) * width, top + row * height, width, height)

    def _frame(self) -> tuple[int, int, int, int]:
        """Where the first cell starts, and the size of each."""
        metrics = self.fontMetrics()
        left, top = metrics.horizontalAdvance("May 0000") + 10, metrics.height() + 2
        return left, top, (self.width() - left) // 31, (self.height() - top) // 12

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._first == date.min:
            return
        left, top, width, height = self._frame()
        pitch = (height - 4) // 3
        bars: dict[Mark, list[QRectF]] = defaultdict(list)
        with QPainter(self) as painter:
            painter.setPen(colour("muted"))
            for number in range(31):
                box = QRectF(left + number * width, 0, width, top)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number + 1))
            for row in range(12):
                month, y = month_start(self._first, row), top + row * height
                name = f"{month:%b %Y}" if row == 0 or month.month == 1 else f"{month:%b}"
                painter.drawText(QRectF(0, y, left, height), Qt.AlignmentFlag.AlignVCenter, name)
                end = min(self._last, month_start(month, 1) - date.resolution)
                for day in days_between(month, end):
                    x = left + (day.day - 1) * width + 2
                    for place, kind in enumerate(DataType):
                        mark = mark_of(self.states.get((day, kind)))
                        bars[mark].append(QRectF(x, y + 3 + place * pitch, width - 4, pitch - 1))
            for mark, boxes in bars.items():
                draw_marks(painter, mark, boxes)
            if self.hasFocus() or self._dragging:
                self._paint_choice(painter)

    def _paint_choice(self, painter: QPainter) -> None:
        first, last = sorted((self._anchor, self._cursor))
        wash = QColor(colour("busy"))
        wash.setAlpha(60)
        painter.setPen(QPen(colour("busy"), 2))
        painter.setBrush(wash)
        while first <= last:
            end = min(last, month_start(first, 1) - date.resolution)
            painter.drawRect(self.cell(first).united(self.cell(end)))
            first = end + date.resolution

    def _day_near(self, point: QPointF) -> date:
        left, top, width, height = self._frame()
        month = month_start(self._first, min(max(int(point.y() - top) // height, 0), 11))
        day = month + timedelta(max(int(point.x() - left) // width, 0))
        return min(day, month_start(month, 1) - date.resolution, self._last)

    def _day_at(self, point: QPointF) -> date | None:
        day = self._day_near(point)
        return day if self._first != date.min and self.cell(day).contains(point) else None

    def _move(self, day: date, *, extend: bool) -> None:
        self._cursor = min(max(day, self._first), self._last)
        if not extend:
            self._anchor = self._cursor
        self.pointed.emit(self._cursor)
        self.update()

    def _choose(self) -> None:
        self.chosen.emit(*sorted((self._anchor, self._cursor)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (day := self._day_at(event.position())):
            self._dragging = True
            self._move(day, extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._dragging:
            self.pointed.emit(self._day_at(event.position()))
        elif (day := self._day_near(event.position())) != self._cursor:
            self._move(day, extend=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self._move(self._day_near(event.position()), extend=True)
            self._choose()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, day = event.key(), self._cursor
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            day += timedelta(1 if key == Qt.Key.Key_Right else -1)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            month = month_start(day, 1 if key == Qt.Key.Key_Down else -1)
            day = min(month + timedelta(day.day - 1), month_start(month, 1) - date.resolution)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose()
            return
        else:
            super().keyPressEvent(event)
            return
        self._move(day, extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
