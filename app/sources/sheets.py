"""What every file format is read as: sheets of rows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol

from app.sources.cells import Row

HEAD_ROWS = 100
BLOCK_ROWS = 2000


class Run(NamedTuple):
    """Neighbouring rows, counted from 0, and their bytes in a format that can seek."""

    row: int
    size: int
    start: int
    end: int


class Block(NamedTuple):
    """One column of neighbouring rows."""

    first: int
    cells: list[Any]
    # Where each row starts, and where the last one ends.
    offsets: Sequence[int]
    row: Callable[[int], Row]


class Sheet(Protocol):
    name: str
    semicolons: bool

    def head(self) -> Iterator[Row]:
        """The first HEAD_ROWS rows."""

    def blocks(self, column: int) -> Iterator[Block]:
        """Every row's cell in one column."""

    def pick(self, runs: Sequence[Run]) -> list[Row]:
        """The rows of the runs, in order."""


class Grid:
    """A sheet that is held in memory."""

    def __init__(self, rows: Sequence[Row], name: str = "", *, semicolons: bool = False) -> None:
        self.rows = rows
        self.name = name
        self.semicolons = semicolons

    def head(self) -> Iterator[Row]:
        return iter(self.rows[:HEAD_ROWS])

    def blocks(self, column: int) -> Iterator[Block]:
        for first in range(0, len(self.rows), BLOCK_ROWS):
            rows = self.rows[first : first + BLOCK_ROWS]
            yield Block(first, column_of(rows, column), range(len(rows) + 1), rows.__getitem__)

    def pick(self, runs: Sequence[Run]) -> list[Row]:
        return list(chain.from_iterable(self.rows[run.row : run.row + run.size] for run in runs))


def column_of(rows: Sequence[Row], column: int) -> list[Any]:
    try:
        return [row[column] for row in rows]
    except IndexError:
        return [row[column] if len(row) > column else "" for row in rows]
