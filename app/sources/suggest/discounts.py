"""Whether an amount is from before its discount or after it, and whether it includes tax."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from app.sources.lines import header_words
from app.sources.suggest.evidence import mostly, near, vote
from app.sources.suggest.item_columns import Items
from app.sources.suggest.money_columns import MoneyColumns
from app.sources.suggest.recent_rows import Column

# For each row, without its sign.
Values = Sequence[float]

_WITH_TAX = re.compile(r"\b(inc|incl|including|with|after) ?(tax|vat|gst)")
_MOST_TAX = 0.22
_ROWS_TRIED = 300


def amounts_off(discount: Column, before: Values) -> list[float]:
    """What the column takes off each of these values. It may hold amounts or rates."""
    sizes = list(map(abs, discount.numbers))
    is_rate = header_words.is_rate(discount.header)
    # A spreadsheet stores 20% as 0.2.
    whole = 1 if is_rate and max(sizes) <= 1 and "%" not in "".join(discount.counts) else 100
    return [
        round(size * value / whole + 1e-9, 2) if size and (is_rate or "%" in written) else size
        for size, written, value in zip(sizes, discount.texts, before, strict=True)
    ]


def is_before_discount(
    column: Column, values: Values, off: Values, witnesses: Sequence[Values], items: Items
) -> bool | None:
    """`witnesses` are the line's other totals, and its tax. None if nothing tells."""
    given = [n for n, amount in enumerate(off) if amount and values[n]][:_ROWS_TRIED]
    full = [n for n, amount in enumerate(off) if not amount and values[n]]
    for shown in _verdicts(values, off, witnesses, items, given, full) if given else ():
        if shown is not None:
            return shown
    if header_words.is_after_discount(column.header):
        return False
    return True if header_words.is_before_discount(column.header) else None


def _verdicts(
    values: Values,
    off: Values,
    witnesses: Sequence[Values],
    items: Items,
    given: Sequence[int],
    full: Sequence[int],
) -> Iterator[bool | None]:
    """The surest first. `given` are rows with a discount, and `full` those without."""
    for other in witnesses:
        # On rows with no discount, the witness is some multiple of what was paid: 1 for a net
        # amount, 1.08 for a total with tax, 0.08 for the tax. It must be the same on the others.
        ratios = [other[n] / values[n] for n in full[:_ROWS_TRIED] if other[n]]
        ratio = median(ratios) if ratios else 1
        is_taxed = not near(ratio, 1, 0.005)
        yield vote(
            (
                (
                    _is_multiple(other[n], values[n] - off[n], ratio),
                    _is_multiple(other[n], values[n] if is_taxed else values[n] + off[n], ratio),
                )
                for n in given
            ),
            fewest=(len(given) + 1) // 2,
        )

    def each(n: int, amount: float) -> float:
        return round(amount / (abs(items.quantities[n]) or 1), 2)

    # An item's full price is one that is seen on lines with no discount.
    of_item = {(items.code.texts[n], each(n, values[n])) for n in full}
    tried = [(items.code.texts[n], each(n, values[n]), each(n, values[n] + off[n])) for n in given]
    yield vote(((code, now) in of_item, (code, was) in of_item) for code, now, was in tried if code)
    of_any = {price for _, price in of_item}
    yield vote(((now in of_any, was in of_any) for _, now, was in tried), fewest=4)


def _is_multiple(amount: float, of: float, ratio: float) -> bool:
    return near(amount, of * ratio, 0.015 if ratio == 1 else 0.015 + of / 1000)


def includes_tax(
    column: Column, paid: Values, others: Sequence[Values], taxes: Sequence[Column]
) -> bool:
    """Whether it is one of the other amounts, with tax added."""
    if others and column.says(_WITH_TAX):
        return True
    rows = [n for n, amount in enumerate(paid) if amount][:_ROWS_TRIED]
    for other in others:
        for tax in taxes:
            taxed = [n for n in rows if tax.numbers[n]]
            if mostly((near(other[n] + abs(tax.numbers[n]), paid[n]) for n in taxed), 0.7):
                return True
        rates = [paid[n] / other[n] - 1 for n in rows if other[n]]
        rate = median(rates) if rates else 0
        if 0.01 < rate < _MOST_TAX and mostly((near(r, rate, 0.005) for r in rates), 0.7):
            return True
    return False


def has_rounder_prices(values: Values, others: Values) -> bool:
    """Shelf prices end in .00, .50, .95 or .99. With tax added, few still do."""

    def is_round(amount: float) -> bool:
        return round(amount * 100) % 100 in (0, 50, 95, 99)

    pairs = set(zip(values, others, strict=True))
    return vote(((is_round(a), is_round(b)) for a, b in pairs), fewest=3) is True


def ticket_totals_agree(
    paid: Values, off: Column | None, money: MoneyColumns, tickets: Sequence[list[int]]
) -> bool:
    """Whether these tickets' own totals are their lines' amounts less a ticket discount."""

    def once(column: Column | None, ticket: Sequence[int]) -> float:
        return max(abs(column.numbers[n]) for n in ticket) if column else 0

    return any(
        mostly(
            (
                near(sum(paid[n] for n in ticket) - once(off, ticket), once(total, ticket), 0.025)
                for ticket in tickets
            ),
            0.7,
        )
        for total in money.ticket_totals
    )
