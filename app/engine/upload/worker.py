"""The upload of one data type: takes up due jobs, reads their days, and hands them to a delivery.

When the server stops taking the type, the lane stops too, and probes with one day at a time.
"""

import asyncio
import contextlib
import logging
from dataclasses import dataclass, replace
from datetime import date

from app.core.backoff import LONGEST_QUICK_WAIT, MAX_IN_FLIGHT, QUICK_TRIES
from app.core.clock import end_of
from app.core.errors import ServerError, SourceError, TransientError
from app.core.evidence import Coverage
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.engine.catchup.gap_check import take_check
from app.engine.context import Context
from app.engine.journal import saved_values
from app.engine.journal.journal import Job
from app.engine.store_data import ask, reading
from app.engine.upload.lines import Delivery, record
from app.engine.upload.prepared_day import PreparedDay, packer

log = logging.getLogger(__name__)

DAYS_PER_PASS = 124
BATCH_RECORDS = 5000
# This many days failing in a row means the server, and not the days.
OUTAGE_STREAK = 8


@dataclass(frozen=True, slots=True)
class _Outage:
    probes: int
    until: float


class UploadWorker:
    def __init__(self, context: Context, kind: DataType) -> None:
        self._context = context
        self._kind = kind
        self._alarm = context.alarm()
        # Days, not jobs: a new job for a day must not overtake the upload of an older one.
        self._busy: set[date] = set()
        # One more than can be in flight, so that the next POST is always ready.
        self._room = asyncio.Semaphore(MAX_IN_FLIGHT + 1)
        self._streak = 0
        self._outage: _Outage | None = None
        self._had: Coverage | None = None

    def hurry(self) -> None:
        self._outage = self._outage and replace(self._outage, probes=0, until=0)

    async def run(self) -> None:
        context = self._context
        async with asyncio.TaskGroup() as deliveries:
            while True:
                self._alarm.clear()
                now = context.clock.now()
                if jobs := self._take(now):
                    await self._pass(jobs, deliveries)
                    await asyncio.sleep(0)
                    continue
                if not self._busy and (source := context.data.sources.get(self._kind)):
                    source.release()
                due = context.journal.next_due(self._kind, now)
                if self._outage and self._outage.until > now:
                    due = min(due or self._outage.until, self._outage.until)
                await context.rest(self._alarm, due)

    def _take(self, now: float) -> list[Job]:
        if self._context.paused or (self._outage and self._busy):
            return []
        jobs = self._context.journal.due(self._kind, self._busy, DAYS_PER_PASS)
        if self._outage:
            # New work is worth a probe at once.
            return [job for job in jobs[:1] if job.queued or now >= self._outage.until]
        return jobs

    async def _pass(self, jobs: list[Job], deliveries: asyncio.TaskGroup) -> None:
        context = self._context
        jobs = self._sendable(jobs)
        jobs = [job for job in jobs if not job.provisional] or await self._unconfirmed(jobs)
        if not jobs:
            return
        alone, doubt = self._outage is not None, None
        if self._kind is DataType.DAILY_CLOSE:
            assert context.data.settings.daily_close
            mappings = saved_values.MAPPINGS.get(context.journal.db)
            mapping = context.data.settings.daily_close.mapping_id
            doubt = mappings.get(mapping)
            if mapping not in mappings:
                alone, jobs = True, await self._safest_first(jobs)

        unread = {job.day: job for job in (jobs[:1] if alone else jobs)}
        batch: list[PreparedDay] = []
        try:
            read = packer(context, self._kind, list(unread.values()))
            async with contextlib.aclosing(reading(read)) as days:
                async for job, prepared in days:
                    del unread[job.day]
                    if context.paused or (self._outage and not alone):
                        return
                    if isinstance(prepared, Outcome):
                        self._settle(job, prepared)
                    elif job.provisional and prepared.outcome.digest == job.digest:
                        context.journal.confirm(job)
                        context.wake()
                    elif doubt:
                        self._settle(
                            job, replace(prepared.outcome, state=State.HELD, problem=doubt)
                        )
                    else:
                        if batch and not self._fits(batch, prepared):
                            await self._dispatch(batch, deliveries)
                            batch = []
                        batch.append(prepared)
                        if self._kind is not DataType.BUYS and not alone:
                            await self._dispatch(batch, deliveries)
                            batch = []
        except SourceError as error:
            with context.journal.db.writing():
                for job in unread.values():
                    self._settle(job, Outcome(State.WAITING, error.problem))
        if batch and alone:
            await self._deliver(batch, tries=1 if self._outage else QUICK_TRIES)
        elif batch:
            await self._dispatch(batch, deliveries)

    def _sendable(self, jobs: list[Job]) -> list[Job]:
        """Settles the jobs that need no reading, and returns the others."""
        context, today = self._context, self._context.today
        if self._kind in context.data.sources and all(job.day < today for job in jobs):
            return jobs
        sendable = []
        with context.journal.db.writing():
            for job in jobs:
                if self._kind not in context.data.sources:
                    self._settle(job, Outcome(State.NO_SOURCE))
                elif job.day >= today and not job.early:
                    due = end_of(job.day, context.data.zone) + context.ahead
                    record(context, self._kind, job, Outcome(State.DAY_OPEN), due)
                else:
                    sendable.append(job)
        return sendable

    async def _unconfirmed(self, jobs: list[Job]) -> list[Job]:
        """Of days that were sent provisionally, those to read again now that all files are read."""
        if not jobs:
            return []
        context, source = self._context, self._context.data.sources[self._kind]
        await context.data.survey(self._kind)
        try:
            stamps = await ask(lambda: source.stamps([job.day for job in jobs]))
        except SourceError:
            return jobs
        with context.journal.db.writing():
            for job in jobs:
                if stamps[job.day] == job.provisional:
                    context.journal.confirm(job)
        context.wake()
        return [job for job in jobs if stamps[job.day] != job.provisional]

    async def _safest_first(self, jobs: list[Job]) -> list[Job]:
        """A mapping is tried on a day that the server lacks, where a wrong one blanks nothing."""
        context = self._context
        if not any(job.lacking for job in jobs):
            # This also notes where the server's newest close stood before this app sent any.
            with contextlib.suppress(ServerError):
                self._had = self._had or (await take_check(context, tries=1)).coverage[self._kind]
            if self._had and (oldest := self._had.oldest) and (newest := self._had.newest):
                return sorted(jobs, key=lambda job: oldest <= job.day <= newest)
        return sorted(jobs, key=lambda job: not job.lacking)

    def _fits(self, batch: list[PreparedDay], parcel: PreparedDay) -> bool:
        size = sum(other.records.count for other in (*batch, parcel))
        path = self._context.path(parcel.job, self._kind)
        return size <= BATCH_RECORDS and path == self._context.path(batch[0].job, self._kind)

    def _settle(self, job: Job, outcome: Outcome) -> None:
        due = self._context.later(job.failures + 1) if outcome.state is State.WAITING else None
        record(self._context, self._kind, job, outcome, due)

    async def _dispatch(self, batch: list[PreparedDay], deliveries: asyncio.TaskGroup) -> None:
        await self._room.acquire()
        if self._outage or self._context.paused:
            self._room.release()
            return
        days = {parcel.job.day for parcel in batch}
        self._busy |= days

        async def deliver() -> None:
            try:
                await self._deliver(batch, QUICK_TRIES)
            finally:
                self._busy -= days
                self._room.release()
                self._alarm.set()

        deliveries.create_task(deliver())

    async def _deliver(self, batch: list[PreparedDay], tries: int) -> None:
        context = self._context
        try:
            await Delivery(context, self._kind, tries).send(batch)
        except ServerError as error:
            self._failed([parcel.job for parcel in batch if not parcel.settled], error)
            return
        if not any(parcel.settled for parcel in batch):
            return
        if self._outage:
            log.info("BuyerKiosk takes %s again", self._kind)
        self._streak, self._outage = 0, None
        context.report("server", None)

    def _failed(self, jobs: list[Job], error: ServerError) -> None:
        context, outage = self._context, self._outage
        waiting = Outcome(State.WAITING, error.problem)
        self._streak += 1
        passing = isinstance(error, TransientError) and error.retry_after <= LONGEST_QUICK_WAIT
        if outage or not passing or self._streak >= OUTAGE_STREAK:
            if not outage:
                log.warning("Sending %s is paused: %s", self._kind, error.problem)
            if not outage or context.clock.now() >= outage.until:
                probes = outage.probes + 1 if outage else 1
                self._outage = _Outage(probes, context.later(probes, error))
        with context.journal.db.writing():
            for job in jobs:
                due = 0 if self._outage else context.later(job.failures + 1, error)
                record(context, self._kind, job, waiting, due)
            if self._outage:
                context.journal.defer(self._kind, waiting, self._busy)
