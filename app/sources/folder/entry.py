"""What the index knows of one file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from app.sources.folder.checksum import Checksum
from app.sources.folder.listing import File
from app.sources.tables.date_column import TimeSpan


@dataclass(frozen=True, slots=True)
class Entry:
    """A file as it was last read: once whole, and then any rows that were appended to it."""

    stamp: str
    # Its stamp when it was read whole.
    base_stamp: str
    days: frozenset[date]
    ambiguous_date_order: bool = False
    times: Mapping[date, TimeSpan] = field(default_factory=dict)
    # None unless it is text.
    ends_with_line_end: bool | None = None
    last_row_day: date | None = None
    # Set if rows that are appended to it can be indexed without reading it all again.
    checksum: Checksum | None = None
    # Its stamp when each day last had rows appended.
    appended: Mapping[date, str] = field(default_factory=dict)
    # While it goes on growing, this day and the later ones may gain rows.
    growing_from: date = date.max

    def version(self, day: date) -> str:
        """Changes when the file's rows for the day may have, but not when other days gain rows."""
        return f"{self.base_stamp} {self.appended.get(day, '')}"

    @property
    def real_times(self) -> Mapping[date, TimeSpan]:
        """One time on every row, such as midnight, is only a placeholder."""
        first = next(iter(self.times.values()), None)
        varied = first and any(at != first.first for span in self.times.values() for at in span)
        return self.times if varied else {}


class IndexedFile(NamedTuple):
    file: File
    entry: Entry
