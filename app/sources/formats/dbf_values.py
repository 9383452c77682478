"""The bytes of a dBase or FoxPro field as a value."""

import struct
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from app.sources.formats.dbf_header import DbfField, DbfHeader

Parser = Callable[[bytes], Any]

_JULIAN_DAY_BEFORE_YEAR_1 = 1_721_425
_LOGICALS = {**dict.fromkeys(b"TtYy", True), **dict.fromkeys(b"FfNn", False)}
_NO_DATE = "(not a date)"


def decode(encoding: str | None, cell: bytes) -> str:
    cell = cell.strip(b" \0")
    try:
        return cell.decode(encoding or "utf_8")
    except UnicodeDecodeError:
        # A table that names no code page, and is not UTF-8, was written in the PC's own.
        return cell.decode(encoding or "cp1252", "replace")


def parser_of(field: DbfField, header: DbfHeader) -> Parser | None:
    """None for a field that is left out: memos, blobs, binary data and FoxPro's own flags."""
    text = partial(decode, header.encoding)
    parsers: dict[str, Parser] = {**dict.fromkeys("CVNF", text), "D": _date, "L": _logical}
    if header.is_level_7:
        parsers |= dict.fromkeys("I+", _level_7_integer)
        eight_bytes: dict[str, Parser] = {"O": _level_7_double, "@": _level_7_timestamp}
    else:
        parsers |= dict.fromkeys("I+", _integer)
        eight_bytes = {"B": _double, "O": _double, "Y": _currency, "T": _timestamp, "@": _timestamp}
    # In dBase, a B field of another length points to a memo.
    if field.span.stop - field.span.start == 8:
        parsers |= eight_bytes
    return parsers.get(field.type)


def _date(cell: bytes) -> date | str | None:
    if not cell.strip(b" 0\0"):
        return None
    try:
        return date(int(cell[:4]), int(cell[4:6]), int(cell[6:]))
    except ValueError:
        return decode(None, cell)


def _logical(cell: bytes) -> bool | None:
    return _LOGICALS.get(cell[0]) if cell else None


def _integer(cell: bytes) -> int:
    return int.from_bytes(cell, "little", signed=True)


def _currency(cell: bytes) -> Decimal:
    return Decimal(_integer(cell)) / 10_000


def _double(cell: bytes) -> float:
    return float(struct.unpack("<d", cell)[0])


def _timestamp(cell: bytes) -> datetime | str | None:
    """A Julian day, and the milliseconds since its midnight."""
    day, milliseconds = struct.unpack("<II", cell)
    if not day or not cell.strip():
        return None
    return _moment(day - _JULIAN_DAY_BEFORE_YEAR_1, milliseconds)


def _moment(ordinal: int, milliseconds: float) -> datetime | str:
    try:
        return datetime.min + timedelta(ordinal - 1, milliseconds=milliseconds)
    except (OverflowError, ValueError):
        return _NO_DATE


# dBase 7 stores numbers so that their bytes sort as the numbers do: the high byte first, and the
# sign bit flipped. A field of zero bytes is blank.


def _level_7_integer(cell: bytes) -> int | None:
    return int.from_bytes(cell) - (1 << 8 * len(cell) - 1) if any(cell) else None


def _level_7_double(cell: bytes) -> float | None:
    if not any(cell):
        return None
    bits = int.from_bytes(cell)
    # A negative number has all of its bits flipped.
    bits ^= 1 << 63 if cell[0] & 0x80 else (1 << 64) - 1
    return _double(bits.to_bytes(8, "little"))


def _level_7_timestamp(cell: bytes) -> datetime | str | None:
    """A double: the milliseconds since the day before January 1 of the year 1."""
    return _moment(0, abs(_double(cell[::-1]))) if any(cell) else None
