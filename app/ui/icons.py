"""The app's icons: a shopping bag, whose sign tells the state.

They are drawn on a 16-pixel grid, in colors that stand out on a light taskbar and on a dark one.
"""

from functools import cache
from math import cos, sin, tau
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPen, QPixmap

SIZES = (16, 20, 24, 32, 48, 64, 96)
Stroke = tuple[tuple[float, float], ...]
_BAG = ((3, 5), (13, 5), (14.4, 15), (1.6, 15))
_RING = tuple((8 + 3 * cos(tau * n / 16), 10.2 + 3 * sin(tau * n / 16)) for n in range(17))

# By the values of Health, which is not imported: the first icon is shown before the engine loads.
_SIGNS: dict[str, tuple[str, tuple[Stroke, ...]]] = {
    "up_to_date": ("#1c9150", (((4.8, 10.2), (7, 12.4), (11.2, 7.6)),)),
    "sending": ("#2f78e6", (((8, 13), (8, 7.2)), ((5, 9.8), (8, 6.8), (11, 9.8)))),
    "checking": ("#2f78e6", (_RING,)),
    "days_not_sent": ("#b06f00", (((4.2, 10.2), (11.8, 10.2)),)),
    "paused": ("#b06f00", (((6, 7.5), (6, 12.5)), ((10, 7.5), (10, 12.5)))),
    "offline": ("#717b8a", (((3.6, 13.6), (12, 6.2)),)),
    "needs_attention": ("#de3e2c", (((8, 6), (8, 9.4)), ((8, 12.5), (8, 12.6)))),
    "not_set_up": ("#8a68de", (((8, 8), (8, 12)), ((6, 10), (10, 10)))),
}


def resource(name: str) -> Path:
    """An installed app has the folder inside the package, and a checkout has it alongside."""
    package = Path(__file__).parents[1]
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources") / name


def app_icon() -> QIcon:
    return QIcon(str(resource("app.png")))


@cache
def state_icon(health: str) -> QIcon:
    icon = QIcon()
    for size in SIZES:
        icon.addPixmap(QPixmap.fromImage(draw(health, size)))
    return icon


def draw(health: str, size: int) -> QImage:
    name, strokes = _SIGNS[health]
    color, ink = QColor(name), QColor("white")
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(size / 16, size / 16)
        painter.setPen(_pen(color, 2))
        painter.setBrush(color)
        if health == "needs_attention":
            painter.drawPolygon([QPointF(8, 1.5), QPointF(15, 14), QPointF(1, 14)])
        else:
            if health == "not_set_up":
                ink = color
                painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon([QPointF(*corner) for corner in _BAG])
            painter.setPen(_pen(color, 1.2))
            painter.drawArc(QRectF(5.5, 0.8, 5, 7), 0, 180 * 16)
        painter.setPen(_pen(ink, 2))
        for stroke in strokes:
            painter.drawPolyline([QPointF(*point) for point in stroke])
    return image


def _pen(color: QColor, width: float) -> QPen:
    pen = QPen(color, width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen
