import sqlite3
from contextlib import closing

import pytest

from app.core.prepare import DayOptions, prepare
from app.core.readings import Conflict
from app.core.resending import SentDay
from app.core.settings import LineSettings
from tests.sources.exports import BUYS, DAY, SALES, codes, put, read, sold, source, trouble
from tests.sources.lines.days import worth

TYPES = {"Type": {"Sale": "count", "Return": "return", "Void": "skip"}}


@pytest.mark.parametrize("figures", ["2,3,1", "-2,3,1", "2,-3,-1", "-2,-3,-1"])
@pytest.mark.parametrize(("amount", "price"), [("Price", 3), ("Line Total", 1.5)])
def test_a_return_is_negative_whatever_its_signs(export, figures, amount, price):
    [line] = export(f"SKU,Qty,{amount},Cost,Type|A1,{figures},Return", marks=TYPES).reading.lines
    assert (line.quantity, line.price, line.cost) == (-2, price, 1)


def test_values_and_headers_match_without_case_or_outer_spaces(export):
    day = export("SKU,Price,TYPE|A1,5, sale |B2,7,VOID|C3,1,return", marks=TYPES)
    assert day.sent == (0, 4)
    assert day.reading.notes == ["Left out 1 line marked to be skipped."]
    assert day.totals.lines == 3


def test_blank_zero_no_and_false_count_unless_they_are_listed(export):
    content = "SKU,Price,Gone|A1,1,|B2,2,0|C3,4,No|D4,8,FALSE|E5,16,2026-03-04 12:30"
    assert export(content, marks={"Gone": {"*": "skip"}}).sent == (4, 15)
    assert export(content, marks={"Gone": {"*": "count", "": "skip", "no": "skip"}}).sent == (3, 26)


def test_leaving_out_wins_over_the_other_marks(export):
    marks = TYPES | {"Status": {"Closed": "count", "Cancelled": "skip"}}
    content = "SKU,Price,Type,Status|A1,5,Sale,Closed|A1,5,Return,Cancelled|B2,1,Odd,Cancelled"
    assert export(content, marks=marks).sent == (1, 5)


def test_a_void_that_reverses_its_sale_is_counted(export):
    content = "SKU,Qty,Price,Type|A1,1,5,Sale|A1,-1,5,Void|B2,1,2,Sale"
    assert export(content, marks={"Type": {"*": "count"}}).sent == (1, 2)


@pytest.mark.parametrize(
    ("row", "settings"),
    [
        ("B2,Hat,x,,3,Void", {}),
        (",,1,2,3,Void", {}),
        ("BAG,Bag,-1,,3,Odd", {"ignore_codes": ["bag"]}),
        (",Carrier Bag,1,2,3,Odd", {"ignore_codes": ["carrier bag"]}),
        (",Bag,-1,-2,3,Odd", {"no_code": "skip"}),
    ],
)
def test_a_line_that_is_left_out_raises_no_question_and_no_fault(export, row, settings):
    content = f"SKU,Desc,Qty,Price,Discount,Type|A1,Tee,1,5,0,Sale|{row}"
    assert export(content, marks=TYPES, **settings).sent == (1, 5)


def test_a_void_needs_no_date(export):
    assert export(f"Date,SKU,Price,Type|{DAY},A1,5,Sale|,B2,7,Void", marks=TYPES).sent == (1, 5)


def test_a_row_whose_cells_have_shifted_is_not_trusted_to_be_a_void(export):
    day = export("SKU,Price,Type,Note|A1,5,Sale,x|B2,1,Void,x,y|C3,1,Sale,x", marks=TYPES)
    assert day.faults == ["the row has more cells than there are headers"]


def test_skip_ticket_leaves_out_the_lines_before_and_after_the_mark(export):
    content = "Ticket,SKU,Price,Status|7,A1,1,|8,B2,2,|7,C3,4,voided|7,D4,8,"
    assert export(content, marks={"Status": {"voided": "skip_ticket"}}).sent == (1, 2)


def test_a_ticket_is_one_number_within_one_day(export):
    content = f"Date,Ticket,SKU,Price,Status|2026-03-03,7,A1,1,voided|{DAY},7,B2,2,"
    assert export(content, marks={"Status": {"voided": "skip_ticket"}}).sent == (1, 2)


def test_skip_ticket_needs_the_tickets_number(export):
    marks = {"Status": {"voided": "skip_ticket"}}
    assert "the ticket" in trouble(export("SKU,Price,Status|A1,1,voided", marks=marks).reading)
    [fault] = export("Ticket,SKU,Price,Status|,A1,1,voided|,B2,1,", marks=marks).faults
    assert "no ticket number" in fault


def test_a_file_that_lacks_a_column_with_marks_is_not_read(export):
    assert 'no column "Type"' in trouble(export("SKU,Price|A1,5", marks=TYPES).reading)


def test_a_day_of_voids_alone_zeroes_what_was_sent(export, tmp_path):
    reading = export("SKU,Price,Type|A1,5,Void", marks=TYPES).reading
    upload = prepare(SALES, DAY, reading, LineSettings(path=tmp_path), DayOptions(SentDay(["A1"])))
    assert upload.records == ['{"code":"A1","quantity":0,"price":0,"cost":0}']


def test_an_export_from_before_a_void_does_not_outrank_the_one_that_has_it(tmp_path):
    put(tmp_path / "noon.csv", f"Date,SKU,Price,Type\n{DAY},A1,5,Sale\n{DAY},B2,7,Sale\n")
    put(tmp_path / "night.csv", f"Date,SKU,Price,Type\n{DAY},A1,5,Sale\n{DAY},B2,7,Void\n")
    assert isinstance(read(source(tmp_path, marks=TYPES)), Conflict)


def test_buys_have_marks_too(export):
    day = export("SKU,Cost,Price,Type|A1,5,15,Buy|B2,2,6,Void", BUYS)
    assert day.answer("Leave them out").sent == worth(1, 5)


def test_a_querys_typed_values_are_marked_like_text(tmp_path):
    with closing(sqlite3.connect(tmp_path / "pos.db")) as database, database:
        database.execute("CREATE TABLE s (date, sku, price, void, back)")
        rows = [("A1", 0, None), ("B2", 1, None), ("C3", 0, 1.0)]
        database.executemany(f"INSERT INTO s VALUES ('{DAY}', ?, 5, ?, ?)", rows)
    marks = {"void": {"1": "skip"}, "back": {"1": "return"}}
    reading = read(source(sqlite=tmp_path / "pos.db", query="SELECT * FROM s", marks=marks))
    assert sold(reading) == [("A1", 1, 5), ("C3", -1, 5)]


def test_a_description_can_stand_in_for_a_missing_code(export):
    content = "SKU,Item Name,Price|A1,Mug,5|,Custom Amount,7"
    assert codes(export(content, no_code="description").reading) == ["A1", "Custom Amount"]
    assert codes(export(content, no_code="skip").reading) == ["A1"]
    assert codes(export("Item,Price|Mug,5", no_code="description").reading) == ["Mug"]


@pytest.mark.parametrize("no_code", ["description", "skip"])
def test_a_line_with_neither_code_nor_description_is_bad(export, no_code):
    day = export("SKU,Desc,Price|A1,Mug,5|,,7", no_code=no_code)
    assert day.faults == ["the code is empty"]


def test_a_subtotal_is_never_sent_under_its_description(export):
    content = "SKU,Desc,Price,Ticket|A1,Mug,5,7|B2,Cup,2,7|,{}"
    assert export(content.format("Kitchen Total,7,"), no_code="description").sent == (2, 7)
    assert export(content.format("Colgate Total,3,8"), no_code="description").sent == (3, 10)
    [fault] = export(content.format("Kitchen Total,6,"), no_code="description").faults
    assert "like a total" in fault


def test_a_logical_that_foxpro_wrote_as_text_is_true_or_false(export):
    day = export("SKU,Price,VOID|A1,9,.F.|B2,3,.T.", marks={"VOID": {"TRUE": "skip"}})
    assert day.sent == (1, 9)
