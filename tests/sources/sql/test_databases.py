from datetime import timedelta
from decimal import Decimal

import pytest

from app.core.readings import NoData
from app.sources.sql import connection
from tests.sources.exports import (
    CLOSE,
    DAY,
    NEXT,
    THIRD,
    codes,
    put,
    put_sqlite,
    read,
    sold,
    source,
    trouble,
)

ALL = "SELECT * FROM t"
HEAD = ["date", "code", "price"]


@pytest.fixture
def pos(tmp_path):
    return put_sqlite(tmp_path / "the pos #1.db", [HEAD, [DAY, "A1", 2.5], [NEXT, "B2", 3]])


@pytest.mark.parametrize("declared", ["", "TEXT", "DATETIME"])
def test_dates_in_any_spelling_are_found_on_their_day(tmp_path, reach, declared):
    spellings = [
        "2026-03-04",
        "2026-03-04 23:59:59.5",
        "2026-03-05T03:00:00Z",
        "3/4/2026 9:05 PM",
        "Mar 4, 2026",
        "2026/3/4",
        20260304,
        46085,
        b"2026-03-04",
        1772650000,
    ]
    rows = [[written, f"C{n}", 1] for n, written in enumerate([*spellings, "3/5/2026", NEXT])]
    path = put_sqlite(tmp_path / "a.db", [HEAD, *rows], {"date": declared})
    opened = source(query=ALL, **reach(path))
    assert codes(read(opened)) == [f"C{n}" for n in range(len(spellings))]
    assert read(opened, THIRD) == NoData()
    assert opened.survey().days == {DAY, NEXT}


@pytest.mark.parametrize("written", [None, "soon", "2026-13-45", "2026-03-04 at noon"])
def test_a_row_without_a_date_is_bad_for_every_day(tmp_path, reach, written):
    path = put_sqlite(tmp_path / "a.db", [HEAD, [DAY, "A1", 1], [written, "B2", 1]])
    opened = source(query=ALL, **reach(path))
    assert [[bad.code for bad in day.bad] for _, day in opened.read([DAY, NEXT])] == [["B2"]] * 2
    assert "date" in opened.survey().problems[0].title


def test_dates_that_contradict_the_order_are_reported(tmp_path, reach):
    path = put_sqlite(tmp_path / "a.db", [HEAD, ["03/04/2026", "A1", 1], ["25/04/2026", "B2", 1]])
    assert "date_order" in trouble(read(source(query=ALL, **reach(path))))


def test_a_long_range_gives_each_day_once(tmp_path, reach):
    days = [DAY + timedelta(n) for n in range(400)]
    path = put_sqlite(tmp_path / "a.db", [HEAD, *[[f"{d:%m/%d/%Y}", f"{d:%y%j}", 1] for d in days]])
    found = [(day, codes(lines)) for day, lines in source(query=ALL, **reach(path)).read(days[::3])]
    assert found == [(day, [f"{day:%y%j}"]) for day in days[::3]]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT * FROM gone", "no such table: gone"),
        ("SELECT code, price FROM t", "no date column"),
        ("SELECT date, price FROM t", "the code"),
        ("DELETE FROM t", "not a SELECT"),
        ("SELECT * FROM t; DELETE FROM t", "failed"),
    ],
)
def test_a_failing_query_is_unreadable_and_changes_nothing(pos, reach, query, words):
    before, opened = pos.read_bytes(), source(query=query, **reach(pos))
    assert words in trouble(read(opened))
    assert opened.survey().problems == [opened.sample().problem]
    assert pos.read_bytes() == before


def test_a_query_may_end_with_a_semicolon_or_a_comment(pos, reach):
    for query in (
        f"{ALL} ORDER BY code;",
        f"-- sales\n{ALL} -- all",
        f"WITH s AS ({ALL}) {ALL};\n",
    ):
        assert sold(read(source(query=query, **reach(pos)))) == [("A1", 1, Decimal("2.5"))]


def test_a_sample_needs_no_mapping(pos, reach):
    sample = source(query="SELECT date AS a, code AS b FROM t", **reach(pos)).sample()
    assert (sample.headers, len(sample.rows)) == (["a", "b"], 2)
    closes = source(kind=CLOSE, query="SELECT date, price AS cash_actual FROM t", **reach(pos))
    assert closes.sample().mapping == {"closingDate": "date", "cashActual": "cash_actual"}


def test_a_missing_or_damaged_database_is_named_and_not_made(tmp_path):
    assert "cannot be found" in trouble(read(source(sqlite=tmp_path / "a.db", query=ALL)))
    assert not list(tmp_path.iterdir())
    path = put(tmp_path / "a.db", "text " * 100)
    assert "not a SQLite database" in trouble(read(source(sqlite=path, query=ALL)))


def test_an_endless_query_is_stopped(pos, reach, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 1)
    query = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT t.* FROM n, t"
    assert "took over" in trouble(read(source(query=query, **reach(pos))))


@pytest.mark.parametrize("address", ["DSN=not made", "Driver={Not Installed}"])
def test_a_missing_driver_is_explained(sqlite_driver, address):
    words = trouble(read(source(odbc=address, query=ALL)))
    assert "32-bit" in words
    assert "SQLite3" in words


def test_a_32_bit_dsn_is_explained(sqlite_driver, monkeypatch):
    import pyodbc

    def connect(*_, **__):
        raise pyodbc.Error("IM014", "[IM014] The specified DSN contains an architecture mismatch")

    monkeypatch.setattr(pyodbc, "connect", connect)
    assert "has a 32-bit one" in trouble(read(source(odbc="POS", query=ALL)))


@pytest.fixture
def server(postgres):
    address, password = postgres
    return lambda query, password=password: source(odbc=address, query=query, password=password)


@pytest.mark.parametrize(
    ("kind", "dates"),
    [
        ("date", ["2026-03-03", "2026-03-04", "2026-03-04", "2026-03-05"]),
        ("timestamp", ["2026-03-03 23:59", "2026-03-04", "2026-03-04 23:59:59.9", "2026-03-05"]),
        (
            "timestamptz",
            ["2026-03-04 05:59Z", "2026-03-04 06:00Z", "2026-03-05 05:59Z", "2026-03-05 06:00Z"],
        ),
        ("text", ["3/3/2026", "2026-03-04", "3/4/2026 9:00 PM", "2026-03-05"]),
        ("integer", ["20260303", "20260304", "20260304", "20260305"]),
    ],
)
def test_postgres_gives_a_days_rows_for_each_type_of_date(server, kind, dates):
    rows = ", ".join(f"('{written}'::{kind}, 'é{n}', 2.50)" for n, written in enumerate(dates))
    opened = server(f'SELECT * FROM (VALUES {rows}) v ("Sale Date", sku, price)')
    assert sold(read(opened)) == [("é1", 1, Decimal("2.5")), ("é2", 1, Decimal("2.5"))]
    assert opened.survey().days == {DAY - timedelta(1), DAY, NEXT}
    assert opened.survey().days == {DAY - timedelta(1), DAY, NEXT}
    assert len(opened.sample().rows) == 4
    assert [row[1] for row in opened.excerpts(3)[0].rows] == ["é1", "é2", "é3"]


def test_postgres_failures_name_the_cause_but_no_password_and_no_row(server, monkeypatch):
    line = f"SELECT DATE '{DAY}' AS date, 'A1' AS code, {{}} AS price"
    refused = trouble(read(server(line.format(1), password="wr0ng")))
    assert ("set-key odbc" in refused, "wr0ng" in refused) == (True, False)
    assert '"gone" does not exist' in trouble(read(server("SELECT * FROM gone")))
    assert trouble(read(server(line.format("('Jane' || ' Doe')::int")))).count("Jane") == 0
    monkeypatch.setattr(connection, "TIMEOUT", 1)
    assert "took over" in trouble(read(server(line.format("pg_sleep(600)::text"))))


def test_postgres_is_read_in_a_read_only_transaction(server):
    query = f"SELECT DATE '{DAY}' AS date, current_setting('transaction_read_only') AS code"
    assert codes(read(server(query))) == ["on"]


@pytest.mark.parametrize("declared", ["", "INTEGER", "NUMERIC(10,2)", "MONEY"])
def test_a_columns_declared_type_does_not_change_its_values(tmp_path, reach, declared):
    rows = [[*HEAD, "buyDate"], [DAY, 1, 5, "1/2/2026"], [DAY, "B2", 2.5, "Jan 2, 2026"]]
    types = {"code": declared, "price": declared, "buyDate": "DATE"}
    reading = read(source(query=ALL, **reach(put_sqlite(tmp_path / "a.db", rows, types))))
    assert sold(reading) == [("1", 1, 5), ("B2", 1, Decimal("2.5"))]
    assert [str(line.buy_date) for line in reading.lines] == ["2026-01-02"] * 2
