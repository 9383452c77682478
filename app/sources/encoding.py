"""Which encoding a file of text is in."""

import re
from functools import lru_cache
from typing import BinaryIO

from app.sources.trouble import ReadError

# Nearly any bytes can be read as cp1252, so it is taken only where UTF-8 cannot be.
_NARROW = ("utf_8", "cp1252")
_WIDE = ("utf_16_le", "utf_16_be")
_ACCENTED = re.compile(rb"[\x80-\xff]+")


def encoding_of(file: BinaryIO) -> str:
    """Judged on the first bytes that are not plain ASCII, wherever in the file they are."""
    start = file.read(256).rstrip(b"\0")
    if start.count(0) > len(start) // 4:
        return _WIDE[start[::2].count(0) > start[1::2].count(0)]
    file.seek(0)
    while block := file.read(1 << 18) + file.readline(1 << 12):
        if not block.isascii():
            return _judge(b" and ".join(sorted(set(_ACCENTED.findall(block)))[:50]) + b" ")
    return "utf_8"


@lru_cache(maxsize=64)
def _judge(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=list(_NARROW), threshold=float("inf"))
    if not matches:
        raise ReadError("is not text in UTF-8, UTF-16 or Windows-1252")
    return min((match.encoding for match in matches), key=_NARROW.index)
