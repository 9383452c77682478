"""The journal's SQLite file: its connection, its transactions, damage and a full disk."""

import contextlib
import logging
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from app.core.errors import Cause, JournalError, Problem
from app.engine.journal.flusher import Flusher
from app.engine.journal.schema import is_sound, migrate

log = logging.getLogger(__name__)

_T = TypeVar("_T")
DISK_FULL = Problem(Cause.JOURNAL, "The disk is full.", "Free some space. Sending then goes on.")
FLUSH_EVERY = 200
# What SQLite says when a damaged name or definition makes a good statement fail.
_ODD_STRUCTURE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH)


class JournalFile:
    """One connection, used from one thread. Other processes may have the same file open."""

    def __init__(self, file: Path, on_change: Callable[[], None] = lambda: None) -> None:
        self.file = file
        self._on_change = on_change
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._flusher = Flusher(file)
        self._commits = 0
        self._durable = False

    def close(self) -> None:
        self._flusher.wait()
        if self._connection:
            connection, self._connection = self._connection, None
            connection.close()

    def close_if_replaced(self) -> None:
        """Let go of a file that another process has set aside."""
        if self._replaced():
            self.close()

    def damaged_files(self) -> list[Path]:
        """Damaged journals that nobody has acknowledged."""
        return sorted(self.file.parent.glob(f"{self.file.name}.*.damaged"))

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._guard():
            return self._open().execute(sql, values).fetchall()

    def read(self, sql: str, values: Sequence[object], decode: Callable[..., _T]) -> list[_T]:
        """`decode` takes a row's values. SQLite does not notice damage inside one; it does."""
        rows = self.rows(sql, values)
        try:
            return [decode(*row) for row in rows]
        except (ValueError, TypeError, LookupError, AttributeError, zlib.error) as error:
            raise self._damaged() from error

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    @contextlib.contextmanager
    def writing(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction, or part of the one that is open.

        Every commit survives a kill. A `durable` one is also flushed to disk at once, against a
        power cut; losing one of the others only means that a day is sent again.
        """
        if self._connection and self._connection.in_transaction:
            self._durable |= durable
            yield self._connection
            return
        self._durable = durable
        with self._guard():
            connection = self._open()
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection
        self._commits += 1
        if self._durable or self._commits % FLUSH_EVERY == 0:
            self._flusher.soon()
        self._on_change()

    def check_structure(self) -> None:
        """Sets the file aside, and raises, unless its tables and indexes are sound."""
        if not self._is_sound():
            raise self._damaged()

    def _is_sound(self) -> bool:
        """A file that cannot be looked at just now is not taken for a damaged one."""
        try:
            return self._connection is None or is_sound(self._connection)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            return not _is_damage(error)

    def _damaged(self) -> JournalError:
        with contextlib.suppress(OSError):
            self._move_aside()
        title, remedy = "The app's journal is damaged.", "The app starts a new one."
        return JournalError(Problem(Cause.JOURNAL, title, remedy))

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            try:
                return self._connect()
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                # The migrations fail with SQLITE_ERROR only on tables that are not the app's.
                if not (_is_damage(error) or _code(error) == sqlite3.SQLITE_ERROR):
                    raise
                self._move_aside()
                return self._connect()
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self.file, timeout=10, isolation_level=None)
        try:
            self._inode = self.file.stat().st_ino
            migrate(connection)
            connection.execute("PRAGMA synchronous = NORMAL")
            # SQLite's own checkpoint would wait for the disk on the loop, so it is a last resort.
            connection.execute("PRAGMA wal_autocheckpoint = 10000")
            connection.execute("PRAGMA journal_size_limit = 4000000")
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _replaced(self) -> bool:
        return not self.file.exists() or self.file.stat().st_ino != self._inode

    def _move_aside(self) -> None:
        self.close()
        if self._replaced():
            return
        aside = f"{self.file}.{time.time_ns()}.damaged"
        log.error("The journal was damaged, and is kept as %s", aside)
        for suffix in ("-wal", "-shm", ""):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{self.file}{suffix}").rename(aside + suffix)

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            # SQLite's message quotes the damaged schema.
            raise self._damaged() from error
        except (sqlite3.Error, OSError) as error:
            title = f"The app's journal cannot be used: {getattr(error, 'strerror', error)}."
            remedy = f"Check that the disk has room and that {self.file.parent} can be written."
            if _is_damage(error) or (_code(error) in _ODD_STRUCTURE and not self._is_sound()):
                raise self._damaged() from error
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise JournalError(DISK_FULL) from error
            raise JournalError(Problem(Cause.JOURNAL, title, remedy)) from error


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    undecodable = isinstance(error, UnicodeDecodeError) or "to UTF-8" in str(error)
    return undecodable or _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
