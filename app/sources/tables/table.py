"""One sheet of a file as a table, and which of its rows belong to each day."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from functools import partial
from itertools import chain

from app.core.text import plain
from app.sources.errors import MappingError, ReadError
from app.sources.formats.sheets import Row, Sheet, column_of
from app.sources.tables.cells import is_footer, text
from app.sources.tables.date_column import DateColumn, TimeSpan
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Layout, Reader

# Past this many, more rows without a date tell a person nothing new.
MOST_UNDATED = 1000
_MOST_PREFETCHED_CELLS = 200_000

# The numbers of each day's rows, ascending. Under None are those whose date cannot be read.
RowsByDay = dict[date | None, "array[int]"]


def has_text(rows: Sequence[Row]) -> bool:
    return any(text(cell) for row in rows for cell in row)


@dataclass
class Table:
    sheet: Sheet
    header_row: int
    layout: Layout
    titles: Sequence[Row] = ()
    # Set if it is laid out in a way that is not read.
    unsupported: MappingError | None = None
    rows_by_day: RowsByDay = field(default_factory=dict)
    times_by_day: dict[date, TimeSpan] = field(default_factory=dict)
    # The day of the last row that has any text. None if that is a total or a footer.
    last_row_day: date | None = None
    _prefetched: dict[int, Row] = field(default_factory=dict)

    @classmethod
    def locate(cls, found: Sheet, reader: Reader) -> "Table":
        sheet, header_row, titles, unsupported = reader.locate(found)
        layout = reader.layout(sheet.head[header_row] if sheet.head else ())
        return cls(sheet, header_row, layout, titles, unsupported)

    @property
    def first_rows(self) -> Sequence[Row]:
        """The rows just below the headers."""
        return self.sheet.head[self.header_row + 1 :]

    @property
    def can_grow(self) -> bool:
        """Whether a row that is added below says by itself which day it belongs to."""
        layout = self.layout
        return (
            layout.itemized and layout.date is not None and not (layout.fault or self.unsupported)
        )

    def index_by_date(self, dates: Dates, first_row: int = 0) -> None:
        """Fills `rows_by_day` and `times_by_day`, in one pass over the sheet."""
        assert self.layout.date is not None
        date_column = DateColumn(dates, self.layout.headers, self.layout.date, self.first_rows)
        found: RowsByDay = defaultdict(partial(array, "I"))
        for start, rows in self.data_batches(first_row):
            days, times = date_column.days_and_times(rows)
            filled = (n for n in reversed(range(len(rows))) if has_text([rows[n]]))
            if (last := next(filled, None)) is not None:
                self.last_row_day = days[last]
            if times and self.layout.itemized:
                self._note_times(rows, days, times)
            # In a sorted file nearly every batch is of one day, and needs no look at each row.
            if days and days[0] and days.count(days[0]) == len(days):
                found[days[0]].extend(range(start, start + len(rows)))
                continue
            for number, day in enumerate(days, start):
                if day or (
                    self.layout.is_record(rows[number - start]) and len(found[day]) < MOST_UNDATED
                ):
                    found[day].append(number)
        self.rows_by_day = dict(found)
        if None in found:
            self._drop_totals()

    def data_batches(self, first_row: int = 0) -> Iterator[tuple[int, Sequence[Row]]]:
        """The rows below the headers, a batch at a time, each with its first row's number."""
        first = 0
        for batch in self.sheet.batches():
            skipped = max(self.header_row + 1 - first, first_row - first, 0)
            yield first + skipped, batch[skipped:] if skipped else batch
            first += len(batch)

    def rows_of(self, day: date, later: Collection[date]) -> Sequence[Row]:
        """`later` are the days that will be asked for next.

        Fetching rows that are scattered over a file on disk costs a pass over all of it, so that
        pass also brings in as many of the later days as fit in memory.
        """
        numbers, prefetched = self.rows_by_day.get(day, array("I")), self._prefetched
        scattered = numbers and numbers[-1] - numbers[0] > 4 * len(numbers)
        if not (self.sheet.offsets and scattered):
            return self.sheet.pick(numbers)
        if numbers[0] not in prefetched:
            wanted = list(numbers)
            for other in sorted(later):
                more = self.rows_by_day.get(other, ())
                if (len(wanted) + len(more)) * len(self.layout.headers) > _MOST_PREFETCHED_CELLS:
                    break
                wanted += more
            wanted.sort()
            prefetched = self._prefetched = dict(zip(wanted, self.sheet.pick(wanted), strict=True))
        return [prefetched[number] for number in numbers]

    def date_columns(self, dates: Dates) -> Iterator[tuple[str, list[date]]]:
        """The header of each column that starts with a date, and the days in its first rows."""
        headers, rows = self.layout.headers, self.first_rows
        first = next((row for row in rows if len(row) == len(headers)), ())
        for n, cell in enumerate(first):
            if dates.is_date(cell):
                yield (
                    headers[n],
                    list(filter(None, dates.under(headers[n]).column(column_of(rows, n)))),
                )

    @property
    def label(self) -> str:
        """What follows the file's name in a message, where the file has several sheets."""
        return f"(sheet {plain(self.sheet.name, 40)})"

    def naming_sheet(self, error: ReadError) -> str:
        return f"{self.label} {error.predicate}"

    def _note_times(
        self, rows: Sequence[Row], days: list[date | None], times: list[time | None]
    ) -> None:
        moments = set(zip(days, times, strict=True))
        # A page's footer may have the time of printing in the date column.
        last_dated = next((n for n in reversed(range(len(rows))) if days[n]), None)
        if last_dated is not None and is_footer(rows[last_dated]):
            moments.discard((days[last_dated], times[last_dated]))
        spans = self.times_by_day
        for day, at in moments:
            if day and at and not ((span := spans.get(day)) and span.first <= at <= span.last):
                spans[day] = TimeSpan(at, at).joined(span)

    def _drop_totals(self) -> None:
        """Forgets the undated rows that only sum the others."""

        def numbered() -> Iterator[tuple[int, Row]]:
            numbers = sorted(chain(*self.rows_by_day.values()))
            yield from zip(numbers, self.sheet.pick(numbers), strict=True)

        totals = self.layout.total_rows(numbered(), set(self.rows_by_day[None]))
        if kept := [number for number in self.rows_by_day.pop(None) if number not in totals]:
            self.rows_by_day[None] = array("I", kept)
