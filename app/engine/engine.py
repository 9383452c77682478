"""The tasks that do the work, under one set of settings and keys."""

import asyncio
import contextlib
import logging
import random
from collections.abc import Mapping
from dataclasses import replace

from app.buyerkiosk.client import NO_KEY, Client, warm_up
from app.core.clock import Clock
from app.core.errors import Cause, Problem, SourceError
from app.core.link import LinkState
from app.core.readings import DataType
from app.core.request import Request
from app.engine.catchup.gap_check import GapCheck
from app.engine.catchup.source_watcher import SourceWatcher
from app.engine.context import Context
from app.engine.inbox import Inbox
from app.engine.journal import saved_values
from app.engine.journal.journal import Journal, outcome_json
from app.engine.journal.sent_days import SentDays
from app.engine.store_data import StoreData, ask
from app.engine.upload.boundary import report_boundaries
from app.engine.upload.throttle import Throttle
from app.engine.upload.worker import UploadWorker
from app.system.keys import Key
from app.system.memory import give_back
from app.system.threads import in_thread

log = logging.getLogger(__name__)

TICK = 60.0
CLOCK_TOLERANCE = 600.0


def clock_problem(skew: float) -> Problem | None:
    if abs(skew) < CLOCK_TOLERANCE:
        return None
    title = f"This PC's clock is {'ahead of' if skew > 0 else 'behind'} BuyerKiosk's."
    return Problem(Cause.CLOCK, title, "Set the PC's date, time and time zone.")


class Engine:
    def __init__(
        self,
        data: StoreData,
        journal: Journal,
        secrets: Mapping[Key, str | None],
        inbox: Inbox,
        clock: Clock,
        rng: random.Random,
    ) -> None:
        settings = data.settings
        client = Client(settings.base_url, settings.store, secrets[Key.API], self._on_skew)
        self._context = Context(
            data,
            journal,
            SentDays(journal.db),
            client,
            Throttle(clock, rng),
            clock,
            rng,
            saved_values.Live(awake_since=clock.now()),
        )
        self._secrets = secrets
        self._inbox = inbox
        self._lanes = [UploadWorker(self._context, kind) for kind in DataType]
        self._watchers = [SourceWatcher(self._context, kind) for kind in data.sources]
        self._automatic = GapCheck(self._context)

    def wake(self) -> None:
        self._context.wake()

    def pause(self, until: float | None) -> None:
        if until != self._context.live.paused_until:
            self._context.publish(replace(self._context.live, paused_until=until))
        self.wake()

    def check_now(self) -> None:
        self._hurry()
        self._automatic.now()

    async def run(self, *, resident: bool) -> None:
        """An engine that is not `resident` only uploads: it serves one command, and then ends."""
        context, settings = self._context, self._context.data.settings
        with context.journal.db.writing():
            saved_values.OWNER.set(context.journal.db, (settings.store, settings.base_url))
            context.publish(replace(context.live, resident=resident))
            context.journal.reconsider(context.data.sources)
            context.journal.hurry()
            context.report("key", None if self._secrets[Key.API] else NO_KEY)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(report_boundaries(context))
                for lane in self._lanes:
                    tasks.create_task(lane.run())
                if resident:
                    for watcher in self._watchers:
                        tasks.create_task(watcher.run())
                    for work in (
                        self._warm_up,
                        self._file_mail,
                        self._keep_time,
                        self._automatic.run,
                    ):
                        tasks.create_task(work())
        finally:
            await context.client.aclose()
            context.data.release()

    async def _warm_up(self) -> None:
        """Loads what the first upload would otherwise load while it, and the window, wait."""
        data = self._context.data
        await in_thread(warm_up)
        await in_thread(outcome_json)
        for kind, source in data.settings.sources.items():
            # A source that fails here fails again when it is read, and is reported then.
            with contextlib.suppress(SourceError):
                if source.path:
                    await ask(data.sources[kind].sample)

    async def _file_mail(self) -> None:
        context, inbox = self._context, self._inbox
        while True:
            inbox.changed.clear()
            if (link := inbox.link) != context.live.link:
                context.publish(replace(context.live, link=link))
                context.report("link", link.problem if link.state is LinkState.DOWN else None)
            if inbox.gap:
                inbox.gap = False
                self._automatic.soon()
            while inbox.mail:
                mail = inbox.mail[0]
                if isinstance(mail, Request):
                    context.journal.add(mail)
                else:
                    context.journal.refuse(mail.request_id, mail.problem.title)
                inbox.mail.popleft()
                self.wake()
                await asyncio.sleep(0)
            await inbox.changed.wait()

    def _on_skew(self, skew: float) -> None:
        problem = clock_problem(skew)
        self._context.skew = skew if problem else 0
        self._context.report("clock", problem)

    async def _keep_time(self) -> None:
        """Timers may stand still while a PC sleeps, so the wall clock is read once a minute."""
        context, clock = self._context, self._context.clock
        pruned = None
        while True:
            before, day = clock.now(), context.today
            await clock.sleep(TICK)
            if abs(clock.now() - before - TICK) > TICK:
                log.info("The PC woke, or its clock was set")
                self._on_skew(0)
                context.publish(replace(context.live, awake_since=clock.now()))
                self._hurry()
                self._automatic.soon()
            if context.today != day:
                self._automatic.soon()
            context.publish(context.live)
            self.wake()
            await context.client.aclose()
            give_back()
            while pruned != day and context.journal.prune():
                await clock.sleep(0.05)
            pruned = day

    def _hurry(self) -> None:
        self._inbox.doubt()
        self._context.journal.hurry()
        for lane in self._lanes:
            lane.hurry()
        for watcher in self._watchers:
            watcher.hurry()
        self.wake()
