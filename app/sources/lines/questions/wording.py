"""The parts from which every question, its answers and its remedy are made."""

import json
import re
from typing import NamedTuple

from app.core.questions import Change, Question
from app.core.readings import DataType
from app.core.text import plain
from app.sources.lines.line_columns import LineColumns
from app.sources.lines.marks import ANY_OTHER


class Asked(NamedTuple):
    question: Question
    # For the integrator: what is in doubt, and the remedy in config.toml's syntax.
    reason: str


def set_column(table: LineColumns, name: str, header: str | None) -> Change:
    return Change((table.kind.section, "columns", name), header)


def set_mark(table: LineColumns, place: int, value: str, mark: str) -> Change:
    column = table.marked.get(place, table.headers[place])
    return Change((table.kind.section, "marks", column, value), mark)


def pass_over(table: LineColumns, place: int) -> Change:
    """Says that lines count whatever this column holds, so that it is never asked about again."""
    return set_mark(table, place, ANY_OTHER, "count")


def how_to_pass_over(table: LineColumns, place: int) -> str:
    return f'set "{ANY_OTHER}" = "count" under {marks_table(table, place)}'


def use_as_amount(table: LineColumns, place: int, *, is_total: bool) -> tuple[Change, ...]:
    """Makes a column the amount that was paid, in place of the present one."""
    unit, total = table.amount_name, f"{table.amount_name}_total"
    new, old = (total, unit) if is_total else (unit, total)
    return set_column(table, new, table.headers[place]), set_column(table, old, None)


def toml_text(text: str) -> str:
    return json.dumps(plain(text, 80), ensure_ascii=False)


def columns_table(table: LineColumns) -> str:
    return f"[{table.kind.section}.columns]"


def marks_table(table: LineColumns, place: int) -> str:
    name = table.marked.get(place, table.headers[place])
    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_text(name)
    return f"[{table.kind.section}.marks.{key}]"


def plural_noun(table: LineColumns) -> str:
    return "sales" if table.kind is DataType.SALES else "buys"
