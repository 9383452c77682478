"""Rows of a table of closes that have no date because they total the others."""

import re
from collections.abc import Collection, Iterable

from app.sources.formats.sheets import Row, cell_of
from app.sources.tables.cells import figure, text
from app.sources.tables.column_sums import ColumnSums


def total_rows(
    rows: Iterable[tuple[int, Row]],
    undated: Collection[int],
    *,
    date_column: int | None,
    columns: Collection[int],
    recognized: Collection[int],
) -> set[int]:
    """The undated rows that sum the whole table, or the rows since the last total."""
    whole, group = ColumnSums(columns), ColumnSums(columns)
    totals: set[int] = set()
    unmatched: list[tuple[int, Row, list[int]]] = []
    for number, row in rows:
        if number not in undated:
            whole.add(row)
            group.add(row)
            continue
        shown = [n for n in columns if figure(cell_of(row, n)) is not None]
        # Digits in the date cell are a mistyped date, not a total's label.
        if not shown or re.search(r"\d", text(cell_of(row, date_column))):
            continue
        # An unknown field may be a rate or a register's number, which does not add up.
        compared = [n for n in shown if n in recognized] or shown
        if group.match(row, compared) or whole.match(row, compared):
            totals.add(number)
            group.reset()
        else:
            unmatched.append((number, row, compared))
    # A grand total may stand above the rows that it sums.
    return totals | {number for number, row, compared in unmatched if whole.match(row, compared)}
