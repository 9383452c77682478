"""Formulas that were written by a program and never calculated, which read as blank or 0."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

# Searching for the formula, and only then for its cell, is quick because few cells have one.
_NO_RESULT = rb"(?:</f>|<f [^>]*/>)\s*(?:<v ?/>|<v>%b</v>)?\s*</c>"
# A cell of type "str" is passed over: an empty text is a result.
_CELL = re.compile(rb'<c (?![^>]*t="str")[^>]*?\br="([A-Z]+)(\d+)"')
_CALCULATE_ON_OPENING = re.compile(rb'fullCalcOnLoad="(1|true)"')


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1]))


def unsaved_cells(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    """The row and column of each, counted from 0."""
    if "xl/workbook.xml" not in archive.namelist():
        return
    book = archive.read("xl/workbook.xml")
    # Such a program may store 0 as every result, and ask Excel to calculate them on opening.
    formula = re.compile(_NO_RESULT % (b"0?" if _CALCULATE_ON_OPENING.search(book) else b""))
    with archive.open(_sheet_path(archive, book, sheet)) as xml:
        rest = b""
        while chunk := xml.read(1 << 19):
            whole, _, rest = (rest + chunk).rpartition(b"</row>")
            rest = rest[-(1 << 20) :]
            for found in formula.finditer(whole) if b"<f" in whole else ():
                if cell := _CELL.match(whole, whole.rfind(b"<c ", 0, found.start())):
                    yield int(cell[2]) - 1, column_number(cell[1]) - 1


def _sheet_path(archive: zipfile.ZipFile, book: bytes, sheet: str) -> str:
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    about = next(found for found in sheets if found.get("name") == sheet)
    link = next(value for name, value in about.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(found.attrib["Target"] for found in links if found.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"
