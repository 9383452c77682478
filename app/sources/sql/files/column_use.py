"""What a query does with a file's column, which decides how its cells are best stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.sources.sql.files.query_text import QueryText

# The app's names for what it sends as written, and for what must not be taken as 0 when blank.
_CODES = {"code", "description"}
_AMOUNTS = {"quantity", "price", "price_total", "cost", "cost_total"}


@dataclass(frozen=True)
class ColumnUse:
    is_code: bool
    # Dates that the query only passes on are left as written, for its reader and setup to judge.
    only_passed_on: bool
    # Whether a number in it, such as 46085, is a date too.
    compared_with_dates: bool
    holds_dates: bool
    compared_with_numbers: bool
    in_arithmetic: bool
    # What a blank is stored as.
    blank: str | None


def use_of(
    column: str, query: QueryText, results: Mapping[str, str | None], meanings: set[str]
) -> ColumnUse:
    """`results` are the query's own columns that pass this one on, each with the app's name for it.
    `meanings` are the app's names for the columns that have this header, in any of the files."""
    name = column.casefold()
    compared_with_numbers = name in query.compared_with_numbers
    in_arithmetic = name in query.in_arithmetic
    # '' keeps the rows with no status in `Status <> 'Void'`, which NULL would drop.
    blank: str | None = ""
    if not query.has_empty_text:
        if in_arithmetic and meanings & _AMOUNTS:
            # `Price * Qty` must come out blank, and not 0, for its day to be held.
            blank = None
        elif compared_with_numbers and not results:
            # To SQLite '' is more than any number, but a person expects `Returned > 0` to fail.
            blank = "0"
    return ColumnUse(
        is_code=bool(meanings & _CODES),
        only_passed_on=bool(results) and query.only_selects(name, *map(str.casefold, results)),
        compared_with_dates=name in query.compared_with_dates,
        holds_dates=name in query.compared_with_dates or "date" in results.values(),
        compared_with_numbers=compared_with_numbers,
        in_arithmetic=in_arithmetic,
        blank=blank,
    )
