"""Which files are read, and by what. A format's library is imported when it is first used."""

from collections.abc import Callable
from pathlib import Path

from app.sources.formats.sheets import Row, Sheet

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".txt", ".dat")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls")
JSON_SUFFIXES = (".json", ".jsonl")
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".dbf", *JSON_SUFFIXES)


def open_sheets(path: Path, score: Callable[[Row], int]) -> list[Sheet]:
    """`score` counts the cells of a row that are known headers. Any other suffix is text."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        from app.sources.formats.excel_file import is_workbook, open_workbook

        # Many POS systems write tab-separated text and call it .xls.
        if suffix != ".xls" or is_workbook(path):
            return open_workbook(path)
    if suffix == ".dbf":
        from app.sources.formats.dbf_file import DbaseSheet

        return [DbaseSheet(path)]
    if suffix in JSON_SUFFIXES:
        from app.sources.formats.json_file import open_json

        return [open_json(path, score)]
    from app.sources.formats.csv_file import open_text

    return [open_text(path, score)]
