"""Opens indexed files, and keeps open those whose days are about to be asked for."""

from collections import OrderedDict
from collections.abc import Set
from datetime import date

from app.core.settings import SourceSettings
from app.sources.errors import NoTableError
from app.sources.folder.appended_rows import LONGEST_TAIL, read_tail
from app.sources.folder.entry import IndexedFile
from app.sources.folder.export_file import ExportFile
from app.sources.folder.index_cache import IndexCache
from app.sources.folder.listing import File
from app.sources.formats.sheets import SMALL_FILE
from app.sources.shared_open import open_shared
from app.sources.tables.layout import Reader

# The most cells to keep in memory for files whose days will be asked for later. Few, because
# Python hands little freed memory back, so the idle app stays near the most that it ever held.
_MOST_CELLS_KEPT = 50_000
# A close is read for the day's sales, for its buys and for itself, and is slow to parse. So a
# year's files of up to this many cells stay open until the source is released.
_MOST_CELLS_OF_TINY = 300
_MOST_TINY_KEPT = 400
# A saved row index is megabytes long, so it is rewritten only once it is this many bytes behind.
_RESAVE_AFTER = LONGEST_TAIL // 32


class OpenFiles:
    def __init__(self, reader: Reader, settings: SourceSettings, cache: IndexCache) -> None:
        self._reader = reader
        self._settings = settings
        self._cache = cache
        self._kept: dict[str, ExportFile] = {}
        self._tiny: OrderedDict[str, ExportFile] = OrderedDict()

    def scan(self, file: File, *, alone: bool) -> ExportFile:
        """Reads it through. A read-me holds no days, and is an error only if it is `alone`."""
        self._tiny.pop(file.name, None)
        export = ExportFile(file, self._reader, self._settings)
        try:
            export.scan()
            self._keep_if_tiny(export)
        except NoTableError:
            if alone:
                raise
        return export

    def open(self, indexed: IndexedFile) -> ExportFile:
        file, entry = indexed
        for export in (self._kept.get(file.name), self._tiny.get(file.name)):
            if export and export.file.stamp == file.stamp:
                return export
        export = ExportFile(file, self._reader, self._settings)
        if not self._restore_row_index(export, entry.base_stamp):
            export.scan()
            self.save_row_index(export, entry.base_stamp)
            self._keep_if_tiny(export)
        return export

    def save_row_index(self, export: ExportFile, base_stamp: str) -> None:
        if (table := export.large_table) and (offsets := table.sheet.offsets):
            self._cache.save_row_index(export.file.name, base_stamp, offsets, table.rows_by_day)

    def keep(self, export: ExportFile) -> None:
        self._kept[export.file.name] = export

    def keep_if_room(self, export: ExportFile) -> None:
        """There is always room for two, so that large monthly files are not read twice."""
        sizes = [other.cells_in_memory for other in list(self._kept.values())]
        if len(sizes) < 2 or sum(sizes) + export.cells_in_memory <= _MOST_CELLS_KEPT:
            self.keep(export)

    def drop(self, name: str) -> None:
        self._kept.pop(name, None)

    def keep_only(self, days: Set[date]) -> None:
        """Closes the files that hold none of these days, unless they are tiny."""
        kept = self._kept.copy()
        self._kept = {name: export for name, export in kept.items() if days & export.days}

    def release(self) -> None:
        self._kept, self._tiny = {}, OrderedDict()

    def _keep_if_tiny(self, export: ExportFile) -> None:
        # A large file stays on disk, so it has few cells in memory too.
        if export.file.size <= SMALL_FILE and export.cells_in_memory <= _MOST_CELLS_OF_TINY:
            tiny = self._tiny
            tiny[export.file.name] = export
            if len(tiny) > _MOST_TINY_KEPT:
                tiny.popitem(last=False)

    def _restore_row_index(self, export: ExportFile, base_stamp: str) -> bool:
        """Takes where each day's rows are from the cache, and adds any rows appended since."""
        file, table = export.file, export.large_table
        if not (table and (saved := self._cache.row_index(file.name, base_stamp))):
            return False
        offsets, rows_by_day = saved
        indexed_size, tail = offsets[-1], None
        if file.stamp != base_stamp and file.size != indexed_size:
            with open_shared(file.path) as opened:
                if not (tail := read_tail(opened, file, indexed_size, self._reader)):
                    return False
        table.sheet.offsets, table.rows_by_day = offsets, rows_by_day
        if tail:
            tail.add_to(table)
            if file.size - indexed_size > _RESAVE_AFTER:
                self.save_row_index(export, base_stamp)
        return True
