"""A file, or a folder tree of them, as a source."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import date
from hashlib import sha256
from pathlib import Path

from app.core.clock import Clock
from app.core.errors import Problem, SourceError
from app.core.readings import FIRST_REAL_DAY, Close, Lines, Reading, Sample, Survey, Unreadable
from app.core.settings import SourceSettings
from app.core.text import plain
from app.sources.errors import RECONNECT, ReadError, explain
from app.sources.folder.export_file import ExportFile
from app.sources.folder.file_index import FileIndex
from app.sources.folder.folder_scan import FolderScan
from app.sources.folder.index_cache import Cache
from app.sources.folder.listing import File, Listing, WriteGuard, list_files
from app.sources.tables.layout import Reader

_SAMPLE_TRIES = 10


class FolderSource:
    def __init__(
        self,
        path: Path,
        settings: SourceSettings,
        reader: Reader,
        cache: Cache,
        clock: Clock,
    ) -> None:
        self._path = path
        self._settings = settings
        self._reader = reader
        self._shelf = FileIndex(reader, settings, cache, WriteGuard(clock))

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        wanted = set(days)
        self._shelf.release(keeping=wanted)
        try:
            stock = self._stock()
        except SourceError as error:
            yield from ((day, Unreadable(error.problem)) for day in sorted(wanted))
            return
        try:
            for day in sorted(wanted):
                if stock.goes_by_names:
                    stock.take(stock.likely(day), wanted)
                if not stock.goes_by_names:
                    break
                # That a day has no data can be said only once every file has been read.
                if stock.holders(day):
                    wanted.remove(day)
                    yield day, _provisional(self._day(stock, day, wanted), stock.holders(day))
            if wanted:
                stock.take(stock.unread.values(), wanted)
                self._shelf.save()
            for day in sorted(wanted):
                wanted.remove(day)
                yield day, self._day(stock, day, wanted)
        finally:
            self._shelf.save()

    def survey(self) -> Survey:
        try:
            stock = self._stock()
        except SourceError as error:
            return Survey(problems=[error.problem])
        stock.take(stock.unread.values())
        self._shelf.save()
        days = frozenset(date.fromordinal(d.toordinal()) for d in stock.days if d >= FIRST_REAL_DAY)
        mapping = self._sample(stock.holders(max(days))[0]).mapping if days else {}
        return Survey(days, stock.problems(), mapping)

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        try:
            listing = self._list()
        except SourceError as error:
            return dict.fromkeys(days, error.problem.title)
        entries = self._shelf.entries()
        marks: dict[date | None, list[str]] = defaultdict(list)
        for file in (*listing.files, *(file for file, _ in listing.closed)):
            entry = entries.get(file.name)
            # Until a file has been read as it now is, it may hold any day.
            for day in entry.days if entry and entry.stamp == file.stamp else [None]:
                marks[day].append(_mark(file))
        unread = _digest(marks[None])
        return {day: _digest([unread, *marks[day]]) for day in days}

    def sample(self) -> Sample:
        try:
            files = self._list().files
        except SourceError as error:
            return Sample(problem=error.problem)
        files.sort(
            key=lambda f: (f.period.last if f.period else date.min, f.modified), reverse=True
        )
        samples = []
        for file in files[:_SAMPLE_TRIES]:
            samples.append(sample := self._sample(file))
            if sample.rows and sample.mapping:
                return sample if sample.problem else replace(sample, problem=self._fault(file))
        empty = ReadError("holds no exports yet", "Check that it is the right folder.")
        fallback = Sample(problem=self._problem(empty))
        return max(samples, key=lambda sample: len(sample.headers), default=fallback)

    def release(self) -> None:
        self._shelf.release()
        self._reader.release()

    def _problem(self, error: Exception) -> Problem:
        return explain(error).problem(plain(str(self._path), 300))

    def _list(self) -> Listing:
        try:
            listing = list_files(
                self._path, self._settings.date_order, any_number=self._reader.any_suffix
            )
            if not listing.files and not listing.closed:
                if self._shelf.entries():
                    raise ReadError("held exports before, and now has none", RECONNECT)
                if listing.others:
                    remedy = "Check that it is the right folder. It takes CSV, Excel, DBF and JSON."
                    raise ReadError("has no file of a type that this app reads", remedy)
        except (OSError, ReadError) as error:
            raise SourceError(self._problem(error)) from None
        return listing

    def _stock(self) -> FolderScan:
        listing = self._list()
        unseen = [*listing.empty, *(file for file, _ in listing.closed)]
        self._shelf.prune({file.name for file in listing.files}, [file.name for file in unseen])
        add_up = self._reader.files_add_up
        return FolderScan(listing, self._shelf, alone=len(listing.files) == 1, add_up=add_up)

    def _day(self, stock: FolderScan, day: date, later: set[date]) -> Reading:
        if problem := stock.obstacle(day):
            return Unreadable(problem)
        found = {}
        for file in stock.holders(day):
            try:
                book = self._shelf.open(file)
                try:
                    found[file.name] = book.parts(day, later)
                finally:
                    self._shelf.stillness.check(file)
            except (OSError, ValueError, csv.Error, ReadError) as error:
                return Unreadable(explain(error).problem(file.name, file.name))
            # The last file stays open, since the next request is often for the days that follow.
            if not later or not later.isdisjoint(book.days):
                self._shelf.keep(book)
            else:
                self._shelf.drop(file.name)
        return self._reader.merge(found)

    def _sample(self, file: File) -> Sample:
        try:
            return ExportFile(file, self._reader, self._settings).sample()
        except Exception as error:
            return Sample(file.name, problem=explain(error).problem(file.name, file.name))

    def _fault(self, file: File) -> Problem | None:
        try:
            self._shelf.stillness.wait([file])
            self._shelf.open(file)
        except ReadError as error:
            return error.problem(file.name, file.name)
        return None


def _provisional(found: Reading, holders: Collection[File]) -> Reading:
    if not isinstance(found, Lines | Close):
        return found
    return replace(found, provisional=_digest([_digest([]), *map(_mark, holders)]))


def _mark(file: File) -> str:
    return f"{file.name} {file.stamp}"


def _digest(marks: list[str]) -> str:
    return sha256("\n".join(sorted(marks)).encode(errors="replace")).hexdigest()[:16]
