"""Any database that has an ODBC driver."""

import contextlib
import re
from collections.abc import Callable, Iterator
from datetime import tzinfo

from app.core.clock import Clock
from app.core.errors import KeyStoreError, Setting
from app.core.text import some
from app.sources.errors import ReadError
from app.sources.sql.connection import BusyError, Session, SlowError, query_error

_LOGIN_TIMEOUT = 15
# ODBC has no cheap way to tell that data has changed, so a change is assumed this often.
_STAMP_SECONDS = 60
_INSTALL = (
    "Install the database's 64-bit ODBC driver, and make the DSN in ODBC Data Sources (64-bit)."
)
_VENDOR_PREFIXES = re.compile(r"^(\[[^\]]*\] ?)+(ERROR: )?")
# Rows moved under a scan with NOLOCK, a deadlock, and a lock that was not released in time.
_SQL_SERVER_BUSY = re.compile(r"\[SQL Server\].*\((601|1205|1222)\)")
_LOGIN = re.compile(r"password|authentication|login failed|access denied", re.IGNORECASE)


class OdbcDatabase:
    def __init__(
        self, address: str, password: Callable[[], str | None], zone: tzinfo, clock: Clock
    ) -> None:
        self._address = address if "=" in address else f"DSN={address}"
        self._password = password
        self._zone = zone
        self._clock = clock

    def stamp(self, select: str) -> str:
        return str(self._clock.now() // _STAMP_SECONDS)

    def release(self) -> None:
        pass

    @contextlib.contextmanager
    def session(self, select: str) -> Iterator[Session]:
        try:
            import pyodbc  # type: ignore[import-not-found]

            from app.sources.sql.odbc_session import OdbcSession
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
            db = pyodbc.connect(address, autocommit=True, timeout=_LOGIN_TIMEOUT)
        except (pyodbc.Error, UnicodeError, SystemError) as error:
            raise _connect_error(error, keyring_error, pyodbc.drivers()) from None
        try:
            with contextlib.closing(db):
                yield OdbcSession(db, select, self._zone)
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
    if state == "40001" or "database is locked" in words or _SQL_SERVER_BUSY.search(words):
        return BusyError()
    if state in ("HYT00", "HYT01", "57014"):
        return SlowError()
    if state.startswith("08"):
        return ReadError("lost its connection to the database", "It will be tried again.")
    if state == "25006":
        return ReadError("tries to change the database", "The app only reads. Correct the query.")
    if "is not yet supported" in words:
        remedy = "CAST it to text, a number or a date in the query."
        return ReadError("has a column of a type that ODBC cannot pass on", remedy)
    about_the_query = state.startswith(("42", "07")) or state in ("37000", "S0002", "S0022")
    return query_error(_VENDOR_PREFIXES.sub("", words), state, about_the_query=about_the_query)
