"""One connection through ODBC, set up to read committed rows and to hold up nobody."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from datetime import date, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pyodbc  # type: ignore[import-not-found]

from app.sources.formats.sheets import BATCH_ROWS
from app.sources.sql import connection
from app.sources.sql.connection import Batches, ColumnType, SlowError
from app.sources.sql.sqlite import refuse_wal_on_share

_SQL_MODE_READ_ONLY = 1
_LOCK_WAIT_MILLISECONDS = 2000


class OdbcSession:
    def __init__(self, db: pyodbc.Connection, select: str, zone: tzinfo) -> None:
        """`db` is in autocommit mode, since a driver with no transactions connects in no other."""
        product = db.getinfo(pyodbc.SQL_DBMS_NAME)
        self.select = select
        self.is_sqlite = self.forces_declared_types = product == "SQLite"
        self.supports_limit = product in ("SQLite", "PostgreSQL", "MySQL", "MariaDB")
        self.quote = db.getinfo(pyodbc.SQL_IDENTIFIER_QUOTE_CHAR).strip()
        self._db = db
        # A driver may refuse any of these three. Access's, for one, has no timeout.
        with contextlib.suppress(pyodbc.Error):
            db.timeout = connection.TIMEOUT
        with contextlib.suppress(pyodbc.Error):
            # Only a hint: a driver need not refuse to write.
            db.set_attr(pyodbc.SQL_ATTR_ACCESS_MODE, _SQL_MODE_READ_ONLY)
        if product == "Microsoft SQL Server":
            # Before the transaction, which cannot change to SNAPSHOT once it has begun.
            self._yield_to_sql_server_writers()
        with contextlib.suppress(pyodbc.Error):
            # Closing then rolls back, so nothing that the query did can last.
            db.autocommit = False
        if self.is_sqlite:
            refuse_wal_on_share(Path(db.getinfo(pyodbc.SQL_DATABASE_NAME)).resolve())
            db.execute("PRAGMA query_only = 1")
        elif product == "PostgreSQL":
            db.execute("SET TRANSACTION READ ONLY")
            if isinstance(zone, ZoneInfo):
                # The driver drops a timestamp's zone, after moving it to the session's.
                db.execute("SELECT set_config('TimeZone', ?, true)", zone.key)

    def columns(self, sql: str) -> list[tuple[str, ColumnType]]:
        with self._executed(sql) as cursor:
            return [
                (name, "date" if issubclass(kind, date) else "text" if kind is str else "number")
                for name, kind, *_ in cursor.description
            ]

    def batches(self, sql: str, parameters: Sequence[Any] = ()) -> Batches:
        with self._executed(sql, parameters) as cursor:
            while batch := cursor.fetchmany(BATCH_ROWS):
                yield list(map(tuple, batch))

    def _yield_to_sql_server_writers(self) -> None:
        """A snapshot takes no row locks, but the database has to allow it.

        READ COMMITTED locks each row or page only while reading it. The app then waits but briefly
        for a register's lock, and is the one to be canceled if the two deadlock.
        """
        state = "SELECT snapshot_isolation_state FROM sys.databases WHERE database_id = DB_ID()"
        allowed = self._db.execute(state).fetchval() == 1
        level = "SNAPSHOT" if allowed else "READ COMMITTED"
        self._db.execute(f"SET TRANSACTION ISOLATION LEVEL {level}")
        self._db.execute(f"SET LOCK_TIMEOUT {_LOCK_WAIT_MILLISECONDS}")
        self._db.execute("SET DEADLOCK_PRIORITY LOW")

    @contextlib.contextmanager
    def _executed(self, sql: str, parameters: Sequence[Any] = ()) -> Iterator[pyodbc.Cursor]:
        """Not every driver keeps to a timeout, so the statement is also canceled from here."""
        cursor, late = self._db.cursor(), threading.Event()

        def cancel() -> None:
            late.set()
            with contextlib.suppress(pyodbc.Error):
                cursor.cancel()

        timer = threading.Timer(connection.TIMEOUT, cancel)
        timer.daemon = True
        timer.start()
        try:
            yield cursor.execute(sql, *parameters)
        finally:
            timer.cancel()
            timer.join()
            # A canceled statement may end as though it had no more rows.
            if late.is_set():
                raise SlowError
