"""Reading and writing config.toml."""

import difflib
import os
import tomllib
from collections.abc import Mapping, MutableMapping
from datetime import tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from app.core.decoding import decode
from app.core.errors import SettingsError
from app.core.readings import DataType
from app.core.settings import AblySettings, CloseSettings, LineSettings, Settings
from app.core.text import plain

MAX_CONFIG_BYTES = 1024 * 1024
_SECTIONS: dict[str, type[BaseModel]] = {
    "at the top of the file, above any [section]": Settings,
    "under [sales] or [buys]": LineSettings,
    "under [daily_close]": CloseSettings,
    "under [ably]": AblySettings,
}


def load_settings(file: Path) -> Settings:
    try:
        table = tomllib.loads(config_text(file))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{file} cannot be read: {error}.",
            "Mend that line. A Windows path goes in single quotes: 'C:\\POS'.",
        ) from None
    return validate_settings(table, file.parent)


def validate_settings(table: Mapping[str, Any], folder: Path) -> Settings:
    """Settings whose paths are absolute; relative ones start at `folder`."""
    try:
        settings = Settings.model_validate(table)
    except ValidationError as error:
        raise SettingsError(" ".join(map(_explain, error.errors()[:5]))) from None
    anchored = {
        kind.section: source.model_copy(
            update={
                name: folder / place
                for name in ("path", "sqlite")
                if (place := getattr(source, name))
            }
        )
        for kind, source in settings.sources.items()
    }
    return settings.model_copy(update=anchored)


def save_settings(file: Path, settings: Settings) -> None:
    """Changes only what differs, so that an integrator's comments and relative paths stay."""
    import tomlkit

    new = settings.model_dump(mode="json", exclude_defaults=True)
    draft = file.with_suffix(".new")
    try:
        try:
            old = load_settings(file).model_dump(mode="json", exclude_defaults=True)
            document = tomlkit.parse(config_text(file))
        except SettingsError:
            old, document = {}, tomlkit.document()
            if file.exists():
                file.with_suffix(".unreadable.toml").write_bytes(file.read_bytes())
        _update(document, old, new)
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline="") as out:
            out.write(tomlkit.dumps(document))
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)
    except OSError as error:
        raise SettingsError(
            f"The settings could not be saved: {error.strerror}.",
            "The earlier settings are unchanged. Close any program that has config.toml open, "
            "and try again.",
        ) from None


def zone_of(settings: Settings) -> tzinfo:
    if settings.timezone:
        return ZoneInfo(settings.timezone)
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):
        raise SettingsError(
            "This PC's time zone is not known.", 'Set it, as in timezone = "America/Chicago".'
        ) from None


def config_text(file: Path) -> str:
    try:
        with file.open("rb") as source:
            data = source.read(MAX_CONFIG_BYTES + 1)
    except FileNotFoundError:
        raise SettingsError(
            f"POS Catchup is not set up: there is no {file}.",
            "Run pos-catchup to set it up, or write that file.",
        ) from None
    except OSError as error:
        raise SettingsError(f"{file} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_CONFIG_BYTES:
        raise SettingsError(f"{file} is larger than 1 MB, so it is not a settings file.")
    text = decode(data)
    if text is None:
        raise SettingsError(f"{file} is not text.", "Save it as UTF-8.")
    return str(text)


def _update(table: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    for name in old.keys() - new.keys():
        del table[name]
    for name, value in new.items():
        if isinstance(value, dict) and name in old:
            _update(table[name], old[name], value)
        elif value != old.get(name):
            table[name] = value


def _explain(error: ErrorDetails) -> str:
    *tables, name = [plain(str(part), 40) for part in error["loc"]] or ["config.toml"]
    section = name in (kind.section for kind in DataType) and not tables
    where = f"[{name}]" if section else ".".join([*tables, name])
    if error["type"] == "missing":
        return f"The setting {where} is missing."
    if error["type"] == "extra_forbidden":
        section_of = {
            key: section
            for section, model in reversed(_SECTIONS.items())
            for key in model.model_fields
        }
        if name in section_of:
            return f"The setting {name} belongs {section_of[name]}."
        near = difflib.get_close_matches(name.lower(), section_of, n=1)
        return f"There is no setting {where}." + (f" Did you mean {near[0]}?" if near else "")
    reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"The setting {where} {reason}."
