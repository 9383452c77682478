"""What a query costs a POS that is trading, and that it still notices every change."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.readings import NoData
from app.sources.sql.sqlite import SqliteSession
from tests.sources.exports import DAY, NEXT, ZONE, codes, put_sqlite, read, source
from tests.support.clocks import ManualClock

QUERY = """SELECT t.sold AS date, l.code, l.price
    FROM lines l JOIN tickets t ON t.id = l.ticket WHERE NOT t.void"""
DAYS = [DAY + timedelta(n) for n in range(-45, 46)]
TODAY = DAYS[-1]
SPELLINGS = {
    "ISO": lambda at: f"{at:%Y-%m-%d %H:%M:%S}",
    "UTC": lambda at: f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
    "American": lambda at: f"{at.month}/{at.day}/{at:%Y %I:%M %p}",
    "words": lambda at: f"{at:%b %d, %Y %H:%M}",
    "Unix": lambda at: int(at.timestamp()),
    "milliseconds": lambda at: at.timestamp() * 1000 + 0.5,
    "digits": lambda at: int(f"{at:%Y%m%d%H%M%S}"),
    "day only": lambda at: int(f"{at:%Y%m%d}"),
    "blob": lambda at: f"{at:%Y-%m-%d}".encode(),
}


class Pos:
    def __init__(self, path, spelling="ISO", declared="", indexed=True):
        self.path, self._spelling = path, spelling
        self.clock = ManualClock(datetime.combine(TODAY, time(12), ZONE).timestamp())
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript(f"""
            PRAGMA synchronous = OFF;
            CREATE TABLE tickets (id INTEGER PRIMARY KEY, sold {declared}, void DEFAULT 0);
            CREATE TABLE lines (ticket INTEGER, code, price);
            CREATE INDEX by_ticket ON lines (ticket);
            {"CREATE INDEX by_date ON tickets (sold);" * indexed}""")

    def sell(self, day, code, at=time(10), spelling=None):
        self.add(SPELLINGS[spelling or self._spelling](datetime.combine(day, at, ZONE)), code)

    def add(self, written, code):
        ticket = self.db.execute("INSERT INTO tickets (sold) VALUES (?)", [written]).lastrowid
        self.db.execute("INSERT INTO lines VALUES (?, ?, 1)", [ticket, code])

    def scans(self, statements):
        """The statements whose plan reads the whole of a table or an index."""
        plans = {
            sql: str(self.db.execute(f"EXPLAIN QUERY PLAN {sql}", values).fetchall())
            for sql, values in statements
            if not sql.startswith("EXPLAIN")
        }
        return [plan for plan in plans.values() if re.search(r"SCAN [lt]\b|AUTOMATIC", plan)]


@pytest.fixture
def make_pos(tmp_path):
    made = []

    def make(*arguments, **options):
        made.append(pos := Pos(tmp_path / "pos.db", *arguments, **options))
        for day in DAYS:
            pos.sell(day, "A1", time(9, 30))
            pos.sell(day, "B2", time(21))
        return pos

    yield make
    for pos in made:
        pos.db.close()


@pytest.fixture
def statements(monkeypatch, reach):
    """Every statement that a session is asked to run."""
    session = SqliteSession
    if "odbc" in reach(""):
        from app.sources.sql.odbc_session import OdbcSession as session
    batches, run = session.batches, []

    def noted(self, sql, parameters=()):
        run.append((sql, parameters))
        return batches(self, sql, parameters)

    monkeypatch.setattr(session, "batches", noted)
    return run


@pytest.mark.parametrize("spelling", ["ISO", "UTC", "Unix", "day only", "American"])
def test_with_an_index_on_the_date_nothing_scans_a_table(make_pos, reach, statements, spelling):
    pos = make_pos(spelling)
    opened = source(query=QUERY, clock=pos.clock, **reach(pos.path))
    for hour in range(2):
        pos.sell(TODAY, f"C{hour}")
        pos.clock.advance(3600)
        opened.stamps([DAY])
        assert opened.survey().days == set(DAYS)
        assert all(sorted(codes(lines)) == ["A1", "B2"] for _, lines in opened.read(DAYS[-61:-1]))
    assert statements
    assert pos.scans(statements) == []


@pytest.mark.parametrize("indexed", [True, False])
def test_a_days_stamp_changes_with_that_day_alone(make_pos, reach, indexed):
    pos = make_pos(indexed=indexed)
    opened = source(query=QUERY, clock=pos.clock, **reach(pos.path))
    stamps = opened.stamps([DAY, NEXT])

    def changed():
        nonlocal stamps
        pos.clock.advance(300)
        before, stamps = stamps, opened.stamps([DAY, NEXT])
        return [day for day in stamps if stamps[day] != before[day]]

    pos.sell(TODAY, "C3")
    assert changed() == []
    pos.sell(DAY, "C3", spelling="American")
    assert changed() == [DAY]
    pos.db.execute("UPDATE lines SET price = 2 WHERE rowid = last_insert_rowid()")
    assert changed() == [DAY]
    pos.db.execute("UPDATE tickets SET void = 1 WHERE sold LIKE ?", [f"{NEXT}%"])
    assert changed() == [NEXT]
    pos.add(None, "D4")
    assert changed() == [DAY, NEXT]
    pos.db.execute("DROP TABLE lines")
    assert changed() == [DAY, NEXT]


def test_costly_looks_are_rationed_and_an_unchanged_database_is_left_alone(
    make_pos, monkeypatch, reach, statements
):
    pos = make_pos()
    # Each look seems to take half a second of CPU.
    monkeypatch.setattr("time.thread_time", iter(n / 2 for n in range(10**6)).__next__)
    opened, looks = source(query=QUERY, clock=pos.clock, **reach(pos.path)), 0
    for _ in range(200):
        pos.sell(TODAY, "C3")
        pos.clock.advance(5)
        statements.clear()
        opened.stamps([DAY])
        looks += bool(statements)
    assert 3 <= looks <= 6
    if "sqlite" in reach(""):
        for _ in range(2):
            pos.clock.advance(300)
            statements.clear()
            opened.stamps([DAY])
        assert statements == []


@pytest.mark.parametrize("indexed", [True, False])
def test_a_later_survey_sees_days_that_came_and_went(make_pos, reach, indexed):
    pos = make_pos(indexed=indexed)
    opened = source(query=QUERY, clock=pos.clock, **reach(pos.path))
    assert opened.survey().days == set(DAYS)
    older, tomorrow = DAYS[0] - timedelta(400), TODAY + timedelta(1)
    pos.sell(older, "C3")
    pos.sell(tomorrow, "C3")
    assert opened.survey().days == {older, *DAYS, tomorrow}
    pos.db.execute("DELETE FROM tickets WHERE sold LIKE ?", [f"{DAY}%"])
    assert opened.survey().days == {older, *DAYS, tomorrow} - {DAY}
    for written in (None, "soon", "2026-03-45"):
        pos.add(written, "D4")
        assert opened.survey().problems
        pos.db.execute("DELETE FROM tickets WHERE sold IS ?", [written])
        assert not opened.survey().problems


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_days_first_and_last_times_are_the_stores(make_pos, spelling):
    pos = make_pos(spelling)
    opened = source(query=QUERY, sqlite=pos.path, clock=pos.clock)
    timed = spelling not in ("day only", "blob")
    lines = read(opened)
    assert (lines.first_time, lines.last_time) == (
        (time(9, 30), time(21)) if timed else (None,) * 2
    )
    for _ in ("whole", "later"):
        assert opened.survey().first_times == (dict.fromkeys(DAYS, time(9, 30)) if timed else {})


@pytest.mark.parametrize(
    "rows",
    [
        [["Date (UTC)"], ["2026-03-04 15:30"], ["2026-03-05 03:00"]],
        [["Date", "Time"], ["3/4/2026", "9:30 AM"], ["3/4/2026", "9:00 PM"]],
        [["Date", "Time UTC"], ["2026-03-04", "15:30"], ["2026-03-05", "03:00"]],
    ],
)
def test_a_time_column_and_a_zone_in_a_header_are_honored(tmp_path, reach, rows):
    more = [["code", "price"], ["A1", 1], ["B2", 1]]
    path = put_sqlite(tmp_path / "a.db", [a + b for a, b in zip(rows, more, strict=True)])
    opened = source(query="SELECT * FROM t", columns={"date": rows[0][0]}, **reach(path))
    assert (codes(read(opened)), read(opened).last_time) == (["A1", "B2"], time(21))
    assert read(opened, NEXT) == NoData()
    assert opened.survey().first_times == {DAY: time(9, 30)}


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(DAYS[::7] + DAYS[:3]), st.times(), st.sampled_from([*SPELLINGS]))
    ),
    st.sampled_from(["", "TEXT COLLATE NOCASE", "DATETIME"]),
    st.booleans(),
)
def test_every_row_is_found_on_its_day_however_dates_are_mixed(
    tmp_path_factory, sales, declared, indexed
):
    pos = Pos(tmp_path_factory.mktemp("pos") / "pos.db", declared=declared, indexed=indexed)
    expected = {}
    with closing(pos.db):
        for number, (day, at, spelling) in enumerate(sales):
            pos.sell(day, f"C{number}", at.replace(microsecond=0, fold=0), spelling)
            expected.setdefault(day, set()).add(f"C{number}")
    opened = source(query=QUERY, sqlite=pos.path)
    assert {day: set(codes(read(opened, day))) for day in expected} == expected
    assert opened.survey().days == expected.keys()
