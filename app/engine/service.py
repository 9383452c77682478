"""The one door through which the window and the command line reach the engine and the journal.

One process at a time runs a home's engine. Any other writes to the same journal, and tells that
process to look.
"""

import asyncio
import contextlib
import logging
import random
from collections.abc import AsyncGenerator, Callable, Collection, Coroutine, Mapping
from datetime import date
from typing import Any

from app.core.clock import Clock
from app.core.errors import AppError, Cause, JournalError, Problem, SettingsError
from app.core.outcomes import Outcome
from app.core.readings import DataType
from app.core.request import manual_request
from app.core.settings import Settings
from app.engine.journal import saved_values
from app.engine.journal.database import Database
from app.engine.journal.journal import Journal
from app.engine.journal.queries import Views
from app.engine.journal.sent_days import SentDays
from app.engine.preview import preview
from app.engine.status import attention
from app.engine.status.attention import Action, Attention
from app.engine.status.overview import Overview
from app.engine.store_data import StoreData
from app.engine.supervisor import Runner
from app.system.config import load_settings, save_settings
from app.system.home import Home
from app.system.instance import Instance
from app.system.keys import Key, Keys, OsKeys
from app.system.threads import in_thread

log = logging.getLogger(__name__)

PAUSE_SECONDS = 3600
CONFIG_LOOK = 60


class Service:
    """Its methods raise AppError, apart from `overview`, which reports trouble instead."""

    def __init__(
        self,
        home: Home,
        *,
        keys: Keys | None = None,
        clock: Clock | None = None,
        rng: random.Random | None = None,
    ) -> None:
        self.home = home
        self.keys = keys or OsKeys(home)
        self.clock = clock or Clock()
        # Set when another process asks this one to end.
        self.quit_asked = asyncio.Event()
        self.instance = Instance(home.folder, "engine")
        self._runner = Runner(self.keys, self.clock, rng or random.Random(), self._changed)
        self._observers: list[Callable[[], None]] = []
        self._opened: tuple[StoreData, Journal] | None = None
        # Why config.toml could not be read, when it was last tried.
        self._unread: Problem | None = None
        self._reload = asyncio.Event()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._standing_by = False
        self._loaded_stamp: object = None
        self._load()

    @property
    def settings(self) -> Settings | None:
        return self._opened[0].settings if self._opened else None

    @property
    def data(self) -> StoreData:
        return self._parts()[0]

    @property
    def views(self) -> Views:
        return Views(self._journal.db)

    @property
    def today(self) -> date:
        return self.clock.today(self.data.zone)

    @property
    def fault(self) -> Problem | None:
        """Why the engine cannot work, if it cannot."""
        if self._runner.fault or not self._standing_by:
            return self._runner.fault
        return saved_values.LIVE.get(self._journal.db).fault

    @property
    def resident_elsewhere(self) -> bool:
        """Whether another process runs an engine that is there to stay."""
        return self.instance.taken and saved_values.LIVE.get(self._journal.db).resident

    def subscribe(self, observer: Callable[[], None]) -> None:
        """It is called for every change, hundreds of times a second, and must only take note."""
        self._observers.append(observer)

    def start(self, *, resident: bool = True) -> None:
        """Run the engine once no other process does. A resident one also listens and checks."""
        self._spawn(self._serve(resident))

    async def stop(self) -> None:
        """Uploads in flight are dropped, and go again at the next start."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self.instance.release()
        if self._opened:
            self._journal.db.close()

    def overview(self, *, running: bool = True) -> Overview:
        broken = [attention.standing(self._unread)] if self._unread else []
        if self._opened is None:
            return Overview(None, broken if self.home.config.exists() else [])
        settings, db = self.data.settings, self._journal.db
        try:
            live = (
                saved_values.LIVE.get(db)
                if running and not self._runner.fault
                else saved_values.Live()
            )
            fault = self._runner.fault or live.fault
            faults = [attention.standing(fault)] if fault else []
            return Overview(
                settings.store,
                [*broken, *faults, *attention.gather(db, live, self.clock.now(), settings)],
                live.link.state,
                live.paused_until,
                self.views.unfinished(),
                self.views.last_success(),
            )
        except JournalError as error:
            return Overview(settings.store, [attention.standing(error.problem)])

    def resync(
        self, start: date, end: date, types: Collection[DataType], *, send_valid: bool = False
    ) -> str:
        """The new request's ID. Asking by hand also ends a pause."""
        request = manual_request(start, end, types, send_valid=send_valid)
        self._journal.add(request, today=self.today)
        self._say("resume")
        return request.request_id

    def preview(
        self, start: date, end: date, types: Collection[DataType], *, send_valid: bool = False
    ) -> AsyncGenerator[tuple[date, DataType, Outcome], None]:
        """What `resync` would do. It makes no journal where there is none."""
        db = self._journal.db
        ledger = SentDays(db) if db.file.exists() else None
        return preview(self.data, start, end, types, send_valid=send_valid, ledger=ledger)

    def retry(self, request_id: str) -> None:
        self._journal.retry(request_id)
        self._say("resume")

    def cancel(self, request_id: str) -> None:
        self._journal.cancel(request_id)
        self._say("look")

    def act(self, item: Attention, action: Action) -> None:
        journal = self._journal
        if action is Action.DISMISS:
            attention.dismiss(journal.db, item)
            self._changed()
        elif action is Action.CANCEL:
            journal.cancel_jobs(item.jobs)
        else:
            if action is Action.CONFIRM and item.problem.cause is Cause.UNCONFIRMED_MAPPING:
                attention.confirm_mapping(journal.db, self.data.settings)
            if action in (Action.SEND_ANYWAY, Action.CONFIRM):
                journal.approve(dict(zip(item.jobs, item.digests, strict=False)))
            else:
                journal.requeue(item.jobs, send_valid=action is Action.SEND_VALID)
        self._say("look" if item.jobs or action is Action.DISMISS else "check")

    def check_now(self) -> None:
        """Try all that waits, and ask the server what it lacks."""
        self._say("check")

    def pause(self) -> None:
        self._say("pause")

    def resume(self) -> None:
        self._say("resume")

    async def apply(
        self, settings: Settings | None, secrets: Mapping[Key, str | None] | None = None
    ) -> None:
        """Store keys and settings, and work by them from now on. A key of None is removed."""

        def save() -> None:
            # All or nothing: a new key must not be left beside an old address.
            with contextlib.ExitStack() as undo:
                for key, secret in (secrets or {}).items():
                    old = self.keys.get(key)
                    self.keys.set(key, secret)
                    undo.callback(self.keys.set, key, old)
                if settings:
                    save_settings(self.home.config, settings)
                undo.pop_all()

        await in_thread(save)
        self._load()
        self._reload.set()
        if not self.instance.held:
            await self.instance.tell("reload")

    async def ignore_code(self, kind: DataType, code: str) -> None:
        settings = self.data.settings
        source = getattr(settings, kind.section)
        source = source.model_copy(update={"ignore_codes": (*source.ignore_codes, code)})
        await self.apply(settings.model_copy(update={kind.section: source}))

    def _parts(self) -> tuple[StoreData, Journal]:
        if self._opened is None:
            assert self._unread
            raise SettingsError(self._unread.title, self._unread.remedy)
        return self._opened

    @property
    def _journal(self) -> Journal:
        return self._parts()[1]

    def _load(self) -> None:
        """Settings that cannot be read leave the earlier ones in force."""
        stamp = self._config_stamp()
        try:
            settings = load_settings(self.home.config)
            data = StoreData(settings, self.keys, self.home.cache, self.clock)
        except SettingsError as error:
            if self._opened and error.problem != self._unread:
                log.error("%s The earlier settings stay in force.", error.problem)
            self._unread, self._loaded_stamp = error.problem, None
        else:
            old = self._opened and self._journal
            file = self.home.journal(settings.store, settings.base_url)
            same = old if old and old.db.file == file else None
            self._opened = data, same or Journal(Database(file, self._changed), self.clock)
            self._unread, self._loaded_stamp = None, stamp
            if old and not same:
                old.db.close()
            self._reload.set()
        self._changed()

    def _config_stamp(self) -> object:
        try:
            stat = self.home.config.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size

    def _follow_config(self) -> None:
        """An integrator may edit the file while the app runs."""
        if self._config_stamp() != self._loaded_stamp:
            self._load()

    async def _serve(self, resident: bool) -> None:
        while not await self._claim():
            self._standing_by = True
            await self.clock.sleep(1)
            self._changed()
        self._standing_by = False
        while True:
            self._reload.clear()
            opened = self._opened
            async with asyncio.TaskGroup() as tasks:
                work = opened and tasks.create_task(self._runner.run(*opened, resident=resident))
                while not self._reload.is_set():
                    await self.clock.wait(self._reload, CONFIG_LOOK)
                    self._follow_config()
                if work:
                    work.cancel()
            if opened:
                opened[1].db.close()

    async def _claim(self) -> bool:
        try:
            return await self.instance.claim(self._hear)
        except AppError as error:
            self._runner.fault = error.problem
            return False

    def _say(self, word: str) -> None:
        if self.instance.held:
            self._hear(word)
        else:
            self._spawn(self.instance.tell(word))

    def _hear(self, word: str) -> None:
        self._follow_config()
        # The engine meets the same trouble with the journal, and reports it.
        with contextlib.suppress(JournalError):
            match word:
                case "quit":
                    self.quit_asked.set()
                case "reload":
                    self._reload.set()
                case "check":
                    self._runner.check_now()
                case "pause" | "resume":
                    self._runner.pause(PAUSE_SECONDS if word == "pause" else None)
        if self._opened:
            self._journal.db.follow()
        # An engine that is about to be replaced must not take up work under the old settings.
        if self._runner.engine and not self._reload.is_set():
            self._runner.engine.wake()
        self._changed()

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _changed(self) -> None:
        for observer in self._observers:
            observer()
