"""The files on a generated store's PC: its daily exports and the app's settings."""

import csv
import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import tomlkit

from app.practice.contract import BUYS, DAILY_CLOSE, ID_FIELDS, SALES

if TYPE_CHECKING:
    from app.practice.server import PracticeServer

TIMEZONE = "America/Chicago"
FOLDERS = {SALES: "sales", BUYS: "buys", DAILY_CLOSE: "closes"}
LINE_HEADERS = ("date", "code", "description", "quantity", "price", "cost", *ID_FIELDS)
_EVENING = time(21, 30)


def write_export(
    folder: Path, kind: str, day: date, headers: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    path = folder / FOLDERS[kind] / f"{FOLDERS[kind]}-{day}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(headers)
        writer.writerows(rows)
    written = datetime.combine(day, _EVENING, ZoneInfo(TIMEZONE)).timestamp()
    os.utime(path, (written, written))


def write_config(
    home_folder: Path, server: "PracticeServer", exports_folder: Path, **settings: object
) -> Path:
    """Each of `settings` adds or replaces a top-level key or table. None leaves it out."""
    exports = exports_folder.resolve()
    config = {
        "store": server.store,
        "base_url": server.base_url,
        "timezone": TIMEZONE,
        "ably": {"endpoint": server.ably.endpoint},
        "sales": {"path": str(exports / FOLDERS[SALES])},
        "buys": {"path": str(exports / FOLDERS[BUYS])},
        "daily_close": {"path": str(exports / FOLDERS[DAILY_CLOSE])},
        **settings,
    }
    home_folder.mkdir(parents=True, exist_ok=True)
    path = home_folder / "config.toml"
    kept = {key: value for key, value in config.items() if value is not None}
    path.write_text(tomlkit.dumps(kept), encoding="utf-8")
    return path
