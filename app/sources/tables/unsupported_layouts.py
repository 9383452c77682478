"""Layouts that are not read, told apart so that the refusal can name them."""

import re

from app.sources.errors import MappingError
from app.sources.formats.sheets import Sheet
from app.sources.tables.cells import text
from app.sources.tables.layout import Reader


def fixed_width(sheet: Sheet, reader: Reader) -> MappingError | None:
    for row in sheet.head if sheet.delimiter else ():
        if len(row) == 1 and not re.search(r"[\d=:]", line := text(row[0])):
            words = line.split()
            spaced = reader.score(words) > max(len(words) // 2, 1) and not reader.score(row)
            if spaced or reader.score(re.split(" {2,}", line)) > 1:
                return MappingError(
                    "has columns that are lined up with spaces (fixed-width text)",
                    "Export it as CSV, or with tabs between the columns.",
                )
    return None
