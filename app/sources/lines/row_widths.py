"""Rows with more or fewer cells than there are headers, as when a comma was not quoted."""

from collections import Counter
from collections.abc import Callable, Sequence

from app.sources.formats.sheets import Row, ends_blank
from app.sources.lines.line_columns import LineColumns
from app.sources.tables.cells import text
from app.sources.tables.layout import Rows


def at_header_width(
    table: LineColumns, day: Rows, is_record: Callable[[Row], bool]
) -> tuple[Sequence[Row], dict[int, str]]:
    """The rows cut or padded to fit, and the fault of each whose cells may have shifted."""
    width = len(table.headers)
    if set(map(len, day.rows)) == {width}:
        return day.rows, {}
    # Some exports end every row with spare delimiters. A row is too long if it exceeds those.
    widths = Counter(len(row) for row in (*day.head, *day.rows) if len(row) >= width)
    usual = max(widths, key=widths.__getitem__, default=width)
    if ends_blank([*day.head, *day.rows], width, is_record):
        usual = width
    # Others drop a row's blank cells from its end, which is harmless past the last needed one.
    last_needed = max(table.at.get("quantity", 0), table.amount or 0)
    faults = {}
    for n, row in enumerate(day.rows):
        if len(row) > usual or any(map(text, row[width:])):
            faults[n] = "the row has more cells than there are headers"
        elif len(row) <= last_needed:
            faults[n] = "the row has fewer cells than there are headers"
    return [[*row[:width], *[""] * (width - len(row))] for row in day.rows], faults
