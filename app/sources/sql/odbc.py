"""Any database that has an ODBC driver."""

import contextlib
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from datetime import date, tzinfo
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from app.core.clock import Clock
from app.core.errors import KeyStoreError, Setting
from app.core.text import some
from app.sources.errors import ReadError
from app.sources.formats.sheets import BATCH_ROWS
from app.sources.sql import connection
from app.sources.sql.connection import Batches, BusyError, ColumnType, SlowError, query_error

if TYPE_CHECKING:
    import pyodbc  # type: ignore[import-not-found]

_LOGIN_TIMEOUT = 15
# ODBC has no cheap way to tell that data has changed, so a change is assumed this often.
_STAMP_SECONDS = 60
_INSTALL = (
    "Install the database's 64-bit ODBC driver, and make the DSN in ODBC Data Sources (64-bit)."
)
_VENDOR_PREFIXES = re.compile(r"^(\[[^\]]*\] ?)+(ERROR: )?")
_LOGIN = re.compile(r"password|authentication|login failed|access denied", re.IGNORECASE)


class OdbcDatabase:
    def __init__(
        self, address: str, password: Callable[[], str | None], zone: tzinfo, clock: Clock
    ) -> None:
        self._address = address if "=" in address else f"DSN={address}"
        self._password = password
        self._zone = zone
        self._clock = clock

    def stamp(self) -> str:
        return str(self._clock.now() // _STAMP_SECONDS)

    @contextlib.contextmanager
    def session(self) -> Iterator["_OdbcSession"]:
        try:
            import pyodbc
        except ImportError:
            raise ReadError("needs ODBC, which this PC lacks", "Install unixODBC.") from None
        # A pooled connection would stay open on the POS's database.
        pyodbc.pooling = False
        address, keyring_error = self._address, None
        try:
            password = self._password()
        except KeyStoreError as error:
            # Many databases need no password, so this matters only if the login fails.
            password, keyring_error = None, error
        if password:
            address = f"{address.rstrip('; ')};PWD={_escaped(password)}"
        try:
            db = pyodbc.connect(address, readonly=True, timeout=_LOGIN_TIMEOUT)
        except (pyodbc.Error, UnicodeError, SystemError) as error:
            raise _connect_error(error, keyring_error, pyodbc.drivers()) from None
        try:
            # Closing rolls back, so nothing that the query did can last.
            with contextlib.closing(db):
                product = db.getinfo(pyodbc.SQL_DBMS_NAME)
                quote = db.getinfo(pyodbc.SQL_IDENTIFIER_QUOTE_CHAR).strip()
                yield _OdbcSession(db, product, quote, self._zone)
        except pyodbc.Error as error:
            raise _statement_error(error) from None
        except UnicodeError:
            remedy = "Set the driver's character set to UTF-8 or Unicode."
            raise ReadError("gives text in an encoding that cannot be read", remedy) from None


def _escaped(password: str) -> str:
    # Not every driver understands braces, so they are used only where they must be.
    if re.fullmatch(r"[\w.-]+", password):
        return password
    return "{" + password.replace("}", "}}") + "}"


def _state_and_message(error: Exception) -> tuple[str, str]:
    state, words = (*map(str, error.args), "", "")[:2]
    return (state, words) if re.fullmatch(r"\w{5}", state) else (type(error).__name__, state)


def _connect_error(
    error: Exception, keyring_error: KeyStoreError | None, drivers: list[str]
) -> ReadError:
    """The driver's own words are left out: they may repeat the password."""
    state, words = _state_and_message(error)
    if state == "IM014":
        return ReadError("needs a 64-bit ODBC driver, and its DSN has a 32-bit one", _INSTALL)
    if state in ("IM002", "IM003") or "Can't open lib" in words:
        return ReadError(
            "needs an ODBC driver or DSN that this PC lacks, or has only in 32-bit form",
            f"{_INSTALL} Drivers found: {some(drivers, 10) or 'none'}.",
        )
    if state.startswith("28") or _LOGIN.search(words):
        remedy = "Check the user name, and store the password with `pos-catchup set-key odbc`."
        if keyring_error:
            remedy = str(keyring_error.problem)
        return ReadError("was refused its login", remedy, setting=Setting.ODBC_PASSWORD)
    remedy = "Check that the database is running, and the server and database named in odbc."
    return ReadError(
        f"could not connect to the database ({state})", remedy, setting=Setting.ODBC_CONNECTION
    )


def _statement_error(error: Exception) -> ReadError:
    state, words = _state_and_message(error)
    if state in ("HYT00", "HYT01", "57014"):
        return SlowError()
    if state == "40001" or "database is locked" in words:
        return BusyError()
    if state.startswith("08"):
        return ReadError("lost its connection to the database", "It will be tried again.")
    if state == "25006":
        return ReadError("tries to change the database", "The app only reads. Correct the query.")
    if "is not yet supported" in words:
        remedy = "CAST it to text, a number or a date in the query."
        return ReadError("has a column of a type that ODBC cannot pass on", remedy)
    about_the_query = state.startswith(("42", "07")) or state in ("37000", "S0002", "S0022")
    return query_error(_VENDOR_PREFIXES.sub("", words), state, about_the_query=about_the_query)


class _OdbcSession:
    def __init__(self, db: "pyodbc.Connection", product: str, quote: str, zone: tzinfo) -> None:
        import pyodbc

        self.is_sqlite = self.forces_declared_types = product == "SQLite"
        self.supports_limit = product in ("SQLite", "PostgreSQL", "MySQL", "MariaDB")
        self.quote = quote
        self._db = db
        # Some drivers, such as Access's, refuse a timeout.
        with contextlib.suppress(pyodbc.Error):
            db.timeout = connection.TIMEOUT
        if self.is_sqlite:
            db.execute("PRAGMA query_only = 1")
        elif product == "PostgreSQL":
            db.execute("SET TRANSACTION READ ONLY")
            if isinstance(zone, ZoneInfo):
                # The driver drops a timestamp's zone, after moving it to the session's.
                db.execute("SELECT set_config('TimeZone', ?, true)", zone.key)
        elif product == "Microsoft SQL Server":
            db.execute("SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED")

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

    @contextlib.contextmanager
    def _executed(self, sql: str, parameters: Sequence[Any] = ()) -> Iterator["pyodbc.Cursor"]:
        """Not every driver keeps to a timeout, so the statement is also cancelled from here."""
        import pyodbc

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
            # A cancelled statement may end as though it had no more rows.
            if late.is_set():
                raise SlowError
