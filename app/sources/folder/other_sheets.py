"""A workbook's sheets add up, so each must be told apart: more data, a repeat, or a summary."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date

from app.sources.errors import MappingError
from app.sources.formats.sheets import cell_of
from app.sources.tables.dates import Dates
from app.sources.tables.layout import NO_COINCIDENCE
from app.sources.tables.table import Table


def may_be_data(unfit: Table, tables: Sequence[Table], dates: Dates) -> bool:
    """Whether a sheet that does not fit the mapping is more than a summary of the others."""
    if any(table.rows_by_day and _continues(unfit, table, dates) for table in tables):
        return True
    known_days = {day for table in tables for day in table.rows_by_day}
    wide = len(unfit.layout.headers) > 3
    # A summary has no day that the others lack or, if it does, is narrow and has each day once.
    return any(
        not known_days.issuperset(days) and (wide or len(set(days)) < len(days))
        for _, days in unfit.date_columns(dates)
    )


def drop_repeats(tables: Sequence[Table]) -> list[Table]:
    """Empties each sheet that is a copy or an extract of another, and returns those."""
    dropped = []
    # Equal closes may be two registers', which their own reader decides.
    for table in reversed([table for table in tables if table.layout.itemized]):
        if any(other is not table and _repeats(table, other) for other in tables):
            table.rows_by_day = {}
            dropped.append(table)
    return dropped


def check_no_undated_summary(tables: Sequence[Table]) -> None:
    """A sheet of items with no dates, beside sheets that date the same day, may sum them up."""
    dated = {day for t in tables if t.layout.date is not None for day in t.rows_by_day}
    for table in tables:
        if table.layout.date is None and table.layout.itemized and dated & table.rows_by_day.keys():
            raise MappingError(
                f"{table.label} has no date column, so it may be a summary of the other sheets",
                "Delete it, or give it a date column.",
            )


def _continues(unfit: Table, table: Table, dates: Dates) -> bool:
    """Whether its rows have the shape of the table's, though its headers are absent or differ."""
    layout = table.layout
    return len(unfit.layout.headers) == len(layout.headers) and any(
        dates.is_date(cell_of(row, layout.date))
        and layout.resembles_record(row, in_place_of_headers=n == 0)
        for n, row in enumerate(unfit.sheet.head[unfit.header_row :])
    )


def _repeats(table: Table, other: Table) -> bool:
    days = table.rows_by_day.keys()
    same_columns = table.layout.mapping.keys() == other.layout.mapping.keys()
    if not (same_columns and days and days <= other.rows_by_day.keys()):
        return False
    ours, theirs = _records(table, days), _records(other, days)
    return ours == theirs or (len(ours) >= NO_COINCIDENCE and ours <= theirs)


def _records(table: Table, days: Collection[date | None]) -> Counter[object]:
    columns = table.layout.content_columns
    return Counter(
        (day, *(cell_of(row, n) for n in columns))
        for day in days
        for row in table.sheet.pick(table.rows_by_day[day])
        if table.layout.is_record(row)
    )
