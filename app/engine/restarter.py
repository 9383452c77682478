"""Keeps an engine running under one set of settings, whatever happens to it."""

import asyncio
import contextlib
import logging
import random
from collections.abc import Callable

from app.buyerkiosk.client import Client, warm_up
from app.core.backoff import pass_delay
from app.core.clock import Clock
from app.core.errors import AppError, Cause, JournalError, KeyStoreError, Problem
from app.engine.active_settings import Store
from app.engine.engine import Engine
from app.engine.inbox import Inbox
from app.engine.journal.journal import Journal
from app.engine.journal.outcome_json import outcome_json
from app.engine.status.live import LIVE, Live
from app.system.keys import Key, Keys
from app.system.threads import in_thread

log = logging.getLogger(__name__)
LONGEST_RESTART = 60.0


class Restarter:
    """An engine that fails is started again, and `fault` says why until one runs well."""

    def __init__(
        self, keys: Keys, clock: Clock, rng: random.Random, on_change: Callable[[], None]
    ) -> None:
        self.fault: Problem | None = None
        self._keys = keys
        self._clock = clock
        self._rng = rng
        self._on_change = on_change
        self._engine: Engine | None = None
        # By journal, so that a store's messages never reach another store's.
        self._inboxes: dict[object, Inbox] = {}
        self._paused_until: float | None = None
        self._pause_changed = asyncio.Event()
        self._restart_now = asyncio.Event()

    def pause(self, seconds: float | None) -> None:
        """None ends a pause."""
        self._paused_until = None if seconds is None else self._clock.now() + seconds
        self._pause_changed.set()
        if self._engine:
            self._engine.pause(self._paused_until)

    def check_now(self) -> None:
        self._restart_now.set()
        if self._engine:
            self._engine.check_now()

    async def run(self, store: Store, *, resident: bool) -> None:
        settings, journal = store.data.settings, store.journal
        inbox = self._inboxes.setdefault(journal.path, Inbox())
        secrets: dict[Key, str | None] = {}
        failures = 0
        async with asyncio.TaskGroup() as background:
            while True:
                try:
                    if not secrets:
                        secrets = await in_thread(lambda: self._secrets(resident))
                        if resident:
                            background.create_task(inbox.listen(settings, secrets, self._clock))
                            background.create_task(in_thread(_warm_up))
                    client = Client(settings.base_url, settings.store, secrets[Key.API])
                    self._engine = Engine(*store, client, inbox, self._clock, self._rng)
                    # A task group that fails just as it is canceled raises only the failure, and
                    # this loop would then outlive Quit. `gather` always passes a cancellation on.
                    run = self._run_engine(self._engine, journal, resident)
                    (failure,) = await asyncio.gather(run, return_exceptions=True)
                    if failure:
                        raise failure
                except Exception as error:
                    self._set_fault(_problem_of(error), error)
                    try:
                        if _problem_of(error).cause is Cause.INTERNAL:
                            journal.check_structure()
                        journal.saved.set(LIVE, Live(resident=resident, fault=self.fault))
                    except JournalError:
                        journal.mark_unwritable(True)
                finally:
                    self._engine = None
                failures += 1
                self._restart_now.clear()
                delay = min(LONGEST_RESTART, 1 + pass_delay(failures, self._rng))
                await self._clock.wait(self._restart_now, delay)

    async def _run_engine(self, engine: Engine, journal: Journal, resident: bool) -> None:
        engine.pause(self._paused_until)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(engine.run(resident=resident))
            tasks.create_task(self._end_pauses())
            # An engine that fails at once must not make the fault flicker.
            await self._clock.sleep(3 if self.fault else 0)
            journal.mark_unwritable(False)
            self._set_fault(None)

    def _secrets(self, resident: bool) -> dict[Key, str | None]:
        secrets = {Key.API: self._keys.get(Key.API), Key.ABLY: None}
        if resident:
            with contextlib.suppress(KeyStoreError):
                secrets[Key.ABLY] = self._keys.get(Key.ABLY)
        return secrets

    async def _end_pauses(self) -> None:
        while True:
            self._pause_changed.clear()
            if self._paused_until is None:
                await self._pause_changed.wait()
            elif (left := self._paused_until - self._clock.now()) > 0:
                await self._clock.wait(self._pause_changed, min(left, 60))
            else:
                self.pause(None)

    def _set_fault(self, problem: Problem | None, error: Exception | None = None) -> None:
        if problem and problem != self.fault:
            log.error("%s", problem, exc_info=error if problem.cause is Cause.INTERNAL else None)
        self.fault = problem
        self._on_change()


def _warm_up() -> None:
    """Loads what the first upload would otherwise load while it, and the window, wait."""
    # What fails here fails again in the upload, and is reported then.
    with contextlib.suppress(OSError):
        warm_up()
    outcome_json()


def _problem_of(error: BaseException) -> Problem:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, AppError):
        return error.problem
    return Problem(
        Cause.INTERNAL,
        f"The app met a fault of its own ({type(error).__name__}), and is starting its work again.",
        "If this stays, save a support bundle and send it to support.",
    )
