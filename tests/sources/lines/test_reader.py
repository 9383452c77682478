from decimal import Decimal as D

import pytest

from app.core.errors import Cause
from app.core.readings import NoData
from tests.sources.exports import (
    BUYS,
    DAY,
    HEAD,
    NEXT,
    as_dbf,
    as_xlsx,
    codes,
    put,
    read,
    sold,
    source,
    trouble,
)


@pytest.fixture
def given(tmp_path):
    return lambda content, name="sales.csv", **more: source(put(tmp_path / name, content), **more)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",1,5.00", "the code is empty"),
        ("1.23E+11,1,5.00", "Excel has shortened the code"),
        ("B2,1,", "the price is blank"),
        ("B2,,5.00", "the quantity is blank"),
        ("B2,1,Jane Doe", "the price is not a number"),
        ("B2,1,1,250.00", "more cells"),
        ("B2,1", "fewer cells"),
    ],
)
def test_a_bad_line_is_named_by_file_row_and_reason(given, row, reason):
    reading = read(given(f"Report\n{HEAD}{DAY},A1,1,2.00\n{DAY},{row}\n{DAY},C3,1,2.00\n"))
    [bad] = reading.bad
    assert str(bad).startswith("sales.csv, row 4: ")
    assert reason in bad.reason
    assert "Jane" not in str(bad)
    assert [line.code for line in reading.lines] == ["A1", "C3"]


@pytest.mark.parametrize("written", ["", "soon", "2026-02-30"])
def test_a_line_without_a_date_is_bad_for_every_day_in_its_file(given, written):
    opened = given(f"{HEAD}{DAY},A1,1,2\n{written},B2,1,2\n{NEXT},C3,1,2\n")
    assert [[bad.row for bad in found.bad] for _, found in opened.read([DAY, NEXT])] == [[3], [3]]


@pytest.mark.parametrize(
    "footer",
    ["Total,3,5.00", ",3,5.00", "End of report", "Printed by Pat,,", "code,qty,price", ",,"],
)
def test_totals_and_footers_are_no_lines_in_a_file_dated_by_its_name(given, footer):
    opened = given(f"code,qty,price\nA1,1,2.00\nB2,2,3.00\n{footer}\n", f"{DAY}.csv")
    assert codes(read(opened)) == ["A1", "B2"]


def test_a_last_line_without_a_code_is_not_taken_for_a_total(given):
    reading = read(given("code,qty,price\nA1,1,2.00\nB2,2,3.00\n,1,9.00\n", f"{DAY}.csv"))
    assert [bad.row for bad in reading.bad] == [4]


def test_without_a_quantity_each_line_is_one_item_and_a_sales_blank_cost_is_absent(given):
    reading = read(given(f"date,sku,price,cost\n{DAY},007,2.50,\n"))
    assert (sold(reading), reading.lines[0].cost) == ([("007", 1, D("2.50"))], None)


def test_a_buy_needs_its_cost_but_not_its_price(given):
    reading = read(
        given(f"date,sku,desc,price,cost\n{DAY},A1,Tee,,1\n{DAY},B2,Hat,3,\n", kind=BUYS)
    )
    assert [(bad.description, bad.reason) for bad in reading.bad] == [("Hat", "the cost is blank")]


def test_a_line_total_is_divided_by_the_quantity(given):
    content = f"date,sku,qty,Amount\n{DAY},A1,4,10.00\n{DAY},B2,-2,(5.00)\n"
    reading = read(given(content, columns={"price_total": "amount"}))
    assert sold(reading) == [("A1", 4, D("2.5")), ("B2", -2, D("2.5"))]


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        ("date,sku,Price,Sale Price", "could be the price: Price, Sale Price"),
        ("date,sku,qty,Amount", "the price (perhaps Amount)"),
        ("date,sku,Net Sales,cost", "the price (perhaps Net Sales)"),
        ("date,sku,Qty Shipped,price", "the quantity (perhaps Qty Shipped)"),
        ("date,Artikel,qty,price", "recognized as the code"),
    ],
)
def test_columns_that_do_not_fit_are_reported_and_can_still_be_sampled(given, headers, words):
    opened = given(f"{headers}\n{DAY},A1,1,2\n")
    assert words in trouble(read(opened))
    assert "[sales.columns]" in trouble(read(opened))
    assert [problem.cause for problem in opened.survey().problems] == [Cause.MAPPING]
    sample = opened.sample()
    assert (sample.headers, sample.rows) == (headers.split(","), [[str(DAY), "A1", "1", "2"]])
    assert sample.mapping["date"] == "date"
    assert words in sample.problem.title


def test_a_sample_of_wholly_unknown_columns_has_their_headers(given):
    sample = given("Bericht\nTag;Nr;Preis\n04.03.2026;A1;2,50\n").sample()
    assert (sample.headers, sample.rows) == (["Tag", "Nr", "Preis"], [["04.03.2026", "A1", "2,50"]])


def test_settings_choose_a_column_and_leave_one_out(given):
    content = f"date,sku,Price,Sale Price,catID\n{DAY},A1,9,7,3\n"
    [line] = read(given(content, columns={"price": "Sale Price", "catID": ""})).lines
    assert (line.price, line.cat_id) == (7, "")


def test_a_column_that_the_settings_name_must_be_there(given):
    opened = given(f"{HEAD}{DAY},A1,1,2\n", columns={"cost": "Paid"})
    assert 'no column "Paid"' in trouble(read(opened))


def test_a_customers_name_is_not_taken_for_the_description(given):
    [line] = read(given(f"date,name,sku,price\n{DAY},Jane Doe,A1,2\n")).lines
    assert line.description == ""


def test_a_buys_date_is_its_day_and_a_sales_is_not(given):
    content = f"buyDate,sku,price,cost\n{DAY},A1,2,1\n"
    assert codes(read(given(content, kind=BUYS))) == ["A1"]
    assert "no date column" in trouble(read(given(content)))


def test_dates_under_an_unknown_header_are_not_overruled_by_the_files_name(given):
    content = f"When,sku,price\n{DAY},A1,2\n{NEXT},B2,2\n"
    assert '"When"' in trouble(read(given(content, f"{NEXT}.csv"), NEXT))
    assert len(read(given(content, f"{NEXT}.csv", columns={"date": ""}), NEXT).lines) == 2


def test_one_file_that_contradicts_the_date_order_stops_those_that_rest_on_it(tmp_path):
    put(tmp_path / "a 2026-04.csv", f"{HEAD}03/04/2026,A1,1,2\n")
    put(tmp_path / "b 2026-05.csv", f"{HEAD}25/05/2026,B2,1,2\n")
    assert 'date_order = "dmy"' in trouble(read(source(tmp_path)))
    assert read(source(tmp_path, date_order="dmy")) == NoData()


def test_dates_that_contradict_the_files_name_are_not_guessed(given):
    opened = given(f"{HEAD}04/03/2026,A1,1,2\n", f"{DAY}.csv")
    assert "date_order" in trouble(read(opened))


def test_three_decimals_or_thousands_is_settled_by_the_rest_of_the_file(given):
    assert sold(read(given(f'{HEAD}{DAY},A1,1,"1,234"\n{DAY},B2,1,2.50\n')))[0][2] == 1234
    [bad] = read(given(f"date;code;price\n{DAY};A1;1,234\n{DAY};B2;2,50\n")).bad
    assert "thousands or decimals" in bad.reason


def test_a_second_table_in_another_order_is_not_read_by_the_first_ones_headers(given):
    content = f"{HEAD}{DAY},A1,1,2\ndate,code,price,quantity\n{DAY},B2,5,1\n"
    assert "another order" in trouble(read(given(content)))


def test_a_workbooks_error_cell_is_a_bad_line_and_its_other_sheets_are_noted(given):
    rows = [["date", "code", "price"], [DAY, 123, 2.5], [DAY, "B2", "#N/A"]]
    book = as_xlsx(Lines=[[], *rows], Copy=[[], *rows], Summary=[["Date", "Total"], [DAY, 2.5]])
    reading = read(given(book, "sales.xlsx"))
    assert [line.code for line in reading.lines] == ["123"]
    assert [(bad.file, bad.row) for bad in reading.bad] == [("sales.xlsx (sheet Lines)", 4)]
    assert "sheet Summary" in reading.notes[0]


def test_a_deleted_dbf_record_is_no_line(given):
    table = as_dbf([["date", "code", "price"], [DAY, "A1", 2], [DAY, "B2", 3]], deleted=[0])
    assert codes(read(given(table, "sales.dbf"))) == ["B2"]


def test_a_stray_nul_in_a_description_costs_no_line(given):
    assert codes(read(given(f"date,code,desc,price\n{DAY},A1,Hat\0,2\n"))) == ["A1"]


def test_times_under_a_header_that_says_utc_are_placed_in_the_stores_day(given):
    content = f"Date (UTC),sku,price,Bought (UTC)\n{NEXT} 01:30,A1,2,{NEXT} 01:00\n"
    [line] = read(given(content, columns={"buyDate": "Bought (UTC)"})).lines
    assert line.buy_date == DAY


def test_a_description_of_several_lines_can_stand_in_for_the_code(export):
    day = export('Description,Price|"Blue jeans|like new",45', no_code="description")
    assert [line.code for line in day.reading.lines] == ["Blue jeans like new"]


def test_a_blank_code_says_how_to_name_the_description(export):
    [fault] = export("SKU,Listing Title,Price|,Boots,43").faults
    assert 'set description = "its header" under [sales.columns]' in fault
