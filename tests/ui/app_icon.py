"""Writes resources/app.png and resources/app.ico: python -m tests.ui.app_icon"""

import struct

from PySide6.QtCore import QBuffer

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


if __name__ == "__main__":
    resource("app.png").write_bytes(png(128))
    resource("app.ico").write_bytes(ico())
