"""The settings in force, with the sources and the journal that go with them."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from app.core.clock import Clock
from app.core.errors import Problem, SettingsError
from app.engine.journal.journal import Journal
from app.engine.store_data import StoreData
from app.system.config import load_settings
from app.system.home import Home
from app.system.keys import Keys

log = logging.getLogger(__name__)


class Store(NamedTuple):
    data: StoreData
    journal: Journal


class ActiveSettings:
    def __init__(self, home: Home, keys: Keys, clock: Clock, on_change: Callable[[], None]) -> None:
        # None until config.toml has been read once. Each successful load makes a new one.
        self.store: Store | None = None
        # Why config.toml could not be read, when it was last tried.
        self.problem: Problem | None = None
        self._home = home
        self._keys = keys
        self._clock = clock
        self._on_change = on_change
        self._loaded_stamp: object = None
        self.load()

    def require(self) -> Store:
        if self.store is None:
            assert self.problem
            raise SettingsError(self.problem.title, self.problem.remedy)
        return self.store

    def load(self) -> None:
        """Settings that cannot be read leave the earlier ones in force."""
        stamp = self._stamp()
        try:
            settings = load_settings(self._home.config)
            data = StoreData.open(settings, self._keys, self._home.cache, self._clock)
        except SettingsError as error:
            if self.store and error.problem != self.problem:
                log.error("%s The earlier settings stay in force.", error.problem)
            self.problem, self._loaded_stamp = error.problem, None
        else:
            path = self._home.journal(settings.store, settings.base_url)
            journal = self.store.journal if self.store else None
            if journal is None or journal.path != path:
                if journal:
                    journal.close()
                journal = Journal(path, self._clock, self._on_change)
            self.store = Store(data, journal)
            self.problem, self._loaded_stamp = None, stamp
        self._on_change()

    def load_if_changed(self) -> None:
        """An integrator may edit the file while the app runs."""
        if self._stamp() != self._loaded_stamp:
            self.load()

    def _stamp(self) -> object:
        try:
            stat = self._home.config.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size
