"""The settings and keys as they stand in the dialog, until they are saved."""

import contextlib
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from app.core.errors import Problem, SettingsError
from app.core.readings import DataType
from app.core.settings import Settings
from app.engine.service import Service, Trial
from app.system.config import config_text, load_settings, validate_settings
from app.system.keys import Key, MemoryKeys, clean_secret
from app.system.threads import in_thread

# Part of config.toml. A value of None stands for a setting that is left out.
Table = dict[str, Any]

_STORE = ("store", "base_url", "timezone")
_LABELS = {
    "store": "The store ID",
    "base_url": "The server address",
    "timezone": "The time zone",
    "auth_url": "The token address",
    "endpoint": "The Ably address",
}
_UNASKED = {
    Key.API: "The stored API key has not been used with this server address. "
    "Press Test on the Store page to send it there, or enter another key.",
    Key.ABLY: "The stored Ably key has not been used with this Ably address. "
    "Press Test to send it there, or enter another key.",
    Key.ODBC: "The stored password has not been used with this connection. "
    "Press Test under Store data to send it there, or enter another password.",
}


class Draft:
    def __init__(self, service: Service) -> None:
        self.service = service
        # What each key's box holds. None asks for the stored key to be removed.
        self.typed: dict[Key, str | None] = {}
        self.saved: Settings | None = None
        self.broken: Problem | None = None
        # A file dialog that starts on a dead share hangs, so it starts only where reading worked.
        self.reachable: Path | None = None
        self._collect: Callable[[], Table] = dict
        self._untouched: Table = {}
        config = service.home.config
        try:
            self.saved = load_settings(config)
        except SettingsError as error:
            self.broken = error.problem if config.exists() else None
            # The settings in force are whole, where the file may be readable only in part.
            self.saved = service.settings
        self.start = _table_of(self.saved) if self.saved else _salvage(config)
        self._allowed = set(_destinations(self.saved)) if self.saved else set()

    def source_start(self, kind: DataType) -> Table:
        return self.start.get(kind.section) or {}

    def follow(self, collect: Callable[[], Table]) -> None:
        """`collect` returns the pages' values. Call this before any edit, to record the start."""
        self._collect = collect
        self._untouched = collect()

    @property
    def is_edited(self) -> bool:
        typed = any(secret != "" for secret in self.typed.values())
        return typed or self._collect() != self._untouched

    def settings(self, *parts: str) -> Settings:
        """The store with the named parts, or else everything. Raises SettingsError.

        Edits are laid over the file as it is now, so a setting that was not touched stays exactly
        as it is, even one that has changed since the dialog opened.
        """
        present = self.start if self.saved else {}
        with contextlib.suppress(SettingsError):
            present = _table_of(load_settings(self.service.home.config))
        table = _edited(present, self._untouched if self.saved else {}, self._collect())
        if parts:
            table = {name: value for name, value in table.items() if name in (*_STORE, *parts)}
        try:
            Settings.model_validate(table)
        except ValidationError as error:
            raise SettingsError(_reworded(error.errors()[0])) from None
        return validate_settings(table, self.service.home.folder)

    def secrets(self) -> dict[Key, str | None]:
        return {
            key: typed and clean_secret(key, typed)
            for key, typed in self.typed.items()
            if typed != ""
        }

    async def stored(self, key: Key) -> str | None:
        return await in_thread(partial(self.service.keys.get, key))

    def allow(self, key: Key, settings: Settings) -> None:
        """The person has asked for the stored key to be tried where these settings send it."""
        self._allowed.update(pair for pair in _destinations(settings) if pair[0] is key)

    async def require_consent(self, key: Key, settings: Settings) -> None:
        """Raises SettingsError if these settings would send a stored key somewhere new."""
        if (typed := self.typed.get(key, "")) != "":
            if typed:
                clean_secret(key, typed)
            return
        new = any(to is key for to, _ in set(_destinations(settings)) - self._allowed)
        if new and await self.stored(key):
            raise SettingsError(_UNASKED[key])

    async def secret(self, key: Key, settings: Settings) -> str | None:
        """The key to use with these settings: the one typed, or else the one stored."""
        await self.require_consent(key, settings)
        if (typed := self.typed.get(key, "")) != "":
            return typed and clean_secret(key, typed)
        return await self.stored(key)

    async def data(self, settings: Settings) -> Trial:
        odbc = any(source.odbc for source in settings.sources.values())
        keys = MemoryKeys({Key.ODBC: await self.secret(Key.ODBC, settings) if odbc else None})
        return await self.service.trial(settings, keys)


def _table_of(settings: Settings) -> Table:
    """A source's defaults are left out, since nothing is proposed for a setting that is given."""
    sources = {
        kind.section: source.model_dump(mode="json", exclude_unset=True)
        for kind, source in settings.sources.items()
    }
    return settings.model_dump(mode="json") | sources


def _destinations(settings: Settings) -> Iterator[tuple[Key, str | None]]:
    yield Key.API, settings.base_url
    yield Key.ABLY, settings.ably.endpoint
    for source in settings.sources.values():
        if source.odbc:
            yield Key.ODBC, source.odbc


def _edited(present: Table, before: Table, after: Table) -> Table:
    table = dict(present)
    for name in [*after, *(before.keys() - after.keys())]:
        old, new = before.get(name), after.get(name)
        if isinstance(new, dict) and new != old:
            inner = table.get(name)
            table[name] = _edited(inner or {}, old if inner and old else {}, new)
        elif new != old:
            table[name] = new
    return {name: value for name, value in table.items() if value is not None}


def _reworded(error: ErrorDetails) -> str:
    name = str(error["loc"][-1])
    if name == "odbc":
        return "Take the password out of the connection, and type it in the Password box."
    if name == "store":
        return "Enter the store's ID at BuyerKiosk, such as pc80586."
    label = _LABELS.get(name, f"The {name.replace('_', ' ')} source")
    return f"{label} {error['msg'].removeprefix('Value error, ')}."


def _salvage(config: Path) -> Table:
    """What can be shown of a file that is not valid. The pages' own checks find the rest."""
    try:
        text = config_text(config)
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            # Past a broken line, nobody can tell which section a setting is in.
            found = re.search(r"at line (\d+)", str(error))
            whole = text.split("\n")[: int(found[1]) - 1 if found else -1]
            table = tomllib.loads("".join(f"{line}\n" for line in whole))
    except (SettingsError, tomllib.TOMLDecodeError):
        return {}
    try:
        Settings.model_validate(table)
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] not in ("missing", "value_error"):
                *section, name = map(str, fault["loc"][:2])
                (table[section[0]] if section else table).pop(name, None)
    return table
