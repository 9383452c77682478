"""The small colored word that says whether BuyerKiosk has a day."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.core.day_status import Presence
from app.ui import widgets
from app.ui.theme import Tone, color


class Badge(NamedTuple):
    # Badges differ in text or fill as well as in color, for people who cannot tell colors apart.
    text: str
    tone: Tone
    filled: bool


BADGES = {
    Presence.SENT: Badge("Sent", Tone.GOOD, filled=True),
    Presence.SENT_BY_OTHER: Badge("Sent", Tone.GOOD, filled=False),
    Presence.ON_ITS_WAY: Badge("To go", Tone.BUSY, filled=True),
    Presence.MISSING: Badge("Missing", Tone.BAD, filled=True),
    Presence.PARTIAL: Badge("Partial", Tone.WARN, filled=True),
    Presence.MAYBE_MISSING: Badge("Missing?", Tone.WARN, filled=False),
    Presence.NO_DATA: Badge("No data", Tone.MUTED, filled=False),
    Presence.UNKNOWN: Badge("?", Tone.MUTED, filled=False),
}


def badge_size(badge: Badge, font: QFont) -> QSize:
    metrics = QFontMetrics(_small(font))
    height = metrics.height() + 1
    return QSize(max(metrics.horizontalAdvance(badge.text) + 9, height), height)


def draw_badge(painter: QPainter, badge: Badge, box: QRectF, font: QFont) -> None:
    ink = color(badge.tone)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(color("edge") if badge.tone is Tone.MUTED else ink))
    painter.setBrush(ink if badge.filled else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    painter.setPen(color("card") if badge.filled else ink)
    painter.setFont(_small(font))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, badge.text)
    painter.restore()


def _small(font: QFont) -> QFont:
    return widgets.bold(font, 0.85)


class BadgeSample(QWidget):
    """One badge alone, for the legend."""

    def __init__(self, presence: Presence) -> None:
        super().__init__()
        self._badge = BADGES[presence]
        self.setFixedSize(badge_size(self._badge, self.font()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_badge(painter, self._badge, QRectF(self.rect()), self.font())
