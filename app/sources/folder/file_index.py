"""Which days each file holds, remembered until the file changes."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date

from app.core.clock import Clock
from app.sources.errors import GrowingError, ReadError, explain
from app.sources.folder.appended_rows import entry_with_tail, read_tail
from app.sources.folder.checksum import Checksum
from app.sources.folder.entry import Entry, IndexedFile
from app.sources.folder.export_file import ExportFile
from app.sources.folder.index_cache import IndexCache
from app.sources.folder.listing import File
from app.sources.folder.open_files import OpenFiles
from app.sources.folder.write_guard import WriteGuard
from app.sources.formats.suffixes import TEXT_SUFFIXES
from app.sources.shared_open import open_shared
from app.sources.tables.layout import Reader


class FileIndex:
    def __init__(
        self, reader: Reader, open_files: OpenFiles, cache: IndexCache, clock: Clock
    ) -> None:
        self.write_guard = WriteGuard(clock)
        self._reader = reader
        self._open_files = open_files
        self._cache = cache
        self._clock = clock
        self._lock = threading.RLock()
        self._entries: dict[str, Entry] | None = None
        self._unsaved = False
        self._faults: dict[str, tuple[str, ReadError]] = {}

    def entries(self) -> Mapping[str, Entry]:
        with self._lock:
            return dict(self._loaded())

    def look_up(self, file: File, *, thorough: bool) -> IndexedFile | None:
        """None unless the file is as it was indexed, or has only been appended to.

        `thorough` compares every byte of a file that has grown, as against only its ends.
        """
        with self._lock:
            if not (entry := self._loaded().get(file.name)):
                return None
            checksum, now = entry.checksum, self._clock.now()
            may_have_arrived = (
                checksum and checksum.unconfirmed and (thorough or checksum.full_check_is_due(now))
            )
            if entry.stamp == file.stamp and not may_have_arrived:
                return IndexedFile(file, entry)
            try:
                # The listing may be older than the entry.
                file = file.as_it_is_now()
                if entry.stamp == file.stamp and not may_have_arrived:
                    return IndexedFile(file, entry)
                grown = self._with_appended_rows(entry, file, thorough=thorough)
            except OSError:
                return None
            # Its days are kept, to say which days wait while it cannot be read.
            self._loaded()[file.name] = grown or replace(entry, stamp="", checksum=None)
            # Each sale is not worth a write: another process can index the same few rows.
            self._unsaved |= not (grown and grown.checksum and grown.checksum.unconfirmed)
            return IndexedFile(file, grown) if grown else None

    def read(self, file: File, *, alone: bool = False) -> tuple[IndexedFile, ExportFile | None]:
        """Reads it whole, unless another thread just has. Raises ReadError.

        With `alone` it is the only file, so is no read-me.
        """
        with self._lock:
            if indexed := self.look_up(file, thorough=True):
                return indexed, None
            stamp, fault = self._faults.get(file.name, ("", None))
            if fault and stamp == file.stamp:
                raise fault.with_traceback(None)
            self._open_files.drop(file.name)
            try:
                indexed, export = self._read(file, alone)
            except Exception as error:
                fault = explain(error)
                # These may pass by themselves. Any other fault lasts until the file changes.
                if not isinstance(error, OSError | GrowingError | MemoryError):
                    self._faults[file.name] = file.stamp, fault
                raise fault from None
            self._open_files.save_row_index(export, indexed.entry.base_stamp)
            self._loaded()[file.name] = indexed.entry
            self._unsaved = True
            return indexed, export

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

    def _read(self, listed: File, alone: bool) -> tuple[IndexedFile, ExportFile]:
        """The caller has given the file, as it was listed, a moment in which to change."""
        guard = self.write_guard
        guard.check_not_seen_growing(listed)
        before = listed.as_it_is_now()
        if not guard.is_fresh(before):
            # If it differs, only the listing was out of date.
            listed = before
        was_still = before.stamp == listed.stamp
        is_text = listed.path.suffix.lower() in TEXT_SUFFIXES
        if not (was_still or is_text):
            guard.check(listed)
        checksum, line_end = self._checksum_and_line_end(listed) if is_text else (None, None)
        if not was_still:
            before = listed.as_it_is_now()
        try:
            export = self._open_files.scan(before, alone=alone)
        except Exception:
            guard.check(listed)
            raise
        entry = _entry_of(export, listed.stamp, checksum, line_end)
        after = listed.as_it_is_now()
        if after.stamp == listed.stamp:
            return IndexedFile(listed, entry), export

        # It changed while it was watched or read. That is harmless if all that was listed has been
        # read, and has only been added to: with today's sales or, after a pause, in order of date.
        large = export.large_table
        offsets = large.sheet.offsets if large else None
        all_read = after.stamp == before.stamp or (offsets and offsets[-1] >= listed.size)
        if all_read and (grown := self._with_appended_rows(entry, after, thorough=True)):
            in_order = grown.growing_from > date.min
            if in_order and (was_still or grown.growing_from >= self._today()):
                return IndexedFile(after, grown), export
        guard.note_growing(listed)
        raise GrowingError

    def _checksum_and_line_end(self, file: File) -> tuple[Checksum, bool]:
        with open_shared(file.path) as opened:
            checksum = Checksum.of(opened, file.size, self._clock.now())
            opened.seek(max(file.size - 4, 0))
            # UTF-16 has a zero byte in each line end, and DOS ends a file with Ctrl+Z.
            return checksum, opened.read(4).rstrip(b"\0").endswith((b"\n", b"\r", b"\x1a"))

    def _with_appended_rows(self, entry: Entry, file: File, *, thorough: bool) -> Entry | None:
        if not entry.checksum or (file.stamp != entry.stamp and file.size <= entry.checksum.size):
            return None
        with open_shared(file.path) as opened:
            checksum = entry.checksum.checked(opened, self._clock.now(), fully=thorough)
            if not checksum:
                return None
            if file.stamp == entry.stamp:
                return replace(entry, checksum=checksum)
            if not (tail := read_tail(opened, file, checksum.size, self._reader)):
                return None
            checksum = checksum.extended(opened, file.size)
        return entry_with_tail(entry, tail, file.stamp, checksum, self._today())

    def _today(self) -> date:
        return self._clock.today(self._reader.dates.zone)


def _entry_of(
    export: ExportFile, stamp: str, checksum: Checksum | None, ends_with_line_end: bool | None
) -> Entry:
    table = export.tables[0] if len(export.tables) == 1 else None
    return Entry(
        stamp,
        stamp,
        export.days,
        export.ambiguous_date_order,
        export.times,
        ends_with_line_end,
        table.last_row_day if table else None,
        checksum if table and table.can_grow else None,
    )
