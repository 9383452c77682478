"""The files on a generated store's PC: its daily exports and the app's settings."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import tomlkit

from app.practice.contract import BUYS, DAILY_CLOSE, ID_FIELDS, SALES

if TYPE_CHECKING:
    from app.practice.server import PracticeServer

TIMEZONE = "America/Chicago"
FOLDERS = {SALES: "sales", BUYS: "buys", DAILY_CLOSE: "closes"}
LINE_HEADERS = ("date", "code", "description", "quantity", "price", "cost", *ID_FIELDS)
_EVENING = time(21, 30)

Sections = dict[str, dict[str, Any]]


def write_export(
    folder: Path, kind: str, day: date, headers: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    writer = csv.writer(content := io.StringIO())
    writer.writerow(headers)
    writer.writerows(rows)
    write_text(folder, kind, day, ".csv", content.getvalue())


def write_text(folder: Path, kind: str, day: date, suffix: str, content: str) -> None:
    path = folder / FOLDERS[kind] / f"{FOLDERS[kind]}-{day}{suffix}"
    path.write_bytes(content.encode())
    written = datetime.combine(day, _EVENING, ZoneInfo(TIMEZONE)).timestamp()
    os.utime(path, (written, written))


def sections(folder: Path, more: Mapping[str, Mapping[str, Any]]) -> Sections:
    """The three sources' tables of config.toml: each one's path, and `more` for its data type."""
    return {
        section: {"path": str(folder.resolve() / FOLDERS[kind]), **more.get(kind, {})}
        for kind, section in ((SALES, "sales"), (BUYS, "buys"), (DAILY_CLOSE, "daily_close"))
    }


def write_config(
    home_folder: Path, server: "PracticeServer", exports_folder: Path, **settings: object
) -> Path:
    """Each of `settings` adds or replaces a top-level key or table. None leaves it out."""
    config = {
        "store": server.store,
        "base_url": server.base_url,
        "timezone": TIMEZONE,
        "ably": {"endpoint": server.ably.endpoint},
        **sections(exports_folder, {}),
        **settings,
    }
    home_folder.mkdir(parents=True, exist_ok=True)
    path = home_folder / "config.toml"
    kept = {key: value for key, value in config.items() if value is not None}
    path.write_text(tomlkit.dumps(kept), encoding="utf-8")
    return path
