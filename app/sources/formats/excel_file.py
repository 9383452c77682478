"""Excel workbooks."""

import re
import zipfile
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum

from app.sources.errors import ReadError, TooBigError, check_size
from app.sources.formats.excel_formulas import column_number, unsaved_cells
from app.sources.formats.sheets import Grid, Sheet
from app.sources.shared_open import open_shared, read_shared
from app.sources.tables.cells import UNSAVED

LARGEST_FILE = 100 << 20
LARGEST_UNPACKED = 500 << 20
MOST_CELLS = 10_000_000
# The library allocates every cell between a sheet's corners, and aborts the process if it cannot.
_MOST_CELLS_SPANNED = 30_000_000
_ZIP, _OLE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
# An .xlsx with a password is a stream of this name inside an OLE file.
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")
# An .xls with one has a FilePass record after its first record, or after a WriteProtect there.
_ENCRYPTED_XLS = re.compile(rb"\x09\x08\x10\0\0\x06\x05\0.{12}(\x86\0\0\0)?\x2f\0", re.DOTALL)
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb'row r="(\d+)"')


def is_workbook(path: Path) -> bool:
    with open_shared(path) as file:
        return file.read(4) in (_ZIP, _OLE)


def open_workbook(path: Path) -> list[Sheet]:
    check_size(path, LARGEST_FILE)
    try:
        with open_shared(path) as file:
            archive = zipfile.ZipFile(file) if file.read(4) == _ZIP else None
            if archive:
                _check_unpacked(archive)
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as workbook:
                return _sheets(workbook, archive)
    except BaseException as error:
        # A panic in the Rust library is not an Exception, and its class cannot be imported.
        panicked = type(error).__name__ == "PanicException"
        if panicked or isinstance(error, CalamineError | zipfile.BadZipFile | EOFError):
            if _is_encrypted(read_shared(path)):
                raise ReadError("is protected by a password", "Save it without one.") from None
            raise ReadError("is not a whole workbook: it is cut off or damaged") from None
        raise


def _is_encrypted(content: bytes) -> bool:
    """Given a file object, the library reports a password only as an unknown format."""
    if not content.startswith(_OLE):
        return False
    return _ENCRYPTED_XLSX in content or bool(_ENCRYPTED_XLS.search(content))


def _sheets(workbook: CalamineWorkbook, archive: zipfile.ZipFile | None) -> list[Sheet]:
    grids: list[Sheet] = []
    cells = 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        if (cells := cells + sheet.height * sheet.width) > MOST_CELLS:
            raise TooBigError(f"it has over {MOST_CELLS:,} cells")
        rows: list[list[Any]] = []
        for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
            failed = CellError in set(map(type, row))
            rows.append([str(c) if isinstance(c, CellError) else c for c in row] if failed else row)
        # The library's rows start at the first column that has a value.
        left = sheet.start[1] if sheet.start else 0
        unsaved = list(unsaved_cells(archive, about.name)) if archive else []
        grids.append(Grid(_with_unsaved(rows, left, unsaved) if unsaved else rows, about.name))
    return grids


def _with_unsaved(
    rows: list[list[Any]], left: int, unsaved: list[tuple[int, int]]
) -> list[list[Any]]:
    """The rows, padded to start at column A, with UNSAVED at each of these places."""
    height = max(len(rows), 1 + max(row for row, _ in unsaved))
    width = max(left + len(rows[0] if rows else ()), 1 + max(column for _, column in unsaved))
    rows += ([] for _ in range(height - len(rows)))
    for cells in rows:
        cells[:0] = [""] * left
        cells += [""] * (width - len(cells))
    for row, column in unsaved:
        rows[row][column] = UNSAVED
    return rows


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
        raise TooBigError(f"it unpacks to over {LARGEST_UNPACKED >> 20} MB")
    for part in parts:
        if re.search(r"worksheets/[^/]+\.xml$", part.filename):
            with archive.open(part) as xml:
                if _cells_spanned(xml) > _MOST_CELLS_SPANNED:
                    raise TooBigError(f"a sheet spans over {MOST_CELLS:,} cells")


def _cells_spanned(xml: IO[bytes]) -> int:
    """The last row times the last column, without parsing the XML. Up to Z counts as Z."""
    columns, rows, tail = 26, 0, b""
    while chunk := xml.read(1 << 19):
        chunk, tail = tail + chunk, chunk[-200:]
        for letters in set(_FAR_COLUMN.findall(chunk)):
            columns = max(columns, column_number(letters))
        if row := _ROW.match(chunk, max(chunk.rfind(b'row r="'), 0)):
            rows = max(rows, int(row[1]))
    return columns * rows
