"""One day's reading, from the files that a scan found for it."""

import csv
from collections import Counter
from collections.abc import Set
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, reduce
from hashlib import sha256

from app.core.errors import Problem
from app.core.partial_days import ExportFacts, PartialDays
from app.core.readings import FIRST_REAL_DAY, Lines, Reading, Unreadable
from app.sources.errors import GrowingError, ReadError, explain
from app.sources.folder.entry import IndexedFile
from app.sources.folder.file_index import FileIndex
from app.sources.folder.folder_scan import FolderScan
from app.sources.folder.listing import File
from app.sources.folder.open_files import OpenFiles
from app.sources.shared_open import open_shared
from app.sources.tables.date_column import TimeSpan
from app.sources.tables.layout import Part, Reader

_TRIES = 3
_READ_ERRORS = (OSError, ValueError, csv.Error, ReadError)


class DayReader:
    def __init__(
        self, scan: FolderScan, index: FileIndex, open_files: OpenFiles, reader: Reader, today: date
    ) -> None:
        self.scan = scan
        self._index = index
        self._open_files = open_files
        self._reader = reader
        self._today = today
        self._digests: dict[File, bytes] = {}
        self._real_times = {name: entry.real_times for name, (_, entry) in scan.files.items()}
        # Files that have been appended to since the scan.
        self._grown: dict[str, IndexedFile] = {}

    def read(self, day: date, later: Set[date]) -> Reading:
        """`later` are the days that will be asked for next."""
        if problem := self.scan.obstacle(day) or self.scan.wait_for_appends(day):
            return Unreadable(problem)
        files = sorted(self.scan.files_of(day), key=lambda f: (len(f.file.name), f.file.name))
        sizes = Counter(file.size for file, _ in files)
        drops_copies = self._reader.files_add_up and self._reader.equal_files_are_copies
        found, seen = {}, set()
        for indexed in files:
            file = indexed.file
            try:
                # Where files add up, a copy under any name would double its register's sales.
                if drops_copies and sizes[file.size] > 1:
                    if (digest := self._digest(file)) in seen:
                        continue
                    seen.add(digest)
                found[file.name] = self._parts(indexed, day, later)
            except _READ_ERRORS as error:
                return Unreadable(explain(error).problem(file.name, file.name))
        reading = self._reader.merge(found)
        if not isinstance(reading, Lines):
            return reading
        first, last = self.time_span(day) or (None, None)
        return replace(reading, first_time=first, last_time=last, cut_short=self.cut_short(day))

    def time_span(self, day: date) -> TimeSpan | None:
        spans = (self._real_times[file.name].get(day) for file, _ in self.scan.files_of(day))
        found = list(filter(None, spans))
        return reduce(TimeSpan.joined, found) if found else None

    def cut_short(self, day: date) -> Problem | None:
        # Whoever sends today by hand knows that it is not over.
        return self._partial_days.problem(day) if day < self._today else None

    @cached_property
    def _partial_days(self) -> PartialDays:
        zone = self._reader.dates.zone
        files = [
            ExportFacts(
                file.name,
                datetime.fromtimestamp(max(file.modified, 86400), zone).replace(tzinfo=None),
                days,
                self._real_times[file.name],
                entry.ends_with_line_end,
                entry.last_row_day,
            )
            for file, entry in self.scan.files.values()
            if (days := [day for day in entry.days if day >= FIRST_REAL_DAY])
        ]
        return PartialDays(files, files_add_up=self._reader.files_add_up)

    def _parts(self, scanned: IndexedFile, day: date, later: Set[date]) -> list[Part]:
        """Rows count if the file was the same before and after they were read.

        If it seems only to have gained other days' rows, it may yet have been emptied and written
        out again meanwhile, as some registers do at each sale. So the day is read again, until
        the file is still or two readings agree.
        """
        name = scanned.file.name
        previous = None
        for _ in range(_TRIES):
            indexed = self._grown.get(name, scanned)
            try:
                parts = self._open_parts(indexed, day, later)
            except _READ_ERRORS:
                if indexed.file.as_it_is_now().stamp == indexed.file.stamp:
                    raise
                parts = None
            now = indexed.file.as_it_is_now()
            if parts is not None and now.stamp == indexed.file.stamp:
                return parts
            self._open_files.drop(name)
            grown = self._index.look_up(now, thorough=True)
            if not grown or not _is_finished(day, scanned, grown):
                break
            self._grown[name] = grown
            if parts and parts == previous:
                return parts
            previous = parts
        self._index.write_guard.note_growing(scanned.file)
        raise GrowingError

    def _open_parts(self, indexed: IndexedFile, day: date, later: Set[date]) -> list[Part]:
        export = self._open_files.open(indexed)
        # The last file stays open, since the next request is often for the days that follow.
        if not later or not later.isdisjoint(indexed.entry.days):
            self._open_files.keep(export)
        else:
            self._open_files.drop(indexed.file.name)
        return export.parts(day, later)

    def _digest(self, file: File) -> bytes:
        if file not in self._digests:
            digest = sha256()
            with open_shared(file.path) as opened:
                while block := opened.read(1 << 20):
                    digest.update(block)
            self._digests[file] = digest.digest()
        return self._digests[file]


def _is_finished(day: date, before: IndexedFile, after: IndexedFile) -> bool:
    return day < after.entry.growing_from and after.entry.version(day) == before.entry.version(day)
