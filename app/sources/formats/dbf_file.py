"""dBase and FoxPro tables. They stay on disk, and a day's records are fetched by their offsets."""

import struct
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from dbfread import DBF, FieldParser

from app.sources.errors import CutOffError, check_size
from app.sources.formats.sheets import BATCH_ROWS, HEAD_ROWS, Row, fetch

LARGEST_FILE = 2 << 30
_WRITTEN = "CVNFD"
_BINARY = "I+OYBT@"


class DbaseSheet:
    name = ""
    delimiter = ""
    keyed = True
    weight = 0

    def __init__(self, path: Path) -> None:
        size = check_size(path, LARGEST_FILE)
        table = DBF(str(path), ignorecase=False, ignore_missing_memofile=True)
        start, length = table.header.headerlen, table.header.recordlen
        end = start + length * table.header.numrecords
        if size < end:
            raise CutOffError
        self._path = path
        # A table that names no code page was written in the PC's own.
        self._encoding = "cp1252" if table.encoding == "ascii" else table.encoding
        self._parser = FieldParser(table)
        self._fields = [field for field in table.fields if _is_read(field)]
        shape = "".join(f"{f.length}{'s' if _is_read(f) else 'x'}" for f in table.fields)
        self._record = struct.Struct(f"=c{shape}")
        self._headers = [field.name for field in self._fields]
        # Row 0 stands for the headers.
        self.offsets: array[int] | None = array("I", [start])
        for first in range(start, end + 1, length * 100_000):
            self.offsets.extend(range(first, min(first + length * 100_000, end + 1), length))
        self._count = table.header.numrecords + 1
        self.head: Sequence[Row] = [self._headers, *self.pick(range(1, self._count)[:HEAD_ROWS])]

    def batches(self) -> Iterator[Sequence[Row]]:
        yield [self._headers]
        for first in range(1, self._count, BATCH_ROWS):
            yield self.pick(range(first, min(first + BATCH_ROWS, self._count)))

    def pick(self, rows: Sequence[int]) -> Sequence[Row]:
        assert self.offsets
        with self._path.open("rb") as file:
            records = list(map(self._record.unpack_from, fetch(file, self.offsets, rows)))
        if not records:
            return []
        marks, *columns = zip(*records, strict=True)
        values = zip(*map(self._values, self._fields, columns), strict=True)
        return [() if mark == b"*" else row for mark, row in zip(marks, values, strict=True)]

    def _values(self, field: Any, column: Iterable[bytes]) -> list[Any]:
        if field.type in _BINARY:
            return [self._parser.parse(field, cell) for cell in column]
        return [cell.strip(b" \0").decode(self._encoding, "replace") for cell in column]


def _is_read(field: Any) -> bool:
    # A B field is a number in FoxPro, and a memo of another length in dBase.
    return field.type in _WRITTEN + _BINARY and (field.type != "B" or field.length == 8)
