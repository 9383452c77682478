"""The file that a table's name stands for, and its rows under its headers."""

import contextlib
import csv
import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from app.core.text import plain, some
from app.sources.errors import EXPORT_AGAIN, EmptyError, MappingError, ReadError, explain
from app.sources.folder.listing import File, stamp_of
from app.sources.formats.dbf_file import DbaseSheet
from app.sources.formats.sheets import BATCH_ROWS, Row, Sheet, cell_of
from app.sources.formats.suffixes import SUFFIXES, open_sheets
from app.sources.shared_open import open_shared
from app.sources.sql.files.query_text import QueryText
from app.sources.tables.cells import text, uses_point
from app.sources.tables.layout import Reader
from app.sources.tables.table import has_text


class Batch(NamedTuple):
    """Some rows' numbers in the sheet, and their cells in each of the columns asked for."""

    numbers: list[int]
    columns: Sequence[Sequence[Any]]


@contextlib.contextmanager
def naming(file: str) -> Iterator[None]:
    """Turns a failure to read a file into the query's own, which names that file."""
    try:
        yield
    except (OSError, ValueError, csv.Error, struct.error, ReadError) as error:
        why = explain(error)
        predicate = f"needs {plain(file, 300)}, which {why.predicate}"
        remedy = "Export it again." if why.remedy == EXPORT_AGAIN else why.remedy
        raise ReadError(predicate, remedy, why.cause, why.setting) from None


def find_files(root: Path, tables: Sequence[str]) -> list[File]:
    """A table is named `file`, `file.suffix` or `file/sheet`. Subfolders are left out: they often
    hold backups under the same names."""
    with naming(str(root)):
        root.stat()
        paths = list(root.iterdir()) if root.is_dir() else [root]
    readable = [path for path in paths if path.suffix.lower() in SUFFIXES or path == root]
    return [_find_file(readable, table) for table in tables]


def _find_file(paths: list[Path], table: str) -> File:
    name = table.partition("/")[0].casefold()
    found = [path for path in paths if name in (path.stem.casefold(), path.name.casefold())]
    if not found:
        stems = some(sorted(path.stem for path in paths), 10) or "none"
        raise ReadError(
            f'has a table "{plain(table, 60)}", and there is no file of that name',
            f"Export that file to the folder, or correct the query. The tables there: {stems}.",
        )
    if len(found) > 1:
        names = sorted(path.name for path in found)
        raise MappingError(
            f'has a table "{plain(table, 60)}" that could be more than one file: {some(names)}',
            f'Give its suffix too, in quotes: FROM "{plain(names[0], 60)}".',
        )
    with naming(found[0].name):
        status = found[0].stat()
    facts = stamp_of(status), status.st_size, status.st_mtime
    return File(str(found[0]), plain(found[0].name, 300), *facts, None)


def is_edited_in_place(file: File) -> bool:
    """Whether it is a live table, whose records the POS adds and changes where they lie."""
    return file.path.suffix.lower() == ".dbf"


class TableFile:
    """Opening it, and each call, may raise what `naming` catches."""

    def __init__(self, file: File, table: str, query: QueryText, reader: Reader) -> None:
        def score(row: Row) -> int:
            names = {text(cell).casefold() for cell in row}
            return len(names & query.names.keys()) + reader.score(row)

        self.file = file
        self._sheet = sheet = _chosen_sheet(open_sheets(file.path, score), table)
        # The headers are the first row with the most names that the query uses or the app knows.
        # Among equals the fullest wins, since a title can hold such a name too.
        ranks = [(score(row), sum(bool(text(cell)) for cell in row)) for row in sheet.head]
        self._header_row = 0 if sheet.keyed else ranks.index(max(ranks))
        self.headers = list(map(text, sheet.head[self._header_row]))
        self.columns = _column_names(self.headers)
        self._header_cells = list(sheet.head[self._header_row])
        first_rows = sheet.head[self._header_row + 1 :]
        widths = Counter(len(row) for row in first_rows if len(row) >= len(self.headers))
        # Some exports end each row, but not the headers, with a delimiter.
        self._most_cells = max(widths, key=widths.__getitem__, default=len(self.headers))
        cells = (cell for row in first_rows for cell in row)
        semicolons = sheet.delimiter == ";"
        self.uses_point = not sheet.delimiter or uses_point(cells, semicolons=semicolons)

    @property
    def logical_columns(self) -> Collection[int]:
        """Those that the file declares to be logical, though no row may have a value."""
        return self._sheet.logical_columns if isinstance(self._sheet, DbaseSheet) else ()

    def batches(self, columns: Sequence[int]) -> Iterator[Batch]:
        if isinstance(self._sheet, DbaseSheet):
            for block in range(len(self._block_starts())):
                yield self.block(block, columns)
            return
        first = 0
        for rows in self._sheet.batches():
            data = list(self._data_rows(first, rows))
            yield Batch(
                [n for n, _ in data], [[cell_of(row, c) for _, row in data] for c in columns]
            )
            first += len(rows)

    def block_sums(self) -> list[int]:
        """A checksum of each block of records, for a file that is edited in place."""
        if not isinstance(self._sheet, DbaseSheet):
            return []
        offsets: Sequence[int] = self._sheet.offsets or []
        bounds = [*(offsets[first] for first in self._block_starts()), offsets[-1]]
        with open_shared(self.file.path) as file:
            file.seek(bounds[0])
            return [zlib.crc32(file.read(end - start)) for start, end in pairwise(bounds)]

    def block(self, block: int, columns: Sequence[int]) -> Batch:
        assert isinstance(self._sheet, DbaseSheet)
        whole = rows_of_block(block)
        numbers = range(whole.start, min(whole.stop, self._block_starts().stop))
        # A deleted record is an empty row.
        rows = self._sheet.pick(numbers, columns) if numbers else []
        return Batch(list(compress(numbers, rows)), list(zip(*filter(None, rows), strict=True)))

    def _block_starts(self) -> range:
        return range(1, len(self._sheet.offsets or []) - 1, BATCH_ROWS)

    def _data_rows(self, first: int, rows: Sequence[Row]) -> Iterator[tuple[int, Row]]:
        """Without titles, headers and blank rows."""
        width = len(self.headers)
        for number, row in enumerate(rows, first):
            blank = not any(row) and not has_text([row])
            if number <= self._header_row or blank or row == self._header_cells:
                continue
            if len(row) > self._most_cells or (len(row) > width and has_text([row[width:]])):
                # Its cells may be out of place, its day or ticket among them.
                raise ReadError(f"has more cells than headers in row {number + 1}", "Correct it.")
            yield number, row


def rows_of_block(block: int) -> range:
    # Row 0 is the headers.
    return range(1 + block * BATCH_ROWS, 1 + (block + 1) * BATCH_ROWS)


def _chosen_sheet(sheets: list[Sheet], table: str) -> Sheet:
    file, _, name = table.partition("/")
    filled = [sheet for sheet in sheets if has_text(sheet.head)]
    if not filled:
        raise EmptyError
    chosen = [sheet for sheet in filled if not name or sheet.name.casefold() == name.casefold()]
    if len(chosen) == 1:
        return chosen[0]
    lack = f'no sheet "{plain(name, 40)}"' if name else "more than one sheet"
    raise MappingError(
        f"has {lack}: it has {some([sheet.name for sheet in filled])}",
        f'Name the sheet in the query, as in FROM "{plain(file)}/{plain(filled[0].name, 40)}".',
    )


def _column_names(headers: list[str]) -> list[str]:
    """A blank or repeated header gets its column's number, so that no query picks one by chance."""
    counts = Counter(map(str.casefold, headers))
    return [
        header if header and counts[header.casefold()] == 1 else f"{header}:{number}"
        for number, header in enumerate((name.replace("\0", "") for name in headers), 1)
    ]
