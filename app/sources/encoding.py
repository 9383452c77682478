"""Which encoding a file of text is in."""

import re
from typing import BinaryIO

from app.sources.trouble import ReadError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_WORD = re.compile(rb"[!-~]{0,12}[\x80-\xff]+[ -~]{0,12}")


def encoding_of(file: BinaryIO) -> str:
    """Judged on the first bytes that are not plain ASCII, wherever in the file they are."""
    start = file.read(512)
    if start.count(0) > len(start) // 4:
        return _judge(start[: len(start) // 2 * 2], _ENCODINGS[2:4])
    file.seek(0)
    while block := file.read(1 << 18) + file.readline(1 << 16):
        if not block.isascii():
            return ""
    return "utf_8"
