"""Runs a home's engine in one process at a time, and starts it anew when the settings change.

Any other process writes to the same journal, and sends a command to the one that holds the lock.
"""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from enum import StrEnum

from app.core.clock import Clock
from app.core.errors import AppError, JournalError, Problem
from app.engine.active_settings import ActiveSettings, Store
from app.engine.restarter import Restarter
from app.engine.status.live import LIVE
from app.system.instance import Instance

PAUSE_SECONDS = 3600
SECONDS_BETWEEN_LOOKS_AT_CONFIG = 60


class Command(StrEnum):
    # The journal has changed.
    LOOK = "look"
    CHECK = "check"
    PAUSE = "pause"
    RESUME = "resume"
    # A key has changed.
    RELOAD = "reload"
    QUIT = "quit"


class Supervisor:
    def __init__(
        self,
        instance: Instance,
        active: ActiveSettings,
        restarter: Restarter,
        monitor: Callable[[], Coroutine[None, None, None]],
        clock: Clock,
        on_change: Callable[[], None],
    ) -> None:
        self.quit_asked = asyncio.Event()
        self._instance = instance
        self._active = active
        self._restarter = restarter
        self._monitor = monitor
        self._clock = clock
        self._on_change = on_change
        self._running: Store | None = None
        self._restart = asyncio.Event()
        self._standing_by = False
        self._task: asyncio.Task[None] | None = None
        self._deliveries: set[asyncio.Task[bool]] = set()

    @property
    def own_fault(self) -> Problem | None:
        """Why this process's engine cannot work, if it cannot."""
        return self._restarter.fault

    @property
    def fault(self) -> Problem | None:
        """The same, of whichever process runs the engine."""
        if self.own_fault or not self._standing_by:
            return self.own_fault
        return self._active.require().journal.saved.get(LIVE).fault

    def start(self, *, resident: bool) -> None:
        self._task = asyncio.ensure_future(self._run(resident))

    async def stop(self) -> None:
        """Commands for another process are delivered first."""
        await asyncio.gather(*self._deliveries)
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)
        self._instance.release()
        if self._active.store:
            self._active.store.journal.close()

    def send(self, command: Command) -> None:
        """To whichever process runs the engine."""
        if self._instance.held:
            self._obey(command)
        else:
            task = asyncio.ensure_future(self._instance.tell(command))
            self._deliveries.add(task)
            task.add_done_callback(self._deliveries.discard)

    async def _run(self, resident: bool) -> None:
        while not await self._claim():
            self._standing_by = True
            await self._clock.sleep(1)
            self._on_change()
        self._standing_by = False
        while True:
            self._restart.clear()
            store = self._running = self._active.store
            async with asyncio.TaskGroup() as tasks:
                work: list[asyncio.Task[None]] = []
                if store:
                    work.append(tasks.create_task(self._restarter.run(store, resident=resident)))
                # Even with no store, since settings that cannot be read are news to the owner.
                if resident:
                    work.append(tasks.create_task(self._monitor()))
                while not self._restart.is_set():
                    await self._clock.wait(self._restart, SECONDS_BETWEEN_LOOKS_AT_CONFIG)
                    self._follow_settings()
                for task in work:
                    task.cancel()
            if store:
                store.journal.close()

    async def _claim(self) -> bool:
        try:
            return await self._instance.claim(self._obey)
        except AppError as error:
            self._restarter.fault = error.problem
            return False

    def _follow_settings(self) -> None:
        self._active.load_if_changed()
        if self._active.store is not self._running:
            self._restart.set()

    def _obey(self, command: str) -> None:
        self._follow_settings()
        # The engine meets the same trouble with the journal, and reports it.
        with contextlib.suppress(JournalError):
            match command:
                case Command.QUIT:
                    self.quit_asked.set()
                case Command.RELOAD:
                    self._restart.set()
                case Command.CHECK:
                    self._restarter.check_now()
                case Command.PAUSE:
                    self._restarter.pause(PAUSE_SECONDS)
                case Command.RESUME:
                    self._restarter.pause(None)
        # An engine that is about to be replaced must not take up work under the old settings.
        if self._running and not self._restart.is_set():
            self._running.journal.look_again()
        self._on_change()
