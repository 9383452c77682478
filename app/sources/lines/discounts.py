"""A line's own discount, which makes a sale or a return smaller, whatever its sign."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from app.core.readings import Line
from app.sources.lines.header_words import is_rate
from app.sources.lines.line_columns import DayLines
from app.sources.lines.marks import is_nothing
from app.sources.tables import cells
from app.sources.tables.cells import Bad, Unsure

# A discount may exceed the price by this much, from rounding.
_SLACK = Decimal("0.01")


class Discount(NamedTuple):
    # Never negative. For a rate, 0.2 is 20%.
    size: Decimal
    is_rate: bool = False

    def of(self, value: Decimal) -> Decimal:
        return abs(value) * self.size if self.is_rate else self.size


def read_discounts(
    day: DayLines, place: int, uses_point: Callable[[], bool]
) -> dict[int, Discount | Bad]:
    """The discount of each row that has one in this column."""
    column = day.columns[place]
    whole = _hundred_percent(day, place) if is_rate(day.table.headers[place]) else None
    given = {cell: found for cell in set(column) if (found := _read(cell, whole, uses_point))}
    return {n: given[cell] for n, cell in enumerate(column) if cell in given}


def take_line_discounts(day: DayLines, uses_point: Callable[[], bool]) -> dict[int, str]:
    """Lowers the price of each counted line. Returns the fault of each where that fails."""
    if (place := day.table.at.get("discount")) is None:
        return {}
    faults = {}
    counted, called = set(day.counted), day.table.called("discount")
    for n, discount in read_discounts(day, place, uses_point).items():
        if n not in counted or (value := day.lines[n].amount(day.table.kind)) is None:
            continue
        if isinstance(discount, Bad):
            faults[n] = f"{called} {discount.why}"
        elif is_too_large(discount.of(value), value):
            faults[n] = f"{called} is more than the line's {day.table.amount_name}"
        else:
            day.lines[n] = discounted(
                day.lines[n], day.table.amount_name, value, discount.of(value)
            )
    return faults


def is_too_large(discount: Decimal, value: Decimal) -> bool:
    """A line worth nothing may have any discount: it is how some registers ring up a coupon."""
    return bool(value) and discount > abs(value) + _SLACK


def discounted(line: Line, field: str, value: Decimal, discount: Decimal) -> Line:
    """The line, which is worth `value`, with the discount taken off its price or cost."""
    if not line.quantity:
        return line
    if (value or line.quantity) < 0:
        discount = -discount
    unit = (value - discount) / line.quantity
    if field == "cost":
        return line._replace(cost=unit)
    return line._replace(price=unit, discount=line.discount + discount)


def _read(
    cell: Any, whole: Decimal | Bad | None, uses_point: Callable[[], bool]
) -> Discount | Bad | None:
    """`whole` is the figure that stands for 100%, in a column of rates."""
    if cell is not cells.UNSAVED and is_nothing(cell):
        return None
    if cells.text(cell).endswith("%"):
        cell, whole = cells.text(cell)[:-1], Decimal(100)
    size = cells.number(cell)
    if isinstance(size, Unsure):
        size = cells.settle(size, uses_point())
    if isinstance(size, Bad):
        return size
    if not size:
        return None
    if isinstance(whole, Bad):
        return whole
    return Discount(abs(size)) if whole is None else Discount(abs(size) / whole, is_rate=True)


def _hundred_percent(day: DayLines, place: int) -> Decimal | Bad:
    """A spreadsheet stores 20% as 0.2, and nobody gives discounts only of under 1%."""
    rates = {abs(rate) for rate in day.numbers.column(set(day.with_top(place))) if rate}
    if rates == {1}:
        return Bad("is 1, which could mean 1% or 100%")
    return Decimal(100 if max(rates, default=0) > 1 else 1)
