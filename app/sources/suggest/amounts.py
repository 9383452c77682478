"""The ways in which the columns may give what was paid for a line, the likeliest first."""

from collections.abc import Mapping
from dataclasses import replace

from app.core.readings import DataType
from app.sources.lines import header_words
from app.sources.suggest import discounts
from app.sources.suggest.amount import Amount, unit_name
from app.sources.suggest.amount_ranking import ranked_amounts
from app.sources.suggest.discounted_amounts import with_line_discount, with_ticket_discount
from app.sources.suggest.each_or_total import Form, form_of
from app.sources.suggest.item_columns import Items
from app.sources.suggest.money_columns import MoneyColumns
from app.sources.suggest.recent_rows import Column


def amounts_of(
    kind: DataType, items: Items, money: MoneyColumns, fixed: Mapping[str, Column | None]
) -> list[Amount]:
    """`fixed` has the columns that the settings name, and None for those that they turn off."""
    unit = unit_name(kind)
    forms = {column: form_of(column, money.amounts, items) for column in money.amounts}
    named = fixed.get(unit) or fixed.get(f"{unit}_total")
    if named:
        is_total = named is not fixed.get(unit)
        found = form_of(named, money.amounts, items)
        forms[named] = Form(is_total, found.is_shown and found.is_total == is_total)
    values = {column: _line_values(column, form, items) for column, form in forms.items()}
    tax = [
        [abs(number) for number in c.numbers] for c in money.taxes if "%" not in "".join(c.counts)
    ]

    def readings(column: Column, form: Form) -> list[Amount]:
        own = _line_values(column, form, items)
        witnesses = [*(other for c, other in values.items() if c is not column), *tax]
        found = with_line_discount(Amount(column, form, own, own), witnesses, money, items, fixed)
        return [
            both for a in found for both in with_ticket_discount(a, witnesses, money, items, fixed)
        ]

    if named:
        return readings(named, forms[named])
    ranked = ranked_amounts(
        {column: readings(column, form) for column, form in forms.items()}, money, items
    )
    if any(abs(quantity) > 1 for quantity in items.quantities):
        for column in dict.fromkeys(a.column for a in ranked if not a.form.is_shown):
            ranked += readings(column, Form(not forms[column].is_total, is_shown=False))
    return _with_tax_taken_off(ranked, money) if "discount" not in fixed else ranked


def _with_tax_taken_off(ranked: list[Amount], money: MoneyColumns) -> list[Amount]:
    """Where the only amount is a total with tax in it, the tax can come off as a discount does."""
    if len(money.amounts) != 1 or len(money.taxes) != 1 or not ranked:
        return ranked
    total, tax = ranked[0], money.taxes[0]
    if total.discount or header_words.is_rate(tax.header) or "%" in "".join(tax.counts):
        return ranked
    paid = [value - abs(part) for value, part in zip(total.paid, tax.numbers, strict=True)]
    untaxed = replace(total, gross=paid, paid=paid, discount=tax)
    if not discounts.has_rounder_prices(paid, total.paid):
        return [*ranked, untaxed] if total.form.is_total else ranked
    return [untaxed]


def _line_values(column: Column, form: Form, items: Items) -> list[float]:
    if form.is_total:
        return list(map(abs, column.numbers))
    return [abs(each * q) for each, q in zip(column.numbers, items.quantities, strict=True)]
