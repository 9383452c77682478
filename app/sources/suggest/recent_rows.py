"""A source's recent rows as one table, seen a column at a time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from app.core.text import plain
from app.sources.formats.sheets import Row
from app.sources.source import Excerpt
from app.sources.tables import cells
from app.sources.tables.headers import columns_named

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENOUGH_TO_TELL = 200


def words_of(name: str) -> str:
    """A header or label in lower case, with one space between words: "ItemNo" is "item no"."""
    spelled = _WORD_START.sub(" ", name).replace("#", " no ").replace("%", " pct ")
    return " ".join(re.findall(r"[^\W_]+", spelled.casefold()))


def _number(cell: object) -> float | None:
    """Guesses are made with floats, which are quick. Nothing worked out here is ever sent."""
    value = cells.figure(cell.removesuffix("%") if isinstance(cell, str) else cell)
    return None if value is None else float(value)


class Column:
    def __init__(self, header: str, values: Row) -> None:
        self.header = header
        self.words = words_of(header)
        self.cells = values

    def __str__(self) -> str:
        return plain(self.header, 40)

    def says(self, pattern: re.Pattern[str]) -> bool:
        """Whether the header has these words."""
        return bool(pattern.search(self.words))

    def is_called(self, name: str) -> bool:
        return bool(columns_named([self.header], name))

    @cached_property
    def texts(self) -> list[str]:
        return cells.texts(self.cells)

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value that is not blank occurs."""
        return Counter(filter(None, self.texts))

    @cached_property
    def filled(self) -> float:
        """The share of its cells that are not blank."""
        return self.counts.total() / max(len(self.cells), 1)

    @cached_property
    def numbers(self) -> list[float]:
        """0 for a cell that is blank or no number. "20%" is 20."""
        return [number or 0.0 for number in cells.Memo(_number).column(self.cells)]

    @cached_property
    def is_numeric(self) -> bool:
        common = self.counts.most_common(_ENOUGH_TO_TELL)
        written = [(value, times) for value, times in common if re.search(r"\w", value)]
        numeric = sum(times for value, times in written if _number(value) is not None)
        return numeric > 0.9 * sum(times for _, times in written)

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and all(map(float.is_integer, self.numbers))


@dataclass(frozen=True)
class RecentRows:
    columns: Sequence[Column]
    # For each row: its file, and its day (at first the one in the file's name, if any).
    files: Sequence[str]
    days: Sequence[date | None]

    @classmethod
    def of(cls, excerpts: Sequence[Excerpt]) -> "RecentRows":
        """In the commonest layout. Tables that lack much of it are something else, and left out."""
        layouts: Counter[tuple[str, ...]] = Counter()
        for excerpt in excerpts:
            layouts[tuple(excerpt.headers)] += len(excerpt.rows) * len(excerpt.headers)
        headers = max(layouts, key=layouts.__getitem__, default=())
        rows: list[Row] = []
        files: list[str] = []
        days: list[date | None] = []
        for excerpt in excerpts:
            if len(set(headers) & set(excerpt.headers)) >= 0.75 * len(set(headers)):
                rows += _aligned(excerpt, headers)
                files += [excerpt.file] * len(excerpt.rows)
                days += [excerpt.named_day] * len(excerpt.rows)
        columns = zip(headers, zip(*rows, strict=True), strict=False)
        return cls([Column(header, values) for header, values in columns if header], files, days)

    def __len__(self) -> int:
        return len(self.files)

    def named(self, header: str | None) -> Column | None:
        places = columns_named([column.header for column in self.columns], header or "")
        return self.columns[places[0]] if places else None

    def only(self, kept: Sequence[int], days: Sequence[date | None]) -> "RecentRows":
        """The rows with these numbers. `days` has a day for each of the present rows."""
        return RecentRows(
            [Column(c.header, list(map(c.cells.__getitem__, kept))) for c in self.columns],
            [self.files[n] for n in kept],
            [days[n] for n in kept],
        )


def _aligned(excerpt: Excerpt, headers: Sequence[str]) -> list[Row]:
    width = len(excerpt.headers)
    rows = [r if len(r) == width else [*r, *[""] * width][:width] for r in excerpt.rows]
    if tuple(excerpt.headers) == headers:
        return rows
    places = {header: n for n, header in enumerate(excerpt.headers)}
    return [[row[places[h]] if h in places else "" for h in headers] for row in rows]
