import pytest

from tests.sources.exports import (
    DAY,
    NEXT,
    as_xlsx,
    codes,
    put,
    read,
    source,
    trouble,
)

HEAD = "SKU,Description,Qty,Price\n"
TWO = "A1,Hat,1,2.00\nB2,Cap,2,3.00\n"
SHEET = [["Date", "SKU", "Qty", "Price"], [DAY, "A1", 1, 2.5]]
UNDATED_SHEET = [row[1:] for row in SHEET]


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content)
        return source(tmp_path, **settings)

    return given


@pytest.mark.parametrize(
    "content",
    [f"Sales from 3/1/2026 to 3/4/2026\n{HEAD}{TWO}", f"{HEAD}Date: 3/3/2026\n{TWO}"],
)
def test_several_days_are_not_put_on_the_day_in_the_files_name(given, content):
    assert "another day" in trouble(read(given(content)))
    assert codes(read(given(content, columns={"date": ""}))) == ["A1", "B2"]


def test_a_date_of_printing_does_not_contradict_the_files_name(given):
    assert codes(read(given(f"Printed 3/5/2026\n{HEAD}{TWO}3/5/2026\n"))) == ["A1", "B2"]


@pytest.mark.parametrize(
    "written",
    [
        "3/4/2026, 9:30:00 PM",
        "March 4, 2026 at 9:30 PM",
        "3/4/2026 - 9:30 PM",
        "3/4/2026 9 PM",
        "3/4/2026 9:30p",
        "04-MAR-26 11.30.00 PM",
        "20260304T233000",
        "Thu Mar 05 03:30:00 UTC 2026",
    ],
)
def test_a_time_may_follow_its_date_in_any_usual_way(given, written):
    assert codes(read(given(f'Date,SKU,Price\n"{written}",A1,2\n', "a.csv"))) == ["A1"]


def test_an_extract_of_another_sheet_does_not_count_twice(given):
    book = as_xlsx(Day=SHEET, All=[*SHEET, [NEXT, "B2", 1, 3]])
    assert codes(read(given(book, "a.xlsx"))) == ["A1"]


@pytest.mark.parametrize("names", [(str(DAY), str(NEXT)), ("Mar 4", "Mar 5")])
def test_sheets_named_for_days_keep_their_days_even_when_alike(given, names):
    opened = given(as_xlsx(**dict.fromkeys(names, UNDATED_SHEET)), f"{NEXT}.xlsx")
    assert [codes(found) for _, found in opened.read([DAY, NEXT])] == [["A1"], ["A1"]]


@pytest.mark.parametrize(
    "other",
    [
        [["SKU", "Qty", "Price"], ["A1", 1, 2.5], ["B2", 1, 1]],
        [[DAY, 17, 1, 3]],
        [["Date", "Artikel", "Menge", "Preis"], [DAY, "C2", 1, 3]],
    ],
    ids=["a summary by item", "no headers", "other headers"],
)
def test_a_sheet_that_may_or_may_not_be_more_lines_is_reported(given, other):
    assert "(sheet b)" in trouble(read(given(as_xlsx(a=SHEET, b=other), f"{DAY}.xlsx")))
