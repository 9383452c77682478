"""One look at a source's files: which of them hold a day, and which may hold it but are unread."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date

from app.core.errors import Problem
from app.core.readings import FIRST_REAL_DAY
from app.sources.errors import DateOrderError, ReadError, explain
from app.sources.folder.entry import IndexedFile
from app.sources.folder.export_file import ExportFile
from app.sources.folder.file_index import FileIndex
from app.sources.folder.listing import File, Listing
from app.sources.folder.unread_file import NameDrift, UnreadFile

_EMPTIED = ReadError(
    "held exports before, and is now empty",
    "If it is a drive or share, connect it. If it was emptied on purpose, delete it.",
)
_UNKNOWN_TYPE = ReadError(
    "is not a type of file that this app reads", "Export it as CSV, Excel, DBF or JSON."
)


class FolderScan:
    """Reads every file that is new or has changed, since any of them may hold any day.

    `on_read` is given each file that had to be read whole. For `thorough`, see FileIndex.look_up.
    """

    def __init__(
        self,
        listing: Listing,
        index: FileIndex,
        on_read: Callable[[ExportFile], None],
        *,
        files_add_up: bool,
        thorough: bool,
    ) -> None:
        self._index = index
        self._files_add_up = files_add_up
        self._known = index.entries()
        self._unknown_type = listing.unknown_type
        self.files: dict[str, IndexedFile] = {}
        self._files_by_day: dict[date, list[str]] = defaultdict(list)
        self._order_dependent_days: set[date] = set()
        self._drift = NameDrift()
        self._unread = [
            UnreadFile(folder, error, self._last_days_in(folder))
            for folder, error in listing.inaccessible
        ]
        self._emptied = [
            UnreadFile(folder, _EMPTIED, self._last_days_in(folder))
            for folder in listing.empty_folders
        ]
        changed = []
        for file in listing.files:
            if indexed := index.look_up(file, thorough=thorough):
                self._add(indexed)
            else:
                changed.append(file)
        self._read(changed, on_read, alone=len(listing.files) == 1)
        self._growing = [
            indexed
            for indexed in self.files.values()
            if indexed.entry.growing_from < date.max and index.write_guard.is_fresh(indexed.file)
        ]

    @property
    def days(self) -> frozenset[date]:
        return frozenset(self._files_by_day)

    def is_final(self, listing: Listing) -> bool:
        """Whether another scan of the same listing would be sure to find the same."""
        checksums = (entry.checksum for _, entry in self.files.values())
        may_have_arrived = (
            self._unread or self._growing or any(c and c.unconfirmed for c in checksums)
        )
        return not may_have_arrived and all(
            self.files[file.name].file == file for file in listing.files
        )

    def files_of(self, day: date) -> list[IndexedFile]:
        return [self.files[name] for name in self._files_by_day.get(day, ())]

    def wait_for_appends(self, day: date) -> Problem | None:
        """A file that is being appended to must be still before a day that it may gain is read."""
        guard = self._index.write_guard
        for file, entry in self._growing:
            if entry.growing_from <= day:
                try:
                    guard.wait([file])
                    guard.check(file)
                except (OSError, ReadError) as error:
                    return explain(error).problem(file.name, file.name)
        return None

    def obstacle(self, day: date) -> Problem | None:
        """Why what the readable files have for the day cannot be taken for all of it."""
        found = day in self._files_by_day
        for unread in self._unread:
            if unread.blocks(day, self._drift, found=found, files_add_up=self._files_add_up):
                return unread.problem
        # One file that contradicts the date order casts doubt on every day that depends on it.
        for unread in self._unread if day in self._order_dependent_days else ():
            if isinstance(unread.error, DateOrderError):
                return unread.problem
        # A day that is found elsewhere has only been moved out of the emptied folder.
        for unread in () if found and not self._files_add_up else self._emptied:
            if day in unread.last_days:
                return unread.problem
        for file in () if found else self._unknown_type:
            if file.period and file.period.day == day:
                return _UNKNOWN_TYPE.problem(file.name, file.name)
        return None

    def problems(self) -> list[Problem]:
        """An emptied folder or a file of unknown type is a problem only if a day waits for it."""
        days = [file.period and file.period.day for file in self._unknown_type]
        days += [day for folder in self._emptied for day in folder.last_days]
        more = (self.obstacle(day) for day in days if day and day not in self._files_by_day)
        found = [*(unread.problem for unread in self._unread), *filter(None, more)]
        return list(dict.fromkeys(found))

    def _read(
        self, files: list[File], on_read: Callable[[ExportFile], None], *, alone: bool
    ) -> None:
        # Oldest first, as days are given out, so that the files kept open are needed first.
        files.sort(key=lambda file: (file.period is not None, file.period, file.name))
        self._index.write_guard.wait(files)
        for file in files:
            try:
                indexed, export = self._index.read(file, alone=alone)
            except ReadError as error:
                last = self._known.get(file.name)
                self._unread.append(UnreadFile(file, error, last.days if last else frozenset()))
                continue
            self._add(indexed)
            if export:
                on_read(export)

    def _last_days_in(self, folder: File) -> frozenset[date]:
        inside = (e for name, e in self._known.items() if f"{name}/".startswith(f"{folder.name}/"))
        return frozenset(day for entry in inside for day in entry.days)

    def _add(self, indexed: IndexedFile) -> None:
        file, entry = self.files[indexed.file.name] = indexed
        for day in entry.days:
            self._files_by_day[day].append(file.name)
        if entry.ambiguous_date_order:
            self._order_dependent_days |= entry.days
        if file.period and entry.days:
            real = [day for day in entry.days if day >= FIRST_REAL_DAY] or [file.period.first]
            self._drift = NameDrift(
                max(self._drift.before, file.period.first - min(real)),
                max(self._drift.after, max(real) - file.period.last),
            )
