"""A day on its way to the server."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from app.core.job_states import Job
from app.core.outcomes import Outcome
from app.core.resending import Extent
from app.core.wire import Records


@dataclass(slots=True)
class PreparedDay:
    day: date
    job: Job
    path: str
    records: Records
    # What holds once the server has accepted all of it.
    outcome: Outcome
    # The codes, or close fields, that the server holds from this app: before, and once accepted.
    names_before: Collection[str]
    names: Collection[str]
    extent: Extent
    reading_id: str
    # The day had not ended when it was read.
    read_early: bool
    # A POST may have reached the server, whatever its reply.
    may_be_stored: bool = False
    settled: bool = False

    @property
    def names_if_unconfirmed(self) -> Collection[str]:
        return {*self.names_before, *self.names} if self.names_before else self.names
