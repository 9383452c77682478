"""Whether an amount is the price of one item, or the total of its line."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from app.sources.suggest.evidence import near, vote
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column

EACH = re.compile(r"each|unit|\b(per|ea)\b")
_TOTAL = re.compile(r"total|amount|amt|sales|revenue|value|gross|goods|cogs|\b(net|ext|extended)\b")
_ROWS_TRIED = 300


class Form(NamedTuple):
    is_total: bool
    # False if only the header says so.
    is_shown: bool


def form_of(column: Column, others: Sequence[Column], items: Items) -> Form:
    """`others` are the other amounts on the line."""
    several = [
        (n, abs(quantity), abs(column.numbers[n]))
        for n, quantity in enumerate(items.quantities)
        if abs(quantity) not in (0, 1) and column.numbers[n]
    ][:_ROWS_TRIED]
    if several:
        singles = prices_of_one(column, items, range(len(items.rows)))
        any_single = {price for prices in singles.values() for price in prices}
        # The surest first: another column, the same item sold alone, then any item sold alone.
        for shown in (
            *(_against(other, several) for other in others if other is not column),
            vote(
                (round(amount / quantity, 2) in prices, amount in prices)
                for n, quantity, amount in several
                if (prices := singles.get(items.names[n]))
            ),
            vote(((round(a / q, 2) in any_single, a in any_single) for _, q, a in several), 3),
        ):
            if shown is not None:
                return Form(shown, is_shown=True)
    return Form(column.says(_TOTAL) and not column.says(EACH), is_shown=False)


def prices_of_one(column: Column, items: Items, rows: Sequence[int]) -> dict[str, set[float]]:
    """For each item, its amounts on those of the rows that are for exactly one."""
    prices = defaultdict(set)
    for n in rows:
        if items.quantities[n] == 1:
            prices[items.names[n]].add(abs(column.numbers[n]))
    return prices


def _against(other: Column, several: Sequence[tuple[int, float, float]]) -> bool | None:
    shown = [
        (
            near(abs(other.numbers[n]) * quantity, amount),
            near(amount * quantity, abs(other.numbers[n])),
        )
        for n, quantity, amount in several
    ]
    # Half of the rows leaves room for discounts, and rules out an item that is half price.
    return vote(shown, fewest=(len(several) + 1) // 2)
