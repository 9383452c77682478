"""Wires up and runs the tasks that do the work, under one set of settings and keys."""

import asyncio
import logging
import random

from app.buyerkiosk.client import NO_KEY, Client
from app.core.clock import Clock
from app.core.link import LinkState
from app.core.readings import DataType
from app.core.request import Request
from app.engine.catchup.gap_check import GapCheck
from app.engine.catchup.sent_day_review import SentDayReview
from app.engine.catchup.source_watcher import SourceWatcher
from app.engine.inbox import Inbox
from app.engine.journal.journal import Journal
from app.engine.status.live import LiveStatus
from app.engine.store_clock import StoreClock, clock_problem
from app.engine.store_data import StoreData
from app.engine.upload.boundary import BoundaryWorker
from app.engine.upload.close import CloseUploader
from app.engine.upload.lines import LineUploader
from app.engine.upload.preparer import Preparer
from app.engine.upload.results import Results
from app.engine.upload.throttle import Throttle
from app.engine.upload.worker import UploadWorker

log = logging.getLogger(__name__)

TICK = 60.0


class Engine:
    def __init__(
        self,
        data: StoreData,
        journal: Journal,
        client: Client,
        inbox: Inbox,
        clock: Clock,
        rng: random.Random,
    ) -> None:
        self._data = data
        self._journal = journal
        self._client = client
        self._inbox = inbox
        self._clock = clock
        self._store_clock = store_clock = StoreClock(clock, data.zone)
        self._status = status = LiveStatus(journal, clock)
        client.on_skew = self._on_skew
        throttle = Throttle(clock, rng)
        self._gap_check = GapCheck(data, journal, client, throttle, status, store_clock, rng)

        def worker(kind: DataType) -> UploadWorker:
            results = Results(kind, journal, store_clock, rng)
            preparer = Preparer(kind, data, journal, results, store_clock, self._gap_check)
            uploader = (
                CloseUploader(client, results)
                if kind is DataType.DAILY_CLOSE
                else LineUploader(kind, client, results)
            )
            return UploadWorker(
                kind, preparer, uploader, results, journal, throttle, status, store_clock, rng
            )

        self._workers = [worker(kind) for kind in DataType]
        self._boundary = BoundaryWorker(
            data, journal.jobs, client, throttle, status, store_clock, rng
        )
        self._watchers = [SourceWatcher(kind, data, journal, store_clock) for kind in data.sources]
        self._review = SentDayReview(data, journal, store_clock)

    def pause(self, until: float | None) -> None:
        if until != self._status.current.paused_until:
            self._status.publish(paused_until=until)
            self._journal.look_again()

    def check_now(self) -> None:
        self._try_everything_now()
        self._gap_check.now()
        self._review.soon(asked=True)

    async def run(self, *, resident: bool) -> None:
        """An engine that is not `resident` only uploads: it serves one command, and then ends."""

        def begin() -> None:
            self._status.publish(resident=resident)
            self._status.report("key", None if self._client.has_key else NO_KEY)
            self._journal.jobs.reconsider(self._data.sources)
            self._journal.jobs.make_due()

        self._journal.together(begin)
        work = [self._boundary.run, *(worker.run for worker in self._workers)]
        if resident:
            work += [watcher.run for watcher in self._watchers]
            work += [self._file_messages, self._keep_time, self._gap_check.run, self._review.run]
        try:
            async with asyncio.TaskGroup() as tasks:
                for run in work:
                    tasks.create_task(run())
        finally:
            await self._client.aclose()

    async def _file_messages(self) -> None:
        """Moves what the listener has heard into the journal."""
        inbox, requests = self._inbox, self._journal.requests
        while True:
            inbox.changed.clear()
            if (link := inbox.link) != self._status.current.link:
                self._status.publish(link=link)
                self._status.report("link", link.problem if link.state is LinkState.DOWN else None)
            if inbox.may_have_missed:
                inbox.may_have_missed = False
                self._gap_check.soon()
            while inbox.messages:
                message = inbox.messages[0]
                if isinstance(message, Request):
                    requests.add(message)
                else:
                    requests.refuse(message.request_id, message.problem.title)
                # Only now, so that a full disk loses no message.
                inbox.messages.popleft()
                await asyncio.sleep(0)
            await inbox.changed.wait()

    def _on_skew(self, skew: float) -> None:
        self._store_clock.set_skew(skew)
        self._status.report("clock", clock_problem(skew))

    async def _keep_time(self) -> None:
        """Timers may stand still while a PC sleeps, so the wall clock is read once a minute."""
        clock, pruned_on = self._clock, None
        while True:
            before, day = clock.now(), self._store_clock.today
            await clock.sleep(TICK)
            if abs(clock.now() - before - TICK) > TICK:
                self._on_wake()
            if self._store_clock.today != day:
                self._gap_check.soon()
                self._review.soon()
                # A day is judged by the days around it, so a hold can end with its files unchanged.
                for watcher in self._watchers:
                    watcher.look_now()
            self._journal.look_again()
            # The journal may be a new one, if the last was damaged.
            self._status.publish()
            await self._client.aclose()
            while pruned_on != day and self._journal.requests.prune():
                await clock.sleep(0.05)
            pruned_on = day

    def _on_wake(self) -> None:
        log.info("The PC woke, or its clock was set")
        self._on_skew(0)
        self._status.publish(awake_since=self._clock.now())
        self._try_everything_now()
        self._gap_check.soon()

    def _try_everything_now(self) -> None:
        self._inbox.check_link()
        self._journal.jobs.make_due()
        for worker in self._workers:
            worker.probe_now()
        for watcher in self._watchers:
            watcher.look_now()
