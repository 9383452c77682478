"""The one door through which the window and the command line reach the engine and the journal."""

import asyncio
import contextlib
import random
import shutil
from collections.abc import AsyncGenerator, Callable, Collection, Mapping, Sequence
from datetime import date, tzinfo
from functools import partial
from pathlib import Path

from app.core.clock import Clock
from app.core.day_status import DayStatus
from app.core.errors import JournalError, Problem
from app.core.outcomes import Outcome
from app.core.questions import Change
from app.core.readings import DataType
from app.core.request import manual_days, manual_request
from app.core.settings import Settings
from app.engine.active_settings import ActiveSettings
from app.engine.catchup import findings
from app.engine.catchup.findings import CheckSummary
from app.engine.catchup.forecast import DaysByType, Forecast
from app.engine.journal.journal import Journal
from app.engine.journal.queries import JobView, Views
from app.engine.journal.request_view import RequestView
from app.engine.restarter import Restarter
from app.engine.status import attention, diagnostics, support_bundle
from app.engine.status.actions import carry_out
from app.engine.status.attention import Action, Attention, standing
from app.engine.status.gap_reports import days_by_type_lines
from app.engine.status.live import LIVE, Live
from app.engine.status.monitor import monitor_if_set_up
from app.engine.status.overview import Health, Overview, overview_of
from app.engine.status.verdict import Verdict
from app.engine.store_data import StoreData
from app.engine.supervisor import Command, Supervisor
from app.engine.trial import ChangedDay, Trial
from app.system.config import change_settings, save_settings, with_changes
from app.system.home import Home
from app.system.instance import Instance
from app.system.keys import Key, Keys, OsKeys
from app.system.threads import in_thread

# The values that pass through the door.
__all__ = [
    "Action",
    "Attention",
    "ChangedDay",
    "CheckSummary",
    "DaysByType",
    "Forecast",
    "Health",
    "JobView",
    "Overview",
    "RequestView",
    "Service",
    "Trial",
    "Verdict",
    "Views",
    "days_by_type_lines",
    "standing",
]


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
        self.instance = Instance(home.folder, "engine")
        self._observers: list[Callable[[], None]] = []
        self._active = ActiveSettings(home, self.keys, self.clock, self._changed)
        restarter = Restarter(self.keys, self.clock, rng or random.Random(), self._changed)
        monitor = partial(monitor_if_set_up, self.keys, self.overview, self.clock)
        self._supervisor = Supervisor(
            self.instance, self._active, restarter, monitor, self.clock, self._changed
        )

    # Running

    def start(self, *, resident: bool = True) -> None:
        """Run the engine once no other process does. A resident one also listens and checks."""
        self._supervisor.start(resident=resident)

    async def stop(self) -> None:
        """Uploads in flight are dropped, and go again at the next start."""
        await self._supervisor.stop()

    def subscribe(self, observer: Callable[[], None]) -> None:
        """It is called for every change, hundreds of times a second, and must only take note."""
        self._observers.append(observer)

    @property
    def quit_asked(self) -> asyncio.Event:
        """Set when another process asks this one to end."""
        return self._supervisor.quit_asked

    @property
    def resident_elsewhere(self) -> bool:
        """Whether another process runs an engine that is there to stay."""
        return self.instance.taken and self._journal.saved.get(LIVE).resident

    # Settings

    @property
    def settings(self) -> Settings | None:
        return self._active.store.data.settings if self._active.store else None

    def require_settings(self) -> Settings:
        return self._data.settings

    @property
    def zone(self) -> tzinfo:
        return self._data.zone

    @property
    def today(self) -> date:
        return self.clock.today(self.zone)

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
        self._active.load()
        self._supervisor.send(Command.RELOAD)

    async def change_settings(self, changes: Sequence[Change]) -> None:
        """Edits the file as it is now, so that a recent edit by hand is kept."""
        await in_thread(partial(change_settings, self.home.config, changes))
        await self.apply(None)

    async def trial(self, settings: Settings, keys: Keys | None = None) -> Trial:
        """For settings that may not have been saved yet."""
        data = await in_thread(
            partial(StoreData.open, settings, keys or self.keys, self.home.cache, self.clock)
        )
        return self._trial_of(data)

    def discard_unused_cache(self) -> None:
        """Trials index the folders for the first catch-up. With no settings, there will be none."""
        if not self.home.config.exists():
            shutil.rmtree(self.home.cache, ignore_errors=True)

    # How things stand

    @property
    def views(self) -> Views:
        return self._journal.views

    @property
    def fault(self) -> Problem | None:
        """Why the engine cannot work, if it cannot."""
        return self._supervisor.fault

    def overview(self, *, running: bool = True) -> Overview:
        broken = [standing(self._active.problem)] if self._active.problem else []
        if self._active.store is None:
            return Overview(None, broken if self.home.config.exists() else [])
        settings, journal, own_fault = (
            self._data.settings,
            self._journal,
            self._supervisor.own_fault,
        )
        try:
            live = journal.saved.get(LIVE) if running and not own_fault else Live()
            fault = own_fault or live.fault or journal.write_fault(running=running)
            faults = [standing(fault)] if fault else []
            found = attention.gather(journal, live, self.clock.now())
            return overview_of(journal, live, settings, self.today, [*broken, *faults, *found])
        except JournalError as error:
            return Overview(settings.store, [standing(error.problem)])

    def days(self, first: date, last: date) -> list[DayStatus]:
        return self._journal.days.between(first, last, self._data.sources)

    def oldest_day_sent(self) -> date | None:
        return self._journal.days.oldest_sent()

    def check_all(self) -> AsyncGenerator[Verdict, None]:
        return diagnostics.check_all(self._active, self.home, self.keys, self.clock)

    async def check_server(self, settings: Settings, api_key: str | None) -> Verdict:
        return await diagnostics.check_server(settings, api_key)

    async def check_ably(
        self, settings: Settings, ably_key: str | None, api_key: str | None
    ) -> Verdict:
        return await diagnostics.check_ably(settings, ably_key, api_key)

    async def check_monitor(self, settings: Settings, ping_url: str | None) -> Verdict:
        return await diagnostics.check_monitor(settings, ping_url)

    async def write_bundle(self, file: Path) -> None:
        # Checking also reads the keys, by which the bundle knows what to hide.
        verdicts = [verdict async for verdict in self.check_all()]
        await support_bundle.write(file, self.home, self._active.store, verdicts, self.overview())

    async def export_csv(self, file: Path, request_id: str, jobs: Sequence[JobView]) -> None:
        await in_thread(partial(support_bundle.export_csv, file, [(request_id, jobs)]))

    # Work

    def resync(
        self, start: date, end: date, types: Collection[DataType], *, send_valid: bool = False
    ) -> str:
        """The new request's ID. Asking by hand also ends a pause."""
        request = manual_request(start, end, types, send_valid=send_valid)
        self._journal.requests.add(request, today=self.today)
        self._supervisor.send(Command.RESUME)
        return request.request_id

    def preview(
        self, start: date, end: date, types: Collection[DataType], *, send_valid: bool = False
    ) -> AsyncGenerator[tuple[date, DataType, Outcome], None]:
        """What `resync` would do."""
        days = manual_days(start, end)
        return self._trial_of(self._data).preview(days, types, send_valid=send_valid)

    async def preview_changes(
        self, changes: Sequence[Change], kind: DataType, days: Collection[date]
    ) -> dict[date, Outcome]:
        """What would come of these days if the settings were changed so."""
        settings = with_changes(self._data.settings, changes, self.home.folder)
        return await (await self.trial(settings)).outcomes(kind, days)

    def retry(self, request_id: str) -> None:
        self._journal.requests.retry(request_id)
        self._supervisor.send(Command.RESUME)

    def cancel(self, request_id: str) -> None:
        self._journal.requests.cancel(request_id)
        self._supervisor.send(Command.LOOK)

    def act(self, item: Attention, action: Action) -> None:
        carry_out(action, item, self._journal, self._data.settings)
        self._changed()
        retries_everything = action is Action.RETRY and not item.jobs
        self._supervisor.send(Command.CHECK if retries_everything else Command.LOOK)

    def send_unproved(self, days: DaysByType) -> str:
        """Sends exactly these days and types, over what the server has. The new request's ID."""
        request_id = findings.send_unproved(self._journal, days)
        self._supervisor.send(Command.RESUME)
        return request_id

    def set_aside_unproved(self, days: DaysByType) -> None:
        findings.set_aside(self._journal, days)
        self._changed()

    def last_check(self) -> CheckSummary | None:
        """What the latest check of the server found. None until one has ended."""
        return self._journal.saved.get(findings.LAST_CHECK)

    def check_now(self) -> None:
        """Try all that waits, and ask the server what it lacks."""
        self._supervisor.send(Command.CHECK)

    def pause(self) -> None:
        self._supervisor.send(Command.PAUSE)

    def resume(self) -> None:
        self._supervisor.send(Command.RESUME)

    @property
    def _data(self) -> StoreData:
        return self._active.require().data

    @property
    def _journal(self) -> Journal:
        return self._active.require().journal

    def _trial_of(self, data: StoreData) -> Trial:
        """It makes no journal where there is none, and knows nothing of another store's."""
        path = self.home.journal(data.settings.store, data.settings.base_url)
        store = self._active.store
        known = store and store.journal.path == path and path.exists()
        return Trial(data, self._journal if known else None, self.clock)

    def _changed(self) -> None:
        for observer in self._observers:
            observer()
