"""What every source offers."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date
from typing import Protocol

from app.core.readings import Reading, Sample, Survey


class Source(Protocol):
    """Every call may block, may come from any thread, and reports trouble in its result."""

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        """One reading for each of the days, in any order, each as soon as it is known."""

    def survey(self) -> Survey:
        """Which days have data."""

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        """A cheap token for each day, which changes when the day's data may have changed."""

    def sample(self) -> Sample:
        """A few of the newest rows and their mapping, even if the mapping is incomplete."""

    def release(self) -> None:
        """Free what is held in memory between reads. This call never blocks."""
