"""Whether the start of a file is still what it was, so that it has only been appended to."""

import zlib
from typing import BinaryIO, NamedTuple

# A quick check reads this much at each end. An edit that changes a length moves the far end.
_END_BYTES = 1 << 16
_BLOCK = 1 << 18
# An edit in the middle that keeps every length is found by a full check, this often.
FULL_CHECK_SECONDS = 600


class Checksum(NamedTuple):
    """Of a file's first `size` bytes."""

    size: int
    whole: int
    ends: int
    fully_checked_at: float
    # Whether the file has changed since then, with only its ends checked.
    unconfirmed: bool = False

    @classmethod
    def of(cls, file: BinaryIO, size: int, now: float) -> "Checksum":
        whole = _crc(file, 0, size)
        return cls(size, whole, whole if size <= 2 * _END_BYTES else _crc_of_ends(file, size), now)

    def full_check_is_due(self, now: float) -> bool:
        return not 0 <= now - self.fully_checked_at < FULL_CHECK_SECONDS

    def checked(self, file: BinaryIO, now: float, *, fully: bool) -> "Checksum | None":
        """None if the file no longer starts with those bytes."""
        if _crc_of_ends(file, self.size) != self.ends:
            return None
        if not (fully or self.full_check_is_due(now)):
            return self._replace(unconfirmed=True)
        if _crc(file, 0, self.size) != self.whole:
            return None
        return self._replace(fully_checked_at=now, unconfirmed=False)

    def extended(self, file: BinaryIO, size: int) -> "Checksum":
        whole = _crc(file, self.size, size, self.whole)
        return self._replace(size=size, whole=whole, ends=_crc_of_ends(file, size))


def _crc_of_ends(file: BinaryIO, size: int) -> int:
    first = min(size, _END_BYTES)
    return _crc(file, max(first, size - _END_BYTES), size, _crc(file, 0, first))


def _crc(file: BinaryIO, start: int, end: int, crc: int = 0) -> int:
    file.seek(start)
    while start < end and (block := file.read(min(_BLOCK, end - start))):
        crc = zlib.crc32(block, crc)
        start += len(block)
    return crc
