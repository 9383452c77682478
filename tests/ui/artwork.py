"""Writes the files in resources/: python -m tests.ui.artwork"""

import struct

from PySide6.QtCore import QBuffer, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.ui.icons import draw, resource

SIZES = (16, 20, 24, 32, 40, 48, 64, 256)


def png(size):
    buffer = QBuffer()
    draw("sending", size).save(buffer, "PNG")
    return buffer.data().data()


def ico():
    """Qt writes only one size to an icon file."""
    images = [png(size) for size in SIZES]
    head = struct.pack("<3H", 0, 1, len(SIZES))
    offset = len(head) + 16 * len(SIZES)
    for size, image in zip(SIZES, images, strict=True):
        head += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return head + b"".join(images)


def sign(name, color, width, *points):
    """A mark that the style sheet puts in a control, on a 14-pixel grid."""
    image = QImage(56, 56, QImage.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(QPen(QColor(color), width, Qt.SolidLine, Qt.RoundCap, Qt.RoundJoin))
        painter.drawPolyline([QPointF(*point) for point in points])
    image.save(str(resource(name)))


if __name__ == "__main__":
    sign("tick.png", "white", 1.8, (3, 7.3), (5.8, 10), (11, 4.2))
    sign("dot.png", "white", 6, (7, 7), (7, 7.01))
    sign("down.png", "#7d8797", 1.6, (3, 5.2), (7, 9.2), (11, 5.2))
    sign("left.png", "#7d8797", 1.6, (9, 3), (5, 7), (9, 11))
    sign("right.png", "#7d8797", 1.6, (5, 3), (9, 7), (5, 11))
    resource("app.png").write_bytes(png(128))
    resource("app.ico").write_bytes(ico())
