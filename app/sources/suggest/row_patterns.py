"""What some rows have in common, as evidence of what their mark means."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from app.sources.suggest.amount import Amount
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column

_ROWS_TRIED = 100


class RowPatterns:
    def __init__(self, items: Items, amount: Amount) -> None:
        self.items = items
        self.negative = items.negative_rows(amount.column)
        self._amount = amount
        self._of_tickets: dict[Column, bool] = {}
        self._ticket_of = {n: ticket for ticket in items.tickets for n in ticket}

    @cached_property
    def has_ticket_columns(self) -> bool:
        """Whether the export gives a ticket's details on its first line alone."""
        return any(map(self.describes_tickets, self.items.spare))

    def describes_tickets(self, column: Column) -> bool:
        """Whether it is filled in for nearly every ticket, and on its first line alone."""
        if column not in self._of_tickets:
            items = self.items
            self._of_tickets[column] = (
                column.filled < 1
                and mostly(bool(column.texts[ticket[0]]) for ticket in items.tickets)
                and items.is_on_first_lines(column)
            )
        return self._of_tickets[column]

    def are_most(self, column: Column, rows: Sequence[int]) -> bool:
        """Whether these rows have the column's usual value."""
        filled = column.counts.total()
        if filled < 0.9 * len(self.items.tickets):
            return False
        return 2 * len(rows) > (filled if self.has_ticket_columns else len(column.cells))

    def are_negative(self, rows: Sequence[int]) -> bool:
        return self.negative.issuperset(rows)

    def are_worth_nothing(self, rows: Sequence[int]) -> bool:
        return not any(self._amount.column.numbers[n] for n in rows)

    def have_codes(self, rows: Sequence[int]) -> bool:
        return any(self.items.code.texts[n] for n in rows)

    def are_first_lines(self, rows: Sequence[int]) -> bool:
        return all(self._ticket_of[n][0] == n for n in rows)

    def rest_of_tickets(self, rows: Sequence[int]) -> list[list[int]]:
        """For each of their tickets that has other rows too, those rows."""
        own = set(rows)
        tickets = {self._ticket_of[n][0]: self._ticket_of[n] for n in rows}
        return list(filter(None, ([n for n in t if n not in own] for t in tickets.values())))

    def are_not_items(self, rows: Sequence[int]) -> bool:
        """Whether they are the rows that some exports add for a ticket's total or its payment."""
        items, paid, written = self.items, self._amount.paid, self._amount.column.numbers
        if self.have_codes(rows):
            return False
        if self.are_worth_nothing(rows):
            return not any(items.quantities[n] and items.names[n] for n in rows)
        own = set(rows)

        def is_sum(n: int) -> bool:
            lines = [m for m in self._ticket_of[n] if m not in own]
            total = sum(-paid[m] if m in self.negative else paid[m] for m in lines)
            return bool(lines) and near(abs(total), abs(written[n]), 0.025)

        # One row that equals the only other line of its ticket may be chance.
        is_telling = len(rows) > 1 or len(self._ticket_of[rows[0]]) > 2
        return is_telling and mostly(map(is_sum, rows), 0.7)

    def repeat_sales(self, rows: Sequence[int], *, in_ticket: bool) -> bool:
        """Whether each has the item and amount of a sale on its day, or on its very ticket."""
        items, paid, own = self.items, self._amount.paid, set(rows)

        def repeats(n: int) -> bool:
            return any(
                m not in own and m not in self.negative and near(paid[m], paid[n])
                for m in self._by_item[items.rows.days[n], items.names[n]]
                if not in_ticket or self._ticket_of[m] is self._ticket_of[n]
            )

        return mostly(map(repeats, rows[:_ROWS_TRIED]), 0.8)

    @cached_property
    def _by_item(self) -> dict[tuple[date | None, str], list[int]]:
        rows = defaultdict(list)
        for n, key in enumerate(zip(self.items.rows.days, self.items.names, strict=True)):
            rows[key].append(n)
        return rows
