"""Opens a source's files, and remembers what each held until it changes."""

import threading
from collections.abc import Collection, Mapping, Set
from datetime import date

from app.core.settings import SourceSettings
from app.sources.errors import GrowingError, NoTableError, ReadError, explain
from app.sources.folder.export_file import ExportFile
from app.sources.folder.index_cache import Cache, Entry
from app.sources.folder.listing import File, WriteGuard
from app.sources.formats.sheets import SMALL_FILE
from app.sources.tables.layout import Reader

# What is kept of files that were opened ahead of their turn.
_SPARE_CELLS = 400_000


class FileIndex:
    def __init__(
        self, reader: Reader, settings: SourceSettings, cache: Cache, stillness: WriteGuard
    ) -> None:
        self._reader = reader
        self._settings = settings
        self._cache = cache
        self.stillness = stillness
        self._lock = threading.RLock()
        self._entries: dict[str, Entry] | None = None
        self._unsaved = False
        self._faults: dict[str, tuple[str, ReadError]] = {}
        self._books: dict[str, ExportFile] = {}

    def entries(self) -> Mapping[str, Entry]:
        with self._lock:
            return dict(self._loaded())

    def open(self, file: File, *, alone: bool = False) -> ExportFile:
        """Raises ReadError. With `alone`, the file is the whole source, and cannot be a read-me."""
        with self._lock:
            if (book := self._books.get(file.name)) and book.file.stamp == file.stamp:
                return book
            stamp, fault = self._faults.get(file.name, ("", None))
            if fault and stamp == file.stamp:
                raise fault.with_traceback(None)
            try:
                self.stillness.check(file)
                try:
                    book = self._read(file, alone)
                finally:
                    self.stillness.check(file)
            except Exception as error:
                fault = explain(error)
                if not isinstance(error, OSError | GrowingError | MemoryError):
                    self._faults[file.name] = file.stamp, fault
                raise fault from None
            entry = Entry(file.stamp, book.days, book.ambiguous_date_order)
            if self._loaded().get(file.name) != entry:
                self._loaded()[file.name] = entry
                self._unsaved = True
            return book

    def keep(self, book: ExportFile, *, spare: bool = False) -> None:
        """A spare one is kept if there is room, and there always is for this month and the next."""
        books = self._books
        weights = [other.weight for other in list(books.values())] if spare else []
        if len(weights) < 2 or sum(weights) + book.weight <= _SPARE_CELLS:
            books[book.file.name] = book

    def drop(self, name: str) -> None:
        self._books.pop(name, None)

    def release(self, keeping: Set[date] = frozenset()) -> None:
        """Closes the files that hold none of these days."""
        self._books = {n: b for n, b in self._books.copy().items() if keeping and keeping & b.days}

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
        book = ExportFile(file, self._reader, self._settings)
        entry = self._loaded().get(file.name)
        large = book.tables[0] if book.tables and file.size > SMALL_FILE else None
        if large and entry and (saved := self._cache.places(file.name, file.stamp)):
            large.sheet.offsets, large.places = saved
            book.ambiguous_date_order = entry.ambiguous_date_order
            return book
        try:
            book.scan()
        except NoTableError:
            if alone:
                raise
        if large and large.sheet.offsets:
            self._cache.save_places(file.name, file.stamp, large.sheet.offsets, large.places)
        return book
