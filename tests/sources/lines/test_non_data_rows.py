"""Exports that were laid out for a printer, or touched up by hand."""

from decimal import Decimal as D

import pytest

from tests.sources.exports import (
    DAY,
    codes,
    put,
    read,
    sold,
    source,
    trouble,
)

HEAD = "SKU,Description,Qty,Price\n"
TWO = "A1,Hat,1,2.00\nB2,Cap,2,3.00\n"
DATED = f"Date,{HEAD}{DAY},A1,Hat,1,2.00\n{DAY},B2,Cap,2,3.00\n"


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
    assert sold(read(given(content, marks={"Ext Price": {"*": "count"}})))[0][2] == 3


@pytest.mark.parametrize("header", ["Count", "# Sold", "Pcs"])
def test_a_count_under_another_name_is_not_taken_as_one_item(given, header):
    assert f"perhaps {header}" in trouble(read(given(f"SKU,{header},Price\nA1,4,3\n")))


def test_a_row_that_heads_an_order_with_the_sum_of_its_lines_is_no_line(export):
    orders = "SKU,Description,Qty,Price|A1,Vase,1,20|,,3,{}|B2,Mug,2,12|C3,Plate,1,7|D4,Cup,1,2"
    assert export(orders.format(31)).sent == (5, 53)
    assert export(orders.format(30)).faults == ["the code is empty"]


@pytest.mark.parametrize("name", ["Colgate Total", "Total Gym"])
def test_a_name_with_total_in_it_is_an_item_on_a_ticket_and_is_never_dropped(export, name):
    rows = f"Date,{{}},SKU,Qty,Price|{DAY},1,Tea,1,3|{DAY},2,Mug,1,4|{DAY},3,{name},1,6"
    assert export(rows.format("Ticket")).sent == (3, 13)
    assert "not the sum" in export(rows.format("Lane")).faults[0]
