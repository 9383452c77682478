"""What files and databases need to know of a data type: how its tables are laid out."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from app.core.readings import Close, Conflict, Lines, Reading
from app.sources.errors import MappingError
from app.sources.formats.sheets import Row, Sheet
from app.sources.tables.dates import Dates

# Two registers may well sell the same item or two in a day, but not this many, line for line.
NO_COINCIDENCE = 5


class Rows(NamedTuple):
    """One day's rows of one table, and the number by which a person would find each."""

    # For messages: the file's path with the sheet's name, or words for a query's rows.
    place: str
    rows: Sequence[Row]
    numbers: Sequence[int]
    # Numbered rows of the table whose date cannot be read.
    undated: Sequence[tuple[int, Row]] = ()
    # The top of the table, which shows how it writes its numbers.
    head: Sequence[Row] = ()
    delimiter: str = ""
    # The file's path below the source's folder, with nothing added. None for a query.
    file: str | None = None


class Located(NamedTuple):
    """Where a sheet's table is."""

    # The sheet itself, or its content rearranged as a table.
    sheet: Sheet
    header_row: int
    # The rows above the data, which may say what day it is for.
    titles: Sequence[Row]
    # Set if it is laid out in a way that is not read.
    unsupported: MappingError | None = None


Part = Lines | Close | Conflict


class Layout(Protocol):
    """The meaning of one row of headers. With a `fault` it can be shown, but not read."""

    headers: Sequence[str]
    mapping: Mapping[str, str]
    fault: MappingError | None
    date: int | None
    # Whether a row is one of its day's many items, as against the whole day.
    itemized: bool

    @property
    def content_columns(self) -> Sequence[int]:
        """The columns in which two rows must agree to be the same record, in a fixed order."""

    def is_record(self, row: Row) -> bool:
        """Whether a row with no readable date is data, and not a title, total or footer."""

    def resembles_record(self, row: Row, *, in_place_of_headers: bool) -> bool:
        """Whether a dated row of another sheet, whose headers do not fit, looks like ours."""

    def total_rows(self, rows: Iterable[tuple[int, Row]], undated: Collection[int]) -> set[int]:
        """Of the `undated` records among a table's numbered rows, those that only sum others."""

    def read(self, day: Rows) -> list[Part]: ...


class Reader(Protocol):
    dates: Dates
    # Whether a day's files add up (one for each register), as against repeating each other.
    files_add_up: bool
    # Whether two files with the same bytes are sure to be one export. Two registers' closes can be
    # the same, and their reader tells them apart.
    equal_files_are_copies: bool
    # Whether its files may have any suffix, or none, as a POS's own reports do.
    any_suffix: bool

    def score(self, row: Row) -> int:
        """How many of the cells are known headers."""

    def layout(self, headers: Row) -> Layout: ...

    def locate(self, sheet: Sheet) -> Located:
        """Finds the sheet's table, or the likeliest row of headers if none fits."""

    def merge(self, files: Mapping[str, list[Part]]) -> Reading:
        """One day, from what each file has for it."""

    def release(self) -> None:
        """Forgets the cells that it has parsed."""
