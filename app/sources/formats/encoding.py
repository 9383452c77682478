"""Which encoding a file of text is in."""

from typing import BinaryIO

from app.core.decoding import decode
from app.sources.errors import ReadError

_BLOCK = 1 << 18


def encoding_of(file: BinaryIO) -> str:
    match = decode(_sample(file))
    if match is None:
        raise ReadError("is not text in UTF-8, UTF-16 or Windows-1252")
    return match.encoding


def _sample(file: BinaryIO) -> bytes:
    """The first block that is not plain ASCII: the library would hold a whole file in memory."""
    while (block := file.read(_BLOCK)) and block.isascii():
        pass
    # Extend it until it ends on ASCII, so that no character is cut in two. Reading two bytes at
    # a time keeps UTF-16 aligned.
    while len(block) in range(_BLOCK, _BLOCK + 1000) and not block[-2:].isascii():
        if not (more := file.read(2)):
            break
        block += more
    return block
