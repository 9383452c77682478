"""What every file format is read as: sheets of rows, counted from 0."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO, Protocol

Row = Sequence[Any]

HEAD_ROWS = 100
# Up to this many bytes, it is quicker to read a file again than to look up where its rows are.
SMALL_FILE = 1 << 20
# Small enough that no single call keeps the interpreter from the window's thread for long.
BATCH_ROWS = 1000
_WINDOW = 1 << 20


class Sheet(Protocol):
    name: str
    delimiter: str
    head: Sequence[Row]
    # Whether row 0 is the names of the fields, and not a row of the file.
    keyed: bool
    # For a sheet that stays on disk: where each row starts, and where the last one ends.
    offsets: "array[int] | None"
    # About how many cells it keeps in memory.
    weight: int

    def batches(self) -> Iterator[Sequence[Row]]:
        """Every row. `pick` works only after one full pass of this."""

    def pick(self, rows: Sequence[int]) -> Sequence[Row]:
        """The rows of these numbers, which are in ascending order."""


class Grid:
    """A sheet that is held in memory."""

    def __init__(
        self, rows: Sequence[Row], name: str = "", *, delimiter: str = "", keyed: bool = False
    ) -> None:
        self.rows = rows
        self.name = name
        self.delimiter = delimiter
        self.head = rows[:HEAD_ROWS]
        self.keyed = keyed
        self.offsets: array[int] | None = None
        self.weight = len(rows) * max(map(len, self.head), default=0)

    def batches(self) -> Iterator[Sequence[Row]]:
        for first in range(0, len(self.rows), BATCH_ROWS):
            yield self.rows[first : first + BATCH_ROWS]

    def pick(self, rows: Sequence[int]) -> Sequence[Row]:
        return list(map(self.rows.__getitem__, rows))


def fetch(file: BinaryIO, offsets: Sequence[int], rows: Sequence[int]) -> Iterator[bytes]:
    """Each row's bytes. Rows that lie near each other come in one read."""
    first = 0
    while first < len(rows):
        start = offsets[rows[first]]
        after = bisect_right(rows, start + _WINDOW, first, key=offsets.__getitem__)
        file.seek(start)
        window = file.read(offsets[rows[after - 1] + 1] - start)
        yield from [window[offsets[n] - start : offsets[n + 1] - start] for n in rows[first:after]]
        first = after


def cell_of(row: Row, column: int | None) -> Any:
    return row[column] if column is not None and column < len(row) else ""


def ends_blank(rows: Sequence[Row], width: int, is_record: Callable[[Row], bool]) -> bool:
    """Whether the table's last column is sometimes blank.

    If so, a row with one extra, blank cell may have been shifted by an unquoted comma.
    """
    return any(len(row) == width and row[-1] == "" and is_record(row) for row in rows)


def column_of(rows: Sequence[Row], column: int) -> list[Any]:
    try:
        return [row[column] for row in rows]
    except IndexError:
        return [row[column] if column < len(row) else "" for row in rows]
