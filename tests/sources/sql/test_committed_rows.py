"""Only committed rows are read, and the POS is not held up for them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.sources.exports import DAY, put_sqlite, read, sold, source, trouble

ALL = "SELECT * FROM t"
INTERRUPTED = "SELECT date, code, passing(code, price) AS price FROM t"
ROWS = [["date", "code", "price"], *[[DAY, f"C{n}", 10] for n in range(2500)]]
ROLLBACK_MODES = ["DELETE", "TRUNCATE", "PERSIST"]


@pytest.fixture
def pos(tmp_path):
    """A connection whose cache is so small that a transaction spills into the file."""
    path = put_sqlite(tmp_path / "a.db", ROWS)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as db:
        db.execute("PRAGMA cache_size = 2")
        yield db, path


def prices(reading):
    return {price for _, _, price in sold(reading)}


@pytest.mark.parametrize("mode", ROLLBACK_MODES)
def test_a_large_open_transaction_is_not_read(pos, mode):
    db, path = pos
    db.execute(f"PRAGMA journal_mode = {mode}")
    before, opened = path.read_bytes(), source(sqlite=path, query=ALL)
    db.executescript("BEGIN; UPDATE t SET price = 99")
    assert path.read_bytes() != before
    assert "busy" in trouble(read(opened))
    db.execute("ROLLBACK")
    assert prices(read(opened)) == {10}


@pytest.mark.parametrize("mode", [*ROLLBACK_MODES, "MEMORY", "WAL"])
def test_a_transaction_that_comes_and_goes_during_a_read_is_not_read(pos, at_codes, mode):
    db, path = pos
    db.execute(f"PRAGMA journal_mode = {mode}")
    at_codes["C100"] = lambda: db.executescript("BEGIN; UPDATE t SET price = 99")
    at_codes["C2400"] = lambda: db.execute("ROLLBACK")
    assert prices(read(source(sqlite=path, query=INTERRUPTED))) == {10}
    assert not at_codes


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_the_pos_can_write_in_the_middle_of_a_read(pos, at_codes, mode):
    db, path = pos
    db.execute(f"PRAGMA journal_mode = {mode}")
    opened, written = source(sqlite=path, query=INTERRUPTED), []
    stamps = opened.stamps([DAY])
    at_codes["C1000"] = lambda: written.append(db.execute("UPDATE t SET price = 2").rowcount)
    assert prices(read(opened)) in ({10}, {2})
    assert written == [2500]
    assert prices(read(opened)) == {2}
    assert opened.stamps([DAY]) != stamps


@pytest.fixture
def at_codes(monkeypatch):
    """Code -> an action, which is run once when the INTERRUPTED query reaches that row."""
    connect, actions = sqlite3.connect, {}

    def passing(code, price):
        if code in actions:
            actions.pop(code)()
        return price

    def connect_with_function(*arguments, **options):
        db = connect(*arguments, **options)
        db.create_function("passing", 2, passing)
        return db

    monkeypatch.setattr(sqlite3, "connect", connect_with_function)
    return actions


@pytest.mark.parametrize(
    ("drive", "mode", "refused"),
    [
        (r"\\server\pos", "WAL", True),
        (r"\\?\UNC\server\pos", "WAL", True),
        (r"\\server\pos", "DELETE", False),
        (r"\\?\C:", "WAL", False),
        ("C:", "WAL", False),
    ],
)
def test_a_wal_database_is_refused_on_a_share(pos, reach, monkeypatch, drive, mode, refused):
    db, path = pos
    db.execute(f"PRAGMA journal_mode = {mode}")

    class OnDrive(type(path)):
        """The same file, under the name that Windows would resolve it to."""

        def __str__(self):
            return rf"{drive}\a.db"

        def __fspath__(self):
            return str(path)

    monkeypatch.setattr(Path, "resolve", lambda *_, **__: OnDrive(path))
    reading = read(source(query=ALL, **reach(path)))
    assert "PC that holds the database" in trouble(reading) if refused else prices(reading) == {10}


class StandIn:
    """A real connection to SQLite, passed off as another product with that product's habits."""

    def __init__(self, db, log, product, snapshots, transactions, failure):
        vars(self).update(locals())

    def getinfo(self, what):
        import pyodbc

        return self.product if what == pyodbc.SQL_DBMS_NAME else self.db.getinfo(what)

    def execute(self, sql):
        self.log.append(sql)
        return self.db.execute(f"SELECT {self.snapshots}")

    def cursor(self):
        if self.failure:
            raise self.failure
        return self.db.cursor()

    def __getattr__(self, name):
        return getattr(self.db, name)

    def __setattr__(self, name, value):
        if name == "autocommit":
            refuse_transactions(self.transactions, value)
            self.log.append("BEGIN")
        setattr(self.db, name, value)


def refuse_transactions(transactions, autocommit):
    import pyodbc

    if not (transactions or autocommit):
        raise pyodbc.Error("HYC00", "Optional feature not implemented (SQL_ATTR_AUTOCOMMIT)")


@pytest.fixture
def through(pos, sqlite_driver, monkeypatch):
    """Reads the day through a stand-in, and gives the statements that set the session up too."""
    import pyodbc

    connect = pyodbc.connect

    def through(product="Microsoft SQL Server", snapshots=0, transactions=True, failure=None):
        log = []

        def connect_to_stand_in(address, autocommit=False, **options):
            refuse_transactions(transactions, autocommit)
            log.clear()
            db = connect(address, autocommit=autocommit, **options)
            return StandIn(db, log, product, snapshots, transactions, failure)

        monkeypatch.setattr(pyodbc, "connect", connect_to_stand_in)
        return read(source(odbc=f"{sqlite_driver};Database={pos[1]}", query=ALL)), log

    return through


@pytest.mark.parametrize(("snapshots", "level"), [(0, "READ COMMITTED"), (1, "SNAPSHOT")])
def test_sql_server_is_asked_for_committed_rows_and_told_to_favor_the_pos(
    through, snapshots, level
):
    reading, log = through(snapshots=snapshots)
    assert prices(reading) == {10}
    assert log[1:] == [
        f"SET TRANSACTION ISOLATION LEVEL {level}",
        "SET LOCK_TIMEOUT 2000",
        "SET DEADLOCK_PRIORITY LOW",
        "BEGIN",
    ]


@pytest.mark.parametrize(("state", "number"), [("42000", 601), ("HYT00", 1222), ("42000", 1222)])
def test_sql_servers_passing_errors_mean_busy(through, state, number):
    import pyodbc

    words = f"[{state}] [Microsoft][ODBC Driver 18 for SQL Server][SQL Server]No. ({number})"
    assert "busy" in trouble(through(failure=pyodbc.Error(state, f"{words} (SQLFetch)"))[0])


def test_a_driver_without_transactions_is_read(through):
    assert prices(through("EXCEL", transactions=False)[0]) == {10}
