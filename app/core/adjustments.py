"""What was done to a day's lines to make records of them, and the notes that say so."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from app.core.server_limits import LONGEST_CODE
from app.core.text import count, money, some

HALF_CENT = Decimal("0.005")


@dataclass
class Adjustments:
    merged: int = 0
    fractions: int = 0
    shortened: list[str] = field(default_factory=list)
    too_many: list[str] = field(default_factory=list)
    returned_apart: list[str] = field(default_factory=list)
    # What the lines were worth, less what their records are worth.
    value_lost: Decimal = Decimal(0)
    cost_lost: Decimal = Decimal(0)

    @property
    def has_new_codes(self) -> bool:
        return bool(self.shortened or self.too_many or self.returned_apart)

    def note_codes(self, code: str, *, too_many: bool, returned_apart: bool) -> None:
        if len(code) > LONGEST_CODE:
            self.shortened.append(code)
        if too_many:
            self.too_many.append(code)
        if returned_apart:
            self.returned_apart.append(code)

    def notes(self, ignored: int) -> Iterator[str]:
        if self.merged:
            yield f"Combined {count(self.merged, 'line')} into another line of the same code."
        if ignored:
            yield f"Left out {count(ignored, 'line')} with an ignored code."
        if self.fractions:
            rounded = count(self.fractions, "line")
            yield f"Rounded the quantity of {rounded} to a whole number, keeping the value."
        for codes, what in (
            (self.shortened, f"Shortened to BuyerKiosk's {LONGEST_CODE} characters"),
            (self.too_many, "Too many for one record, so continued under CODE~2 and so on"),
            (self.returned_apart, "Sold and returned for different amounts, so also under CODE~2"),
        ):
            if codes:
                yield f"{what}: {some(codes)}."
        for name, lost in (("value", self.value_lost), ("cost", self.cost_lost)):
            if abs(lost) >= HALF_CENT:
                way = "less" if lost > 0 else "more"
                yield f"Rounding makes the {name} {money(abs(lost))} {way} than the lines'."
