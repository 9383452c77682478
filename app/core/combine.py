"""A day's lines, as one record for each code.

The server is taken to keep one row for each day and code, so of two lines with one code only the
last would survive. A code that one record cannot hold goes on under extra codes.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from app.core import server_limits
from app.core.adjustments import HALF_CENT, Adjustments
from app.core.readings import CONTENT, BadLine, DataType, Line, Lines
from app.core.server_limits import LONGEST_CODE, MOST_RECORDS, QUANTITIES
from app.core.text import plain
from app.core.totals import Totals

_ZERO = Decimal(0)
_CENT = Decimal("0.01")
_NOISE = Decimal("1e-14")
_WIDE = Context(prec=60, rounding=ROUND_HALF_UP)


class Record(NamedTuple):
    quantity: int
    price: Decimal | None
    cost: Decimal | None
    # The first of its lines, under the code that is sent.
    first: Line


# Record(...) without its constructor, which is written in Python.
_record = partial(tuple.__new__, Record)


@dataclass(frozen=True)
class Combined:
    """The records leave out every line of a code that has a bad one."""

    records: list[Record]
    bad: list[BadLine]
    totals: Totals
    # What was done to the lines, for a person to read.
    notes: list[str]
    # Whether any code is shortened, an extra one, or a description. Another program would have
    # sent those lines under other codes, so these records would add to its rows.
    made_up_codes: bool

    def withholds(self, sent_code: str) -> bool:
        """Whether a code that was sent before may be missing only because of a bad line."""
        key = code_key(sent_code)
        return key in self._bad_codes or ("~" in key and key in self._extra_codes_of_bad)

    @cached_property
    def _bad_codes(self) -> set[str]:
        return {_sent_key(line.code) for line in self.bad}

    @cached_property
    def _extra_codes_of_bad(self) -> set[str]:
        extras = map(server_limits.extra_codes, {line.code for line in self.bad})
        return {code_key(code) for codes in extras for code in islice(codes, MOST_RECORDS)}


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
    ignore = set(map(_sent_key, ignore_codes))
    bad = [line for line in lines.bad if _sent_key(line.code) not in ignore]
    by_code = _by_code(lines.lines)
    ignored = len(lines.bad) - len(bad) + sum(len(by_code.pop(key, ())) for key in ignore)
    spoiled = {_sent_key(line.code) for line in bad}

    builder = _RecordBuilder(kind, combine_lines, codes_in_use={*by_code, *spoiled})
    with localcontext(_WIDE):
        builder.add([group for key, group in by_code.items() if key not in spoiled])
        records, sent = builder.records, builder.sent
        value, cost = _worth(records)
        quantity = sum([record.quantity for record in records])
        read = len(lines.lines) + len(lines.bad) + len(lines.left_out)
        totals = Totals(read, len(records), quantity, value, cost, _gross(sent))
        notes = list(builder.adjusted.notes(ignored))
    made_up = builder.adjusted.has_new_codes or any(line.code_is_description for line in sent)
    return Combined(records, bad + builder.bad, totals, notes, made_up)


class _RecordBuilder:
    def __init__(self, kind: DataType, combine_lines: bool, codes_in_use: set[str]) -> None:
        self.records: list[Record] = []
        # The lines that the records stand for.
        self.sent: list[Line] = []
        self.bad: list[BadLine] = []
        self.adjusted = Adjustments()
        self._kind = kind
        self._combine_lines = combine_lines
        self._codes_in_use = codes_in_use

    def add(self, groups: Sequence[list[Line]]) -> None:
        """Each group is the lines of one code."""
        for group in groups:
            first = group[0]
            code, _, quantity, price, cost = first[:5]
            # Most lines of a resale store are a record as they stand, and this path is much faster.
            fits = type(quantity) is int and quantity in QUANTITIES and len(code) <= LONGEST_CODE
            if fits and len(group) == 1:
                cents = to_cents(price), to_cents(cost)
                if cents == (price, cost):
                    self.records.append(_record((quantity, *cents, first)))
                    self.sent.append(first)
                    continue
            self._add_code(group)

    def _add_code(self, group: list[Line]) -> None:
        """Fractions are rounded line by line, then lines are merged, then records are split."""
        whole = [
            x if type(x.quantity) is int else server_limits.with_whole_quantity(x) for x in group
        ]
        parts = [whole] if self._combine_lines else _alike(whole)
        returns_apart = len(parts) == 1 and _nets_to_zero_with_value(whole)
        if returns_apart:
            parts = [[x for x in whole if x.quantity >= 0], [x for x in whole if x.quantity < 0]]
        merged = list(map(_merge, parts))
        extra = sum(server_limits.records_needed(record.quantity) - 1 for record in merged)
        if 1 + returns_apart + extra > MOST_RECORDS:
            self.bad.append(self._too_many(group))
            return
        code = group[0].code
        records = merged
        if extra or returns_apart or len(code) > LONGEST_CODE:
            records = list(self._fitted(code, merged, returns_apart))
            self.adjusted.note_codes(code, too_many=extra > 0, returned_apart=returns_apart)
        self.records += records
        self.sent += group
        self.adjusted.merged += len(group) - len(merged)
        self.adjusted.fractions += sum(line.quantity % 1 != 0 for line in group)
        self._note_rounding(whole, records)

    def _note_rounding(self, lines: list[Line], records: list[Record]) -> None:
        (value, cost), (value_sent, cost_sent) = _worth(lines), _worth(records)
        self.adjusted.value_lost += value - value_sent
        if all(line.cost is not None for line in lines):
            self.adjusted.cost_lost += cost - cost_sent

    def _fitted(self, code: str, merged: list[Record], returns_apart: bool) -> Iterator[Record]:
        """The records with quantities and codes that fit the server."""
        extra_codes = self._unused(server_limits.extra_codes(code))
        for part, record in enumerate(merged):
            for piece, quantity in enumerate(server_limits.split_quantity(record.quantity)):
                is_extra = piece > 0 or (returns_apart and part > 0)
                sent_code = next(extra_codes) if is_extra else server_limits.shortened(code)
                first = record.first._replace(code=sent_code)
                yield record._replace(quantity=quantity, first=first)

    def _unused(self, codes: Iterator[str]) -> Iterator[str]:
        """The store may have an item of its own called A~2, whose row must not be overwritten."""
        return (code for code in codes if code_key(code) not in self._codes_in_use)

    def _too_many(self, group: list[Line]) -> BadLine:
        line = max(group, key=lambda line: line.items)
        reason = (
            f"the quantity of {plain(line.code)} is {line.quantity:,}, which is too large to be "
            "real; a barcode may have been scanned into it"
        )
        amount = line.amount(self._kind)
        return BadLine(
            line.file, line.row, line.code, reason, description=line.description, amount=amount
        )


def _sent_key(code: str) -> str:
    return code_key(server_limits.shortened(code))


def _by_code(lines: Sequence[Line]) -> dict[str, list[Line]]:
    groups: dict[str, list[Line]] = {}
    for line in lines:
        code = line.code
        key = code.casefold() if len(code) <= LONGEST_CODE else _sent_key(code)
        groups.setdefault(key, []).append(line)
    return groups


def _alike(group: list[Line]) -> list[list[Line]]:
    parts: dict[object, list[Line]] = {}
    for line in group:
        parts.setdefault(line._replace(code="")[CONTENT], []).append(line)
    return list(parts.values())


def _nets_to_zero_with_value(group: list[Line]) -> bool:
    """As when an item is sold for 9.00 and returned for 7.00: quantity 0 cannot carry the 2.00."""
    if sum([line.quantity for line in group]):
        return False
    value, cost = _worth(group)
    return any(
        abs(left) >= HALF_CENT and None not in units
        for left, units in ((value, [x.price for x in group]), (cost, [x.cost for x in group]))
    )


def _merge(group: list[Line]) -> Record:
    quantities = [int(line.quantity) for line in group]
    price = _mean([line.price for line in group], quantities)
    cost = _mean([line.cost for line in group], quantities)
    return _record((sum(quantities), price, cost, group[0]))


def _mean(units: list[Decimal | None], quantities: list[int]) -> Decimal | None:
    """Weighted by quantity, in cents. A blank is unknown, so it is not averaged in as zero."""
    known = [(unit, n) for unit, n in zip(units, quantities, strict=True) if unit is not None]
    if not known:
        return None
    quantity = sum([n for _, n in known])
    if len(known) == 1 or not quantity:
        return to_cents(known[0][0])
    return to_cents(sum([unit * n for unit, n in known], _ZERO) / quantity)


def _worth(items: Sequence[Line] | Sequence[Record]) -> tuple[Decimal, Decimal]:
    return (
        sum(
            [i.price if i.quantity == 1 else i.price * i.quantity for i in items if i.price], _ZERO
        ),
        sum([i.cost if i.quantity == 1 else i.cost * i.quantity for i in items if i.cost], _ZERO),
    )


def _gross(lines: Sequence[Line]) -> Decimal:
    """Returns add nothing, and nor does a coupon that is a line with a negative price."""
    values = [
        x.price * x.quantity + x.discount for x in lines if x.price is not None and x.quantity > 0
    ]
    return to_cents(sum([value for value in values if value > 0], _ZERO)) or _ZERO
