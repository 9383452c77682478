"""The rows that a day's lines should leave on the server, and how its own rows differ.

This shares no code with the app's upload: it is the second opinion on it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from app.practice.contract import BUYS, ID_FIELDS, LINE_FIELDS, Row, code_key
from app.practice.trading import Line


def line_rows(kind: str, lines: Iterable[Line]) -> list[Row]:
    """One row for each code, in the server's order."""
    by_code: defaultdict[str, list[Line]] = defaultdict(list)
    for line in lines:
        by_code[line.code.strip().lower()].append(line)
    return [_row(kind, by_code[key]) for key in sorted(by_code)]


def _row(kind: str, lines: Sequence[Line]) -> Row:
    row: Row = dict(zip(LINE_FIELDS, lines[0], strict=True))
    row["code"] = row["code"].strip()
    row["quantity"] = quantity = sum(line.quantity for line in lines)
    if quantity and len(lines) > 1:
        row["price"] = _per_unit(sum(ln.quantity * Fraction(ln.price) for ln in lines), quantity)
        row["cost"] = _per_unit(sum(ln.quantity * Fraction(ln.cost) for ln in lines), quantity)
    if kind == BUYS:
        row |= {name: str(row[name]) for name in ID_FIELDS if row[name] is not None}
    return row


def _per_unit(total: Fraction | int, quantity: int) -> Decimal:
    """To the cent, with a half going away from zero."""
    pennies = Fraction(total) * 100 / quantity
    whole = math.floor(abs(pennies) + Fraction(1, 2))
    return Decimal(whole if pennies >= 0 else -whole).scaleb(-2)


def compare(wanted: Sequence[Row], held: Sequence[Row]) -> Iterator[str]:
    """Only the fields that the server has a column for are compared."""
    if wanted and not held:
        yield "missing"
        return
    unmatched = {code_key(row.get("code", "")): row for row in held}
    for row in wanted:
        name = row.get("code", "the close")
        if (found := unmatched.pop(code_key(row.get("code", "")), None)) is None:
            yield f"{name} is missing"
            continue
        for field, value in found.items():
            if value != row.get(field):
                yield f"{name} is wrong: {field} is {value!r}, not {row.get(field)!r}"
    for row in unmatched.values():
        yield f"{row.get('code', 'the close')} is invented"
