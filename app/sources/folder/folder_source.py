"""A file, or a folder tree of them, as a source."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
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
from app.sources.folder.day_reader import DayReader
from app.sources.folder.excerpts import excerpts_of
from app.sources.folder.export_file import ExportFile
from app.sources.folder.file_index import FileIndex
from app.sources.folder.folder_scan import FolderScan
from app.sources.folder.index_cache import IndexCache
from app.sources.folder.listing import File, Listing, list_files
from app.sources.folder.open_files import OpenFiles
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
        self._clock = clock
        # Years of files take a while to go through, and most looks find that none has changed.
        self._last_scan: tuple[Listing, date, DayReader] | None = None
        self._open_files = OpenFiles(reader, settings, cache)
        self._index = FileIndex(reader, self._open_files, cache, clock)

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        wanted = set(days)
        self._open_files.keep_only(wanted)
        try:
            day_reader = self._scan(wanted)
        except SourceError as error:
            yield from ((day, Unreadable(error.problem)) for day in sorted(wanted))
            return
        for day in sorted(wanted):
            wanted.remove(day)
            reading = day_reader.read(day, wanted)
            if isinstance(reading, Unreadable):
                # A file may have changed in a way that the folder's listing does not show.
                self._last_scan = None
            yield day, reading

    def survey(self) -> Survey:
        try:
            day_reader = self._scan()
        except SourceError as error:
            return Survey(problems=[error.problem])
        scan = day_reader.scan
        days = frozenset(date.fromordinal(d.toordinal()) for d in scan.days if d >= FIRST_REAL_DAY)
        problems = scan.problems()
        # Only a file that is growing out of date order may still gain an older first day.
        if unsettled := scan.wait_for_appends(date.min):
            problems.append(unsettled)
        mapping = self._sample(scan.files_of(max(days))[0].file).mapping if days else {}
        first_times = {day: span.first for day in days if (span := day_reader.time_span(day))}
        return Survey(days, problems, mapping, first_times)

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        try:
            day_reader = self._scan(thorough=False)
        except SourceError as error:
            return dict.fromkeys(days, error.problem.title)

        def stamp(day: date) -> str:
            scan = day_reader.scan
            versions = sorted((file.name, entry.version(day)) for file, entry in scan.files_of(day))
            # Other days' files can block this one, or show it to be cut short.
            evidence = (versions, scan.obstacle(day), day_reader.cut_short(day))
            return sha256(ascii(evidence).encode()).hexdigest()[:16]

        return {day: stamp(day) for day in days}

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
        self._open_files.release()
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

    def _scan(self, wanted: Set[date] = frozenset(), *, thorough: bool = True) -> DayReader:
        def keep_if_wanted(export: ExportFile) -> None:
            if not wanted.isdisjoint(export.days):
                self._open_files.keep_if_room(export)

        listing, index, reader = self._list(), self._index, self._reader
        today = self._clock.today(reader.dates.zone)
        if (last := self._last_scan) and last[:2] == (listing, today):
            return last[2]
        unseen = [*listing.empty_folders, *(file for file, _ in listing.inaccessible)]
        index.prune({file.name for file in listing.files}, [file.name for file in unseen])
        scan = FolderScan(
            listing, index, keep_if_wanted, files_add_up=reader.files_add_up, thorough=thorough
        )
        index.save()
        day_reader = DayReader(scan, index, self._open_files, reader, today)
        self._last_scan = (listing, today, day_reader) if scan.is_final(listing) else None
        return day_reader

    def _sample(self, file: File) -> Sample:
        try:
            return ExportFile(file, self._reader, self._settings).sample()
        except Exception as error:
            return Sample(file.name, problem=explain(error).problem(file.name, file.name))

    def _scan_problem(self, file: File) -> Problem | None:
        try:
            if not self._index.look_up(file, thorough=False):
                self._index.write_guard.wait([file])
                self._index.read(file)
        except ReadError as error:
            return error.problem(file.name, file.name)
        return None
