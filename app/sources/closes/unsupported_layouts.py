"""Layouts of closes that are not read, told apart so that the refusal can name them."""

from collections.abc import Sequence

from app.sources.errors import MappingError
from app.sources.formats.sheets import Row
from app.sources.tables.cells import is_number, text
from app.sources.tables.headers import header_key
from app.sources.tables.layout import Layout, Reader

_AS_CLOSES = "Export a row for each day, or one file a day with two columns: name and value."


def unsupported_layout(
    rows: Sequence[Row], reader: Reader, layout: Layout, read: Row
) -> MappingError | None:
    """`read` is the values that were found for the layout's names, if it is names and values."""
    filled = [[cell for cell in row if text(cell)] for row in rows]
    figures = [sum(map(is_number, row)) for row in filled]
    for row, below in zip(filled, figures[1:], strict=False):
        across = below > 1 and not any(map(is_number, row)) and len(row) > 1
        if across and all(map(reader.dates.is_date, row[max(len(row) - below, 0) :])):
            return MappingError("has a column for each day", _AS_CLOSES)
    pairs = zip(layout.headers, read, strict=False)
    numeric = {header_key(name) for name, value in pairs if is_number(value)}
    wide = [row for row, n in zip(filled, figures, strict=True) if n and len(row) > 2]
    names = [cell for row in wide for cell in row if reader.score([cell])]
    lost = [name for name in names if header_key(name) not in numeric]
    if (lost and reader.layout(lost).mapping.keys() - {"closingDate"}) or (
        read and len(wide) > 1 and not numeric
    ):
        return MappingError("has a row for each field, with more than two columns", _AS_CLOSES)
    return None
