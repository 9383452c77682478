from decimal import Decimal as D

import pytest

from app.core.readings import Conflict, NoData
from tests.sources.exports import CLOSE, DAY, NEXT, as_xlsx, put, read, source, trouble


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.txt", **settings):
        put(tmp_path / name, content)
        return source(tmp_path, CLOSE, **settings)

    return given


def test_every_number_is_passed_on_and_no_text(given):
    close = read(
        given(
            "Gross Sales_retail=$1,138.00\nLayaway Taken=0\ncashActual=N/A\nblank=\n"
            "clerk=Jane Doe\nclosed at=21:05\ntax collected=3\nDrawer=(1.50)\n",
            known_fields=["taxCollected"],
            columns={"cashVariance": "drawer"},
        )
    )
    assert close.fields == {
        "grossSalesRetail": 1138,
        "Layaway Taken": 0,
        "taxCollected": 3,
        "cashVariance": D("-1.5"),
    }
    assert close.recognised["cashVariance"] == "Drawer"
    assert "Layaway Taken" not in close.recognised
    assert "cashActual" in close.notes[0]
    assert "Jane" not in repr(close)


def test_a_known_field_can_be_left_out(given):
    assert read(given("cashActual=1\ntax=2\n", columns={"cashActual": ""})).fields == {"tax": 2}


def test_the_date_inside_outranks_the_name(given):
    opened = given(f"date: {NEXT} 21:05\ncashActual: 4\n")
    assert read(opened) == NoData()
    assert read(opened, NEXT).fields == {"cashActual": 4}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", as_xlsx(a=[["Field", "Value"], ["Date", DAY], ["cashActual", 4], ["x", 1]])),
        ("a.json", f'{{"closingDate": "{DAY}", "cashActual": 4, "x": 1, "open": true, "y": null}}'),
        ("a.csv", f"Date,{DAY}\ncashActual,4\nx,1\n"),
        (f"{DAY}.csv", "cashActual,x\n4,1\n"),
    ],
    ids=["two columns of a workbook", "the guide's object", "two columns", "two fields"],
)
def test_a_small_close_is_told_from_a_table(given, name, content):
    assert read(given(content, name)).fields == {"cashActual": 4, "x": 1}


def test_two_versions_of_a_day_conflict_but_two_copies_do_not(given):
    given("cashActual=4.00\n", f"{DAY} (1).txt")
    assert read(given("cashActual=4\n")).fields == {"cashActual": 4}
    reading = read(given("cashActual=4\ntax=1\n"))
    assert f"{DAY}.txt and {DAY} (1).txt" in reading.problem.title


@pytest.mark.parametrize(
    "content",
    [
        f"date,cashActual\n{DAY},4\n{DAY},5\n",
        f"date,cashActual\n{DAY},4\n2026-02-30,5\n",
        f"date,cashActual,tax\n{DAY},1,250.00,3\n",
        "cashActual=4\ncashActual=5\n",
    ],
)
def test_a_close_that_cannot_be_trusted_is_held(given, content):
    assert isinstance(read(given(content)), Conflict)


def test_a_close_with_no_day_is_reported_and_can_be_sampled(given):
    opened = given("Gross=4\nTax=1\n", "close.txt")
    assert "no date" in trouble(read(opened))
    assert (opened.sample().headers, opened.sample().rows) == (["Gross", "Tax"], [["4", "1"]])


def test_a_close_file_that_gives_no_number_is_not_taken_for_no_data(given):
    assert read(given("Gross: a lot\nTax: some\n")).fields == {}
    assert read(given(f"closingDate={DAY}\n")).fields == {}


@pytest.mark.parametrize(
    "content",
    [
        "Gross      1,138,000.00\nCash Actual....4",
        'Gross,"1,138,000"\nCash: Actual,4',
        "Date: March 4, 2026\nGross=1,138,000.00\nCash: Actual=4",
    ],
)
def test_names_and_values_may_hold_the_marks_that_part_them(given, content):
    assert read(given(content)).fields == {"Gross": 1138000, "cashActual": 4}


def test_a_false_cell_does_not_take_the_zeros_after_it(tmp_path):
    rows = [["Date", "Audited", "cashVariance"], [DAY, False, 0]]
    close = read(source(put(tmp_path / "a.xlsx", as_xlsx(a=rows)), CLOSE))
    assert close.fields == {"cashVariance": 0}


def test_a_conflict_names_its_sheets_and_gives_the_bare_file(tmp_path):
    book = as_xlsx(a=[["Date", "cashActual"], [DAY, 1]], b=[["Date", "cashActual"], [DAY, 2]])
    problem = read(source(put(tmp_path / "a.xlsx", book), CLOSE)).problem
    assert (problem.file, "(sheet b)" in problem.title) == ("a.xlsx", True)
