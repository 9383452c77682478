"""One way to read what was paid for each line."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.core.readings import DataType
from app.sources.lines import header_words
from app.sources.suggest.discounts import Values
from app.sources.suggest.each_or_total import Form
from app.sources.suggest.recent_rows import Column


@dataclass(frozen=True, eq=False)
class Amount:
    column: Column
    form: Form
    # Each line's value before discounts, and after its own discount.
    gross: Values
    paid: Values
    # The discounts that are taken off.
    discount: Column | None = None
    ticket_discount: Column | None = None
    # Nothing in the export tells whether the discount has already been taken off.
    is_doubtful: bool = False
    # It may be from before a discount, so only the register's net sales can vouch for it.
    may_ignore_discount: bool = False
    # The other discounts and totals, where this reading explains them.
    accounts_for: tuple[Column, ...] = ()

    def off_ticket(self, ticket: Sequence[int]) -> float:
        column = self.ticket_discount
        if column is None:
            return 0
        n = max(ticket, key=lambda n: abs(column.numbers[n]))
        off = abs(column.numbers[n])
        if off and (header_words.is_rate(column.header) or "%" in column.texts[n]):
            return round(off * sum(self.paid[n] for n in ticket) / 100, 2)
        return off


def unit_name(kind: DataType) -> str:
    """The field that holds what was paid."""
    return "price" if kind is DataType.SALES else "cost"
