"""A ticket's discount, taken once and spread over the ticket's lines by value.

Exports write it on the ticket's first line, or repeat it on every line.
"""

from collections.abc import Callable, Collection
from decimal import Decimal

from app.sources.lines.discounts import Discount, discounted, is_too_large, read_discounts
from app.sources.lines.line_columns import DayLines
from app.sources.tables.cells import Bad


def take_ticket_discounts(
    day: DayLines, left_out: Collection[int], uses_point: Callable[[], bool]
) -> dict[int, str]:
    """Lowers the price of each counted line. Returns the fault of each where that fails."""
    if (place := day.table.at.get("ticket_discount")) is None:
        return {}
    # Read from every row: the one that carries it may itself be left out.
    written = read_discounts(day, place, uses_point)
    values = day.values() if written else {}
    faults: dict[int, str] = {}
    for rows in day.by_ticket(range(len(day.lines))) if values else ():
        discounts = {written[n] for n in rows if n in written}
        lines = {n: values[n] for n in rows if n in values}
        if not (discounts and lines):
            continue
        discount = discounts.pop()
        if discounts:
            why = "is not the same on all of the ticket's lines"
        elif isinstance(discount, Bad):
            why = discount.why
        elif not day.tickets[rows[0]]:
            why = "is on a line with no ticket number"
        else:
            why = _spread(day, discount, lines, is_whole=not any(n in left_out for n in rows))
        if why:
            faults |= dict.fromkeys(lines, f"{day.table.called('ticket_discount')} {why}")
    return faults


def _spread(day: DayLines, discount: Discount, lines: dict[int, Decimal], *, is_whole: bool) -> str:
    """Returns why it cannot be done, or ""."""
    # In an exchange the discount is on what was sold. Only a ticket of returns has it on those.
    shares = {n: value for n, value in lines.items() if value > 0} or lines
    total = sum(shares.values(), Decimal())
    amount = discount.of(total)
    if is_whole and is_too_large(amount, total):
        return f"is more than the ticket's {day.table.amount_name}"
    # Any excess belonged to the lines that were left out.
    amount = min(amount, abs(total))
    for n, value in shares.items():
        if value:
            share = amount * value / total
            day.lines[n] = discounted(day.lines[n], day.table.amount_name, value, share)
    return ""
