"""The amounts in a day's unused columns, as evidence of what its lines were worth."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from app.sources.lines import header_words
from app.sources.lines.line_columns import DayLines
from app.sources.tables.cells import Memo, figure, text

_ZERO = Decimal(0)
_CENT = Decimal("0.01")


class OtherAmounts:
    """Signs are mostly set aside: many exports write a return's totals without a minus."""

    def __init__(self, day: DayLines) -> None:
        self._day = day
        self._figures = Memo(day.figures)
        self._tax_rates = Memo(_rate)
        table = day.table
        # What each counted line is worth, as the settings read it.
        self.values = day.values()
        self.totals = table.unused(self._is_total)
        is_sale = table.amount_name == "price"
        self.prices = table.unused(header_words.is_price) if is_sale else []
        # State Tax and City Tax are parts of a plain Tax, where there is one.
        self._taxes = table.unused(header_words.is_plain_tax) or table.unused(header_words.is_tax)
        self._shipping = table.unused(header_words.is_shipping)

    def figures(self, place: int) -> list[Decimal | None]:
        return self._figures[place]

    def agree(self, a: Decimal, b: Decimal, rows: Sequence[int]) -> bool:
        """Apart from their signs, and from a cent of rounding for each item."""
        difference = abs(abs(a) - abs(b))
        return difference <= _CENT or difference <= self.slack(rows)

    def slack(self, rows: Sequence[int]) -> Decimal:
        return sum([_CENT * max(self._day.lines[n].items, 1) for n in rows], _ZERO)

    def tax(self, n: int, total: Decimal) -> Decimal:
        """How much of a total is tax, if it includes the row's."""
        tax = _ZERO
        for place in self._taxes:
            if amount := self._figures[place][n]:
                is_rate = place in self._rate_columns
                tax += abs(total * amount / (100 + amount)) if is_rate else abs(amount)
            elif amount is None and (rate := self._tax_rates[self._day.columns[place][n]]):
                tax += abs(total) * rate / (100 + rate)
        return tax

    def shipping(self, n: int) -> Decimal:
        return sum((abs(self._figures[place][n] or _ZERO) for place in self._shipping), _ZERO)

    def shows(self, place: int, n: int, value: Decimal, rows: Sequence[int] = ()) -> bool:
        """Whether row n's total is the value, with or without tax and shipping.

        `rows` are the lines that the value covers, if it is a whole ticket's.
        """
        if (total := self._figures[place][n]) is None:
            return False
        total, rows = abs(total), rows or (n,)
        tax = self.tax(n, total)
        if self.agree(total - tax, value, rows) or (tax and self.agree(total, value, rows)):
            return True
        shipping = self.shipping(n)
        return bool(shipping) and any(
            self.agree(total - shipping - included, value, rows) for included in (tax, _ZERO)
        )

    def not_exactly(self, place: int) -> list[int]:
        """The counted rows whose total is neither their value, nor that plus their tax.

        Nearly every row is one or the other, and this finds the rest far quicker than `shows`.
        """
        totals = self._figures[place]
        rows = [n for n, value in self.values.items() if totals[n] != value]
        if len(self._taxes) != 1 or self._rate_columns:
            return rows
        taxes, values = self._figures[self._taxes[0]], self.values
        return [
            n
            for n in rows
            if not ((tax := taxes[n]) and tax > 0 < values[n] and totals[n] == values[n] + tax)
        ]

    def has_negative_total(self, n: int) -> bool:
        """Whether a total shows that the line, less any discount, is money going back."""
        value = abs(self.values[n])
        discount = self._day.table.at.get("discount")
        named = abs(self._figures[discount][n] or _ZERO) if discount is not None else _ZERO
        candidates = {value - off for off in (_ZERO, named, *self.unused_discounts(n))}
        return any(
            (self._figures[place][n] or 0) < 0 and self.shows(place, n, candidate)
            for place in self.totals
            for candidate in candidates
        )

    def line_amounts(self, n: int) -> Iterator[tuple[int, bool, Decimal]]:
        """Each way to take another column for row n's amount: its place, is_total, the amount."""
        quantity = self._day.lines[n].items
        for place in self.prices:
            if amount := self._figures[place][n]:
                yield place, False, abs(amount) * quantity
        for place in (*self.totals, *self.prices):
            if amount := self._figures[place][n]:
                yield place, True, abs(amount)

    def unused_discounts(self, n: int) -> list[Decimal]:
        found = (self._figures[place][n] for place in self.discounts)
        return [abs(amount) for amount in found if amount]

    def among(self, places: Sequence[int], looks_right: Callable[[str], bool]) -> list[int]:
        return [place for place in places if looks_right(self._day.table.headers[place])]

    @cached_property
    def discounts(self) -> list[int]:
        return self._day.table.unused(header_words.is_discount)

    @cached_property
    def _rate_columns(self) -> list[int]:
        return self.among(self._taxes, header_words.is_rate)

    def _is_total(self, header: str) -> bool:
        if self._day.table.amount_name == "price":
            return header_words.is_total(header)
        return header_words.is_cost_total(header)


def _rate(cell: object) -> Decimal | None:
    written = text(cell)
    return abs(figure(written[:-1]) or _ZERO) if written.endswith("%") else None
