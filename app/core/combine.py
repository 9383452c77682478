"""A day's lines, as one record for each code.

The server is taken to keep one row for each day and code, so of two lines with one code only the
last would survive.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import lru_cache, partial
from typing import NamedTuple

from app.core.readings import CONTENT, BadLine, DataType, Line, Lines
from app.core.text import plain
from app.core.totals import Totals

QUANTITIES = range(-128, 128)
_ZERO = Decimal(0)
_CENT = Decimal("0.01")
_NOISE = Decimal("1e-14")
_WIDE = Context(prec=60, rounding=ROUND_HALF_UP)


class Record(NamedTuple):
    quantity: int
    price: Decimal | None
    cost: Decimal | None
    first: Line


# Record(...) without its constructor, which is written in Python.
_record = partial(tuple.__new__, Record)


@dataclass(frozen=True, slots=True)
class Combined:
    """The records leave out every line of a code that has a bad one."""

    records: list[Record]
    bad: list[BadLine]
    totals: Totals
    merged: int
    ignored: int
    # What the records' lines were worth, less what the records are worth.
    value_lost: Decimal
    cost_lost: Decimal


def code_key(code: str) -> str:
    return code.strip().casefold()


@lru_cache(maxsize=4096)
def to_cents(amount: Decimal | None) -> Decimal | None:
    if amount is None:
        return None
    # A unit price worked out from a line total is a hair off; it must not tip a half cent.
    return amount.quantize(_NOISE, context=_WIDE).quantize(_CENT, context=_WIDE) + 0


def combine(
    kind: DataType,
    day: date,
    lines: Lines,
    *,
    ignore_codes: Collection[str] = (),
    combine_lines: bool = True,
) -> Combined:
    ignore = {code_key(code) for code in ignore_codes}
    bad = [line for line in lines.bad if code_key(line.code) not in ignore]
    ignored = len(lines.bad) - len(bad)
    by_code: dict[str, list[Line]] = {}
    for line in lines.lines:
        by_code.setdefault(line.code.casefold(), []).append(line)
    for key in ignore:
        ignored += len(by_code.pop(key, ()))
    spoiled = {code_key(line.code) for line in bad}

    records: list[Record] = []
    # The lines that merging or rounding touches, and their records.
    touched: list[Line] = []
    made: list[Record] = []
    with localcontext(_WIDE):
        for key, group in by_code.items():
            first = group[0]
            _, _, quantity, price, cost = first[:5]
            if len(group) == 1 and quantity in QUANTITIES and key not in spoiled:
                cents = to_cents(price), to_cents(cost)
                if cents == (price, cost):
                    records.append(_record((quantity, *cents, first)))
                    continue
            parts = [group] if combine_lines else _alike(group)
            faults = [fault for part in parts if (fault := _fault(part))]
            bad += faults
            if not faults and key not in spoiled:
                merged = list(map(_merge, parts))
                records += merged
                made += merged
                touched += group
        (value_before, cost_before), (value_after, cost_after) = _worth(touched), _worth(made)
        return Combined(
            records,
            bad,
            Totals(
                len(lines.lines) + len(lines.bad),
                len(records),
                sum([record.quantity for record in records]),
                *_worth(records),
            ),
            merged=len(touched) - len(made),
            ignored=ignored,
            value_lost=value_before - value_after,
            cost_lost=cost_before - cost_after,
        )


def _alike(group: list[Line]) -> list[list[Line]]:
    parts: dict[object, list[Line]] = {}
    for line in group:
        parts.setdefault(line._replace(code="")[CONTENT], []).append(line)
    return list(parts.values())


def _fault(group: list[Line]) -> BadLine | None:
    def blame(line: Line, reason: str) -> BadLine:
        return BadLine(line.file, line.row, line.code, reason)

    code = plain(group[0].code)
    quantity = sum(line.quantity for line in group)
    if quantity not in QUANTITIES:
        return blame(
            max(group, key=lambda line: abs(line.quantity)),
            f"the day's quantity of {code} is {quantity:,}; BuyerKiosk takes -128 to 127",
        )
    for field in ("price", "cost"):
        blanks = [line for line in group if getattr(line, field) is None]
        if 0 < len(blanks) < len(group):
            return blame(blanks[0], f"the {field} is blank, but another line of {code} has one")
    return None


def _merge(group: list[Line]) -> Record:
    first = group[0]
    quantity = sum(line.quantity for line in group)
    if quantity == 0:
        return Record(0, to_cents(first.price), to_cents(first.cost), first)
    value, cost = _worth(group)
    return Record(
        quantity,
        None if first.price is None else to_cents(value / quantity),
        None if first.cost is None else to_cents(cost / quantity),
        first,
    )


def _worth(items: Sequence[Line] | Sequence[Record]) -> tuple[Decimal, Decimal]:
    def total(amounts: Iterable[Decimal]) -> Decimal:
        return sum(amounts, _ZERO)

    return (
        total([i.price if i.quantity == 1 else i.price * i.quantity for i in items if i.price]),
        total([i.cost if i.quantity == 1 else i.cost * i.quantity for i in items if i.cost]),
    )
