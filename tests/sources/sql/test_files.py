"""A query over files."""

import random
import sys
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from app.core.errors import Cause
from app.core.readings import NoData
from app.sources.formats.dbf_file import DbaseSheet
from tests.sources.exports import (
    CLOSE,
    DAY,
    NEXT,
    as_csv,
    as_dbf,
    as_json,
    as_xls,
    as_xlsx,
    codes,
    put,
    read,
    sold,
    source,
    trouble,
)
from tests.support.clocks import ManualClock

JOIN = "SELECT t.Date, l.SKU, l.Qty, l.Price FROM lines l JOIN tickets t USING (Ticket)"
TICKETS = [["Ticket", "Date", "Customer"], [9, DAY, "Jane Doe"], [10, NEXT, "John Roe"]]
LINES = [
    ["Ticket", "SKU", "Qty", "Price"],
    [9, "00123", 1, Decimal("19.99")],
    [9, "1.10", 3, Decimal("0.10")],
    [10, "123", 1, Decimal("5.00")],
]
SOLD = [("00123", 1, Decimal("19.99")), ("1.10", 3, Decimal("0.1"))]
FORMS = {
    "csv": as_csv,
    "json": as_json,
    "dbf": as_dbf,
    "xls": as_xls,
    "xlsx": lambda rows: as_xlsx(Sheet1=rows),
}


@pytest.fixture
def folder(tmp_path):
    put(tmp_path / "tickets.csv", as_csv(TICKETS))
    put(tmp_path / "lines.csv", as_csv(LINES))
    return tmp_path


@pytest.fixture(scope="module")
def audit():
    """The files that Python opens. An audit hook cannot be removed, so it is turned off."""
    listeners = []
    sys.addaudithook(lambda event, what: listeners and event == "open" and listeners[0](what[0]))
    return listeners


@pytest.fixture
def opened_files(audit, tmp_path):
    names = []
    audit.append(lambda path: str(tmp_path) in str(path) and names.append(str(path)))
    yield names
    audit.clear()


@pytest.mark.parametrize("suffix", FORMS)
@pytest.mark.parametrize("other", ["csv", "dbf"])
def test_tables_of_any_formats_are_joined(tmp_path, suffix, other):
    put(tmp_path / f"LINES.{suffix.upper()}", FORMS[suffix](LINES))
    put(tmp_path / f"Tickets.{other}", FORMS[other](TICKETS))
    opened = source(tmp_path, query=JOIN)
    assert sold(read(opened)) == SOLD
    assert codes(read(opened, NEXT)) == ["123"]
    assert read(opened, NEXT + timedelta(1)) == NoData()
    assert (opened.survey().days, opened.survey().problems) == ({DAY, NEXT}, [])


@pytest.mark.parametrize("suffix", FORMS)
def test_a_date_compares_as_a_date_in_every_format(tmp_path, suffix):
    put(tmp_path / "lines.csv", as_csv(LINES))
    put(tmp_path / f"tickets.{suffix}", FORMS[suffix](TICKETS))
    assert source(tmp_path, query=f"{JOIN} WHERE date(t.Date) = '{NEXT}'").survey().days == {NEXT}


def test_titles_repeated_headers_blank_rows_and_totals_are_no_rows(tmp_path):
    head = "Rung;Part;Paid\n"
    rows = "3/4/2026;A1;1.200,50\n\n" + head + "3/4/2026;B2;2,50\nTotal;;1.203,00\n"
    put(tmp_path / "my sales.txt", f"Sales report\nRung;3/4/2026\n\n{head}{rows}")
    query = 'SELECT Rung AS date, Part AS code, Paid AS price FROM "My Sales"'
    for path in (tmp_path, tmp_path / "my sales.txt"):
        found = sold(read(source(path, query=query)))
        assert found == [("A1", 1, Decimal("1200.5")), ("B2", 1, Decimal("2.5"))]


ITEMS = """Date,SKU,Price,Ticket,Dept,Void,Status,Off
3/4/2026 9:05 PM,9,$9.00,0999,9,TRUE,Void,
3/4/2026 10:00 AM,10,"$1,200.00",1000,10,false,,(1.50)
"""


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("-- the status --\n Status = 'Void' /* it's */", ["9"]),
        ("Price > 10", ["10"]),
        ("Price = '9.00'", ["9"]),
        ("SKU < 10", ["9"]),
        ("SKU = '10'", ["10"]),
        ("Dept IN ('9')", ["9"]),
        ("Dept BETWEEN 2 AND 9", ["9"]),
        ("Ticket = 999", ["9"]),
        ("Ticket = '0999'", ["9"]),
        ("Ticket > 999", ["10"]),
        ("NOT Void", ["10"]),
        ("Void = 0", ["10"]),
        ("Void = TRUE", ["9"]),
        ("Void <> 'TRUE'", ["10"]),
        ("Status <> 'Void'", ["10"]),
        ("Off = 0", ["9"]),
        ("NOT Off > 0", ["9", "10"]),
        ("Off = '' OR Off = 1", ["9"]),
        ("Price + Off = 9", ["9"]),
        ("Price + Off = 1198.5", ["10"]),
        ("Date > '2026-03-04 12:00'", ["9"]),
        ("Price = (SELECT max(Price) FROM items)", ["10"]),
    ],
)
def test_text_is_compared_as_what_it_stands_for(tmp_path, test, expected):
    put(tmp_path / "items.csv", ITEMS)
    query = f"SELECT Date, SKU, Price FROM items WHERE {test}"
    assert set(codes(read(source(tmp_path, query=query)))) == set(expected)


@pytest.mark.parametrize("flags", ["T F?", "    "])
def test_a_dbf_logical_that_was_never_set_is_false(tmp_path, flags):
    rows = [[DAY, f"C{n}", flag] for n, flag in enumerate(flags)]
    content = as_dbf([["Date", "SKU", "Void"], *rows]).replace(
        b"VOID" + bytes(7) + b"C", b"VOID" + bytes(7) + b"L"
    )
    put(tmp_path / "s.dbf", content)
    found = codes(read(source(tmp_path, query="SELECT Date, SKU FROM s WHERE NOT Void")))
    assert found == [code for _, code, flag in rows if flag != "T"]


def test_a_logical_comes_out_as_true_or_false(tmp_path):
    put(tmp_path / "items.csv", ITEMS)
    [excerpt] = source(tmp_path, query="SELECT Date, Void FROM items").excerpts(10)
    assert sorted(row[1] for row in excerpt.rows) == ["FALSE", "TRUE"]


@pytest.mark.parametrize("join", ["JOIN tickets t USING (Ticket)", "NATURAL JOIN tickets t"])
def test_a_padded_number_joins_a_plain_one(folder, join):
    put(folder / "lines.csv", "Ticket,SKU,Price\n0009,A1,1\n0010,B2,1\n")
    assert codes(read(source(folder, query=f"SELECT Date, SKU, Price FROM lines {join}"))) == ["A1"]


def test_a_code_late_in_the_file_keeps_its_zeros(tmp_path):
    rows = [[DAY, str(n), 1] for n in range(1, 2500)] + [[DAY, "007", 1], [DAY, "12E3", 1]]
    put(tmp_path / "s.csv", as_csv([["Date", "Part", "Price"], *rows]))
    found = codes(read(source(tmp_path, query="SELECT Date, trim(Part) AS code, Price FROM s")))
    assert found == [code for _, code, _ in rows]


def test_money_that_is_worked_out_stays_exact(tmp_path):
    chance = random.Random(1)
    rows = [
        [DAY, f"C{n}", chance.randint(1, 99), Decimal(chance.randint(1, 10**7)) / 100]
        for n in range(500)
    ]
    put(tmp_path / "s.csv", as_csv([["Date", "SKU", "N", "Each"], *rows]))
    found = sold(read(source(tmp_path, query="SELECT Date, SKU, N * `Each` AS price FROM s")))
    assert found == [(code, 1, count * each) for _, code, count, each in rows]


@pytest.mark.parametrize("price", ["n/a", "#DIV/0!", "about 5", ""])
@pytest.mark.parametrize("total", ["Price * Qty", "Qty*l.Price", "round(l.Price, 2)"])
def test_what_is_worked_out_from_no_number_holds_its_day(folder, price, total):
    put(folder / "lines.csv", as_csv([*LINES, [9, "B2", 1, price]]))
    opened = source(folder, query=JOIN.replace("l.Price", f"{total} AS price_total"))
    assert [bad.code for bad in read(opened).bad] == ["B2"]
    assert sold(read(opened, NEXT)) == [("123", 1, 5)]


@pytest.mark.parametrize("written", ["3/14/2026", "14-Mar-26", "20260314", "46095", "14.03.2026"])
def test_a_test_of_the_date_never_drops_a_row_for_its_spelling(tmp_path, written):
    put(tmp_path / "s.csv", f"Date,SKU,Price\n{written},A1,1\n")
    opened = source(tmp_path, query="SELECT * FROM s WHERE Date >= '2026-03-14'")
    reading = read(opened, DAY + timedelta(10))
    assert "date_order" in trouble(reading) if "." in written else codes(reading) == ["A1"]


def test_setup_sees_dates_as_they_are_written(folder):
    put(folder / "tickets.csv", "Ticket,Date\n9,04/03/2026\n10,25/03/2026\n")
    [excerpt] = source(folder, query=JOIN).excerpts(10)
    assert [row[0] for row in excerpt.rows] == ["04/03/2026", "04/03/2026", "25/03/2026"]


def test_a_close_can_be_summed_from_a_file(folder):
    query = f"SELECT Date, sum(Qty * Price) AS grossSalesRetail FROM ({JOIN}) GROUP BY Date"
    assert read(source(folder, CLOSE, query=query)).fields == {"grossSalesRetail": Decimal("20.29")}


def test_a_workbooks_sheet_is_chosen_by_name(tmp_path):
    tickets = [["Ticket", "Date"], [9, datetime(2026, 3, 4, 9, 30)]]
    put(tmp_path / "book.xlsx", as_xlsx(Tickets=tickets, Lines=LINES))
    query = JOIN.replace("lines", '"book/lines"').replace("tickets", "[book/Tickets]")
    assert sold(read(source(tmp_path, query=query))) == SOLD
    assert '"book/Tickets"' in trouble(read(source(tmp_path, query="SELECT * FROM book")))


@pytest.mark.parametrize(
    ("file", "content", "query", "words"),
    [
        ("other.csv", "a", JOIN.replace("lines", "items"), 'a table "items"'),
        ("other.csv", "a", JOIN.replace("l.SKU", '"Stock #" AS code'), "no such column: Stock #"),
        ("other.csv", "a", "SELECT x.* FROM lines", "x"),
        ("other.csv", "a", "DELETE FROM lines", "not a SELECT"),
        ("other.csv", "a", f"{JOIN} WHERE Qty = ?", "has a parameter"),
        ("lines.txt", "a", JOIN, "lines.csv, lines.txt"),
        ("lines.csv", "", JOIN, "lines.csv, which is empty"),
        ("lines.csv", "Ticket,SKU,Qty,Price\n9,A,1,2\n9,B,1,1,200.00\n", JOIN, "in row 3"),
        ("lines.csv", "Ticket,SKU,Qty,Price,Price\n9,A,1,2,3\n", JOIN, "no such column: l.Price"),
        ("lines.csv", "Ticket;SKU;Qty;Price\n9;A;1;1.200\n9;B;1;2,50\n", JOIN, "thousands"),
        ("junk.dbf", "not a table at all " * 9, "SELECT * FROM junk", "needs junk.dbf"),
        ("junk.xlsx", "not a workbook", "SELECT * FROM junk", "needs junk.xlsx"),
    ],
)
def test_what_cannot_be_read_is_named(folder, file, content, query, words):
    put(folder / file, content)
    assert words in trouble(read(source(folder, query=query)))


def test_a_missing_folder_is_unreadable(tmp_path):
    assert "cannot be found" in trouble(read(source(tmp_path / "gone", query=JOIN)))


def test_only_named_files_are_opened_and_only_when_they_change(folder, opened_files):
    put(folder / "customers.csv", "Name\nJane Doe\n")
    put(folder / "backup" / "lines.csv", "old")
    opened = source(folder, query=JOIN, cache=folder / "cache")
    before = set(folder.rglob("*"))
    opened_files.clear()
    assert sold(read(opened)) == SOLD
    assert set(opened_files) == {str(folder / "lines.csv"), str(folder / "tickets.csv")}
    opened.release()
    opened_files.clear()
    assert (sold(read(opened)), opened.survey().days) == (SOLD, {DAY, NEXT})
    assert opened_files == []
    put(folder / "lines.csv", as_csv(LINES[:2]))
    opened_files.clear()
    assert sold(read(opened)) == SOLD[:1]
    assert set(opened_files) == {str(folder / "lines.csv")}
    assert set(folder.rglob("*")) == before


def test_sqlite_is_told_to_sort_in_memory(folder):
    query = "SELECT Date, 'mode ' || temp_store AS code FROM tickets, pragma_temp_store"
    opened = source(folder, query=query)
    for _ in ("loaded", "restored"):
        assert codes(read(opened)) == ["mode 2"]
        opened.release()


def test_a_file_whose_columns_change_is_read_by_its_new_headers(folder):
    opened = source(folder, query=JOIN)
    assert sold(read(opened)) == SOLD
    put(folder / "lines.csv", as_csv([row[::-1] for row in LINES]))
    assert sold(read(opened)) == SOLD
    put(folder / "lines.csv", as_csv([row[:-1] for row in LINES]))
    assert "no such column" in trouble(read(opened))
    put(folder / "lines.csv", as_csv(LINES))
    assert sold(read(opened)) == SOLD


class WritingClock(ManualClock):
    """Runs fast, and has a file written to whenever it is asked the time."""

    def __init__(self, write):
        super().__init__()
        self.write = write

    def now(self):
        self.write()
        self.advance(0.6)
        return super().now()


@pytest.mark.parametrize("suffix", ["csv", "dbf"])
def test_a_file_that_is_being_written_is_waited_for(tmp_path, suffix):
    rows = list(LINES)

    def write():
        rows.append([9, f"N{len(rows)}", 1, 1])
        put(tmp_path / f"lines.{suffix}", FORMS[suffix](rows))

    write()
    put(tmp_path / "tickets.csv", as_csv(TICKETS))
    clock = WritingClock(write)
    opened = source(tmp_path, query=JOIN, clock=clock)
    problem = read(opened).problem
    assert (problem.cause, f"lines.{suffix}" in problem.title) == (Cause.STILL_WRITING, True)
    clock.write = lambda: None
    clock.advance(10)
    assert len(sold(read(opened))) == len(rows) - 2


def test_a_live_table_is_caught_up_with_by_reading_only_what_changed(tmp_path, monkeypatch):
    chance, pick, picked = random.Random(2), DbaseSheet.pick, []

    def counted(sheet, rows, *more, **options):
        picked.append(len(rows))
        return pick(sheet, rows, *more, **options)

    monkeypatch.setattr(DbaseSheet, "pick", counted)
    rows, deleted = [[chance.choice([DAY, NEXT]), str(n + 1), 1] for n in range(5990)], set()
    opened = source(tmp_path, query="SELECT * FROM sales")
    changes = {
        "nothing": lambda: None,
        "sale": lambda: rows.extend([DAY, str(len(rows) + 1), 2] for _ in range(7)),
        "fix": lambda: chance.choice(rows).__setitem__(2, chance.randint(2, 99)),
        "delete": lambda: deleted.add(chance.randrange(len(rows))),
        "pack": lambda: rows.__delitem__(slice(-40, None)),
        "zeros": lambda: rows.append([DAY, "007", 1]),
    }
    for name in ["nothing", *["sale", "fix", "delete"] * 3, "pack", "zeros", "sale"]:
        changes[name]()
        put(tmp_path / "sales.dbf", as_dbf([["Date", "SKU", "Price"], *rows], deleted))
        picked.clear()
        kept = [row for n, row in enumerate(rows) if n not in deleted]
        assert sold(read(opened)) == [(code, 1, price) for day, code, price in kept if day == DAY]
        assert name in ("nothing", "zeros") or sum(picked) <= 2200
        if chance.random() < 0.5:
            opened.release()
