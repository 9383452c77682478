"""A table with no date column takes its day from its name, unless its content says otherwise."""

import re
from collections.abc import Iterator
from datetime import date

from app.core.errors import Setting
from app.core.text import plain
from app.sources.errors import MappingError
from app.sources.formats.sheets import Row
from app.sources.tables.cells import text
from app.sources.tables.dates import Dates
from app.sources.tables.table import Table

_DATE = r"(\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4})"
_SPAN = re.compile(rf"{_DATE} (?:-|to|thru|through|and):? {_DATE}", re.IGNORECASE)
_HEADING = re.compile(rf"(?:(?:sales? |business )?date:? |day:? )?{_DATE}", re.IGNORECASE)
_ANY_DATE = re.compile(
    r"\b(\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
    r"|\d\d?(?:st|nd|rd|th)? [a-z]{3,9},? \d{4})\b(,? (?:at )?(?!0?0:00)\d\d?:\d\d)?",
    re.IGNORECASE,
)
_PRINTED = re.compile(
    r"\b(print(ed)?|generated|run|exported|created|version)( ?(on|at|date|time)| by \D*)?\W*$",
    re.IGNORECASE,
)
_GO_BY_NAME = 'or set date = "" under its columns to go by the name.'


def check_no_other_day(table: Table, day: date, dates: Dates) -> None:
    """Raises MappingError at a sign of another day, whose rows would be put on the name's day."""
    layout = table.layout
    titled = _title_days(table, dates)
    # A title that has the day may also have another, such as the day of printing.
    others: set[date | None] = set() if day in titled else set(titled)
    if layout.itemized:
        others.update(_heading_days(table, dates))
    if others - {day, None}:
        raise MappingError(
            "has a title or heading with another day than the one in its name",
            f"Export it with a date on each line, {_GO_BY_NAME}",
            Setting.DATE_COLUMN,
        )
    for header, days in table.date_columns(dates):
        # A close's lone other date is usually when it was printed.
        dates_the_rows = layout.itemized or len(set(days)) > 1
        if dates_the_rows and set(days) != {day} and header not in layout.mapping.values():
            raise MappingError(
                f'has dates under "{plain(header, 40)}" that are not the day in its name',
                f"Choose its date column in Settings, {_GO_BY_NAME}",
                Setting.DATE_COLUMN,
            )


def _title_days(table: Table, dates: Dates) -> set[date]:
    """The days in its titles, but for one with a time or a label that says it was printed."""
    days = {
        dates[found[1]]
        for title in map(_as_line, table.titles)
        for found in _ANY_DATE.finditer(title[:300])
        if not (found[2] or _PRINTED.search(title[: found.start()]))
    }
    return set(filter(None, days))


def _heading_days(table: Table, dates: Dates) -> Iterator[date | None]:
    """The ends of a span in its title, and the dates that stand over groups of its rows."""
    for title in table.sheet.head[: table.header_row]:
        if span := _SPAN.search(_as_line(title)):
            yield from (dates[written] for written in span.groups())
    for row, below in zip(table.first_rows, table.first_rows[1:], strict=False):
        if (heading := _HEADING.fullmatch(_as_line(row))) and table.layout.is_record(below):
            yield dates[heading[1]]


def _as_line(row: Row) -> str:
    return " ".join(filter(None, map(text, row)))
