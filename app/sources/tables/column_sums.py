"""Running sums of a table's columns, by which a total row is told from a row of data."""

from collections.abc import Iterable
from decimal import Decimal

from app.sources.formats.sheets import Row, cell_of
from app.sources.tables.cells import figure, text

_HALF_A_CENT = Decimal("0.005")


class ColumnSums:
    """Under a unit amount, a total row may show the plain sum or the sum of amount x quantity."""

    def __init__(self, columns: Iterable[int], quantity_column: int | None = None) -> None:
        self._columns = list(columns)
        self._quantity_column = quantity_column
        self.reset()

    def reset(self) -> None:
        self.row_count = 0
        self._plain = dict.fromkeys(self._columns, Decimal())
        self._extended = dict(self._plain)

    def add(self, row: Row) -> None:
        self.row_count += 1
        quantity = figure(cell_of(row, self._quantity_column))
        for column in self._columns:
            if (value := figure(cell_of(row, column))) is not None:
                self._plain[column] += value
                if quantity is not None and column != self._quantity_column:
                    value *= quantity
                self._extended[column] += value

    def match(self, row: Row, columns: Iterable[int] = ()) -> bool:
        """Whether each filled cell of the row shows its column's sum. `columns` narrows them."""
        filled = [n for n in columns or self._columns if text(cell_of(row, n))]
        return bool(filled) and all(self._is_sum(n, figure(row[n])) for n in filled)

    def _is_sum(self, column: int, value: Decimal | None) -> bool:
        sums = (self._plain[column], self._extended[column])
        return value is not None and any(abs(value - total) < _HALF_A_CENT for total in sums)
