"""Indexes only the rows that a POS has added to the end of a text file.

Some registers write each sale to one long file. Reading all of it at each sale would take the
register's processor, and waiting for it to be still would hold up days that ended long ago.
"""

from array import array
from bisect import bisect_left
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import BinaryIO, NamedTuple

from app.sources.errors import ReadError
from app.sources.folder.checksum import Checksum
from app.sources.folder.entry import Entry
from app.sources.folder.listing import File
from app.sources.formats.csv_file import TextSheet
from app.sources.formats.sheets import HEAD_ROWS, Grid
from app.sources.tables.dates import ambiguous_date_order
from app.sources.tables.layout import Reader
from app.sources.tables.table import Table

# A longer tail is not held in memory: the file is read whole instead.
LONGEST_TAIL = 4 << 20
_HEAD_BYTES = 1 << 16


class Tail(NamedTuple):
    """The appended rows, in a table in which they follow some of the file's first rows."""

    table: Table
    first_row: int
    # Where in the file each of them ends.
    row_ends: list[int]

    def add_to(self, table: Table) -> None:
        """Extends the index of the whole file's table, which ends where the tail starts."""
        offsets = table.sheet.offsets
        assert offsets
        # A text sheet ends with an empty row that is not in the file.
        if offsets[-1] == offsets[-2]:
            offsets.pop()
        shift = len(offsets) - 1 - self.first_row
        offsets.extend(self.row_ends)
        for day, numbers in self.table.rows_by_day.items():
            table.rows_by_day.setdefault(day, array("I")).extend(n + shift for n in numbers)


def read_tail(opened: BinaryIO, file: File, start: int, reader: Reader) -> Tail | None:
    """The rows from byte `start` on. None unless they are whole rows, each with a date."""
    if not 0 < file.size - start <= LONGEST_TAIL:
        return None
    opened.seek(start - 1)
    before, tail = opened.read(1), opened.read(file.size - start)
    if before != b"\n" or not tail.endswith(b"\n") or start + len(tail) != file.size:
        return None
    # With the file's own first rows above it, the tail is read exactly as the whole file would be.
    opened.seek(0)
    head = _first_lines(opened.read(min(start, _HEAD_BYTES)))
    try:
        sheet = TextSheet(file.path, head + tail, reader.score)
        rows = list(chain.from_iterable(sheet.batches()))[:-1]
        offsets = (sheet.offsets or array("I"))[: len(rows) + 1]
        first_row = bisect_left(offsets, len(head))
        table = Table.locate(Grid(rows, delimiter=sheet.delimiter), reader)
        aligned = len(head) in offsets and offsets[-1] == len(head) + len(tail)
        if not (aligned and table.header_row < first_row and table.can_grow):
            return None
        table.index_by_date(reader.dates, first_row)
    except (ReadError, UnicodeError):
        # Reading the whole file will report it, with the right row number.
        return None
    if None in table.rows_by_day:
        return None
    return Tail(table, first_row, [start + end - len(head) for end in offsets[first_row + 1 :]])


def entry_with_tail(entry: Entry, tail: Tail, stamp: str, checksum: Checksum, today: date) -> Entry:
    days = [day for day in tail.table.rows_by_day if day]
    all_days = entry.days.union(days)
    times = dict(entry.times)
    for day, span in tail.table.times_by_day.items():
        times[day] = span.joined(times.get(day))
    ambiguous = entry.ambiguous_date_order or ambiguous_date_order(days)
    last_row_day = tail.table.last_row_day
    return replace(
        entry,
        stamp=stamp,
        days=all_days,
        ambiguous_date_order=ambiguous and all(day.day <= 12 for day in all_days),
        times=times,
        last_row_day=last_row_day or entry.last_row_day,
        checksum=checksum,
        appended={**entry.appended, **dict.fromkeys(days, stamp)},
        growing_from=_growing_from(entry, days, last_row_day, today),
    )


def _growing_from(entry: Entry, days: list[date], last_row_day: date | None, today: date) -> date:
    """The first day that may gain rows, judging by the days that just did."""
    if not days:
        return entry.growing_from
    if min(days) < min(entry.last_row_day or today, today):
        # It went back in time, as an unsorted export does while it is written.
        return date.min
    # A register that is ringing up today's sales has finished with the days before.
    return today if last_row_day and last_row_day >= today else min(days)


def _first_lines(start: bytes) -> bytes:
    """Whole lines only, ending outside any quotation."""
    lines = start[: start.rfind(b"\n") + 1].splitlines(keepends=True)[:HEAD_ROWS]
    while lines and b"".join(lines).count(b'"') % 2:
        lines.pop()
    return b"".join(lines)
