"""The quantity, price and cost of each row."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import repeat
from typing import Any

from app.sources.formats.sheets import Row
from app.sources.lines.line_columns import LineColumns
from app.sources.tables import cells
from app.sources.tables.cells import Bad, Memo, Unsure

# The quantity comes first, because a total is divided by it.
AMOUNT_COLUMNS = ("quantity", "price", "price_total", "cost", "cost_total")
_BLANK = Bad("is blank")


class AmountReader:
    def __init__(self) -> None:
        self._numbers = Memo(cells.number)
        self._quantities = Memo(lambda cell: _quantity(cells.number(cell)))

    def read(
        self,
        table: LineColumns,
        columns: Sequence[Row],
        uses_point: Callable[[], bool],
        faults: dict[int, str],
    ) -> list[Iterable[Any]]:
        """The quantities, unit prices and unit costs. What cannot be read is added to `faults`."""
        read: dict[str, list[Any]] = {"quantity": [1] * len(columns[0])}
        for name in filter(table.at.__contains__, AMOUNT_COLUMNS):
            field = name.removesuffix("_total")
            values = self._column(name, columns[table.at[name]], uses_point)
            if name != field:
                values = list(map(_for_one, values, read["quantity"]))
            kinds = set(map(type, values))
            if type(None) in kinds and field in ("quantity", table.amount_name):
                values = [_BLANK if value is None else value for value in values]
                kinds.add(Bad)
            if Bad in kinds:
                for n, value in enumerate(values):
                    if isinstance(value, Bad):
                        faults.setdefault(n, f"{table.called(name)} {value.why}")
            read[field] = values
        return [read.get(field, repeat(None)) for field in ("quantity", "price", "cost")]

    def release(self) -> None:
        self._numbers.clear()
        self._quantities.clear()

    def _column(self, name: str, column: Row, uses_point: Callable[[], bool]) -> list[Any]:
        memo = self._quantities if name == "quantity" else self._numbers
        values: list[Any] = memo.column(column)
        if Unsure in set(map(type, values)):
            for n, value in enumerate(values):
                if isinstance(value, Unsure):
                    settled = cells.settle(value, uses_point())
                    values[n] = _quantity(settled) if name == "quantity" else settled
        return values


def _quantity(value: Decimal | Unsure | Bad | None) -> int | Decimal | Unsure | Bad | None:
    return int(value) if isinstance(value, Decimal) and value == int(value) else value


def _for_one(total: Any, quantity: Any) -> Any:
    if quantity == 1 or not (total and isinstance(total, Decimal)):
        return total
    if not isinstance(quantity, int | Decimal):
        return total
    return total / quantity if quantity else Bad("is a total for a quantity of 0")
