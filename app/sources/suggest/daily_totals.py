"""The recent rows as groups for the search: what each group adds to each day's total."""

from collections.abc import Iterator, Sequence
from functools import cache

from app.sources.suggest.amount import Amount
from app.sources.suggest.choices import Choice
from app.sources.suggest.item_columns import Items
from app.sources.suggest.search import Group, Search, Total
from app.sources.suggest.targets import Target

# The choices on a line itself, and those on the other lines of its ticket.
_Key = tuple[tuple[int, ...], tuple[int, ...]]


class DailyTotals:
    def __init__(self, items: Items, choices: Sequence[Choice]) -> None:
        self._items = items
        self.days = {day: n for n, day in enumerate(dict.fromkeys(items.rows.days))}
        self._day_of = [self.days[day] for day in items.rows.days]
        self._reversals = {n for choice in choices if choice.reverses for n in choice.rows}
        self._own: list[tuple[int, ...]] = [()] * len(items.rows)
        for number, choice in enumerate(choices):
            for n in choice.rows:
                self._own[n] += (number,)
        self._on_ticket: list[tuple[int, ...]] = [()] * len(items.rows)
        spreading = {n for n, choice in enumerate(choices) if "skip_ticket" in choice.options}
        for ticket in items.long_tickets if spreading else ():
            if found := tuple(spreading.intersection(c for n in ticket for c in self._own[n])):
                for n in ticket:
                    self._on_ticket[n] = found
        self._groups = cache(self._grouped)

    def search(self, amount: Amount, total: Total, target: Target) -> Search:
        figures = {
            n: target.figures[day] for day, n in self.days.items() if day and day in target.figures
        }
        return Search(self._groups(amount, total), figures)

    def _grouped(self, amount: Amount, total: Total) -> list[Group]:
        sums: dict[_Key, tuple[list[float], list[float]]] = {}
        for key, day, as_written, as_return in self._entries(amount, total):
            if key not in sums:
                sums[key] = [0.0] * len(self.days), [0.0] * len(self.days)
            sums[key][0][day] += as_written
            sums[key][1][day] += as_return
        return [Group(*key, *daily) for key, daily in sums.items()]

    def _entries(self, amount: Amount, total: Total) -> Iterator[tuple[_Key, int, float, float]]:
        quantities, written = self._items.quantities, amount.column.numbers
        counts_items = total in (Total.ITEMS, Total.ITEMS_SOLD)
        sizes = (
            quantities if counts_items else amount.gross if total is Total.GROSS else amount.paid
        )
        # What a line is multiplied by if it is a sale, and if it is a return.
        sale = 0 if total is Total.RETURNED else 1
        back = {Total.NET: -1, Total.ITEMS: -1, Total.RETURNED: 1}.get(total, 0)
        negative = [
            quantity < 0 or (number < 0 and not counts_items)
            for quantity, number in zip(quantities, written, strict=True)
        ]
        for n, size in enumerate(map(abs, sizes)):
            if_return = (-sale if n in self._reversals else back) * size
            key = self._own[n], self._on_ticket[n]
            yield key, self._day_of[n], if_return if negative[n] else sale * size, if_return
        if amount.ticket_discount and total in (Total.NET, Total.SOLD):
            for ticket in self._items.tickets:
                if off := amount.off_ticket(ticket):
                    # The discount stands as long as any of the ticket's lines does.
                    first = ticket[0]
                    shared = tuple(
                        c for c in self._own[first] if all(c in self._own[n] for n in ticket)
                    )
                    factor = back if all(negative[n] for n in ticket) else sale
                    key = shared, self._on_ticket[first]
                    yield key, self._day_of[first], -off * factor, -off * back
