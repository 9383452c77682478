"""An amount with its discounts taken off, or both ways where that cannot be told."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from app.sources.lines import header_words
from app.sources.suggest import discounts
from app.sources.suggest.amount import Amount
from app.sources.suggest.discounts import Values
from app.sources.suggest.each_or_total import EACH
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.item_columns import Items
from app.sources.suggest.money_columns import MoneyColumns
from app.sources.suggest.recent_rows import Column


def with_line_discount(
    amount: Amount,
    witnesses: Sequence[Values],
    money: MoneyColumns,
    items: Items,
    fixed: Mapping[str, Column | None],
) -> list[Amount]:
    def less(discount: Column) -> Amount:
        off = discounts.amounts_off(discount, amount.gross)
        paid = [value - part for value, part in zip(amount.gross, off, strict=True)]
        return replace(amount, paid=paid, discount=discount)

    if "discount" in fixed:
        return [less(named) if (named := fixed["discount"]) else amount]
    # An amount is exact where a rate has to be rounded. Of several amounts, the sum is the largest.
    discount = max(
        money.discounts,
        key=lambda c: (
            any(c.numbers),
            not header_words.is_rate(c.header),
            sum(map(abs, c.numbers)),
        ),
        default=None,
    )
    if discount is None:
        return [amount]
    off = discounts.amounts_off(discount, amount.gross)
    several = (
        abs(quantity) != 1 for quantity, part in zip(items.quantities, off, strict=True) if part
    )
    if discount.says(EACH) and not header_words.is_rate(discount.header) and any(several):
        # The setting takes a discount off the line once, and this one is for each item.
        return [replace(amount, is_doubtful=True, may_ignore_discount=True)]
    before = discounts.is_before_discount(amount.column, amount.gross, off, witnesses, items)
    amount = replace(amount, accounts_for=(discount,))
    as_paid = replace(amount, gross=[v + part for v, part in zip(amount.gross, off, strict=True)])
    if before is None and not any(off):
        return [amount]
    if before is not None:
        return [less(discount) if before else as_paid]
    return [
        replace(less(discount), is_doubtful=True),
        replace(as_paid, is_doubtful=True, may_ignore_discount=True),
    ]


def with_ticket_discount(
    amount: Amount,
    witnesses: Sequence[Values],
    money: MoneyColumns,
    items: Items,
    fixed: Mapping[str, Column | None],
) -> list[Amount]:
    if "ticket_discount" in fixed:
        return [replace(amount, ticket_discount=fixed["ticket_discount"])]
    off = max(money.ticket_discounts, key=lambda c: sum(map(abs, c.numbers)), default=None)
    header = amount.column.header
    if off is None or (header_words.is_after_discount(header) and not any(off.numbers)):
        return [amount]
    both = alone = replace(amount, ticket_discount=off)
    if amount.discount and "discount" not in fixed:
        # Some registers count the lines' own discounts in the ticket's.
        alone = replace(both, discount=None, paid=amount.gross, is_doubtful=False)

    # Each ticket that has a discount: its rows, its lines' own discounts, and the ticket's.
    tickets = [
        (rows, sum(amount.gross[n] - amount.paid[n] for n in rows), both.off_ticket(rows))
        for rows in items.tickets
    ]
    tickets = [(rows, own, whole) for rows, own, whole in tickets if own or whole]
    for reading in (alone, both):
        if discounts.ticket_totals_agree(reading.paid, off, money, [rows for rows, *_ in tickets]):
            return [reading]

    # The amount may be without it already: it is among the lines' own discounts, or it is the
    # difference between this amount and another.
    given = [(rows, own, whole) for rows, own, whole in tickets if whole]
    as_paid = replace(amount, accounts_for=(*amount.accounts_for, off))
    if amount.discount is None and mostly(own > whole - 0.015 for _, own, whole in given):
        return [as_paid]
    for other in witnesses:
        gaps = ((sum(other[n] - amount.paid[n] for n in rows), whole) for rows, _, whole in given)
        if mostly(near(gap, whole) for gap, whole in gaps):
            return [as_paid]
    if header_words.is_net(header):
        unsure = replace(as_paid, is_doubtful=True, may_ignore_discount=True)
        return [replace(both, is_doubtful=True), unsure]
    includes_own = all(whole > own - 0.015 for _, own, whole in tickets)
    return [alone if includes_own else both]
