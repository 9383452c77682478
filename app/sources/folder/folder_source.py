"""A file, or a folder tree of them, as a source."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from hashlib import sha256
from pathlib import Path

from app.core.clock import Clock
from app.core.errors import Problem, SourceError
from app.core.readings import FIRST_REAL_DAY, Reading, Sample, Survey, Unreadable
from app.core.settings import SourceSettings
from app.core.text import plain
from app.sources.errors import RECONNECT, ReadError, explain
from app.sources.folder.excerpts import excerpts_of
from app.sources.folder.export_file import ExportFile
from app.sources.folder.file_index import FileIndex
from app.sources.folder.folder_scan import FolderScan
from app.sources.folder.index_cache import IndexCache
from app.sources.folder.listing import File, Listing, list_files
from app.sources.folder.write_guard import WriteGuard
from app.sources.source import Excerpt
from app.sources.tables.layout import Reader

_SAMPLE_TRIES = 10


class FolderSource:
    def __init__(
        self,
        path: Path,
        settings: SourceSettings,
        reader: Reader,
        cache: IndexCache,
        clock: Clock,
    ) -> None:
        self._path = path
        self._settings = settings
        self._reader = reader
        self._index = FileIndex(reader, settings, cache, WriteGuard(clock))

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        wanted = set(days)
        self._index.release(keeping=wanted)
        try:
            scan = self._scan(wanted)
        except SourceError as error:
            yield from ((day, Unreadable(error.problem)) for day in sorted(wanted))
            return
        for day in sorted(wanted):
            wanted.remove(day)
            yield day, self._day(scan, day, wanted)

    def survey(self) -> Survey:
        try:
            scan = self._scan()
        except SourceError as error:
            return Survey(problems=[error.problem])
        days = frozenset(date.fromordinal(d.toordinal()) for d in scan.days if d >= FIRST_REAL_DAY)
        mapping = self._sample(scan.files_of(max(days))[0]).mapping if days else {}
        return Survey(days, scan.problems(), mapping)

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        try:
            listing = self._list()
        except SourceError as error:
            return dict.fromkeys(days, error.problem.title)
        entries = self._index.entries()
        versions: dict[date | None, list[str]] = defaultdict(list)
        for file in (*listing.files, *(file for file, _ in listing.inaccessible)):
            entry = entries.get(file.name)
            # Until a file has been read as it now is, it may hold any day.
            for day in entry.days if entry and entry.stamp == file.stamp else [None]:
                versions[day].append(_version(file))
        unread = _digest(versions[None])
        return {day: _digest([unread, *versions[day]]) for day in days}

    def sample(self) -> Sample:
        try:
            files = self._newest_first()
        except SourceError as error:
            return Sample(problem=error.problem)
        samples = []
        for file in files[:_SAMPLE_TRIES]:
            samples.append(sample := self._sample(file))
            if sample.rows and sample.mapping:
                return (
                    sample if sample.problem else replace(sample, problem=self._scan_problem(file))
                )
        return max(samples, key=lambda sample: len(sample.headers))

    def excerpts(self, most_rows: int) -> Sequence[Excerpt]:
        return excerpts_of(self._newest_first(), self._reader, most_rows)

    def release(self) -> None:
        self._index.release()
        self._reader.release()

    def _problem(self, error: Exception) -> Problem:
        return explain(error).problem(plain(str(self._path), 300))

    def _list(self) -> Listing:
        try:
            listing = list_files(
                self._path, self._settings.date_order, any_suffix=self._reader.any_suffix
            )
            if not listing.files and not listing.inaccessible:
                if self._index.entries():
                    raise ReadError("held exports before, and now has none", RECONNECT)
                if listing.unknown_type:
                    remedy = "Check that it is the right folder. It takes CSV, Excel, DBF and JSON."
                    raise ReadError("has no file of a type that this app reads", remedy)
        except (OSError, ReadError) as error:
            raise SourceError(self._problem(error)) from None
        return listing

    def _newest_first(self) -> list[File]:
        if not (files := self._list().files):
            empty = ReadError("holds no exports yet", "Check that it is the right folder.")
            raise SourceError(self._problem(empty))
        return sorted(
            files, key=lambda f: (f.period.last if f.period else date.min, f.modified), reverse=True
        )

    def _scan(self, wanted: Collection[date] = ()) -> FolderScan:
        listing = self._list()
        unseen = [*listing.empty_folders, *(file for file, _ in listing.inaccessible)]
        self._index.prune({file.name for file in listing.files}, [file.name for file in unseen])
        scan = FolderScan(listing, self._index, wanted, files_add_up=self._reader.files_add_up)
        self._index.save()
        return scan

    def _day(self, scan: FolderScan, day: date, later: set[date]) -> Reading:
        if problem := scan.obstacle(day):
            return Unreadable(problem)
        found = {}
        for file in scan.files_of(day):
            try:
                export = self._index.open(file)
                try:
                    found[file.name] = export.parts(day, later)
                finally:
                    self._index.write_guard.check(file)
            except (OSError, ValueError, csv.Error, ReadError) as error:
                return Unreadable(explain(error).problem(file.name, file.name))
            # The last file stays open, since the next request is often for the days that follow.
            if not later or not later.isdisjoint(export.days):
                self._index.keep(export)
            else:
                self._index.drop(file.name)
        return self._reader.merge(found)

    def _sample(self, file: File) -> Sample:
        try:
            return ExportFile(file, self._reader, self._settings).sample()
        except Exception as error:
            return Sample(file.name, problem=explain(error).problem(file.name, file.name))

    def _scan_problem(self, file: File) -> Problem | None:
        try:
            self._index.write_guard.wait([file])
            self._index.open(file)
        except ReadError as error:
            return error.problem(file.name, file.name)
        return None


def _version(file: File) -> str:
    return f"{file.name} {file.stamp}"


def _digest(versions: list[str]) -> str:
    return sha256("\n".join(sorted(versions)).encode(errors="replace")).hexdigest()[:16]
