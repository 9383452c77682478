import pytest

from app.core.readings import Conflict, NoData
from tests.sources.exports import CLOSE, DAY, NEXT, as_xlsx, put, read, source, trouble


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
    assert read(given(content, name)).figures == {"cashActual": 4, "x": 1}


def test_two_versions_of_a_day_conflict_but_two_copies_do_not(given):
    given("cashActual=4.00\n", f"{DAY} (1).txt")
    assert read(given("cashActual=4\n")).fields == {"cashActual": 4}
    reading = read(given("cashActual=4\ntaxPaid=1\n"))
    assert f"{DAY}.txt and {DAY} (1).txt" in reading.problem.title


@pytest.mark.parametrize(
    "content",
    [
        f"date,cashActual\n{DAY},4\n{DAY},5\n",
        f"date,cashActual\n{DAY},4\n2026-02-30,5\n",
        f"date,cashActual,tax\n{DAY},1,250.00,3\n",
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
    assert read(given(content)).figures.items() >= {"Gross": 1138000, "cashActual": 4}.items()


def test_a_false_cell_does_not_take_the_zeros_after_it(tmp_path):
    rows = [["Date", "Audited", "cashVariance"], [DAY, False, 0]]
    close = read(source(put(tmp_path / "a.xlsx", as_xlsx(a=rows)), CLOSE))
    assert close.fields == {"cashVariance": 0}


def test_a_conflict_names_its_sheets_and_gives_the_bare_file(tmp_path):
    book = as_xlsx(a=[["Date", "cashActual"], [DAY, 1]], b=[["Date", "cashActual"], [DAY, 2]])
    problem = read(source(put(tmp_path / "a.xlsx", book), CLOSE)).problem
    assert (problem.file, "(sheet b)" in problem.title) == ("a.xlsx", True)


@pytest.mark.parametrize(
    "content",
    [
        "Cash Actual 1,138.00\nTax 3.00\n",
        "cashActual,1,138.00\nTax,3\n",
        "Date: 3/4/2026   Time: 21:05\nCash Actual: 1,138.00    Tax: 3\n",
        "Date=3/4/2026\ncashActual=1138\n\fDate=3/4/2026\nTax=3\n",
        "Date,cashActual,Tax\n3/4/2026,1138,3\nWeek 10 Total,1138,3\n",
    ],
)
def test_a_printed_close_gives_its_figures(given, content):
    assert read(given(content)).figures.items() >= {"cashActual": 1138, "Tax": 3}.items()


def test_closes_may_have_any_suffix(given):
    given("cashActual=1\n", "S030526.SFL.part")
    opened = given("cashActual=9\n", "S030426.SFL")
    assert read(opened).fields == {"cashActual": 9}
    assert "not a type of file" in trouble(read(opened, NEXT))


def test_a_remarks_name_reaches_no_note(given):
    close = read(given("cashActual=9\ntaxPaid=N/A\njaneDoe: called\n"))
    assert close.notes == [
        "Left out, not being numbers: taxPaid.",
        "Left out, being text: 1 field.",
    ]


def test_a_table_of_closes_is_not_read_askew(given):
    head = "Date,cashActual,tax,note\n"
    shifted = given(f"{head}{DAY},1,250.00,3,\n{NEXT},9,1,\n")
    assert isinstance(read(shifted), Conflict)
    reordered = given(f"{head}{DAY},9,1,\nDate,tax,cashActual,note\n{NEXT},1,9,\n")
    assert "another order" in trouble(read(reordered))
    footed = given(f"{head}{DAY},9,1,\n3/5/2026 9:14 AM,Page 1 of 1,,\n")
    assert read(footed, NEXT) == NoData()
