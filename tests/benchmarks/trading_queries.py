"""A query over a million lines, with a day held, while the POS adds a sale every 3 seconds."""

import re
import sqlite3
import struct
import time
from contextlib import closing
from datetime import date, timedelta
from unittest import mock

from app.sources.sql.sqlite import SqliteSession
from tests.sources.exports import source
from tests.support.clocks import ManualClock

DAYS, TICKETS_A_DAY, LINES_A_TICKET = 1000, 250, 4
TODAY = date.today()
HELD_DAY = TODAY - timedelta(10)
SALE_SECONDS, MEASURED_SECONDS = 3, 360
QUERY = """SELECT t.sold AS date, l.sku AS code, l.qty AS quantity, l.price
FROM lines l JOIN tickets t USING (ticket) WHERE NOT t.void"""


def history():
    """Each ticket's number and day. The held day's first ticket has a price that is no number."""
    for number in range(DAYS * TICKETS_A_DAY):
        yield number, TODAY - timedelta(DAYS - number // TICKETS_A_DAY)


BAD_TICKET = (DAYS - (TODAY - HELD_DAY).days) * TICKETS_A_DAY


def lines_of(ticket, fixed=False):
    for n in range(ticket * LINES_A_TICKET, (ticket + 1) * LINES_A_TICKET):
        price = "oops" if ticket == BAD_TICKET and not fixed else f"{n * 37 % 4000 / 100 + 1:.2f}"
        yield ticket, f"{n * 7919 % 10**8:08}", 1, price, f"Item {n % 5000}"


class SqlitePos:
    def __init__(self, folder):
        self.file, self.tickets = folder / "pos.db", DAYS * TICKETS_A_DAY
        self.settings = {"sqlite": str(self.file), "query": QUERY}
        with closing(sqlite3.connect(self.file)) as db, db:
            db.executescript("""
                CREATE TABLE tickets (ticket INTEGER PRIMARY KEY, sold TEXT, void INTEGER);
                CREATE TABLE lines (ticket INTEGER, sku TEXT, qty INTEGER, price REAL, name TEXT);
                CREATE INDEX by_date ON tickets (sold);
                CREATE INDEX by_ticket ON lines (ticket);""")
            for ticket, day in history():
                self._add(db, ticket, day)

    def _add(self, db, ticket, day):
        minutes = 540 + ticket % TICKETS_A_DAY * 2
        sold = f"{day} {minutes // 60:02}:{minutes % 60:02}:00"
        db.execute("INSERT INTO tickets VALUES (?, ?, 0)", (ticket, sold))
        db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", lines_of(ticket))

    def sell(self):
        with closing(sqlite3.connect(self.file)) as db, db:
            self._add(db, self.tickets, TODAY)
        self.tickets += 1

    def fix(self):
        with closing(sqlite3.connect(self.file)) as db, db:
            db.execute("UPDATE lines SET price = 5 WHERE ticket = ?", [BAD_TICKET])


class OdbcPos(SqlitePos):
    def __init__(self, folder):
        super().__init__(folder)
        self.settings = {"odbc": f"Driver=SQLite3;Database={self.file}", "query": QUERY}


class DbfTable:
    def __init__(self, file, **fields):
        self._file, self._count = file, 0
        self._widths = [int(field[1:]) for field in fields.values()]
        self._start, self._length = 33 + 32 * len(fields), 1 + sum(self._widths)
        header = struct.pack("<4BIHH20x", 3, 126, 1, 1, 0, self._start, self._length)
        for (name, field), width in zip(fields.items(), self._widths, strict=True):
            header += struct.pack("<11sc4xB15x", name.upper().encode(), field[0].encode(), width)
        file.write_bytes(header + b"\r")

    def write(self, rows, at=None):
        """Adds the rows, or writes them over those from record `at` on."""
        record = " " + "".join(f"{{!s:{width}}}" for width in self._widths)
        with self._file.open("r+b") as file:
            file.seek(self._start + self._length * (self._count if at is None else at))
            file.writelines(record.format(*row).encode() for row in rows)
            self._count = max(self._count, (file.tell() - self._start) // self._length)
            file.seek(4)
            file.write(struct.pack("<I", self._count))


class DbfPos:
    def __init__(self, folder):
        self.tickets, self.settings = DAYS * TICKETS_A_DAY, {"path": str(folder), "query": QUERY}
        self._tickets = DbfTable(folder / "TICKETS.DBF", ticket="N8", sold="D8", void="L1")
        self._lines = DbfTable(
            folder / "LINES.DBF", ticket="N8", sku="C12", qty="N4", price="N9", name="C40"
        )
        self._tickets.write((ticket, f"{day:%Y%m%d}", "F") for ticket, day in history())
        self._lines.write(line for ticket, _ in history() for line in lines_of(ticket))

    def sell(self):
        self._tickets.write([(self.tickets, f"{TODAY:%Y%m%d}", "F")])
        self._lines.write(lines_of(self.tickets))
        self.tickets += 1

    def fix(self):
        self._lines.write(lines_of(BAD_TICKET, fixed=True), at=BAD_TICKET * LINES_A_TICKET)


POSES = {"SQLite": SqlitePos, "ODBC": OdbcPos, "DBF tables": DbfPos}


def _made(rig, name, case):
    folder = rig.folder / f"{case} {name}"
    folder.mkdir()
    return POSES[name](folder)


def _trade(pos, seconds, until=lambda: False):
    began = time.time()
    while time.time() - began < seconds and not until():
        pos.sell()
        time.sleep(SALE_SECONDS)
    return time.time() - began


def in_the_tray(name):
    """The real app, in real time."""

    def case(rig):
        pos = _made(rig, name, "tray")
        env = rig.home(rig.folder, sales=pos.settings, buys=None, daily_close=None)
        rig.reset(0)
        with rig.tray(env, "empty") as empty, rig.tray(env, "hidden") as child:
            rig.ask([HELD_DAY], ["sales"])
            _trade(pos, 60)
            before = sum(child.usage.cpu_times()[:2])
            seconds = _trade(pos, MEASURED_SECONDS)
            busy = (sum(child.usage.cpu_times()[:2]) - before) / seconds
            base, ours = (app.usage.memory_info().rss / 2**20 for app in (empty, child))

            def sent():
                return rig.get("totals")["sales"]["records"]

            assert not sent()
            pos.fix()
            waited = _trade(pos, 600, sent)
            assert sent() == TICKETS_A_DAY * LINES_A_TICKET
        memory = f"{ours:.0f} MB, {ours / base:.2f}x an empty tray app"
        compared = f"{memory}; a fix was sent after {waited:.0f} s"
        yield f"Trading with a day held, {name}: CPU", f"{busy:.2%}", compared

    return case


def one_hour(rig):
    """The source alone, called as the engine calls it, with the clock run fast."""
    from app.sources.sql.odbc_session import OdbcSession

    for name in POSES:
        pos, clock = _made(rig, name, "hour"), ManualClock(time.time() + 7200)
        opened, cpu = source(clock=clock, **pos.settings), 0.0

        def timed(work):
            nonlocal cpu
            began = time.process_time()
            work()
            cpu += time.process_time() - began

        def hourly(opened=opened):
            assert not opened.survey().problems
            for _ in opened.read([TODAY - timedelta(n) for n in range(1, 61)]):
                pass
            opened.release()

        session = OdbcSession if name == "ODBC" else SqliteSession
        timed(hourly)
        first, cpu = cpu, 0.0
        with mock.patch.object(
            session, "batches", autospec=True, side_effect=session.batches
        ) as run:
            for _ in range(0, 3600, 5):
                pos.sell()
                clock.advance(5)
                timed(lambda opened=opened: opened.stamps([HELD_DAY]))
            timed(hourly)
        compared = f"{run.call_count} queries{_scans(pos, run.call_args_list)}"
        compared += f"; the first survey and 60 days took {first:.1f} s"
        yield f"A simulated hour of it, {name}: CPU", f"{cpu / 3600:.2%}", compared


def _scans(pos, calls):
    if not isinstance(pos, SqlitePos):
        return ""
    with closing(sqlite3.connect(pos.file)) as db:
        plans = [
            str(db.execute(f"EXPLAIN QUERY PLAN {sql}", *values).fetchall())
            for _, sql, *values in (call.args for call in calls)
            if not sql.startswith("EXPLAIN")
        ]
    return f", of which {sum(bool(re.search('SCAN [lt] ?|AUTOMATIC', p)) for p in plans)} scan"


CASES = {
    "trading-sqlite": in_the_tray("SQLite"),
    "trading-odbc": in_the_tray("ODBC"),
    "trading-dbf": in_the_tray("DBF tables"),
    "trading-hour": one_hour,
}
