"""What a day adds up to."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Totals:
    """For a close, `records` counts its fields and `value` is its gross sales."""

    lines: int = 0
    records: int = 0
    quantity: int = 0
    value: Decimal = Decimal(0)
    cost: Decimal = Decimal(0)
    # The value before discounts, and without the returns.
    gross: Decimal = Decimal(0)

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.lines + other.lines,
            self.records + other.records,
            self.quantity + other.quantity,
            self.value + other.value,
            self.cost + other.cost,
            self.gross + other.gross,
        )
