"""The newest rows of a folder as they stand, for setup to guess the settings from."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain

from app.core.errors import SourceError
from app.core.readings import FIRST_REAL_DAY
from app.sources.errors import DateOrderError, explain
from app.sources.folder import file_names
from app.sources.folder.listing import File
from app.sources.formats.sheets import Row
from app.sources.formats.suffixes import open_sheets
from app.sources.source import Excerpt
from app.sources.tables.date_column import DateColumn
from app.sources.tables.dates import Dates
from app.sources.tables.headers import likely_header_row
from app.sources.tables.layout import Reader
from app.sources.tables.table import Table, has_text

MOST_DAYS = 60
_MOST_FILES = 400


def excerpts_of(newest_first: Sequence[File], reader: Reader, most_rows: int) -> list[Excerpt]:
    """Passes over files that cannot be read, but raises SourceError if that is all of them."""
    excerpts: list[Excerpt] = []
    named_days: set[date] = set()
    problems = []
    room = most_rows
    for file in newest_first[:_MOST_FILES]:
        if file.period and file.period.day:
            named_days.add(file.period.day)
        if len(named_days) > MOST_DAYS:
            break
        try:
            for table in _tables(file, reader):
                rows, cut = _newest_rows(table, reader.dates, room, whole_days=bool(excerpts))
                if rows or not cut:
                    excerpts.append(_excerpt(file, table, rows, cut, reader.dates.order))
                room -= len(rows)
                if cut:
                    return excerpts
        except Exception as error:
            problems.append(explain(error).problem(file.name, file.name))
    if problems and not excerpts:
        raise SourceError(problems[0])
    return excerpts


def _tables(file: File, reader: Reader) -> Iterator[Table]:
    for sheet in open_sheets(file.path, reader.score):
        if not has_text(sheet.head):
            continue
        table = Table.locate(sheet, reader)
        if table.unsupported:
            raise table.unsupported
        if table.layout.fault and not table.sheet.keyed:
            head = table.sheet.head
            header_row = likely_header_row(head, reader.dates)
            if header_row is not None and reader.score(head[table.header_row]) < 3:
                table = Table(table.sheet, header_row, reader.layout(head[header_row]))
        yield table


def _excerpt(file: File, table: Table, rows: Sequence[Row], cut: bool, order: str) -> Excerpt:
    named_day = file_names.day_of_sheet(table.sheet.name, file.period, order)
    rows = [row for row in rows if has_text([row])]
    sheet = table.sheet
    header_cells = sheet.head[table.header_row] if sheet.head else ()
    return Excerpt(
        file.name, table.layout.headers, rows, named_day, sheet.delimiter, cut, header_cells
    )


def _newest_rows(
    table: Table, dates: Dates, room: int, *, whole_days: bool
) -> tuple[Sequence[Row], bool]:
    """The rows that fit, and whether any were left out. With `whole_days`, no part of a day."""
    rows: list[Row] = []
    for _, batch in table.data_batches():
        rows += batch
        if len(rows) > room:
            break
    else:
        return rows, False
    days = _rows_newest_day_first(table, dates)
    numbers: list[int] = []
    for day_rows in days[:MOST_DAYS]:
        if len(numbers) + len(day_rows) > room:
            break
        numbers += day_rows
    if not numbers and not whole_days and room:
        numbers = days[0][-room:]
    return table.sheet.pick(sorted(numbers)), True


def _rows_newest_day_first(table: Table, dates: Dates) -> list[list[int]]:
    """The numbers of each day's rows. Without a column of dates, all are taken for one day's."""
    headers, column = table.layout.headers, table.layout.date
    if column is None:
        first = next((row for row in table.first_rows if len(row) == len(headers)), ())
        column = next((n for n, cell in enumerate(first) if dates.is_date(cell)), None)
    # The date order is one of the things that setup has yet to find out.
    for tried in (dates, dates.in_other_order()):
        with contextlib.suppress(DateOrderError):
            if column is not None and (days := _rows_by_day(table, column, tried)):
                return [days[day] for day in sorted(days, reverse=True)]
    spans = (range(start, start + len(rows)) for start, rows in table.data_batches())
    return [list(chain.from_iterable(spans))]


def _rows_by_day(table: Table, column: int, dates: Dates) -> dict[date, list[int]]:
    date_column = DateColumn(dates, table.layout.headers, column, table.first_rows)
    found = defaultdict(list)
    for start, rows in table.data_batches():
        for number, day in enumerate(date_column.days(rows), start):
            if day and day >= FIRST_REAL_DAY:
                found[day].append(number)
    return found
