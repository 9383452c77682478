"""What every source offers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from app.core.readings import Reading, Sample, Survey
from app.sources.formats.sheets import Row


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A table's rows as they stand, for setup to guess from. They may hold customer details."""

    # The file's path below the source's folder; "" for a query.
    file: str
    headers: Sequence[str]
    rows: Sequence[Row]
    # The day in the file's or sheet's name, if there is one.
    named_day: date | None = None
    delimiter: str = ""
    # Whether older rows of the table were left out.
    cut: bool = False
    # The row of headers as the reader's `layout` takes it: a report's names keep their sections.
    header_cells: Row = ()


class Source(Protocol):
    """Every call may block, may come from any thread, and reports problems in its result."""

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        """One reading for each of the days, in any order, each as soon as it is known."""

    def survey(self) -> Survey:
        """Which days have data."""

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        """A cheap token for each day, which changes when the day's data may have changed."""

    def sample(self) -> Sample:
        """A few of the newest rows and their mapping, even if the mapping is incomplete."""

    def excerpts(self, most_rows: int) -> Sequence[Excerpt]:
        """The newest rows as they stand, in whole days where possible. Raises SourceError."""

    def release(self) -> None:
        """Free what is held in memory between reads. This call never blocks."""
