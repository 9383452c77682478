"""The files of a source, found by walking its folder."""

import contextlib
import os
import re
import stat
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from app.core.text import plain
from app.sources.errors import ReadError, TooBigError, explain
from app.sources.folder.file_names import Period, period_of
from app.sources.folder.in_parallel import in_parallel
from app.sources.formats.suffixes import SUFFIXES

MOST_FILES = 100_000
_MOST_HELD_OPEN = 16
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

    def as_it_is_now(self) -> "File":
        """Asks the file itself, not its folder. Raises OSError."""
        return self.with_status(self.path.stat())

    def with_status(self, status: os.stat_result) -> "File":
        facts = (stamp_of(status), status.st_size, status.st_mtime)
        return File(self.location, self.name, *facts, self.period)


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


class _Folder(NamedTuple):
    location: str
    # Its path below the source's folder, with a slash at the end; "" for that folder itself.
    prefix: str
    # The device and inode of each folder that it is in.
    above: frozenset[tuple[int, int]] = frozenset()


def list_files(root: Path, order: str, *, any_suffix: bool) -> Listing:
    """Raises OSError. `any_suffix` also takes files with none, one like .001, or the POS's own."""
    listing = Listing([], [], [], [])

    def named(location: str, name: str) -> File:
        name = plain(name, 1000)
        return File(location, name, "", 0, 0.0, period_of(name, order))

    if not stat.S_ISDIR((status := root.stat()).st_mode):
        listing.files.append(named(str(root), root.name).with_status(status))
        return listing

    # A level of folders at a time, so that a tree with a folder for each day is quick too.
    entries: list[tuple[os.DirEntry[str], str]] = []
    level = [_Folder(str(root), "")]
    while level:
        below: list[_Folder] = []
        for folder, found in zip(level, in_parallel(_contents, level), strict=True):
            if isinstance(found, OSError):
                if not folder.prefix:
                    raise found
                closed = named(folder.location, folder.prefix[:-1])
                listing.inaccessible.append((closed, explain(found)))
            elif found:
                subfolders, files = found
                below += subfolders
                entries += ((entry, folder.prefix + entry.name) for entry in files)
                if folder.prefix and not (subfolders or files):
                    listing.empty_folders.append(named(folder.location, folder.prefix[:-1]))
        if len(entries) + len(below) > MOST_FILES:
            raise TooBigError(f"it holds over {MOST_FILES:,} files")
        level = below

    statuses = in_parallel(_status, [entry for entry, _ in entries])
    for (entry, name), own in zip(entries, statuses, strict=True):
        file = named(entry.path, name)
        if isinstance(own, OSError):
            listing.inaccessible.append((file, explain(own)))
        elif stat.S_ISREG(own.st_mode):
            _, dot, suffix = entry.name.lower().rpartition(".")
            read = dot + suffix in SUFFIXES or (any_suffix and (not dot or suffix.isdigit()))
            (listing.files if read else listing.unknown_type).append(file.with_status(own))
    if any_suffix and not any(file.period for file in listing.files):
        _include_own_suffix(listing)
    _refresh_those_held_open(listing.files)
    return listing


def _contents(folder: _Folder) -> tuple[list[_Folder], list[os.DirEntry[str]]] | OSError | None:
    """Its subfolders and its files. None for a link back to a folder above, which has no end."""
    try:
        status = Path(folder.location).stat()
        identity = (status.st_dev, status.st_ino)
        if status.st_ino and identity in folder.above:
            return None
        with os.scandir(folder.location) as found:
            entries = [entry for entry in found if not _SYSTEM.match(entry.name)]
    except OSError as error:
        return error
    subfolders, files = [], []
    for entry in entries:
        if _is_folder(entry):
            prefix = f"{folder.prefix}{entry.name}/"
            subfolders.append(_Folder(entry.path, prefix, folder.above | {identity}))
        else:
            files.append(entry)
    return subfolders, files


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        # Asking for its status will fail too, and report it.
        return False


def _status(entry: os.DirEntry[str]) -> os.stat_result | OSError:
    try:
        return entry.stat()
    except OSError as error:
        return error


def _refresh_those_held_open(files: list[File]) -> None:
    """NTFS lists a file's size and time as they were when it was last closed.

    Only the file itself knows better, and asking each of years of exports at every look would
    load the share. A POS can be holding open only its newest files, or one with no date in its
    name, which it may have opened long ago.
    """
    newest_first = sorted(range(len(files)), key=lambda n: -files[n].modified)
    undated = [n for n in newest_first if not (period := files[n].period) or not period.day]
    numbers = list({*newest_first[:_MOST_HELD_OPEN], *undated[:_MOST_HELD_OPEN]})

    def refresh(n: int) -> None:
        # Opening the file will report the error.
        with contextlib.suppress(OSError):
            files[n] = files[n].as_it_is_now()

    in_parallel(refresh, numbers)


def _include_own_suffix(listing: Listing) -> None:
    """A POS may give its closes a suffix of its own: the commonest that has days in its names."""
    dated = (
        file.path.suffix.lower() for file in listing.unknown_type if file.period and file.period.day
    )
    for own, _ in Counter(s for s in dated if not _NEVER_READ.fullmatch(s)).most_common(1):
        listing.files.extend(f for f in listing.unknown_type if f.path.suffix.lower() == own)
        listing.unknown_type[:] = [f for f in listing.unknown_type if f.path.suffix.lower() != own]
