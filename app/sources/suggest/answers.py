"""Answers those of the reader's questions that the data has settled."""

from collections.abc import Collection
from datetime import date

from app.core.questions import Question, Topic
from app.core.settings import LineSettings
from app.sources.lines.marks import ANY_NEGATIVE, ANY_OTHER
from app.sources.suggest.amount import Amount
from app.sources.suggest.draft import Draft
from app.sources.suggest.item_columns import Items
from app.sources.suggest.money_columns import is_discount
from app.sources.suggest.reading import ExportReading
from app.sources.suggest.recent_rows import Column


def answer(
    draft: Draft[LineSettings],
    question: Question,
    days: Collection[date],
    reading: ExportReading,
    items: Items,
) -> None:
    """`days` are those that the question holds."""
    amount = reading.amount
    column = next((c for c in items.rows.columns if str(c) == question.column), None)
    is_vouched = bool(reading.fit and reading.fit.vouches_for(days))
    is_explained = is_vouched or column in amount.accounts_for
    if question.topic is Topic.DISCOUNT and column and not column.is_numeric:
        is_explained = is_explained or _names_known_discounts(column, amount, items)
    match question.topic:
        case Topic.EACH_OR_TOTAL if amount.form.is_shown or is_vouched:
            draft.propose(("price_is_each",), True, f"{amount.column} is for one item.")
        case Topic.DISCOUNT if column and is_explained and reading.is_discount_known:
            why = f"{column} has already been taken off."
            if amount.discount:
                draft.propose(("marks", column.header, ANY_OTHER), "count", why)
            else:
                draft.propose(("columns", "discount"), "", why)
        case Topic.TOTAL_DISAGREES if is_explained and reading.is_discount_known:
            why = f"{amount.column} is what was paid, whatever the other totals say."
            # The answer that keeps the amount is the one that marks the other columns.
            for keys, mark in (change for given in question.answers for change in given.changes):
                if keys[1] == "marks" and mark:
                    draft.propose(keys[1:], mark, why)
        case Topic.TWO_MINUS_SIGNS if items.quantity:
            # With no negative price on a sale, two minus signs cannot be a coupon taken back.
            figures = zip(items.quantities, amount.column.numbers, strict=True)
            if is_vouched or not any(quantity > 0 > price for quantity, price in figures):
                keys = ("marks", items.quantity.header)
                draft.propose((*keys, ANY_NEGATIVE), "return", "A negative quantity is a return.")
                draft.propose((*keys, ANY_OTHER), "count", "An ordinary line.")
        case Topic.QUANTITY_COLUMN if is_vouched and not amount.form.is_total:
            draft.propose(("columns", "quantity"), "", "Each line is one item, as the closes show.")


def _names_known_discounts(column: Column, amount: Amount, items: Items) -> bool:
    """Whether each ticket with a word in it, such as a coupon's name, has its amount too."""
    known = [amount.discount, amount.ticket_discount, *filter(is_discount, amount.accounts_for)]
    named = [ticket for ticket in items.tickets if any(column.texts[n] for n in ticket)]
    return all(any(sums.numbers[n] for sums in known if sums for n in ticket) for ticket in named)
