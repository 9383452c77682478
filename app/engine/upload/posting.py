"""The POSTs that carry one day, or several days at once."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from app.core.errors import ServerError
from app.engine.journal.jobs import Jobs
from app.engine.upload.prepared_day import PreparedDay
from app.engine.upload.throttle import Throttle

_T = TypeVar("_T")


class JobChangedError(Exception):
    """A person canceled or changed a job. What still stands stays due, and is taken up anew."""


@dataclass
class Posting:
    days: Sequence[PreparedDay]
    tries: int
    throttle: Throttle
    jobs: Jobs
    # The server has stored some part of the days.
    begun: bool = False

    def of(self, days: Sequence[PreparedDay]) -> "Posting":
        """A new one, for some of the days."""
        return Posting(days, self.tries, self.throttle, self.jobs)

    async def post(self, call: Callable[[], Awaitable[_T]]) -> _T:
        """One call, with its quick tries. Raises ServerError or JobChangedError."""

        async def attempt() -> _T:
            # A day that is under way in parts is finished: the server never asks for the rest.
            if not self.begun and not all(self.jobs.is_unchanged(day.job) for day in self.days):
                raise JobChangedError
            may_be_stored = True
            try:
                return await call()
            except ServerError as error:
                may_be_stored = error.may_have_arrived
                raise
            finally:
                for day in self.days:
                    day.may_be_stored |= may_be_stored

        result = await self.throttle.send(attempt, self.tries)
        self.begun = True
        return result


class Uploader(Protocol):
    """What differs between the data types, once a day is prepared."""

    # Whole days share a POST up to this many records. With 0, each day has its own.
    batch_records: int

    async def upload(self, posting: Posting) -> None:
        """Settles each day that the server accepts or rejects. Any other failure is raised."""
