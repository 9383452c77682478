"""What files and databases need to know of a data type: how its tables are laid out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from app.core.readings import Close, Conflict, Lines, Reading
from app.sources.errors import MappingError
from app.sources.formats.sheets import Row, Sheet
from app.sources.tables.dates import Dates


class Rows(NamedTuple):
    """One day's rows of one table, and the number by which a person would find each."""

    place: str
    rows: Sequence[Row]
    numbers: Sequence[int]
    # Numbered rows of the table whose date cannot be read.
    undated: Sequence[tuple[int, Row]] = ()
    # The top of the table, which shows how it writes its numbers.
    head: Sequence[Row] = ()
    delimiter: str = ""


Part = Lines | Close | Conflict


class Layout(Protocol):
    """The meaning of one row of headers. With a `fault` it can be shown, but not read."""

    headers: Sequence[str]
    mapping: Mapping[str, str]
    fault: MappingError | None
    date: int | None

    def is_record(self, row: Row) -> bool:
        """Whether a row with no readable date is data, and not a title, total or footer."""

    def read(self, day: Rows) -> list[Part]: ...


class Reader(Protocol):
    dates: Dates

    def score(self, row: Row) -> int:
        """How many of the cells are known headers."""

    def layout(self, headers: Row) -> Layout: ...

    def locate(self, sheet: Sheet) -> tuple[Sheet, int]:
        """The sheet as a table, and the row that holds its headers."""

    def merge(self, files: Mapping[str, list[Part]]) -> Reading:
        """One day, from what each file has for it."""

    def release(self) -> None:
        """Forgets the cells that it has parsed."""
