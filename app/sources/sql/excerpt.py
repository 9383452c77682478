"""The query's newest rows, for setup to guess from, before any column need be recognized."""

import contextlib
from collections.abc import Sequence
from datetime import date

from app.sources.errors import DateOrderError
from app.sources.formats.sheets import Row, column_of
from app.sources.source import Excerpt
from app.sources.sql.date_lookup import ZONE_SLACK
from app.sources.sql.query import DatedQuery
from app.sources.sql.subquery import EVERY_ROW, Subquery
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Reader

_ROWS_TO_FIND_DATES_IN = 200
_GROUP_DAYS = 14


def newest_rows(subquery: Subquery, reader: Reader, most_rows: int) -> Excerpt:
    layout = reader.layout(headers := subquery.headers)
    # The order of day and month is one of the things that setup has yet to work out.
    for dates in (reader.dates, reader.dates.in_other_order()):
        with contextlib.suppress(DateOrderError):
            position = layout.date
            if position is None:
                position = _likeliest_date(subquery.first_rows(_ROWS_TO_FIND_DATES_IN), dates)
            if position is not None:
                rows, cut = _whole_days(DatedQuery(subquery, layout, position, dates), most_rows)
                if rows:
                    return Excerpt("", headers, rows, cut=cut, header_cells=headers)
            break
    rows = subquery.last_rows(most_rows + 1)
    return Excerpt("", headers, rows[-most_rows:], cut=len(rows) > most_rows, header_cells=headers)


def _likeliest_date(rows: Sequence[Row], dates: Dates) -> int | None:
    """Of the columns of dates, the one with the latest: an item is sold after it is bought."""
    latest: dict[int, date] = {}
    for position in range(len(rows[0]) if rows else 0):
        written = list(filter(dates.is_date, column_of(rows, position)))
        if 2 * len(written) > len(rows):
            latest[position] = max(filter(None, dates.column(written)))
    return max(latest, key=latest.__getitem__, default=None)


def _whole_days(query: DatedQuery, most_rows: int) -> tuple[list[Row], bool]:
    """The newest days that fit, oldest first, and whether any rows were left out."""
    lookup = query.lookup()
    days = set(lookup.listed_days)
    if days:
        # A time with a zone may belong to a day beside the one that it is written on.
        days |= {day - ZONE_SLACK for day in days} | {day + ZONE_SLACK for day in days}
    else:
        days = set(query.find_dates(EVERY_ROW).times)
    left, rows = sorted(days), list[Row]()
    while left:
        left, group = left[:-_GROUP_DAYS], left[-_GROUP_DAYS:]
        found = query.fetch(group, lookup)
        for day in reversed(group):
            if len(rows) + len(found[day]) > most_rows:
                return rows or found[day][:most_rows], True
            rows[:0] = found[day]
    return rows, False
