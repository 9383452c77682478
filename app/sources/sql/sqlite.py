"""A SQLite database, read without ever holding up the POS that writes it.

In WAL mode a reader holds up nobody. In the other modes any reader's lock does, so none is taken,
and what was read is thrown away if the POS was writing at any moment of the read.
"""

import contextlib
import re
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
from app.sources.shared_open import open_shared
from app.sources.sql import connection
from app.sources.sql.connection import Batches, BusyError, ColumnType, SlowError, query_error

_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY_ROLLBACK", "SQLITE_READONLY_RECOVERY")
_SHARE = re.compile(r"\\\\(?!\?\\[A-Za-z]:)")
# The place in a database's header of two bytes that are 2 in WAL mode.
_WRITE_VERSION = 18


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._path = path

    def stamp(self, select: str) -> str:
        stamps = []
        for path in (self._path, Path(f"{self._path}-wal")):
            with contextlib.suppress(OSError):
                if (status := path.stat()).st_size:
                    stamps.append(stamp_of(status))
        return " ".join(stamps)

    def release(self) -> None:
        pass

    @contextlib.contextmanager
    def session(self, select: str) -> Iterator["SqliteSession"]:
        try:
            path = self._path.resolve(strict=True)
            with self._connection(path) as db:
                yield SqliteSession(db, select)
        except OSError as error:
            raise self._file_error(explain(error).predicate) from None
        except sqlite3.Error as error:
            raise self._translated(error) from None

    @contextlib.contextmanager
    def _connection(self, path: Path) -> Iterator[sqlite3.Connection]:
        stamp = stamp_of(path.stat())
        if _has_live_journal(path):
            raise BusyError
        with contextlib.closing(self._connect("mode=ro&nolock=1")) as db:
            if (version := _version_without_locks(db)) is not None:
                try:
                    yield db
                finally:
                    # Each catches what the others miss: a transaction that is still open, one
                    # that was rolled back, and one committed within a tick of the file's clock.
                    if (
                        _has_live_journal(path)
                        or stamp_of(path.stat()) != stamp
                        or _version_without_locks(db) != version
                    ):
                        raise BusyError
                return
        refuse_wal_on_share(path)
        with contextlib.closing(self._connect("mode=ro")) as db:
            yield db

    def _connect(self, options: str) -> sqlite3.Connection:
        location = self._path.absolute().as_posix()
        # The empty host lets a share's //server/folder be the path.
        uri = f"file://{'' if location.startswith('/') else '/'}{quote(location)}?{options}"
        return sqlite3.connect(uri, uri=True, timeout=5)

    def _file_error(self, why: str, remedy: str = RECONNECT) -> ReadError:
        return ReadError(f"needs {plain(str(self._path), 300)}, which {why}", remedy)

    def _translated(self, error: sqlite3.Error) -> ReadError:
        code = getattr(error, "sqlite_errorname", type(error).__name__)
        if code.startswith(_BUSY):
            return BusyError()
        if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            return self._file_error("is damaged or is not a SQLite database", "Check that file.")
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_IOERR")):
            return self._file_error("cannot be opened")
        return statement_error(error)


def statement_error(error: sqlite3.Error) -> ReadError:
    code = getattr(error, "sqlite_errorname", type(error).__name__)
    if code == "SQLITE_INTERRUPT":
        return SlowError()
    if "number of bindings" in str(error):
        return ReadError("has a parameter", "Leave it out: the app adds the days itself.")
    if "Could not decode" in str(error):
        return ReadError("gives text that is not UTF-8", "Correct it, or leave its column out.")
    return query_error(str(error), code)


def refuse_wal_on_share(path: Path) -> None:
    """WAL's readers and writers agree through shared memory, which two PCs do not have.

    `path` is resolved, which on Windows turns a mapped drive's letter into its share's name.
    """
    if not _SHARE.match(str(path)):
        return
    with open_shared(path) as file:
        header = file.read(20)
    if header[_WRITE_VERSION:] == b"\2\2":
        raise ReadError(
            "needs a SQLite database that is in WAL mode, which is not safe to read over a network",
            "Install the app on the PC that holds the database, and give its local path. "
            "Or have the POS export its data to files.",
        )


def _has_live_journal(path: Path) -> bool:
    """Whether a transaction may have put changes in the file that it has not committed.

    SQLite writes the journal's header before it changes the database. It ends the transaction by
    deleting the journal, emptying it or zeroing its header, according to the journal mode.
    """
    journal = Path(f"{path}-journal")
    try:
        if not journal.stat().st_size:
            return False
        with open_shared(journal) as file:
            return file.read(1) not in (b"", b"\0")
    except FileNotFoundError:
        return False
    except PermissionError:
        # Windows refuses to open a file while it is being deleted.
        return True


def _version_without_locks(db: sqlite3.Connection) -> int | None:
    """A number that changes with each commit. None in WAL mode, which cannot do without locks."""
    try:
        return int(db.execute("PRAGMA data_version").fetchone()[0])
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_CANTOPEN":
            raise
        return None


class SqliteSession:
    is_sqlite = True
    forces_declared_types = False
    supports_limit = True
    quote = '"'

    def __init__(self, db: sqlite3.Connection, select: str) -> None:
        self.select = select
        self._db = db

    def columns(self, sql: str) -> list[tuple[str, ColumnType]]:
        return [(column[0], "text") for column in self._execute(sql).description]

    def batches(self, sql: str, parameters: Sequence[Any] = ()) -> Batches:
        cursor = self._execute(sql, parameters)
        while batch := cursor.fetchmany(BATCH_ROWS):
            yield batch

    def _execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        deadline = time.monotonic() + connection.TIMEOUT
        self._db.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
        return self._db.execute(sql, parameters)
