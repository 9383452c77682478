"""What every file format is read as: sheets of rows, counted from 0."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

Row = Sequence[Any]

HEAD_ROWS = 100
# Small enough that no single call keeps the interpreter from the window's thread for long.
BATCH_ROWS = 1000


class Sheet(Protocol):
    name: str
    delimiter: str
    head: Sequence[Row]
    # The number that a person would give to the first row.
    first_number: int
    # The cells that it keeps in memory.
    weight: int

    def batches(self) -> Iterator[Sequence[Row]]:
        """Every row. A sheet can be picked from once it has been through this."""

    def pick(self, rows: Sequence[int]) -> Sequence[Row]:
        """The rows of these numbers, which are in ascending order."""


class Grid:
    """A sheet that is held in memory."""

    def __init__(
        self, rows: Sequence[Row], name: str = "", *, delimiter: str = "", first_number: int = 1
    ) -> None:
        self.rows = rows
        self.name = name
        self.delimiter = delimiter
        self.head = rows[:HEAD_ROWS]
        self.first_number = first_number
        self.weight = len(rows) * max(map(len, self.head), default=0)

    def batches(self) -> Iterator[Sequence[Row]]:
        for first in range(0, len(self.rows), BATCH_ROWS):
            yield self.rows[first : first + BATCH_ROWS]

    def pick(self, rows: Sequence[int]) -> Sequence[Row]:
        return list(map(self.rows.__getitem__, rows))


def cell_of(row: Row, column: int | None) -> Any:
    return row[column] if column is not None and column < len(row) else ""


def column_of(rows: Sequence[Row], column: int) -> list[Any]:
    try:
        return [row[column] for row in rows]
    except IndexError:
        return [row[column] if column < len(row) else "" for row in rows]
