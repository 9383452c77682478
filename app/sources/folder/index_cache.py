"""What is known of the files, kept between runs. It holds names and numbers, no cell text."""

import contextlib
import json
import os
import threading
import time
import zlib
from array import array
from collections.abc import Iterable, Mapping
from datetime import date
from datetime import time as time_of_day
from hashlib import sha256
from pathlib import Path
from typing import Any

from app import __version__
from app.sources.folder.checksum import Checksum
from app.sources.folder.entry import Entry
from app.sources.tables.date_column import TimeSpan
from app.sources.tables.table import RowsByDay

_FORMAT = 2
_KEEP_SECONDS = 90 * 86400


class IndexCache:
    """Whatever goes wrong here costs only the time to read a file again."""

    def __init__(self, folder: Path | None, identity: str) -> None:
        self._folder = folder
        self._identity = f"{__version__} {_FORMAT} {identity}"

    def entries(self) -> dict[str, Entry]:
        header, _ = self._load("")
        return {name: _decoded(*stored) for name, stored in header.items()}

    def save_entries(self, entries: Mapping[str, Entry]) -> None:
        self._save("", {name: _encoded(entry) for name, entry in entries.items()}, [])
        with contextlib.suppress(OSError):
            for path in self._folder.glob("*.days*") if self._folder else ():
                if time.time() - path.stat().st_mtime > _KEEP_SECONDS:
                    path.unlink()

    def row_index(self, name: str, stamp: str) -> tuple["array[int]", RowsByDay] | None:
        """The offset of each row of a large text file, and the rows of each day."""
        header, body = self._load(name)
        if header.get("stamp") != stamp:
            return None
        arrays = []
        for size in header["sizes"]:
            arrays.append(numbers := array("I"))
            numbers.frombytes(body[: size * numbers.itemsize])
            body = body[size * numbers.itemsize :]
        days = [date.fromordinal(day) if day else None for day in header["days"]]
        return arrays[0], dict(zip(days, arrays[1:], strict=True))

    def save_row_index(
        self, name: str, stamp: str, offsets: "array[int]", rows_by_day: RowsByDay
    ) -> None:
        arrays = [offsets, *rows_by_day.values()]
        days = [day and day.toordinal() for day in rows_by_day]
        header = {"stamp": stamp, "days": days, "sizes": list(map(len, arrays))}
        self._save(name, header, [numbers.tobytes() for numbers in arrays])

    def _path(self, name: str) -> Path | None:
        digest = sha256(f"{self._identity}\n{name}".encode(errors="replace")).hexdigest()
        return self._folder / f"{digest[:24]}.days" if self._folder else None

    def _load(self, name: str) -> tuple[dict[str, Any], memoryview]:
        """A cache file is a checksum, a line of JSON, and then arrays of numbers."""
        with contextlib.suppress(OSError):
            stored = path.read_bytes() if (path := self._path(name)) else b""
            view, end = memoryview(stored), stored.find(b"\n", 4)
            if end > 0 and zlib.crc32(view[4:]).to_bytes(4) == stored[:4]:
                return json.loads(stored[4:end]), view[end + 1 :]
        return {}, memoryview(b"")

    def _save(self, name: str, header: Mapping[str, Any], body: Iterable[bytes]) -> None:
        if not (path := self._path(name)):
            return
        content = b"".join([json.dumps(header).encode(), b"\n", *body])
        draft = path.with_suffix(f".days-{os.getpid()}-{threading.get_ident()}")
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(zlib.crc32(content).to_bytes(4) + content)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)


def _encoded(entry: Entry) -> list[Any]:
    """The file's own facts, and a row for each of its days."""
    facts = [
        entry.stamp,
        entry.base_stamp,
        entry.ambiguous_date_order,
        entry.ends_with_line_end,
        entry.last_row_day and entry.last_row_day.toordinal(),
        entry.checksum,
        entry.growing_from.toordinal(),
    ]
    days = [
        [day.toordinal(), entry.appended.get(day), *map(str, entry.times.get(day, ()))]
        for day in entry.days
    ]
    return [facts, days]


def _decoded(facts: list[Any], rows: list[list[Any]]) -> Entry:
    stamp, base_stamp, ambiguous, line_end, last_row_day, checksum, growing_from = facts
    days = {date.fromordinal(day): (appended, span) for day, appended, *span in rows}
    return Entry(
        stamp,
        base_stamp,
        frozenset(days),
        ambiguous,
        {
            day: TimeSpan(*map(time_of_day.fromisoformat, span))
            for day, (_, span) in days.items()
            if span
        },
        line_end,
        last_row_day and date.fromordinal(last_row_day),
        checksum and Checksum(*checksum),
        {day: appended for day, (appended, _) in days.items() if appended},
        date.fromordinal(growing_from),
    )
