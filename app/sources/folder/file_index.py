"""Opens a source's files, and remembers what each held until it changes."""

import threading
from collections.abc import Collection, Mapping, Set
from datetime import date

from app.core.settings import SourceSettings
from app.sources.errors import GrowingError, NoTableError, ReadError, explain
from app.sources.folder.export_file import ExportFile
from app.sources.folder.index_cache import Entry, IndexCache
from app.sources.folder.listing import File
from app.sources.folder.write_guard import WriteGuard
from app.sources.formats.sheets import SMALL_FILE
from app.sources.tables.layout import Reader

# The most cells to keep in memory for files whose days will be asked for later.
_MOST_CELLS_KEPT = 400_000


class FileIndex:
    def __init__(
        self, reader: Reader, settings: SourceSettings, cache: IndexCache, write_guard: WriteGuard
    ) -> None:
        self._reader = reader
        self._settings = settings
        self._cache = cache
        self.write_guard = write_guard
        self._lock = threading.RLock()
        self._entries: dict[str, Entry] | None = None
        self._unsaved = False
        self._faults: dict[str, tuple[str, ReadError]] = {}
        self._open_files: dict[str, ExportFile] = {}

    def entries(self) -> Mapping[str, Entry]:
        with self._lock:
            return dict(self._loaded())

    def open(self, file: File, *, alone: bool = False) -> ExportFile:
        """Raises ReadError. With `alone`, the file is the whole source, and cannot be a read-me."""
        with self._lock:
            if (export := self._open_files.get(file.name)) and export.file.stamp == file.stamp:
                return export
            stamp, fault = self._faults.get(file.name, ("", None))
            if fault and stamp == file.stamp:
                raise fault.with_traceback(None)
            try:
                self.write_guard.check(file)
                try:
                    export = self._read(file, alone)
                finally:
                    self.write_guard.check(file)
            except Exception as error:
                fault = explain(error)
                # These may pass by themselves. Any other fault lasts until the file changes.
                if not isinstance(error, OSError | GrowingError | MemoryError):
                    self._faults[file.name] = file.stamp, fault
                raise fault from None
            entry = Entry(file.stamp, export.days, export.ambiguous_date_order)
            if self._loaded().get(file.name) != entry:
                self._loaded()[file.name] = entry
                self._unsaved = True
            return export

    def keep(self, export: ExportFile) -> None:
        self._open_files[export.file.name] = export

    def keep_if_room(self, export: ExportFile) -> None:
        """There is always room for two, so that large monthly files are not read twice."""
        sizes = [other.cells_in_memory for other in list(self._open_files.values())]
        if len(sizes) < 2 or sum(sizes) + export.cells_in_memory <= _MOST_CELLS_KEPT:
            self.keep(export)

    def drop(self, name: str) -> None:
        self._open_files.pop(name, None)

    def release(self, keeping: Set[date] = frozenset()) -> None:
        """Closes the files that hold none of these days."""
        self._open_files = {
            name: export
            for name, export in self._open_files.copy().items()
            if keeping and keeping & export.days
        }

    def prune(self, names: Collection[str], unseen: Collection[str]) -> None:
        """Forgets files that have gone, unless they are in a folder that may only be unplugged."""
        folders = tuple(f"{name}/" for name in unseen)
        with self._lock:
            for name in self._loaded().keys() - names:
                if not f"{name}/".startswith(folders):
                    del self._loaded()[name]
                    self._unsaved = True
            for name in self._faults.keys() - names:
                del self._faults[name]

    def save(self) -> None:
        with self._lock:
            if self._unsaved:
                self._unsaved = False
                self._cache.save_entries(self._loaded())

    def _loaded(self) -> dict[str, Entry]:
        if self._entries is None:
            self._entries = self._cache.entries()
        return self._entries

    def _read(self, file: File, alone: bool) -> ExportFile:
        export = ExportFile(file, self._reader, self._settings)
        entry = self._loaded().get(file.name)
        large = export.tables[0] if export.tables and file.size > SMALL_FILE else None
        if large and entry and (saved := self._cache.row_index(file.name, file.stamp)):
            large.sheet.offsets, large.rows_by_day = saved
            export.ambiguous_date_order = entry.ambiguous_date_order
            return export
        try:
            export.scan()
        except NoTableError:
            if alone:
                raise
        if large and large.sheet.offsets:
            self._cache.save_row_index(
                file.name, file.stamp, large.sheet.offsets, large.rows_by_day
            )
        return export
