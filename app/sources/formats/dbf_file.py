"""dBase and FoxPro tables. They stay on disk, and a day's records are fetched by their offsets."""

from array import array
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

from app.sources.errors import ReadError, check_size
from app.sources.formats.dbf_header import NULL_FLAGS_TYPE, DbfField, read_header
from app.sources.formats.dbf_values import Parser, decode, parser_of
from app.sources.formats.sheets import BATCH_ROWS, HEAD_ROWS, Row, fetch
from app.sources.shared_open import open_shared

LARGEST_FILE = 2 << 30
_DELETED = ord("*")
_OFFSETS_AT_ONCE = 100_000


class DbaseSheet:
    name = ""
    delimiter = ""
    keyed = True
    weight = 0

    def __init__(self, path: Path) -> None:
        check_size(path, LARGEST_FILE)
        with open_shared(path) as file:
            header = read_header(file)
        self._path = path
        parsers = ((field, parser_of(field, header)) for field in header.fields)
        self._columns = [(field, parser) for field, parser in parsers if parser]
        if not self._columns:
            raise ReadError("has only memo or binary fields")
        self._flags = next((f.span for f in header.fields if f.type == NULL_FLAGS_TYPE), None)
        self.logical_columns = {n for n, (f, _) in enumerate(self._columns) if f.type == "L"}
        self._headers = [decode(header.encoding, field.name) for field, _ in self._columns]
        # Row 0 stands for the headers.
        self._count = header.record_count + 1
        start, length = header.records_start, header.record_length
        offsets = range(start, start + length * self._count, length)
        self.offsets: array[int] | None = array("I", [start])
        # In parts, so that no one call keeps the interpreter from the window's thread for long.
        for first in range(0, len(offsets), _OFFSETS_AT_ONCE):
            self.offsets.extend(offsets[first : first + _OFFSETS_AT_ONCE])
        self.head: Sequence[Row] = [self._headers, *self.pick(range(1, self._count)[:HEAD_ROWS])]

    def batches(self) -> Iterator[Sequence[Row]]:
        yield [self._headers]
        for first in range(1, self._count, BATCH_ROWS):
            yield self.pick(range(first, min(first + BATCH_ROWS, self._count)))

    def pick(self, rows: Sequence[int], columns: Sequence[int] | None = None) -> Sequence[Row]:
        """A deleted record is an empty row. With `columns`, a row has only those."""
        assert self.offsets
        with open_shared(self._path) as file:
            records = list(fetch(file, self.offsets, rows))
        flags = [int.from_bytes(r[self._flags], "little") for r in records] if self._flags else []
        chosen = self._columns if columns is None else [self._columns[n] for n in columns]
        values = zip(*(_column(records, flags, *column) for column in chosen), strict=True)
        return [() if r[0] == _DELETED else row for r, row in zip(records, values, strict=True)]


def _column(records: list[bytes], flags: list[int], field: DbfField, parse: Parser) -> list[Any]:
    cells = list(map(itemgetter(field.span), records))
    if field.short_bit:
        # A value that does not fill its field has its length in the last byte.
        cells = [
            cell[: cell[-1]] if flag & field.short_bit else cell
            for cell, flag in zip(cells, flags, strict=True)
        ]
    parsed = {cell: parse(cell) for cell in set(cells)}
    values = list(map(parsed.__getitem__, cells))
    if field.null_bit:
        return [None if f & field.null_bit else v for v, f in zip(values, flags, strict=True)]
    return values
