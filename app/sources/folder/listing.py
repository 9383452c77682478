"""The files of a source, and whether each has been left alone long enough to be read."""

import os
import re
import stat
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from app.core.clock import Clock
from app.core.text import plain
from app.sources.errors import GrowingError, ReadError, TooBigError, explain
from app.sources.folder.file_names import Period, period_of
from app.sources.formats.suffixes import SUFFIXES

MOST_FILES = 100_000
# Seconds without a change: before any file is read, and before one that was seen growing is.
QUIET = 1.0
QUIET_AFTER_GROWING = 5.0
_AHEAD = 600
_GLANCE = 0.02
_NEVER_READ = re.compile(r"\.(part(ial)?|te?mp|crdownload|bak|old|log|pdf|zip|docx?|jpe?g|png)")
_SYSTEM = re.compile(r"~\$|\.|\$recycle\.bin$|system volume information$|__macosx$", re.IGNORECASE)


class File(NamedTuple):
    location: str
    # Its path below the source's folder, for people.
    name: str
    stamp: str
    size: int
    modified: float
    period: Period | None

    @property
    def path(self) -> Path:
        return Path(self.location)


class Listing(NamedTuple):
    files: list[File]
    # Files of a type that is not read.
    others: list[File]
    # Folders that cannot be listed, and files that cannot be looked at.
    closed: list[tuple[File, ReadError]]
    # Folders with nothing in them, which is how a share looks when it is not mounted.
    empty: list[File]


def stamp_of(status: os.stat_result) -> str:
    # A copy can restore the modification time, but not the change time, which Windows lacks.
    changed = 0 if os.name == "nt" else status.st_ctime_ns
    return f"{status.st_size} {status.st_mtime_ns} {changed}"


def list_files(root: Path, order: str, *, any_number: bool) -> Listing:
    """With `any_number`, it takes no suffix, one like .001 and a till's own too. Raises OSError."""
    listing = Listing([], [], [], [])

    def described(location: str, name: str, status: os.stat_result | None) -> File:
        name = plain(name, 1000)
        facts = (stamp_of(status), status.st_size, status.st_mtime) if status else ("", 0, 0.0)
        return File(location, name, *facts, period_of(name, order))

    def walk(folder: str, prefix: str, above: set[tuple[int, int]]) -> None:
        status = Path(folder).stat()
        if status.st_ino and (status.st_dev, status.st_ino) in above:
            return
        with os.scandir(folder) as found:
            entries = [entry for entry in found if not _SYSTEM.match(entry.name)]
        if len(entries) + len(listing.files) + len(listing.others) > MOST_FILES:
            raise TooBigError(f"it holds over {MOST_FILES:,} files")
        if prefix and not entries:
            listing.empty.append(described(folder, prefix[:-1], None))
        for entry in entries:
            name = prefix + entry.name
            try:
                if entry.is_dir():
                    walk(entry.path, f"{name}/", above | {(status.st_dev, status.st_ino)})
                    continue
                own = entry.stat()
            except OSError as error:
                listing.closed.append((described(entry.path, name, None), explain(error)))
                continue
            _, dot, suffix = entry.name.lower().rpartition(".")
            read = dot + suffix in SUFFIXES or (any_number and (not dot or suffix.isdigit()))
            if stat.S_ISREG(own.st_mode):
                (listing.files if read else listing.others).append(described(entry.path, name, own))

    status = root.stat()
    if stat.S_ISDIR(status.st_mode):
        walk(str(root), "", set())
        if any_number and not any(file.period for file in listing.files):
            _adopt(listing)
    else:
        listing.files.append(described(str(root), root.name, status))
    return listing


def _adopt(listing: Listing) -> None:
    """A till may give its closes a suffix of its own: the commonest that has days in its names."""
    dated = (file.path.suffix.lower() for file in listing.others if file.period and file.period.day)
    for own, _ in Counter(s for s in dated if not _NEVER_READ.fullmatch(s)).most_common(1):
        listing.files.extend(f for f in listing.others if f.path.suffix.lower() == own)
        listing.others[:] = [f for f in listing.others if f.path.suffix.lower() != own]


class WriteGuard:
    """Keeps a file from being read while another program writes it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._grew: dict[str, float] = {}

    def wait(self, files: Iterable[File]) -> None:
        """Gives the fresh ones a moment in which to change, all in one wait."""
        now = self._clock.now()
        # A share's clock may be ahead of this PC's, so a time just ahead counts as now.
        fresh = [min(f.modified, now) for f in files if -QUIET < f.modified - now < _AHEAD]
        until = max(fresh, default=0) + QUIET
        while now < until:
            time.sleep(_GLANCE)
            before, now = now, self._clock.now()
            if now <= before:
                return

    def check(self, file: File) -> None:
        """Raises GrowingError if it has changed since it was listed, or did so a moment ago."""
        if stamp_of(file.path.stat()) != file.stamp:
            self._grew[file.name] = self._clock.now()
        if (grew := self._grew.get(file.name)) is not None:
            if 0 <= self._clock.now() - grew < QUIET_AFTER_GROWING:
                raise GrowingError
            self._grew.pop(file.name, None)
