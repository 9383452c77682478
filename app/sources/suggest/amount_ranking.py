"""Which of a line's several amounts is what was paid."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import add, mul

from app.sources.lines import header_words
from app.sources.suggest import discounts
from app.sources.suggest.amount import Amount
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.item_columns import Items
from app.sources.suggest.money_columns import MoneyColumns, is_of_a_line
from app.sources.suggest.recent_rows import Column

_ASKING_PRICE = re.compile(r"retail|list|orig|msrp|\b(reg|regular|tag|full)\b")
_NAMES_THE_SALE = re.compile(r"price|sold|sale|sub ?total")


def ranked_amounts(
    readings: Mapping[Column, Sequence[Amount]], money: MoneyColumns, items: Items
) -> list[Amount]:
    """What was paid is after discounts and before tax, so it is the least of a line's amounts."""
    likeliest = [amounts[0] for amounts in readings.values()]
    sales = [a for a in likeliest if not any(_is_a_share(a, other, money) for other in likeliest)]
    untaxed = [
        amount
        for amount in sales
        if not discounts.includes_tax(
            amount.column, amount.paid, [a.paid for a in sales if a is not amount], money.taxes
        )
    ] or sales
    whole = [a for a in untaxed if not any(_is_incomplete(a, other, money) for other in untaxed)]
    if not whole:
        return []
    totals = {amount: _total(amount, items) for amount in whole}
    # A discount is not taken off by our own arithmetic where a column shows a different result.
    shown = [a for a in whole if not any(_contradicts(other, a) for other in whole)] or whole
    least = min(totals[amount] for amount in shown)
    lowest = [a for a in shown if near(totals[a], least, 0.01 + abs(least) / 2000)]
    lowest.sort(key=_preference)
    gross = max(whole, key=lambda amount: sum(amount.gross)).gross
    explained = tuple(
        a.column
        for a in likeliest
        if a not in sales
        or all(more > less - 0.015 for more, less in zip(a.paid, lowest[0].paid, strict=True))
    )
    explained += tuple(c for c in money.ticket_totals if _covers_its_lines(c, lowest[0], items))
    ranked = [
        replace(
            a,
            gross=a.gross if a.discount else max(a.gross, gross, key=sum),
            accounts_for=(*a.accounts_for, *explained),
        )
        for best in lowest
        for a in readings[best.column]
    ]
    return ranked + [replace(a, may_ignore_discount=True) for a in untaxed if a not in lowest]


def _total(amount: Amount, items: Items) -> float:
    """With its signs, since a Gross Sales column may show nothing for a return."""
    returned = sum(amount.paid[n] for n in items.negative_rows(amount.column))
    return sum(amount.paid) - 2 * returned - sum(map(amount.off_ticket, items.tickets))


def _covers_its_lines(total: Column, amount: Amount, items: Items) -> bool:
    """A ticket's total may have tax and shipping on top of its lines, but is never less."""
    return all(
        max(abs(total.numbers[n]) for n in ticket) + amount.off_ticket(ticket) + 0.025
        >= sum(amount.paid[n] for n in ticket if items.names[n])
        for ticket in items.tickets
    )


def _is_a_share(part: Amount, whole: Amount, money: MoneyColumns) -> bool:
    """Whether it is what is left of the other after a fee, or after a consignor's split."""
    if whole.column.says(_ASKING_PRICE) or part.column.says(_NAMES_THE_SALE):
        return False
    rows = [n for n, less in enumerate(part.paid) if less and whole.paid[n]]
    if any(
        mostly(near(whole.paid[n] - abs(fee.numbers[n]), part.paid[n]) for n in rows)
        for fee in money.fees
    ):
        return mostly((part.paid[n] != whole.paid[n] for n in rows), 0.5)
    # Tax alone never makes so large a difference.
    return mostly(part.paid[n] < 0.8 * whole.paid[n] for n in rows)


def _is_incomplete(part: Amount, whole: Amount, money: MoneyColumns) -> bool:
    """Whether the other amount is this one plus its extras, or times a weight."""
    ways = [*((c, add) for c in money.extras), *((c, mul) for c in money.weights)]
    return part.paid != whole.paid and any(
        mostly(near(how(part.paid[n], abs(x)), whole.paid[n]) for n, x in enumerate(c.numbers) if x)
        for c, how in ways
    )


def _contradicts(stated: Amount, worked_out: Amount) -> bool:
    if stated.discount or not worked_out.discount:
        return False
    rows = [n for n, paid in enumerate(worked_out.paid) if paid != worked_out.gross[n]]
    reduced = mostly(stated.paid[n] < worked_out.gross[n] - 0.015 for n in rows)
    return reduced and not mostly(near(stated.paid[n], worked_out.paid[n]) for n in rows)


def _preference(amount: Amount) -> tuple[bool, ...]:
    """Among columns that agree on the rows that were read, the one likeliest to go on agreeing."""
    header = amount.column.header
    return (
        amount.is_doubtful and amount.paid != amount.gross,
        not header_words.is_net(header),
        amount.column.says(_ASKING_PRICE) and amount.discount is None,
        amount.form.is_total and not is_of_a_line(amount.column),
        header_words.is_before_discount(header),
    )
