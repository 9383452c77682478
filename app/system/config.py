"""Reading and writing config.toml."""

import contextlib
import difflib
import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from datetime import tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from app.core.decoding import decode
from app.core.errors import Cause, Problem, Setting, SettingsError
from app.core.odbc_string import has_password
from app.core.questions import Change
from app.core.readings import DataType
from app.core.same_rows import read_same_rows
from app.core.settings import AblySettings, CloseSettings, LineSettings, Settings
from app.core.text import plain
from app.system.config_edit import Edit, apply_edits, edited_text, edits_between

MAX_CONFIG_BYTES = 1024 * 1024
_SECTIONS: dict[str, type[BaseModel]] = {
    "at the top of the file, above any [section]": Settings,
    "under [sales] or [buys]": LineSettings,
    "under [daily_close]": CloseSettings,
    "under [ably]": AblySettings,
}


def load_settings(file: Path) -> Settings:
    return _settings_of(_parse(file, config_text(file)), file.parent)


def validate_settings(table: Mapping[str, Any], folder: Path) -> Settings:
    """For settings that a person is entering, which may not add a password to the file."""
    settings = _settings_of(table, folder)
    if problem := password_problem(settings):
        raise SettingsError(problem.title, "Take it out, and type it in the Password box.")
    return settings


def password_problem(settings: Settings) -> Problem | None:
    """A file with this problem still loads: the store's uploads must not stop over it."""
    for kind, source in settings.sources.items():
        if has_password(source.odbc or ""):
            return Problem(
                Cause.SETTINGS,
                f"{kind.label}: the ODBC connection holds a password, which anyone at this PC "
                "can read.",
                "Take it out, and store it with `pos-catchup set-key odbc`.",
                setting=Setting.ODBC_PASSWORD,
            )
    return None


def with_changes(settings: Settings, changes: Iterable[Change], folder: Path) -> Settings:
    """What the settings would be after `change_settings`. Relative paths start at `folder`."""
    table = _table_of(settings)
    apply_edits(table, changes)
    return _settings_of(table, folder)


def change_settings(file: Path, changes: Iterable[Change]) -> None:
    """Edits the file as it is now, so that nobody's recent edit is undone. All or nothing."""
    text = config_text(file)
    _parse(file, text)
    _write(file, text, changes)


def save_settings(file: Path, settings: Settings) -> None:
    """Changes only what differs, so that an integrator's comments and relative paths stay."""
    try:
        text = config_text(file)
        old = _table_of(_settings_of(_parse(file, text), file.parent))
    except SettingsError:
        text, old = "", {}
        with _saving():
            if file.exists():
                file.with_suffix(".unreadable.toml").write_bytes(file.read_bytes())
    _write(file, text, edits_between(old, _table_of(settings)))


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


def _parse(file: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{file} cannot be read: {error}.",
            "Fix that line. A Windows path goes in single quotes: 'C:\\POS'.",
        ) from None


def _table_of(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", exclude_defaults=True)


def _settings_of(table: Mapping[str, Any], folder: Path) -> Settings:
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
    settings = settings.model_copy(update=anchored)
    if settings.sales and settings.buys and read_same_rows(settings.sales, settings.buys):
        raise SettingsError(
            "Sales and buys would read the same rows, so sales would be stored as buys.",
            "Give each its own file, folder or query, with neither folder inside the other. "
            "For one list of items, choose a different date column for each.",
        )
    return settings


def _write(file: Path, text: str, edits: Iterable[Edit]) -> None:
    """Replaces the file with the edited text, in one step, if that text is valid."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = edited_text(text.replace("\r\n", "\n"), edits)
    _settings_of(_parse(file, text), file.parent)
    draft = file.with_suffix(".new")
    with _saving():
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline=line_end) as out:
            out.write(text)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)


@contextlib.contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingsError(
            f"The settings could not be saved: {error.strerror}.",
            "The earlier settings are unchanged. Close any program that has config.toml open, "
            "and try again.",
        ) from None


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
