"""One request, as it is drawn in the list."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from app.engine.service import RequestView
from app.ui import formatting, widgets
from app.ui.activity.table import LazyTable
from app.ui.theme import Tone, color

_PAD = 11
_GAP = 3


def entry_height(metrics: QFontMetrics) -> int:
    return 3 * metrics.height() + 2 * _GAP + 2 * _PAD + 2


def origin_text(request: RequestView, now: float) -> str:
    return f"{request.origin.label}, {formatting.when_text(request.received_at, now)}"


class EntryDelegate(QStyledItemDelegate):
    def __init__(self, table: LazyTable[RequestView], now: Callable[[], float]) -> None:
        super().__init__(table)
        self._table = table
        self._now = now

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        request = self._table.rows.get(index.row())
        if request is None:
            return
        box = self._table.visualRect(index)
        font, tone = self._table.font(), formatting.request_tone(request)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._table.selectionModel().isSelected(index):
            painter.setPen(QPen(color("busy")) if self._table.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(color("chosen"))
            painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        step = QFontMetrics(font).height() + _GAP
        line = QRect(box.x() + 28, box.y() + _PAD, box.width() - 28 - _PAD, step - _GAP)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color(tone))
        painter.drawEllipse(box.x() + _PAD, line.center().y() - 3, 8, 8)
        for text, ink, face in (
            (formatting.request_title(request), Tone.TEXT, widgets.bold(font)),
            (origin_text(request, self._now()), Tone.MUTED, font),
            (request.result_in_days, Tone.MUTED if tone is Tone.GOOD else tone, font),
        ):
            painter.setFont(face)
            painter.setPen(color(ink))
            fitted = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, line.width()
            )
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)
            line.translate(0, step)
        if request.sending:
            painter.setPen(Qt.PenStyle.NoPen)
            done = line.width() * request.done // request.total
            for width, ink_name in ((line.width(), "edge"), (done, "busy")):
                painter.setBrush(color(ink_name))
                painter.drawRoundedRect(line.x(), line.y() + 1, width, 4, 2, 2)
        painter.restore()
