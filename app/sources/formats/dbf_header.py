"""The header of a dBase or FoxPro table: its fields, and where its records are."""

import os
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO

from dbfread.codepages import codepages

from app.sources.errors import CutOffError, ReadError

_FIXED_PART = struct.Struct("<B3xIHH3xB13xB2x")
# Name, type, length, decimals, and FoxPro's flags.
_DESCRIPTOR = struct.Struct("<11sc4xBBB13x")
_DESCRIPTOR_LEVEL_7 = struct.Struct("<32scBBB12x")
_LEVEL_7_FIELDS_START = 68
_NULLABLE = 0x02
NULL_FLAGS_TYPE = "0"
# The first byte of a record: in use, or deleted.
_RECORD_MARKS = (b" ", b"*")


@dataclass(frozen=True, slots=True)
class DbfField:
    name: bytes
    type: str
    # Where it lies within a record.
    span: slice
    # Its bits in the record's _NullFlags field, or 0 if it has none.
    null_bit: int = 0
    short_bit: int = 0


@dataclass(frozen=True, slots=True)
class DbfHeader:
    fields: list[DbfField]
    # None if the table names no code page.
    encoding: str | None
    is_level_7: bool
    records_start: int
    record_length: int
    record_count: int


def read_header(file: BinaryIO) -> DbfHeader:
    fixed = file.read(_FIXED_PART.size)
    if len(fixed) < _FIXED_PART.size:
        raise _damaged()
    version, count, start, length, encrypted, language = _FIXED_PART.unpack(fixed)
    header = fixed + file.read(max(start - len(fixed), 0))
    if not version & 0x37 or start < 65 or not length:
        raise _damaged()
    # Other levels have the first field's type at 43, where level 7 pads its language driver's name.
    is_level_7 = version & 7 == 4 and not header[43:44].isalpha()
    fields = list(_fields(header, length, is_level_7=is_level_7))
    if not fields:
        raise _damaged()
    if len(header) < start:
        raise CutOffError
    if fields[-1].span.stop > length:
        raise _damaged()
    if encrypted == 1:
        raise ReadError("is an encrypted dBase table", "Export it without encryption.")
    encoding = codepages[language][0] if language and language in codepages else None
    if is_level_7 and (driver := re.match(rb"db(437|85[027]|86[0356])", header[32:64].lower())):
        encoding = f"cp{driver[1].decode()}"
    if not any(field.type == NULL_FLAGS_TYPE for field in fields):
        fields = [replace(field, null_bit=0, short_bit=0) for field in fields]
    count = _true_count(file, start, length, count)
    return DbfHeader(fields, encoding, is_level_7, start, length, count)


def _damaged() -> ReadError:
    return ReadError("is damaged, or is not a dBase or FoxPro table")


def _fields(header: bytes, record_length: int, *, is_level_7: bool) -> Iterator[DbfField]:
    descriptor = _DESCRIPTOR_LEVEL_7 if is_level_7 else _DESCRIPTOR
    first = _LEVEL_7_FIELDS_START if is_level_7 else _FIXED_PART.size
    offset = next_bit = 1
    for position in range(first, len(header) - descriptor.size + 1, descriptor.size):
        if header[position] in b"\r\n\0":
            break
        name, kind, length, decimals, flags = descriptor.unpack_from(header, position)
        if not (kind.isalnum() or kind in b"@+"):
            raise _damaged()
        # Clipper keeps the high byte of a long text's length in place of the decimals.
        if kind == b"C" and offset + length + (decimals << 8) <= record_length:
            length += decimals << 8
        # FoxPro gives out the bits in field order. A Varchar or Varbinary takes one that says
        # whether its value is short of the field's length, and then one for NULL if it may be.
        short_bit = null_bit = 0
        if kind in b"VQ":
            short_bit, next_bit = next_bit, next_bit << 1
        if flags & _NULLABLE and kind.decode() != NULL_FLAGS_TYPE:
            null_bit, next_bit = next_bit, next_bit << 1
        span = slice(offset, offset + length)
        yield DbfField(name.partition(b"\0")[0], kind.decode(), span, null_bit, short_bit)
        offset += length


def _true_count(file: BinaryIO, start: int, length: int, stated: int) -> int:
    """A POS that crashed, or still has the table open, leaves the header's count behind.

    So records go on until the end-of-file mark. What follows that mark is left over from a pack.
    """
    size = file.seek(0, os.SEEK_END)
    if size < start + stated * length:
        raise CutOffError
    file.seek(start + max(stated - 1, 0) * length)
    # Windows gives a copy its full length first, so its unwritten end is zeros.
    if stated and not file.read(length).strip(b"\0"):
        raise CutOffError
    count = stated
    while (record := file.read(length))[:1] in _RECORD_MARKS:
        if len(record) == length:
            count += 1
        elif record.strip(b" \x1a"):
            raise CutOffError
    return count
