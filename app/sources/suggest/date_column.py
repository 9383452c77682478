"""Which column has the day, and whether its dates put the day or the month first."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, tzinfo
from itertools import islice
from typing import Any, Literal

from app.core.readings import FIRST_REAL_DAY
from app.sources.errors import DateOrderError
from app.sources.formats.sheets import HEAD_ROWS
from app.sources.opening import reader_for
from app.sources.source import Excerpt
from app.sources.suggest.draft import Draft
from app.sources.suggest.evidence import mostly
from app.sources.suggest.recent_rows import Column, RecentRows
from app.sources.tables.cells import is_total
from app.sources.tables.date_column import DateColumn
from app.sources.tables.dates import Dates, ambiguous_date_order

Order = Literal["mdy", "dmy"]
_DATE_WORD = re.compile(r"date|time|\b(day|dt|on|at|when)\b")
_OF_THE_TRADE = re.compile(r"sale|sold|order|trans|trn|txn|receipt|invoice|business|creat|clos|buy")
_OF_SOMETHING_ELSE = re.compile(
    r"ship|deliver|fulfil|list|cancel|void|refund|return|due|birth|expir|updat|modif|print|export"
    r"|\b(received|added|entered|intake|since|stocked)\b"
)
_CELLS_TRIED = 30


def propose_dates(sources: Sequence[tuple[Draft[Any], Sequence[Excerpt]]], zone: tzinfo) -> None:
    """A store writes its dates one way, so a source that cannot tell follows the others."""
    orders: set[Order] = set()
    unsure = []
    for draft, excerpts in sources:
        rows = RecentRows.of(excerpts)
        column = _date_column(draft, rows, zone)
        if "date_order" in draft.given.model_fields_set:
            orders.add(draft.given.date_order)
        elif column:
            month_first, day_first = (_read(column, draft, order, zone) for order in ("mdy", "dmy"))
            if month_first == day_first:
                continue
            order, why = _order_shown(month_first, day_first, rows.days)
            if order == "dmy":
                draft.propose(("date_order",), order, why)
            if order:
                orders.add(order)
            else:
                unsure.append(draft)
    for draft in unsure if orders == {"dmy"} else ():
        draft.propose(("date_order",), "dmy", "The store's other files put the day first.")


def dated_rows(draft: Draft[Any], excerpts: Sequence[Excerpt], zone: tzinfo) -> RecentRows:
    """The rows that have a day, which leaves out most titles, totals and footers."""
    rows = RecentRows.of(excerpts)
    reader = reader_for(draft.kind, draft.settings, zone)
    headers = [column.header for column in rows.columns]
    layout, days = reader.layout(headers), rows.days
    cells = list(zip(*(column.cells for column in rows.columns), strict=True))
    if layout.date is None:
        is_line = [not any(map(is_total, row[:3])) for row in cells]
    else:
        try:
            days = DateColumn(reader.dates, headers, layout.date, cells[:HEAD_ROWS]).days(cells)
        except DateOrderError:
            return rows.only([], days)
        is_line = [True] * len(cells)
    kept = [n for n, day in enumerate(days) if day and day >= FIRST_REAL_DAY and is_line[n]]
    return replace(rows, days=days) if len(kept) == len(rows) else rows.only(kept, days)


def _date_column(draft: Draft[Any], rows: RecentRows, zone: tzinfo) -> Column | None:
    """None if the days have to come from the files' names."""
    if not rows:
        return None
    reader = reader_for(draft.kind, draft.given, zone)
    layout = reader.layout([column.header for column in rows.columns])
    if layout.date is not None:
        return rows.columns[layout.date]
    if draft.given.columns.keys() & {"date", "closingDate"}:
        return None
    taken = set(layout.mapping.values())
    found = [c for c in rows.columns if c.header not in taken and _holds_dates(c, reader.dates)]
    likely = [column for column in found if not column.says(_OF_SOMETHING_ELSE)]
    best = max(likely, key=lambda c: (round(c.filled, 1), c.says(_OF_THE_TRADE)), default=None)
    # A close's lone date, under a label that is not recognized, may be when it was printed.
    if all(rows.days) and not (best and layout.itemized):
        if found and layout.itemized:
            draft.propose(("columns", "date"), "", "Each file's name has its day.")
        return None
    if best:
        draft.propose(("columns", "date"), best.header, f"{best} holds the day of each row.")
    return best


def _holds_dates(column: Column, dates: Dates) -> bool:
    cells = list(islice(filter(None, column.cells), _CELLS_TRIED))
    if column.filled < 0.5:
        return False
    if mostly(map(dates.is_date, cells), 0.8):
        return True
    # 20260304 and a spreadsheet's 46085 are dates only under a header that says so.
    return column.says(_DATE_WORD) and column.is_numeric and mostly(bool(dates[c]) for c in cells)


def _read(
    column: Column, draft: Draft[Any], order: Order, zone: tzinfo
) -> list[date | None] | None:
    """None if some date cannot be read in that order."""
    settings = draft.given.model_copy(update={"date_order": order})
    try:
        days = reader_for(draft.kind, settings, zone).dates.column(column.cells)
    except DateOrderError:
        return None
    return [day if day and day >= FIRST_REAL_DAY else None for day in days]


def _order_shown(
    month_first: Sequence[date | None] | None,
    day_first: Sequence[date | None] | None,
    named: Sequence[date | None],
) -> tuple[Order | None, str]:
    if month_first is None or day_first is None:
        return "mdy" if month_first else "dmy", "Some dates start with a number over 12."
    readings: dict[Order, Sequence[date | None]] = {"mdy": month_first, "dmy": day_first}
    # A name that reads both ways was read by the default order, and so proves nothing.
    in_name = Counter(
        order
        for order, days in readings.items()
        for day, name in set(zip(days, named, strict=True))
        if name and day == name and not ambiguous_date_order([name])
    )
    if in_name["mdy"] != in_name["dmy"]:
        return in_name.most_common(1)[0][0], "Only then do the dates match the files' names."
    # Read the wrong way round, a run of days becomes the same day of one month after another.
    for order, days in readings.items():
        found = set(filter(None, days))
        if len(found) > 1 and len({(day.year, day.month) for day in found}) == 1:
            return order, "The dates are then days of one month, and not one day of each month."
    return None, ""
