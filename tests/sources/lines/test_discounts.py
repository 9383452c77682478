import pytest

from tests.sources.exports import BUYS, trouble
from tests.sources.lines.days import worth

OF_TICKET = {"ticket_discount": "Off"}


@pytest.mark.parametrize(
    ("header", "row", "value"),
    [
        ("Disc", "2,10,4", 16),
        ("Disc", "2,10,-4", 16),
        ("Disc", "2,10,($4.00)", 16),
        ("Disc", "-2,10,4", -16),
        ("Disc", "-2,10,-4", -16),
        ("Disc", "2,10,25%", 15),
        ("Disc", "2,10,20", 0),
        ("Disc", "2,10,N/A", 20),
        ("Disc", "1,0,3", -3),
        ("Disc %", "2,10,25", 15),
        ("Percent Off", "-2,10,25", -15),
        ("Disc %", "2,10,0.25", 15),
    ],
)
def test_a_discount_makes_a_sale_or_a_return_smaller(export, header, row, value):
    assert export(f"SKU,Qty,Price,{header}|A1,{row}", columns={"discount": header}).sent[1] == value


def test_a_discount_comes_off_a_line_total_and_off_a_buys_cost(export):
    columns = {"price_total": "Subtotal", "discount": "Disc"}
    assert export("SKU,Qty,Subtotal,Disc|A1,2,50,20", columns=columns).sent == (2, 30)
    assert export("SKU,Cost,Price,Disc|A1,5,9,1", BUYS, columns={"discount": "Disc"}).sent == (1, 4)


@pytest.mark.parametrize(
    ("header", "cell", "words"),
    [("Disc", "SAVE", "not a number"), ("Disc", "11", "more than"), ("Disc %", "1", "1% or 100%")],
)
def test_a_discount_that_cannot_be_taken_off_is_a_fault(export, header, cell, words):
    [fault] = export(f"SKU,Price,{header}|A1,10,{cell}", columns={"discount": header}).faults
    assert words in fault


def test_gross_is_before_discounts_and_without_returns(export):
    content = "SKU,Qty,Price,Disc|A1,2,10,4|B2,-1,7,0|C3,1,5,100%|COUPON,1,-2,"
    totals = export(content, columns={"discount": "Disc"}).totals
    assert (totals.gross, totals.value) == (25, 7)


@pytest.mark.parametrize("written", [("8", ""), ("8", "8"), ("0", "-8"), ("20%", "20%")])
def test_a_tickets_discount_is_taken_once_and_spread_by_value(export, written):
    content = "Ticket,SKU,Qty,Price,Off|7,A1,1,10,{}|8,B2,1,5,|7,C3,2,15,{}".format(*written)
    lines = export(content, columns=OF_TICKET).reading.lines
    assert [line.price for line in lines] == [8, 5, 12]


def test_a_tickets_discount_follows_the_lines_own(export):
    content = "Ticket,SKU,Price,Disc,Off|7,A1,20,10,50%|7,B2,10,,"
    totals = export(content, columns=OF_TICKET | {"discount": "Disc"}).totals
    assert (totals.gross, totals.value) == (30, 10)


def test_a_tickets_discount_falls_on_the_lines_that_count(export):
    content = "Ticket,SKU,Price,Off,Void|7,A1,10,4,Y|7,B2,10,,|8,C3,10,6,Y|8,D4,1,,"
    assert export(content, columns=OF_TICKET, marks={"Void": {"Y": "skip"}}).sent == (2, 6)


def test_in_an_exchange_the_discount_is_on_what_was_sold(export):
    content = "Ticket,SKU,Qty,Price,Off|7,A1,1,30,5|7,B2,-1,40,|8,C3,-1,10,2"
    assert export(content, columns=OF_TICKET).sent == worth(-1, -23)


@pytest.mark.parametrize(
    ("rows", "words"),
    [("7,A1,9,1|7,B2,9,2", "not the same"), (",A1,9,1", "no ticket"), ("7,A1,9,10", "more than")],
)
def test_a_tickets_discount_that_cannot_be_spread_is_a_fault(export, rows, words):
    assert words in export(f"Ticket,SKU,Price,Off|{rows}", columns=OF_TICKET).faults[0]


def test_a_tickets_discount_needs_the_ticket(export):
    assert "the ticket" in trouble(export("SKU,Price,Off|A1,9,1", columns=OF_TICKET).reading)
