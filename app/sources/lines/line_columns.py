"""One table's columns, and one day's lines in it, as marks, discounts and questions see them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from operator import attrgetter

from app.core.readings import DataType, Line
from app.core.settings import LineSettings
from app.core.text import plain
from app.sources.formats.sheets import Row
from app.sources.tables.cells import Memo, texts
from app.sources.tables.headers import columns_named, header_key


@dataclass(frozen=True)
class LineColumns:
    kind: DataType
    settings: LineSettings
    headers: Sequence[str]
    # The app's name for a column -> its place in a row.
    at: Mapping[str, int]

    @property
    def amount_name(self) -> str:
        """The field that holds what was paid."""
        return "price" if self.kind is DataType.SALES else "cost"

    @property
    def amount(self) -> int | None:
        """The column of what was paid, whether for one item or for the line."""
        return self.at.get(self.amount_name, self.at.get(f"{self.amount_name}_total"))

    @property
    def amount_is_each(self) -> bool:
        return self.amount_name in self.at

    @cached_property
    def marked(self) -> dict[int, str]:
        """Each column that has marks, and its name as the settings spell it."""
        names = self.settings.marks
        return {place: name for name in names for place in columns_named(self.headers, name)}

    def unused(self, looks_right: Callable[[str], bool] = bool) -> list[int]:
        """The columns that are neither read nor marked, and whose header passes the test."""
        used = {*self.at.values(), *self.marked}
        return [n for n, header in enumerate(self.headers) if n not in used and looks_right(header)]

    def is_declared_absent(self, name: str) -> bool:
        return self.settings.columns.get(name) == ""

    def shown(self, place: int) -> str:
        return plain(self.headers[place], 40)

    def called(self, name: str) -> str:
        """Such as "the price", or "the price (Retail)" where the header is another word."""
        ours, header = name.replace("_", " "), self.shown(self.at[name])
        return f"the {ours}" if header_key(ours) == header_key(header) else f"the {ours} ({header})"


@dataclass
class DayLines:
    """Every list has one entry for each of the day's rows, and `n` is an index into any of them."""

    table: LineColumns
    # Only those in `counted` are sure to hold readable figures.
    lines: list[Line]
    columns: Sequence[Row]
    # The rows that are lines, can be read and are not left out.
    counted: list[int]
    # The table's first rows, of any day. They add evidence where the day itself is small.
    top: Sequence[Row]
    numbers: Memo[Decimal | None]

    @cached_property
    def tickets(self) -> list[str]:
        """Each row's ticket number, or "" where there is none."""
        place = self.table.at.get("ticket")
        return [""] * len(self.lines) if place is None else texts(self.columns[place])

    def by_ticket(self, rows: Iterable[int]) -> list[list[int]]:
        """A row with no ticket number is a ticket by itself."""
        groups: dict[str | int, list[int]] = {}
        for n in rows:
            groups.setdefault(self.tickets[n] or n, []).append(n)
        return list(groups.values())

    def values(self) -> dict[int, Decimal]:
        """What was paid for each counted line. Empty if the table has no such amount."""
        if self.table.amount is None:
            return {}
        lines, unit = self.lines, attrgetter(self.table.amount_name)
        return {n: unit(lines[n]) * lines[n].quantity for n in self.counted}

    def figures(self, place: int) -> list[Decimal | None]:
        """A column's numbers, for comparing only. None stands for anything else."""
        return self.numbers.column(self.columns[place])

    def with_top(self, place: int) -> list[object]:
        """A column's cells in the day's rows and in the table's first rows."""
        return [*self.columns[place], *(row[place] for row in self.top)]
