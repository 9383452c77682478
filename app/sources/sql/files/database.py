"""The files under a path, as a database. Nothing of them is ever written to disk.

Loading a large table takes seconds, and a POS changes its tables with each sale. So the tables are
kept and brought up to date, not loaded anew. Between reads only a compressed copy is kept.
"""

import contextlib
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from app.core.clock import Clock
from app.sources.errors import GrowingError, TooBigError
from app.sources.folder.listing import File
from app.sources.folder.write_guard import WriteGuard
from app.sources.sql.files.loading import LoadedTable, TableLoader
from app.sources.sql.files.plan import Plan, add_indexes, make_plan
from app.sources.sql.files.query_text import QueryText
from app.sources.sql.files.table_file import TableFile, find_files, is_edited_in_place, naming
from app.sources.sql.files.values import ValueType, add_collations
from app.sources.sql.sqlite import SqliteSession, statement_error
from app.sources.sql.subquery import quoted_name
from app.sources.tables.layout import Reader

# How often to catch up with a POS that has written again meanwhile.
_ROUNDS = 6
# The compressed copy is renewed once the rows written since are this share of those in it.
_RENEW_AT = 0.05


class _Copy(NamedTuple):
    compressed: bytes
    loaded: Mapping[str, LoadedTable]
    rows: int


class FileDatabase:
    def __init__(self, path: Path, reader: Reader, clock: Clock) -> None:
        self._path = path
        self._reader = reader
        self._guard = WriteGuard(clock)
        self._lock = threading.Lock()
        self._plan: Plan | None = None
        self._copy: _Copy | None = None
        # The open database, and what each of its tables was loaded from.
        self._db: sqlite3.Connection | None = None
        self._loaded: dict[str, LoadedTable] = {}
        self._changes_at_copy = 0

    def stamp(self, select: str) -> str:
        plan = self._plan
        return " ".join(f"{file.name} {file.stamp}" for file in self._files(plan)) if plan else ""

    def release(self) -> None:
        if self._lock.acquire(blocking=False):
            self._close()
            self._lock.release()

    @contextlib.contextmanager
    def session(self, select: str) -> Iterator[SqliteSession]:
        with self._lock:
            try:
                db, plan = self._brought_up_to_date(select)
                yield SqliteSession(db, self._with_logicals_as_words(plan))
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
                    remedy = "Name only the columns that it needs, or export less history."
                    raise TooBigError("its tables take over 1 GB", remedy) from None
                raise statement_error(error) from None

    def _brought_up_to_date(self, select: str) -> tuple[sqlite3.Connection, Plan]:
        """Returns once the tables match the files as they all were at one quiet moment."""
        for _ in range(_ROUNDS):
            opened: dict[str, TableFile] = {}
            plan = self._plan = self._plan or self._new_plan(select, opened)
            db = self._open()
            files = self._files(plan)
            stale = {
                table.name: file
                for table, file in zip(plan.tables, files, strict=True)
                if table.name not in self._loaded or self._loaded[table.name].stamp != file.stamp
            }
            if not stale:
                return db, plan
            self._guard.wait(stale.values())
            if self._left_alone(plan, files):
                self._load(db, plan, stale, opened)
                if self._plan and self._left_alone(plan, files):
                    return db, plan
        with naming(next(iter(stale.values())).name):
            raise GrowingError

    def _left_alone(self, plan: Plan, files: list[File]) -> bool:
        """An export that has changed raises an error, and is waited for. A live table changes with
        each sale, so it is caught up with instead."""
        for file in files:
            if not is_edited_in_place(file):
                with naming(file.name):
                    self._guard.check(file)
        return self._files(plan) == files

    def _new_plan(self, select: str, opened: dict[str, TableFile]) -> Plan:
        query = QueryText(select)

        def open_table(table: str) -> TableFile:
            [file] = find_files(self._path, [table])
            # The headers of a file that has only just been begun may not be there yet.
            self._guard.wait([file])
            with naming(file.name):
                opened[table] = TableFile(file, table, query, self._reader)
            return opened[table]

        return make_plan(query, self._reader, open_table)

    def _load(
        self,
        db: sqlite3.Connection,
        plan: Plan,
        stale: Mapping[str, File],
        opened: dict[str, TableFile],
    ) -> None:
        # The last query's time limit is still set.
        db.set_progress_handler(None, 0)
        for table in plan.tables:
            if not (file := stale.get(table.name)):
                continue
            with naming(file.name):
                content = opened.pop(table.name, None)
                if content is None or content.file != file:
                    content = TableFile(file, table.name, plan.query, self._reader)
                if content.columns != table.columns:
                    self._plan = self._copy = None
                    self._close()
                    return
                # Taken out first, so that a table whose loading fails counts as not loaded.
                before = self._loaded.pop(table.name, None)
                loader = TableLoader(db, table, content, self._reader.dates)
                self._loaded[table.name] = loader.load(before)
        add_indexes(db, plan)
        self._renew_copy(db, plan)

    def _renew_copy(self, db: sqlite3.Connection, plan: Plan) -> None:
        """An older copy does no harm: it says what it was loaded from, and is caught up too."""
        if self._copy and db.total_changes - self._changes_at_copy < self._copy.rows * _RENEW_AT:
            return
        counts = (f"SELECT count(*) FROM {quoted_name(table.name)}" for table in plan.tables)
        rows = sum(db.execute(count).fetchone()[0] for count in counts)
        self._copy = _Copy(zlib.compress(db.serialize(), 1), dict(self._loaded), rows)
        self._changes_at_copy = db.total_changes

    def _files(self, plan: Plan) -> list[File]:
        return find_files(self._path, [table.name for table in plan.tables])

    def _open(self) -> sqlite3.Connection:
        if self._db is None:
            # The memdb VFS keeps the database in one block of memory, which closing gives back to
            # the system whole.
            db = sqlite3.connect(
                "file:tables?vfs=memdb",
                uri=True,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=4,
            )
            add_collations(db)
            if self._copy:
                db.deserialize(zlib.decompress(self._copy.compressed))
            # Otherwise a large sort would spill to a temporary file.
            db.execute("PRAGMA temp_store = MEMORY")
            self._db, self._loaded = db, dict(self._copy.loaded if self._copy else {})
            self._changes_at_copy = 0
        return self._db

    def _close(self) -> None:
        if self._db:
            self._db.close()
        self._db, self._loaded = None, {}

    def _with_logicals_as_words(self, plan: Plan) -> str:
        """The query, giving TRUE and FALSE for a logical, as the file does when read alone."""
        logicals = {
            (table.name, table.columns[position])
            for table in plan.tables
            for position, value_type in zip(table.used, self._loaded[table.name].types, strict=True)
            if value_type is ValueType.LOGICAL
        }
        results = []
        for name, origin in plan.origins.items():
            column = quoted_name(name)
            value = f"{column} COLLATE BINARY"
            words = f"CASE {value} WHEN '1' THEN 'TRUE' WHEN '0' THEN 'FALSE' ELSE {column} END"
            results.append(f"{words} AS {column}" if origin in logicals else column)
        return f"SELECT {', '.join(results)} FROM (\n{plan.query.select}\n)"
