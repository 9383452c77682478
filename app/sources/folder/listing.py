"""The files of a source, found by walking its folder."""

import os
import re
import stat
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from app.core.text import plain
from app.sources.errors import ReadError, TooBigError, explain
from app.sources.folder.file_names import Period, period_of
from app.sources.formats.suffixes import SUFFIXES

MOST_FILES = 100_000
_NEVER_READ = re.compile(r"\.(part(ial)?|te?mp|crdownload|bak|old|log|pdf|zip|docx?|jpe?g|png)")
_SYSTEM = re.compile(r"~\$|\.|\$recycle\.bin$|system volume information$|__macosx$", re.IGNORECASE)


class File(NamedTuple):
    location: str
    # Its path below the source's folder, for people.
    name: str
    # Changes whenever the file does.
    stamp: str
    size: int
    modified: float
    # The days that its name, or its folders' names, speak of.
    period: Period | None

    @property
    def path(self) -> Path:
        return Path(self.location)


class Listing(NamedTuple):
    files: list[File]
    # Files of a type that is not read.
    unknown_type: list[File]
    # Folders that cannot be listed, and files that cannot be looked at.
    inaccessible: list[tuple[File, ReadError]]
    # Folders with nothing in them, which is how a share looks when it is not mounted.
    empty_folders: list[File]


def stamp_of(status: os.stat_result) -> str:
    # A copy can restore the modification time, but not the change time, which Windows lacks.
    changed = 0 if os.name == "nt" else status.st_ctime_ns
    return f"{status.st_size} {status.st_mtime_ns} {changed}"


def list_files(root: Path, order: str, *, any_suffix: bool) -> Listing:
    """Raises OSError. `any_suffix` also takes files with none, one like .001, or the POS's own."""
    listing = Listing([], [], [], [])

    def described(location: str, name: str, status: os.stat_result | None) -> File:
        name = plain(name, 1000)
        facts = (stamp_of(status), status.st_size, status.st_mtime) if status else ("", 0, 0.0)
        return File(location, name, *facts, period_of(name, order))

    def walk(folder: str, prefix: str, above: set[tuple[int, int]]) -> None:
        status = Path(folder).stat()
        # A link back to a folder above would never end.
        if status.st_ino and (status.st_dev, status.st_ino) in above:
            return
        with os.scandir(folder) as found:
            entries = [entry for entry in found if not _SYSTEM.match(entry.name)]
        if len(entries) + len(listing.files) + len(listing.unknown_type) > MOST_FILES:
            raise TooBigError(f"it holds over {MOST_FILES:,} files")
        if prefix and not entries:
            listing.empty_folders.append(described(folder, prefix[:-1], None))
        for entry in entries:
            name = prefix + entry.name
            try:
                if entry.is_dir():
                    walk(entry.path, f"{name}/", above | {(status.st_dev, status.st_ino)})
                    continue
                own = entry.stat()
            except OSError as error:
                listing.inaccessible.append((described(entry.path, name, None), explain(error)))
                continue
            _, dot, suffix = entry.name.lower().rpartition(".")
            read = dot + suffix in SUFFIXES or (any_suffix and (not dot or suffix.isdigit()))
            if stat.S_ISREG(own.st_mode):
                (listing.files if read else listing.unknown_type).append(
                    described(entry.path, name, own)
                )

    status = root.stat()
    if stat.S_ISDIR(status.st_mode):
        walk(str(root), "", set())
        if any_suffix and not any(file.period for file in listing.files):
            _include_own_suffix(listing)
    else:
        listing.files.append(described(str(root), root.name, status))
    return listing


def _include_own_suffix(listing: Listing) -> None:
    """A POS may give its closes a suffix of its own: the commonest that has days in its names."""
    dated = (
        file.path.suffix.lower() for file in listing.unknown_type if file.period and file.period.day
    )
    for own, _ in Counter(s for s in dated if not _NEVER_READ.fullmatch(s)).most_common(1):
        listing.files.extend(f for f in listing.unknown_type if f.path.suffix.lower() == own)
        listing.unknown_type[:] = [f for f in listing.unknown_type if f.path.suffix.lower() != own]
