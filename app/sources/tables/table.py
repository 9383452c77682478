"""One sheet of a file as a table, and which of its rows belong to each day."""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain

from app.core.text import plain
from app.sources.errors import MappingError, ReadError
from app.sources.formats.sheets import Row, Sheet, cell_of, column_of
from app.sources.tables.cells import text
from app.sources.tables.dates import Dates
from app.sources.tables.layout import NO_COINCIDENCE, Layout

_CELLS_AHEAD = 200_000
_DATE = r"(\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4})"
_SPAN = re.compile(rf"{_DATE} (?:-|to|thru|through|and):? {_DATE}", re.IGNORECASE)
_HEADING = re.compile(rf"(?:(?:sales? |business )?date:? |day:? )?{_DATE}", re.IGNORECASE)
_ANY_DATE = re.compile(
    r"\b(\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
    r"|\d\d?(?:st|nd|rd|th)? [a-z]{3,9},? \d{4})\b(,? (?:at )?(?!0?0:00)\d\d?:\d\d)?",
    re.IGNORECASE,
)
_PRINTED = re.compile(
    r"\b(print(ed)?|generated|run|exported|created|version)( ?(on|at|date|time)| by \D*)?\W*$",
    re.IGNORECASE,
)

# The rows of each day. Under None are those whose date cannot be read.
Places = dict[date | None, "array[int]"]


@dataclass
class Table:
    sheet: Sheet
    header: int
    layout: Layout
    titles: Sequence[Row] = ()
    # Set if it is laid out in a way that is not read.
    misshape: MappingError | None = None
    places: Places = field(default_factory=dict)
    _ahead: dict[int, Row] = field(default_factory=dict)

    @property
    def top(self) -> Sequence[Row]:
        return self.sheet.head[self.header + 1 :]

    def pick(self, day: date, later: Collection[date]) -> Sequence[Row]:
        """Rows that are scattered over a file cost a pass over it, which later days share."""
        rows, ahead = self.places.get(day, ()), self._ahead
        if not (self.sheet.offsets and rows and rows[-1] - rows[0] > 4 * len(rows)):
            return self.sheet.pick(rows)
        if rows[0] not in ahead:
            wanted = list(rows)
            for other in sorted(later):
                more = self.places.get(other, ())
                if (len(wanted) + len(more)) * len(self.layout.headers) > _CELLS_AHEAD:
                    break
                wanted += more
            wanted.sort()
            ahead = self._ahead = dict(zip(wanted, self.sheet.pick(wanted), strict=True))
        return [ahead[row] for row in rows]

    def blame(self, error: ReadError) -> str:
        return f"(sheet {plain(self.sheet.name, 40)}) {error.predicate}"

    def date_columns(self, dates: Dates) -> Iterator[tuple[str, list[date]]]:
        """Each column of dates, and its first days."""
        headers = self.layout.headers
        first = next((row for row in self.top if len(row) == len(headers)), ())
        for n, cell in enumerate(first):
            if dates.is_date(cell):
                yield headers[n], list(filter(None, dates.column(column_of(self.top, n))))

    def headings(self, dates: Dates) -> Iterator[date | None]:
        """The ends of a span in its title, and the dates that stand over groups of its lines."""
        rows = [" ".join(filter(None, map(text, row))) for row in self.sheet.head]
        for title in rows[: self.header]:
            if span := _SPAN.search(title):
                yield from (dates[written] for written in span.groups())
        for row, below in zip(rows[self.header + 1 :], self.top[1:], strict=False):
            if (heading := _HEADING.fullmatch(row)) and self.layout.is_record(below):
                yield dates[heading[1]]

    def titled(self, dates: Dates) -> set[date]:
        """The days in its titles, but for one with a time or a label that says it was printed."""
        titles = (" ".join(filter(None, map(text, row))) for row in self.titles)
        days = {
            dates[found[1]]
            for title in titles
            for found in _ANY_DATE.finditer(title[:300])
            if not (found[2] or _PRINTED.search(title[: found.start()]))
        }
        return set(filter(None, days))

    def drop_totals(self) -> None:
        """Forgets the undated rows that only sum the others."""

        def numbered() -> Iterator[tuple[int, Row]]:
            numbers = sorted(chain(*self.places.values()))
            yield from zip(numbers, self.sheet.pick(numbers), strict=True)

        totals = self.layout.total_rows(numbered(), set(self.places[None]))
        if kept := [number for number in self.places.pop(None) if number not in totals]:
            self.places[None] = array("I", kept)

    def repeats(self, other: "Table") -> bool:
        """Whether it is a copy of the other, or an extract of it."""
        same = self.layout.mapping.keys() == other.layout.mapping.keys()
        if not (same and self.places and self.places.keys() <= other.places.keys()):
            return False
        ours, theirs = self._records(self.places), other._records(self.places)
        return ours == theirs or (len(ours) >= NO_COINCIDENCE and ours <= theirs)

    def continues(self, other: "Table", dates: Dates) -> bool:
        """Whether its rows have the shape of the other's lines, though its headers do not fit."""
        layout = other.layout
        return len(self.layout.headers) == len(layout.headers) and any(
            dates.is_date(cell_of(row, layout.date))
            and layout.resembles_record(row, in_place_of_headers=n == 0)
            for n, row in enumerate(self.sheet.head[self.header :])
        )

    def _records(self, days: Collection[date | None]) -> Counter[object]:
        columns = self.layout.content_columns
        return Counter(
            (day, *(cell_of(row, n) for n in columns))
            for day in days
            for row in self.sheet.pick(self.places[day])
            if self.layout.is_record(row)
        )
