"""What the engine's tasks share."""

import asyncio
import random
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from app.buyerkiosk.client import Client
from app.core.backoff import pass_delay
from app.core.clock import Clock
from app.core.errors import AppError, Problem, TransientError
from app.core.readings import DataType
from app.core.request import default_path
from app.engine.journal import saved_values
from app.engine.journal.journal import Journal, Ticket
from app.engine.journal.sent_days import SentDays
from app.engine.store_data import StoreData
from app.engine.upload.throttle import Throttle

WRONG_DAY = 12 * 3600


@dataclass
class Context:
    data: StoreData
    journal: Journal
    ledger: SentDays
    client: Client
    sender: Throttle
    clock: Clock
    rng: random.Random
    live: saved_values.Live
    # Seconds by which this PC's clock is ahead of the server's, if that is more than a little.
    skew: float = 0
    _alarms: list[asyncio.Event] = field(default_factory=list)
    _findings: dict[str, saved_values.Finding] = field(default_factory=dict)

    @property
    def today(self) -> date:
        """By this PC's clock or the server's, whichever is behind."""
        return datetime.fromtimestamp(self.clock.now() - self.ahead, self.data.zone).date()

    @property
    def ahead(self) -> float:
        return max(self.skew, 0)

    @property
    def date_in_doubt(self) -> bool:
        """The clock is so far out that no check is kept, and nothing is sent unasked."""
        return abs(self.skew) > WRONG_DAY

    @property
    def paused(self) -> bool:
        return self.live.paused_until is not None

    def path(self, job: Ticket, kind: str) -> str:
        return job.path or default_path(self.data.settings.store, kind)

    def later(self, failures: int, error: AppError | None = None) -> float:
        """When the next pass is due, after this many have failed."""
        floor = error.retry_after if isinstance(error, TransientError) else 0
        return self.clock.now() + floor + pass_delay(failures, self.rng)

    def alarm(self) -> asyncio.Event:
        """An event that is set whenever there may be new work."""
        self._alarms.append(asyncio.Event())
        return self._alarms[-1]

    def wake(self) -> None:
        for alarm in self._alarms:
            alarm.set()

    async def rest(self, alarm: asyncio.Event, until: float | None) -> None:
        await self.clock.wait(alarm, None if until is None else until - self.clock.now())

    def publish(self, live: saved_values.Live) -> None:
        self.live = live
        saved_values.LIVE.set(self.journal.db, live)

    def report(self, topic: str, problem: Problem | None) -> None:
        """Set or clear the one standing problem on a topic."""
        old = self._findings.get(topic)
        if problem == (old and old.problem):
            return
        if problem:
            since = old.since if old else self.clock.now()
            kind = topic if isinstance(topic, DataType) else None
            self._findings[topic] = saved_values.Finding(problem, since, kind)
        else:
            del self._findings[topic]
        self.publish(replace(self.live, findings=tuple(self._findings.values())))
