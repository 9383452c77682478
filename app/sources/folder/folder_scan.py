"""One look at a source's files: which of them hold a day, and which may hold it but are unread."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, timedelta
from typing import NamedTuple

from app.core.errors import Problem
from app.core.readings import FIRST_REAL_DAY
from app.sources.errors import DateOrderError, OtherTableError, ReadError
from app.sources.folder.file_index import FileIndex
from app.sources.folder.index_cache import Entry
from app.sources.folder.listing import File, Listing

# A backlog within both of these is read whole before any day is given out.
_FEW_FILES = 100
_FEW_BYTES = 1 << 20
# How far from the day in its name a file's lines are looked for, until a file shows otherwise.
_NEAR = timedelta(days=7)
_EMPTIED = ReadError(
    "held exports before, and is now empty",
    "If it is a drive or share, connect it. If it was emptied on purpose, delete it.",
)
_UNKNOWN_TYPE = ReadError(
    "is not a type of file that this app reads", "Export it as CSV, Excel, DBF or JSON."
)


class Trouble(NamedTuple):
    file: File
    error: ReadError
    # What the file, or the files in the folder, held when last read.
    held: frozenset[date]

    @property
    def problem(self) -> Problem:
        return self.error.problem(self.file.name, self.file.name)


class FolderScan:
    def __init__(self, listing: Listing, shelf: FileIndex, *, alone: bool, add_up: bool) -> None:
        self._shelf = shelf
        self._alone = alone
        self._add_up = add_up
        self._before = shelf.entries()
        self._strangers = listing.others
        self._holders: dict[date, list[File]] = defaultdict(list)
        self._ordered: set[date] = set()
        self._contradiction: Trouble | None = None
        # The furthest that any file's days fall before, and after, those in its name.
        self._early = self._late = timedelta()
        self.troubles: list[Trouble] = []
        self.unread: dict[str, File] = {}
        for file in listing.files:
            entry = self._before.get(file.name)
            if entry and entry.stamp == file.stamp:
                self._note(file, entry)
            else:
                self.unread[file.name] = file
        for folder, error in listing.closed:
            self.troubles.append(Trouble(folder, error, self._held_in(folder)))
        self._emptied = [Trouble(f, _EMPTIED, self._held_in(f)) for f in listing.empty]
        sizes = sorted(file.size for file in listing.files)
        self._usual_size = sizes[len(sizes) // 2] if sizes else 0

    @property
    def days(self) -> frozenset[date]:
        return frozenset(self._holders)

    @property
    def goes_by_names(self) -> bool:
        """Whether enough is unread to matter, and every file so far held what its name says."""
        if self._early or self._late or self._contradiction or not self.unread:
            return False
        sizes = (file.size for file in self.unread.values())
        return len(self.unread) > _FEW_FILES or sum(sizes) > _FEW_BYTES

    def holders(self, day: date) -> list[File]:
        return self._holders.get(day, [])

    def likely(self, day: date) -> list[File]:
        """The unread files that may hold the day, if names are true. A long one may be a digest."""
        after, before, long = day + _NEAR, day - _NEAR, 3 * self._usual_size
        return [
            file
            for file in self.unread.values()
            if not file.period
            or (file.period.first <= after and before <= file.period.last)
            or file.size > long
            or file.name in self._before
        ]

    def take(self, files: Iterable[File], wanted: Collection[date] = ()) -> None:
        """Reads the files, keeping some of those that hold a wanted day open."""
        files = sorted(files, key=lambda file: (file.period is not None, file.period, file.name))
        self._shelf.stillness.wait(files)
        for file in files:
            del self.unread[file.name]
            try:
                book = self._shelf.open(file, alone=self._alone)
            except ReadError as error:
                last = self._before.get(file.name)
                trouble = Trouble(file, error, last.days if last else frozenset())
                self.troubles.append(trouble)
                if isinstance(error, DateOrderError):
                    self._contradiction = trouble
                continue
            self._note(file, Entry(file.stamp, book.days, book.ambiguous_date_order))
            if any(day in wanted for day in book.days):
                self._shelf.keep(book, spare=True)

    def obstacle(self, day: date) -> Problem | None:
        """Why what the readable files have for the day cannot be taken for all of it."""
        held = day in self._holders
        for trouble in self.troubles:
            if self._blocks(trouble, day, held):
                return trouble.problem
        if self._contradiction and day in self._ordered:
            return self._contradiction.problem
        for trouble in () if held and not self._add_up else self._emptied:
            if day in trouble.held:
                return trouble.problem
        for file in () if held else self._strangers:
            if file.period and file.period.day == day:
                return _UNKNOWN_TYPE.problem(file.name, file.name)
        return None

    def problems(self) -> list[Problem]:
        days = [file.period and file.period.day for file in self._strangers]
        days += [day for trouble in self._emptied for day in trouble.held]
        more = (self.obstacle(day) for day in days if day and day not in self._holders)
        found = [*(trouble.problem for trouble in self.troubles), *filter(None, more)]
        return list(dict.fromkeys(found))

    def _held_in(self, folder: File) -> frozenset[date]:
        inside = (e for n, e in self._before.items() if f"{n}/".startswith(f"{folder.name}/"))
        return frozenset(day for entry in inside for day in entry.days)

    def _blocks(self, trouble: Trouble, day: date, held: bool) -> bool:
        period = trouble.file.period
        if day in trouble.held or (period and period.first <= day <= period.last):
            return True
        if held and not self._add_up:
            return not (period or trouble.held or isinstance(trouble.error, OtherTableError))
        if isinstance(trouble.error, DateOrderError) or not period:
            return not (held and isinstance(trouble.error, OtherTableError))
        return period.first - day <= self._early and day - period.last <= self._late

    def _note(self, file: File, entry: Entry) -> None:
        for day in entry.days:
            self._holders[day].append(file)
        if entry.ambiguous_date_order:
            self._ordered |= entry.days
        if file.period and entry.days:
            real = [day for day in entry.days if day >= FIRST_REAL_DAY] or [file.period.first]
            self._early = max(self._early, file.period.first - min(real))
            self._late = max(self._late, max(real) - file.period.last)
