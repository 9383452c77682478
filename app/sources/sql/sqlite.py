"""A SQLite database, read without ever holding up the POS that writes it.

In WAL mode a reader holds up nobody. In the other modes any reader's lock does, so none is taken,
and what was read is thrown away if the database changed meanwhile.
"""

import contextlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from app.core.text import plain
from app.sources.errors import RECONNECT, ReadError, explain
from app.sources.folder.listing import stamp_of
from app.sources.formats.sheets import BATCH_ROWS
from app.sources.sql import connection
from app.sources.sql.connection import Batches, BusyError, ColumnType, SlowError, query_error

_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY_ROLLBACK", "SQLITE_READONLY_RECOVERY")


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._path = path

    def stamp(self) -> str:
        stamps = []
        for path in (self._path, Path(f"{self._path}-wal")):
            with contextlib.suppress(OSError):
                if (status := path.stat()).st_size:
                    stamps.append(stamp_of(status))
        return " ".join(stamps)

    @contextlib.contextmanager
    def session(self) -> Iterator["SqliteSession"]:
        try:
            self._path.stat()
            try:
                db, version = self._connect("mode=ro&nolock=1")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_CANTOPEN":
                    raise
                db, version = self._connect("mode=ro")
            with contextlib.closing(db):
                try:
                    yield SqliteSession(db)
                finally:
                    if version is not None and _version(db) != version:
                        raise BusyError
        except OSError as error:
            raise self._file_error(explain(error).predicate) from None
        except sqlite3.Error as error:
            raise self._translated(error) from None

    def _connect(self, options: str) -> tuple[sqlite3.Connection, int | None]:
        """The connection, and the version of the data if nothing keeps that from changing."""
        location = self._path.absolute().as_posix()
        # The empty host lets a share's //server/folder be the path.
        uri = f"file://{'' if location.startswith('/') else '/'}{quote(location)}?{options}"
        db = sqlite3.connect(uri, uri=True, timeout=5)
        try:
            version = _version(db)
        except sqlite3.Error:
            db.close()
            raise
        return db, version if "nolock" in options else None

    def _file_error(self, why: str, remedy: str = RECONNECT) -> ReadError:
        return ReadError(f"needs {plain(str(self._path), 300)}, which {why}", remedy)

    def _translated(self, error: sqlite3.Error) -> ReadError:
        code = getattr(error, "sqlite_errorname", type(error).__name__)
        if code.startswith(_BUSY):
            return BusyError()
        if code == "SQLITE_INTERRUPT":
            return SlowError()
        if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            return self._file_error("is damaged or is not a SQLite database", "Check that file.")
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_IOERR")):
            return self._file_error("cannot be opened")
        if "number of bindings" in str(error):
            return ReadError("has a parameter", "Leave it out: the app adds the days itself.")
        if "Could not decode" in str(error):
            return ReadError("gives text that is not UTF-8", "Correct it, or leave its column out.")
        return query_error(str(error), code)


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA data_version").fetchone()[0])


class SqliteSession:
    is_sqlite = True
    forces_declared_types = False
    supports_limit = True
    quote = '"'

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def columns(self, sql: str) -> list[tuple[str, ColumnType]]:
        return [(column[0], "text") for column in self._db.execute(sql).description]

    def batches(self, sql: str, parameters: Sequence[Any] = ()) -> Batches:
        deadline = time.monotonic() + connection.TIMEOUT
        self._db.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
        cursor = self._db.execute(sql, parameters)
        while batch := cursor.fetchmany(BATCH_ROWS):
            yield batch
