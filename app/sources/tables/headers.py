"""Finding a table's row of headers, and matching a header to a name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from app.sources.formats.sheets import Row
from app.sources.tables.cells import is_number, text
from app.sources.tables.dates import Dates


@lru_cache(maxsize=4096, typed=True)
def header_key(name: Any) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", text(name).casefold().replace("#", "no").replace("%", "pct"))


def columns_named(headers: Sequence[str], name: str) -> list[int]:
    """The columns that a setting names: those with the exact spelling, if there are any."""
    exact = [n for n, header in enumerate(headers) if header == name.strip()]
    key = header_key(name)
    return exact or [n for n, header in enumerate(headers) if key and header_key(header) == key]


def likely_header_row(rows: Sequence[Row], dates: Dates) -> int | None:
    """By shape alone: the first of the fullest rows that hold no number and no date."""

    def names(row: Row) -> int:
        filled = [cell for cell in row if text(cell)]
        return 0 if any(is_number(cell) or dates.is_date(cell) for cell in filled) else len(filled)

    counts = list(map(names, rows))
    most = max(counts, default=0)
    # A title is such a row too, but is much narrower than the data.
    widest = max((sum(bool(text(cell)) for cell in row) for row in rows), default=0)
    return counts.index(most) if most and 2 * most >= widest else None
