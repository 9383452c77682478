"""The figures on one line of a report, such as an amount and the count beside it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import Any

from app.sources.closes.report_lines import COUNT_WORD, Entry
from app.sources.tables.cells import UNSAVED, is_number, text

# Between the values of a line that has no one amount.
SEVERAL = " / "
_COUNT = re.compile(
    rf"[(\[]?(?:{COUNT_WORD}:? ?)?(\d{{1,3}}(?:,\d{{3}})?|\d{{1,5}})"
    r"(?: ?x|(?:\.000)? [a-z]+)?[)\]]?",
    re.IGNORECASE,
)
_COUNT_TITLE = re.compile(rf"(.* )?{COUNT_WORD}( of .*| sold)?", re.IGNORECASE)
_RATE = re.compile(r"\(?@? ?-?[\d.,]+ ?%\)?")
_MAY_BE_A_SIGN = re.compile(
    r"-|\W*(short(age)?|under|cr|dr|db|credit|debit|minus|less|neg(ative)?|out)\W*", re.IGNORECASE
)
# "329.13 (12)" and "12 $329.13": two figures with only one space between them.
_AMOUNT_THEN_COUNT = re.compile(r"(\S*\d[.,]\d\d\S?|\S*[$\u00a3\u20ac]\S+)(?: /|,)? (\S*\d.*)")
_COUNT_THEN_AMOUNT = re.compile(r"(.*\d\S?|\d+ [a-z]+)(?: /)? (\S*\d[.,]\d\d\S?)")
# Twelve sales for 329.13, or twelve thousand and more.
_EITHER = re.compile(r"\d{1,3} \d{3}[.,]\d\d")


class Order(Enum):
    """Where a report puts a count, on the lines that show it."""

    NO_COUNTS = auto()
    COUNT_FIRST = auto()
    AMOUNT_FIRST = auto()
    MIXED = auto()


def order_of(entries: Iterable[Entry]) -> Order:
    pairs = (values for entry in entries if len(values := _separate(entry.values)) == 2)
    seen = Counter(_order(values) for values in pairs).keys() - {None}
    return Order.MIXED if len(seen) > 1 else next(iter(seen), None) or Order.NO_COUNTS


def figures_of(entry: Entry, titles: Sequence[str], order: Order) -> list[tuple[str, Any]]:
    """Each figure's label and cell. `titles` are those of the columns, from the heading above.

    The amount takes the line's label, and a count is `label count`. Where no one value is the
    amount, the label gets them all as one cell, so that a setting that names it holds the close.
    """
    label, values = entry.label, _separate(entry.values)
    if len(values) == 1:
        if text(values[0])[:1].isalpha() and (count := _COUNT.fullmatch(text(values[0]))):
            return [(f"{label} count", count[1].replace(",", ""))]
        if _EITHER.fullmatch(text(values[0])) and order in (Order.COUNT_FIRST, Order.MIXED):
            return [(label, text(values[0]).replace(" ", SEVERAL))]
        return [(label, values[0])]
    if UNSAVED in values:
        return [(label, UNSAVED)]
    if len(titles) < len(values):
        titles = [""] * len(values)
    columns = [
        (title, value)
        for title, value in zip(titles[-len(values) :], values, strict=True)
        if not (_RATE.fullmatch(text(value)) or "%" in title) and re.search(r"\d", text(value))
    ]
    sign_in_doubt = any(_MAY_BE_A_SIGN.fullmatch(text(value)) for value in values)
    counted = _count_column(columns, order)
    found = []
    if counted is not None and (count := _COUNT.fullmatch(text(columns[counted][1]))):
        found.append((f"{label} count", count[1].replace(",", "")))
        del columns[counted]
    if len(columns) == 1 and not sign_in_doubt:
        return [(label, columns[0][1]), *found]
    for n, (title, value) in enumerate(columns if len(columns) > 1 else (), 1):
        found.append((f"{label} {title or f'column {n}'}", value))
    return [(label, SEVERAL.join(map(text, values))), *found]


def _separate(values: Sequence[Any]) -> list[Any]:
    found: list[Any] = []
    for value in values:
        written = text(value)
        if re.fullmatch(COUNT_WORD, written, re.IGNORECASE) and len(values) > 1:
            continue
        both = None
        if " " in written and not is_number(value):
            both = _AMOUNT_THEN_COUNT.fullmatch(written) or _COUNT_THEN_AMOUNT.fullmatch(written)
        found += both.groups() if both else [value]
    return found or list(values[:1])


def _order(pair: Sequence[Any]) -> Order | None:
    first, second = (bool(_COUNT.fullmatch(text(value))) for value in pair)
    if first == second or not is_number(pair[first]):
        return None
    return Order.COUNT_FIRST if first else Order.AMOUNT_FIRST


def _count_column(columns: Sequence[tuple[str, Any]], order: Order) -> int | None:
    """By the columns' titles, or else as the only whole number, or else by the report's habit."""
    if len(columns) < 2:
        return None
    if any(title for title, _ in columns):
        found = [n for n, (title, _) in enumerate(columns) if _COUNT_TITLE.fullmatch(title)]
        return found[0] if len(found) == 1 else None
    whole = [n for n, (_, value) in enumerate(columns) if _COUNT.fullmatch(text(value))]
    if len(whole) == 1:
        return whole[0]
    if len(whole) == len(columns) == 2:
        if order is Order.COUNT_FIRST or text(columns[0][1]) == text(columns[1][1]):
            return 0
        if order is Order.AMOUNT_FIRST:
            return 1
    return None
