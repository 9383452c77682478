"""The tasks that do the work, under one set of settings and keys."""

import asyncio
import contextlib
import logging
import random
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace

from app.buyerkiosk.client import NO_KEY, Client
from app.core.clock import Clock
from app.core.errors import Cause, JournalError, Problem, RequestRefusedError
from app.core.link import Link, LinkState
from app.core.readings import DataType
from app.core.request import Request, parse_message
from app.engine import facts
from app.engine.automatic import Automatic
from app.engine.boundary import report_boundaries
from app.engine.context import Context
from app.engine.journal import Journal
from app.engine.lane import Lane
from app.engine.ledger import Ledger
from app.engine.sender import Sender
from app.engine.store import StoreData
from app.engine.watcher import Watcher
from app.system.keys import Key

log = logging.getLogger(__name__)

TICK = 60.0
CLOCK_TOLERANCE = 600.0
# Requests wait here only while the journal cannot be written.
INBOX_SIZE = 10_000
Inbox = deque[Request | RequestRefusedError]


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
        client = Client(
            settings.base_url,
            settings.store,
            secrets[Key.API],
            lambda skew: self._context.report("clock", clock_problem(skew)),
        )
        self._context: Context = Context(
            data,
            journal,
            Ledger(journal.db),
            client,
            Sender(clock, rng),
            clock,
            rng,
            facts.Live(awake_since=clock.now()),
        )
        self._secrets = secrets
        self._inbox = inbox
        self._mail = asyncio.Event()
        self._doubt: Callable[[], None] = lambda: None
        self._lanes = [Lane(self._context, kind) for kind in DataType]
        self._watchers = [Watcher(self._context, kind) for kind in data.sources]
        self._automatic = Automatic(self._context)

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
            facts.OWNER.set(context.journal.db, (settings.store, settings.base_url))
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
                    for work in (self._listen, self._file_mail, self._keep_time):
                        tasks.create_task(work())
                    tasks.create_task(self._automatic.run())
        finally:
            await context.client.aclose()
            context.data.release()

    async def _listen(self) -> None:
        from app.buyerkiosk.listener import Listener

        listener = Listener(
            self._context.data.settings,
            ably_key=self._secrets[Key.ABLY],
            api_key=self._secrets[Key.API],
            clock=self._context.clock,
            on_request=self._receive,
            on_link=self._link_changed,
            on_gap=self._automatic.soon,
        )
        self._doubt = listener.doubt
        await listener.run()

    def _link_changed(self, link: Link) -> None:
        log.info("Live requests: %s. %s", link.state, link.problem or "")
        with contextlib.suppress(JournalError):
            self._context.publish(replace(self._context.live, link=link))
            self._context.report("link", link.problem if link.state is LinkState.DOWN else None)

    def _receive(self, message: object) -> None:
        try:
            self._inbox.append(parse_message(message, self._context.data.settings.store))
        except RequestRefusedError as refusal:
            self._inbox.append(refusal)
        self._mail.set()

    async def _file_mail(self) -> None:
        journal = self._context.journal
        while True:
            self._mail.clear()
            while self._inbox:
                mail = self._inbox[0]
                if isinstance(mail, Request):
                    journal.add(mail)
                else:
                    journal.refuse(mail.request_id, mail.problem.title)
                self._inbox.popleft()
                self.wake()
                await asyncio.sleep(0)
            await self._mail.wait()

    async def _keep_time(self) -> None:
        """Timers may stand still while a PC sleeps, so the wall clock is read once a minute."""
        context, clock = self._context, self._context.clock
        pruned = None
        while True:
            before, day = clock.now(), context.today
            await clock.sleep(TICK)
            if abs(clock.now() - before - TICK) > TICK:
                log.info("The PC woke, or its clock was set")
                context.publish(replace(context.live, awake_since=clock.now()))
                self._hurry()
                self._automatic.soon()
            if context.today != day:
                self._automatic.soon()
            context.publish(context.live)
            self.wake()
            await context.client.aclose()
            while pruned != day and context.journal.prune():
                await clock.sleep(0.05)
            pruned = day

    def _hurry(self) -> None:
        self._doubt()
        self._context.journal.hurry()
        for lane in self._lanes:
            lane.hurry()
        for watcher in self._watchers:
            watcher.hurry()
        self.wake()
