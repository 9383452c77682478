"""Exports that were laid out for a printer, or touched up by hand."""

import io
import zipfile
from decimal import Decimal as D

import pytest

from app.core.readings import Conflict, NoData
from tests.sources.exports import (
    CLOSE,
    DAY,
    NEXT,
    as_xlsx,
    codes,
    put,
    put_sqlite,
    read,
    sold,
    source,
    trouble,
)

HEAD = "SKU,Description,Qty,Price\n"
TWO = "A1,Hat,1,2.00\nB2,Cap,2,3.00\n"
DATED = f"Date,{HEAD}{DAY},A1,Hat,1,2.00\n{DAY},B2,Cap,2,3.00\n"
SHEET = [["Date", "SKU", "Qty", "Price"], [DAY, "A1", 1, 2.5]]
UNDATED_SHEET = [row[1:] for row in SHEET]


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content)
        return source(tmp_path, **settings)

    return given


@pytest.mark.parametrize(
    "row",
    [
        "Womens Total,,3,5.00",
        "Total Womens,,3,8.00",
        "Register 1 Total:,,3,5.00",
        ",Womens Total,3,5.00",
        "Grand Totals (2 items),,3,5.00",
        "Total Qty,,3,",
        "Total,Womens,3,5.00",
        "Summe,,3,5.00",
        "Average,,1,2.50",
        ",,3,8.00",
        "Page,1,of,2",
        "Printed:,3/5/2026,,",
        "3/5/2026,,,Page 1",
    ],
)
def test_subtotals_and_page_breaks_are_no_lines(given, row):
    assert codes(read(given(f"{HEAD}{TWO}{row}\n{TWO}{row}\n"))) == ["A1", "B2"] * 2


@pytest.mark.parametrize(
    "row",
    [
        "3/4/2026 9:14 AM,Page 1 of 2",
        "Printed by,Pat,Smith,,",
        ",,Total Womens,3,5",
        ",Womens Total,,3,5.00",
    ],
)
def test_a_dated_files_footers_hold_nothing(given, row):
    assert codes(read(given(f"{DATED}{row}\n"))) == ["A1", "B2"]


@pytest.mark.parametrize("row", ["SUM,Summer dress,1,4", "C3,Colgate Total,1,4", "C3,Page,1,4"])
def test_an_item_named_like_a_total_or_footer_is_a_line(given, row):
    assert len(sold(read(given(f"{HEAD}{TWO}{row}\n")))) == 3


@pytest.mark.parametrize(
    "content",
    [
        f"{HEAD}{TWO}TOTAL,Cereal,1,4.00\n",
        f"{HEAD}{TWO}Total Gym,,1,40.00\n",
        f"{DATED}{DAY},,Total Gym,1,40.00\n",
        "Desc,SKU,Qty,Price\nHat,A1,1,2\nCap,B2,1,2\nPrinted tee,C3,,4\n",
    ],
)
def test_what_may_be_a_sale_or_a_total_is_neither_sent_nor_dropped(given, content):
    assert [bad.row for bad in read(given(content)).bad] == [4]


def test_a_remark_in_the_code_column_is_not_kept_as_a_code(given):
    [bad] = read(given(f"{DATED}{DAY},Held for Jane Doe,,,\n")).bad
    assert bad.cells_shifted


def test_an_unquoted_comma_does_not_hide_behind_a_blank_last_column(given):
    reading = read(given("SKU,Desc,Qty,Price,Note\nA1,Jeans, 32,1,2.00,\nB2,Cap,1,2.00,\n"))
    assert [bad.row for bad in reading.bad] == [2]


def test_a_description_may_have_several_lines_and_commas(given):
    assert codes(read(given(f'{HEAD}A1,"Red, green, blue, pink\nhat",1,2\n'))) == ["A1"]


def test_a_line_total_that_disagrees_with_the_price_asks_which_was_paid(given):
    content = "SKU,Qty,Price,Ext Price\nA1,2,3.00,5.00\nB2,3,3.33,10.00\nC3,-1,4,(4.00)\n"
    [bad] = read(given(content)).bad
    assert (bad.row, "price_total" in bad.reason) == (2, True)
    assert sold(read(given(content, columns={"price_total": "Ext Price"})))[0][2] == D("2.5")
    assert sold(read(given(content, columns={"price": "Price"})))[0][2] == 3


@pytest.mark.parametrize("header", ["Count", "# Sold", "Pcs"])
def test_a_count_under_another_name_is_not_taken_as_one_item(given, header):
    assert f"perhaps {header}" in trouble(read(given(f"SKU,{header},Price\nA1,4,3\n")))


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


def with_results(book, result):
    """As a program that stores `result` for every formula would have saved it."""
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v />")
            new.writestr(name, part.replace(b"<v />", b"<v>%d</v>" % result))
    return out.getvalue()


@pytest.mark.parametrize("row", [[DAY, "B2", 1, "=1+2"], [DAY, "=B2", 1, 3], ["=A2"] * 4])
@pytest.mark.parametrize("margin", [[], [None, None]])
def test_a_formula_with_no_saved_result_is_a_bad_line(given, row, margin):
    book = as_xlsx(a=[[], *(margin + cells for cells in (*SHEET, row))])
    for content in (book, with_results(book, 0)):
        [bad] = read(given(content, "a.xlsx")).bad
        assert (bad.row, "no saved result" in bad.reason) == (4, True)


def test_a_formula_is_read_by_its_result_and_needs_none_where_it_is_not_read(given):
    book = as_xlsx(a=[*SHEET, [DAY, "B2", 1, "=1+2"]])
    assert sold(read(given(with_results(book, 3), "a.xlsx")))[1] == ("B2", 1, 3)
    rows = [[*SHEET[0], "Total"], [*SHEET[1], "=C2*D2"], [None, None, "=SUM(C2)", None, "=E2"]]
    assert codes(read(given(as_xlsx(a=rows), "a.xlsx"))) == ["A1"]


@pytest.mark.parametrize(
    "rows", [[["Date", "cashActual", "tax"], [DAY, "=1+2", 2]], [["Date", DAY], ["tax", "=1+2"]]]
)
def test_a_formula_with_no_saved_result_holds_a_close(given, rows):
    assert "no saved result" in read(given(as_xlsx(a=rows), "a.xlsx", kind=CLOSE)).problem.title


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
    assert read(given(content, kind=CLOSE)).fields == {"cashActual": 1138, "Tax": 3}


def test_closes_may_have_a_suffix_of_the_tills_own(given):
    given("cashActual=1\n", "S030526.SFL.part")
    opened = given("cashActual=9\n", "S030426.SFL", kind=CLOSE)
    assert read(opened).fields == {"cashActual": 9}
    assert "not a type of file" in trouble(read(opened, NEXT))


def test_a_remarks_name_reaches_no_note(given):
    close = read(given("cashActual=9\ntax=N/A\nJane Doe: called\n", kind=CLOSE))
    assert close.notes == ["Left out, not being numbers: tax.", "Left out, being text: 1 field."]


def test_a_table_of_closes_is_not_read_askew(given):
    head = "Date,cashActual,tax,note\n"
    shifted = given(f"{head}{DAY},1,250.00,3,\n{NEXT},9,1,\n", kind=CLOSE)
    assert isinstance(read(shifted), Conflict)
    reordered = given(f"{head}{DAY},9,1,\nDate,tax,cashActual,note\n{NEXT},1,9,\n", kind=CLOSE)
    assert "another order" in trouble(read(reordered))
    footed = given(f"{head}{DAY},9,1,\n3/5/2026 9:14 AM,Page 1 of 1,,\n", kind=CLOSE)
    assert read(footed, NEXT) == NoData()


@pytest.mark.parametrize(
    "ending", [";;", "; -- don't touch", "; /* end */\n", ";\nGO", " WHERE SKU != '; --'"]
)
def test_a_query_may_end_as_it_did_in_the_databases_own_tool(tmp_path, ending):
    path = put_sqlite(tmp_path / "a.db", SHEET)
    assert codes(read(source(sqlite=path, query=f"SELECT * FROM t{ending}"))) == ["A1"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT *, 9 AS Price FROM t", "could be the price"),
        ("SELECT * FROM t WHERE Date > ?", "adds the days itself"),
    ],
)
def test_a_query_with_two_prices_or_a_parameter_is_explained(tmp_path, query, words):
    assert words in trouble(read(source(sqlite=put_sqlite(tmp_path / "a.db", SHEET), query=query)))
