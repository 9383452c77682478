"""Layouts of closes that are not read, told apart so that the refusal can name them."""

from collections.abc import Sequence
from itertools import pairwise

from app.sources.closes import labels
from app.sources.errors import MappingError
from app.sources.formats.sheets import Row
from app.sources.tables.cells import is_number, text
from app.sources.tables.layout import Reader

_AS_CLOSES = "Export a row for each day, or one file a day with a line for each figure."


def unsupported_layout(
    rows: Sequence[Row], reader: Reader, *, is_table: bool = False
) -> MappingError | None:
    """`is_table` is for a sheet that has headers, none of which is a field's."""
    filled = [[cell for cell in row if text(cell)] for row in rows if len(row) > 2]
    for row, below in pairwise(filled):
        figures = sum(map(is_number, below))
        across = figures > 1 and not any(map(is_number, row)) and len(row) > 1
        if across and all(map(reader.dates.is_date, row[max(len(row) - figures, 0) :])):
            return MappingError("has a column for each day", _AS_CLOSES)
    for row in filled if is_table else ():
        fields = [cell for cell in row if not labels.names_date(text(cell))]
        if any(map(is_number, row)) and reader.score(fields):
            return MappingError("has a row for each field, with more than two columns", _AS_CLOSES)
    return None
