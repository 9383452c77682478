"""Marks: the settings say what each value of a column such as Type means for its line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from app.core.readings import Line
from app.sources.formats.sheets import Row
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.tables.cells import figure, identifier

ANY_OTHER = "*"
ANY_NEGATIVE = "-*"
# Blank, a dash, zero, No, False, or the date that a database writes for "never".
_NOTHING = re.compile(
    r"[-\u2013\u2014\s/.:$]*|\W*0[\W0]*|n|no|non|nein|f|false|falso|faux|falsch|none|null|n/?a"
    r"|(1899-12-30|1900-01-01).*"
)
# How dBase and FoxPro write a logical as text.
_LOGICALS = {".t.": "true", ".f.": "false"}


@lru_cache(maxsize=4096, typed=True)
def mark_key(cell: Any) -> str:
    """The form in which a cell and a listed value are compared."""
    key = identifier(cell).casefold()
    return _LOGICALS.get(key, key)


def is_nothing(cell: Any) -> bool:
    return bool(_NOTHING.fullmatch(mark_key(cell)))


class ColumnMarks:
    """What one column's values mean."""

    def __init__(self, listed: Mapping[str, str]) -> None:
        self._listed = {mark_key(value): mark for value, mark in listed.items()}
        self.covers_negatives = ANY_NEGATIVE in self._listed

    def of(self, cell: Any) -> str | None:
        """None if the settings do not say."""
        mark = self._listed_for(cell)
        return None if mark == "ask" else mark

    def _listed_for(self, cell: Any) -> str | None:
        if (key := mark_key(cell)) in self._listed:
            return self._listed[key]
        # Where a plus is listed, a dash is a minus and not a blank.
        if is_nothing(cell) and not (key == "-" and "+" in self._listed):
            return "count"
        if self.covers_negatives and (figure(cell) or 0) < 0:
            return self._listed[ANY_NEGATIVE]
        return self._listed.get(ANY_OTHER)


@dataclass
class Marked:
    """The rows of one day that the marks single out."""

    skipped: set[int] = field(default_factory=set)
    returns: set[int] = field(default_factory=set)
    # Marked skip_ticket, with no number by which to find the ticket's other lines.
    without_ticket: set[int] = field(default_factory=set)


class Marks:
    def __init__(self, table: LineColumns) -> None:
        listed = table.settings.marks
        self.columns = {place: ColumnMarks(listed[name]) for place, name in table.marked.items()}

    def find(self, day: DayLines) -> Marked:
        rows: dict[str | None, set[int]] = {"skip": set(), "skip_ticket": set(), "return": set()}
        for place, marks in self.columns.items():
            cells = day.columns[place]
            special = {cell: mark for cell in set(cells) if (mark := marks.of(cell)) in rows}
            for n in [n for n, cell in enumerate(cells) if cell in special]:
                rows[special[cells[n]]].add(n)
        marked = Marked(rows["skip"], rows["return"])
        if rows["skip_ticket"]:
            tickets = {day.tickets[n] for n in rows["skip_ticket"]} - {""}
            marked.skipped |= {n for n, ticket in enumerate(day.tickets) if ticket in tickets}
            marked.without_ticket = rows["skip_ticket"] - marked.skipped
        return marked

    def skips(self, row: Row) -> bool:
        """Whether a row's own marks leave it out."""
        marks = (marks.of(row[place]) for place, marks in self.columns.items())
        return any(mark in ("skip", "skip_ticket") for mark in marks)


def as_return(line: Line) -> Line:
    """With a negative quantity and a positive price and cost, whatever its signs were."""
    price, cost = (unit and abs(unit) for unit in (line.price, line.cost))
    return line._replace(quantity=-line.items, price=price, cost=cost)
