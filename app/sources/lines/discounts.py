"""A line's own discount, which makes a sale or a return smaller, whatever its sign."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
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
    kind, field = day.table.kind, day.table.amount_name
    for n, discount in read_discounts(day, place, uses_point).items():
        if n not in counted or (value := day.lines[n].amount(kind)) is None:
            continue
        if isinstance(discount, Bad):
            faults[n] = f"{called} {discount.why}"
        elif is_too_large(off := discount.of(value), value):
            faults[n] = f"{called} is more than the line's {field}"
        else:
            day.lines[n] = discounted(day.lines[n], field, value, off)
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
    size, has_percent_sign = _as_written(cell)
    if has_percent_sign:
        whole = Decimal(100)
    if isinstance(size, Unsure):
        size = cells.settle(size, uses_point())
    if isinstance(size, Bad):
        return size
    if not size:
        return None
    if isinstance(whole, Bad):
        return whole
    return Discount(abs(size)) if whole is None else Discount(abs(size) / whole, is_rate=True)


@lru_cache(maxsize=4096, typed=True)
def _as_written(cell: Any) -> tuple[Decimal | Unsure | Bad | None, bool]:
    """Its figure, and whether a percent sign follows."""
    if cell is not cells.UNSAVED and is_nothing(cell):
        return None, False
    if cells.text(cell).endswith("%"):
        return cells.number(cells.text(cell)[:-1]), True
    return cells.number(cell), False


def _hundred_percent(day: DayLines, place: int) -> Decimal | Bad:
    """A spreadsheet stores 20% as 0.2, and nobody gives discounts only of under 1%."""
    rates = {abs(rate) for rate in day.numbers.column(set(day.with_top(place))) if rate}
    if rates == {1}:
        return Bad("is 1, which could mean 1% or 100%")
    return Decimal(100 if max(rates, default=0) > 1 else 1)
