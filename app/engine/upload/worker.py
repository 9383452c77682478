"""The upload of one data type: takes up due jobs, has their days prepared, and starts the POSTs."""

import asyncio
import contextlib
import logging
import random
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from app.core.backoff import MAX_IN_FLIGHT, QUICK_TRIES
from app.core.errors import ServerError
from app.core.job_states import AT_ONCE, Job
from app.core.outage import Outage
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.engine.journal.journal import Journal
from app.engine.status.live import LiveStatus
from app.engine.store_clock import StoreClock
from app.engine.upload.posting import JobChangedError, Posting, Uploader
from app.engine.upload.prepared_day import PreparedDay
from app.engine.upload.preparer import Preparer
from app.engine.upload.results import Results
from app.engine.upload.throttle import Throttle

log = logging.getLogger(__name__)

DAYS_PER_PASS = 124


@dataclass
class UploadWorker:
    kind: DataType
    preparer: Preparer
    uploader: Uploader
    results: Results
    journal: Journal
    throttle: Throttle
    status: LiveStatus
    store_clock: StoreClock
    rng: random.Random

    def __post_init__(self) -> None:
        self._clock = self.store_clock.clock
        # The journal outlives the engine, and would keep a worker that the lambda referred to.
        kind = self.kind
        self._alarm = self.journal.jobs.alarm(lambda job: job.kind == kind and job.due is not None)
        self._outage = Outage()
        # Days, not jobs: a new job for a day must not overtake the upload of an older one.
        self._days_in_flight: set[date] = set()
        # One more than can be in flight, so that the next POST is always ready.
        self._slots = asyncio.Semaphore(MAX_IN_FLIGHT + 1)

    def probe_now(self) -> None:
        self._outage = self._outage.probing_now()
        self._alarm.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as uploads:
            while True:
                self._alarm.clear()
                now = self._clock.now()
                if jobs := self._take_jobs(now):
                    await self._work_on(jobs, uploads)
                    # Jobs that need no reading would otherwise never give up the loop.
                    await asyncio.sleep(0)
                else:
                    await self._clock.wait_until(self._alarm, self._next_wake(now))

    def _take_jobs(self, now: float) -> dict[date, Job]:
        if self.status.paused:
            return {}
        if not self._outage.is_on:
            return self.journal.jobs.due(self.kind, self._days_in_flight, DAYS_PER_PASS)
        probe = {} if self._days_in_flight else self.journal.jobs.due(self.kind, (), 1)
        # New work is worth a probe at once.
        is_new = any(job.state is State.QUEUED for job in probe.values())
        return probe if is_new or self._outage.is_probe_due(now) else {}

    def _next_wake(self, now: float) -> float | None:
        times = self.journal.jobs.next_due(self.kind, now), self._outage.next_probe
        return min((time for time in times if time is not None and time > now), default=None)

    async def _work_on(self, jobs: Mapping[date, Job], uploads: asyncio.TaskGroup) -> None:
        is_probe = self._outage.is_on
        async with contextlib.aclosing(self._batches(jobs)) as batches:
            async for batch in batches:
                await self._slots.acquire()
                if self.status.paused or (self._outage.is_on and not is_probe):
                    # The rest of the jobs are still due, and are taken up again later.
                    self._slots.release()
                    return
                self._days_in_flight.update(prepared.day for prepared in batch)
                uploads.create_task(self._upload(batch, tries=1 if is_probe else QUICK_TRIES))

    async def _batches(self, jobs: Mapping[date, Job]) -> AsyncGenerator[list[PreparedDay], None]:
        """The days that can be sent, grouped as they will be posted."""
        most = self.uploader.batch_records
        batch: list[PreparedDay] = []
        async with contextlib.aclosing(self.preparer.prepare(jobs)) as days:
            async for prepared in days:
                if batch and (prepared.path != batch[0].path or _size([*batch, prepared]) > most):
                    yield batch
                    batch = []
                batch.append(prepared)
                if _size(batch) >= most:
                    yield batch
                    batch = []
        if batch:
            yield batch

    async def _upload(self, batch: Sequence[PreparedDay], tries: int) -> None:
        sent_days = self.journal.sent_days

        def note_names() -> None:
            for prepared in batch:
                sent_days.set_names(self.kind, prepared.day, prepared.names_if_unconfirmed)

        try:
            self.journal.together(note_names)
            with contextlib.suppress(JobChangedError):
                await self.uploader.upload(Posting(batch, tries, self.throttle, self.journal.jobs))
            if any(prepared.settled for prepared in batch):
                self._on_success()
        except ServerError as error:
            self._on_failure([prepared for prepared in batch if not prepared.settled], error)
        finally:
            self._days_in_flight.difference_update(prepared.day for prepared in batch)
            self._slots.release()
            self._alarm.set()
            # Or a code that the server never got would later be sent to it as voided.
            for prepared in batch:
                if not prepared.may_be_stored:
                    sent_days.set_names(self.kind, prepared.day, prepared.names_before)

    def _on_success(self) -> None:
        if self._outage.is_on:
            log.info("BuyerKiosk takes %s again", self.kind)
        self._outage = Outage()
        self.status.report("server", None)

    def _on_failure(self, days: Sequence[PreparedDay], error: ServerError) -> None:
        was_on = self._outage.is_on
        self._outage = self._outage.after_failure(error, self._clock.now(), self.rng)
        if self._outage.is_on and not was_on:
            log.warning("Sending %s is paused: %s", self.kind, error.problem)
        waiting = Outcome(State.WAITING, error.problem)

        def write() -> None:
            for prepared in days:
                # In an outage the probe's schedule, and not the job's, says when to go on.
                due = AT_ONCE if self._outage.is_on else self.results.next_pass(prepared.job, error)
                self.results.record(prepared.day, prepared.job, waiting, due)
            if self._outage.is_on:
                self.journal.jobs.defer(self.kind, waiting, but_not=self._days_in_flight)

        self.journal.together(write)


def _size(batch: Sequence[PreparedDay]) -> int:
    return sum(prepared.records.count for prepared in batch)
