"""A store's day as its register rings it up: tickets with voids, returns, discounts and bags."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from typing import Literal, NamedTuple

from app.practice.contract import cents
from app.practice.trading import TAX_RATE, Line

_OPENING = time(10)
_HOURS_OPEN = 9
_BAG = Line("", "Carrier bag", 1, Decimal("0.10"), Decimal(0), 0, 0, 0, None, 0, None)
_PERCENTS_OFF = (0, 0, 0, 0, 0, 0, 10, 20, 20, 50)


class TicketLine(NamedTuple):
    ticket: int
    rung_at: datetime
    register: int
    type: Literal["Sale", "Return", "Void"]
    # At its tag price. A return has a negative quantity; a bag has no code.
    item: Line
    discount_each: Decimal

    @property
    def counts(self) -> bool:
        """Voids and bags are not in the day's sales."""
        return self.type != "Void" and bool(self.item.code)

    @property
    def discount(self) -> Decimal:
        return self.item.quantity * self.discount_each

    @property
    def paid(self) -> Decimal:
        return self.item.quantity * self.item.price - self.discount

    @property
    def tax(self) -> Decimal:
        return cents(self.paid * TAX_RATE) if self.item.code else Decimal("0.00")


def ring_up(day: date, items: Sequence[Line], dice: Random) -> list[TicketLine]:
    """The items on tickets from opening to closing time, with voided lines and bags among them."""
    baskets: list[list[Line]] = []
    for item in items:
        if not baskets or dice.random() < 0.4:
            baskets.append([])
        baskets[-1].append(item)
    # A code has one rate all day, so that an item that comes back is refunded what was paid.
    percent_off = {item.code: dice.choice(_PERCENTS_OFF) for item in items}
    opening = datetime.combine(day, _OPENING)

    lines = []
    for number, basket in enumerate(baskets):
        minutes = _HOURS_OPEN * 60 * number // max(len(baskets) - 1, 1)
        ticket = day.toordinal() % 1000 * 10_000 + number + 1
        heading = ticket, opening + timedelta(minutes=minutes), dice.choice((1, 2))
        for item in basket:
            off = cents(item.price * percent_off[item.code] / 100)
            if item.quantity > 0 and dice.random() < 0.04:
                # Scanned twice, and the first one voided.
                lines.append(TicketLine(*heading, "Void", item, off))
            lines.append(TicketLine(*heading, "Sale" if item.quantity > 0 else "Return", item, off))
        if dice.random() < 0.2:
            lines.append(TicketLine(*heading, "Sale", _BAG, Decimal("0.00")))
    return lines
