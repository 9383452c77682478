"""Nothing that cannot be read is taken for a day with no data."""

import builtins
import os
import shutil
import time
from pathlib import Path

import openpyxl
import pytest

from app.core.errors import Cause
from app.core.readings import NoData
from app.sources.formats import csv_file, excel_file
from tests.sources.exports import (
    DAY,
    HEAD,
    NEXT,
    THIRD,
    as_dbf,
    as_json,
    as_xls,
    as_xlsx,
    codes,
    put,
    read,
    source,
    trouble,
)
from tests.support.clocks import ManualClock

ROWS = [["date", "code", "quantity", "price"], *[[DAY, f"A{n}", 1, 2] for n in range(200)]]
WHOLE = f"{HEAD}{DAY},A1,1,2.00\n"


def export(path, day, code="A1"):
    return put(path, f"{HEAD}{day},{code},1,2.00\n")


@pytest.mark.parametrize(
    ("suffix", "content", "words"),
    [
        ("xlsx", as_xlsx(a=ROWS)[:-400], "cut off"),
        ("xls", as_xls(ROWS)[:6000], "cut off"),
        ("dbf", as_dbf(ROWS)[:-100], "cut off"),
        ("dbf", b"not a table", "damaged"),
        ("json", as_json(ROWS)[:-9], "cut off"),
        ("json", "[1, 2]", "not a list of records"),
        ("csv", "", "is empty"),
        ("csv", HEAD[:-9], "no column"),
        ("csv", f"{WHOLE}{DAY},B2,1", "cut off"),
        ("csv", f"{WHOLE}2026-0", "cut off"),
        ("csv", f'{WHOLE}{DAY},B2,1,"2', "cut off"),
        ("csv", WHOLE + "\0" * 500, "cut off"),
        ("csv", f'{WHOLE}{DAY},"B2,1,2\n{DAY},C3,1,2\n{DAY},"D4",1,2\n', "quotation mark in row 3"),
        ("csv", as_xlsx(a=ROWS), "not in a format|not text"),
        ("csv", WHOLE + "x" * 300_000, "too large"),
        ("csv.part", WHOLE, "not a type of file"),
    ],
    ids=lambda value: (
        value if isinstance(value, str) and len(value) < 25 and value.isprintable() else ""
    ),
)
def test_a_broken_file_blocks_the_day_in_its_name_and_no_other(tmp_path, suffix, content, words):
    put(tmp_path / f"{DAY}.{suffix}", content)
    export(tmp_path / f"{NEXT}.csv", NEXT)
    opened = source(tmp_path)
    found = dict(opened.read([DAY, NEXT, THIRD]))
    assert any(word in trouble(found[DAY]) for word in words.split("|")), found[DAY]
    assert found[DAY].problem.file == f"{DAY}.{suffix}"
    assert (codes(found[NEXT]), found[THIRD]) == (["A1"], NoData())
    assert opened.survey().problems == [found[DAY].problem]


def test_a_broken_file_that_was_never_read_and_has_no_date_blocks_every_day(tmp_path):
    put(tmp_path / "sales.xlsx", b"PK\3\4")
    export(tmp_path / f"{DAY}.csv", DAY)
    assert "sales.xlsx" in trouble(read(source(tmp_path)))


def test_a_broken_file_blocks_what_it_held_and_days_that_nothing_else_has(tmp_path):
    folder, cache = tmp_path / "exports", tmp_path / "cache"
    export(folder / "a.csv", DAY)
    export(folder / "b.csv", NEXT)
    source(folder, cache=cache).survey()
    put(folder / "a.csv", "")
    found = dict(source(folder, cache=cache).read([DAY, NEXT, THIRD]))
    assert codes(found[NEXT]) == ["A1"]
    assert "a.csv" in trouble(found[DAY])
    assert "a.csv" in trouble(found[THIRD])


def test_where_files_are_named_for_the_next_morning_a_broken_one_blocks_the_day_before(tmp_path):
    put(tmp_path / f"{NEXT}.csv", "")
    export(tmp_path / f"{THIRD}.csv", NEXT)
    assert "is empty" in trouble(read(source(tmp_path)))


def test_a_table_about_something_else_is_reported_but_stops_no_day_that_has_data(tmp_path):
    put(tmp_path / "customers.csv", "Jane Doe,555-0100\nJohn Roe,555-0101\n")
    export(tmp_path / "sales.csv", DAY)
    opened = source(tmp_path)
    assert codes(read(opened)) == ["A1"]
    assert "customers.csv" in trouble(read(opened, NEXT))
    assert "Jane" not in str(opened.survey().problems)


def test_a_first_row_that_is_data_is_not_quoted_as_a_header(tmp_path):
    put(tmp_path / "sales.csv", f"{DAY},Jane Doe,A1,Jane's price\n{DAY},John Roe,B2,3\n")
    assert "Jane" not in trouble(read(source(tmp_path)))


def test_a_missing_folder_is_unreadable_until_it_is_back(tmp_path):
    opened = source(tmp_path / "share")
    assert "cannot be found" in trouble(read(opened))
    assert opened.survey().problems == [opened.sample().problem]
    export(tmp_path / "share" / "a.csv", DAY)
    assert codes(read(opened)) == ["A1"]


def test_an_empty_folder_has_no_data_unless_it_had_files(tmp_path):
    folder, cache = tmp_path / "mount", tmp_path / "cache"
    folder.mkdir()
    assert read(source(folder, cache=cache)) == NoData()
    export(folder / "2026" / "a.csv", DAY)
    source(folder, cache=cache).survey()
    shutil.rmtree(folder / "2026")
    for _ in range(2):
        assert "held exports before" in trouble(read(source(folder, cache=cache)))


def refuse(monkeypatch, owner, call, name):
    """Permissions would not stop root, and work otherwise on Windows."""
    real = getattr(owner, call)

    def refusing(path, *more, **options):
        if Path(path).name == name:
            raise PermissionError(13, "Permission denied")
        return real(path, *more, **options)

    monkeypatch.setattr(owner, call, refusing)


def test_a_subfolder_that_cannot_be_listed_blocks_the_days_in_its_name(tmp_path, monkeypatch):
    export(tmp_path / "2026-03" / "a.csv", DAY)
    export(tmp_path / "2026-04" / "a.csv", april := DAY.replace(month=4))
    refuse(monkeypatch, os, "scandir", "2026-03")
    assert "may not read" in trouble(read(source(tmp_path)))
    assert codes(read(source(tmp_path), april)) == ["A1"]


def test_a_locked_file_is_read_once_it_is_let_go(tmp_path, monkeypatch):
    opened = source(export(tmp_path / "a.csv", DAY))
    with monkeypatch.context() as patch:
        refuse(patch, builtins, "open", "a.csv")
        assert "locked" in trouble(read(opened))
    assert codes(read(opened)) == ["A1"]


class Till(ManualClock):
    """Writes another line whenever anyone looks at the time."""

    writing = None

    def now(self):
        if self.writing:
            with self.writing.open("a") as file:
                file.write(f"{DAY},B2,1,2.00\n")
        return super().now()


def test_a_growing_file_waits_until_it_has_been_still_for_a_while(tmp_path):
    path, till = tmp_path / "a.csv", Till()
    path.write_text(WHOLE)
    opened, till.writing = source(path, clock=till), path
    assert read(opened).problem.cause is Cause.STILL_WRITING
    till.writing = None
    assert read(opened).problem.cause is Cause.STILL_WRITING
    till.advance(6)
    assert len(codes(read(opened))) == path.read_text().count(str(DAY))


def test_a_fresh_file_that_is_finished_is_read_at_the_first_try(tmp_path):
    (tmp_path / "a.csv").write_text(WHOLE)
    assert codes(read(source(tmp_path, clock=ManualClock(time.time())))) == ["A1"]


def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_file, "LARGEST_FILE", 10)
    monkeypatch.setattr(excel_file, "LARGEST_UNPACKED", 5000)
    assert "too large" in trouble(read(source(export(tmp_path / "a.csv", DAY))))
    assert "unpacks to" in trouble(read(source(put(tmp_path / "a.xlsx", as_xlsx(a=ROWS)))))


def test_a_stray_cell_in_a_sheets_far_corner_is_refused_before_it_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    assert "spans over" in trouble(read(source(tmp_path, clock=ManualClock())))


def test_an_emptied_subfolder_blocks_the_days_that_are_now_nowhere(tmp_path):
    export(tmp_path / "mount" / "a.csv", DAY)
    export(tmp_path / "mount" / "b.csv", NEXT)
    opened = source(tmp_path)
    opened.survey()
    (tmp_path / "mount" / "a.csv").unlink()
    (tmp_path / "mount" / "b.csv").rename(tmp_path / "b.csv")
    assert codes(read(opened, NEXT)) == ["A1"]
    assert "mount held exports before" in trouble(read(opened))
    assert len(opened.survey().problems) == 1
    (tmp_path / "mount").rmdir()
    assert read(opened) == NoData()


def test_a_sheet_of_lines_under_unknown_headers_is_not_passed_over(tmp_path):
    other = [["Tag", "Artikel", "Menge", "Preis"], [NEXT, "B2", 1, 2]]
    opened = source(put(tmp_path / "a.xlsx", as_xlsx(a=ROWS, b=other)))
    assert "(sheet b) has no column" in trouble(read(opened, NEXT))


def test_a_table_below_many_blank_rows_is_not_passed_over(tmp_path):
    assert "no column" in trouble(read(source(put(tmp_path / "a.csv", "\n" * 200 + WHOLE))))


@pytest.mark.parametrize("footer", ["End of report", "(1 row affected)", "Total,2.00", "\x1a"])
def test_a_footer_without_a_line_end_is_not_a_cut(tmp_path, footer):
    assert codes(read(source(put(tmp_path / "a.csv", WHOLE + footer)))) == ["A1"]
