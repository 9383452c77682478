"""Files that could be read in more than one way, or not at all."""

import pytest

from tests.sources.exports import BUYS, DAY, put, read, sold, source


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content.replace("|", "\n") + "\n")
        return read(source(tmp_path, **settings))

    return given


def value(reading):
    assert not reading.bad
    return sum(quantity * price for _, quantity, price in sold(reading))


@pytest.mark.parametrize(
    ("content", "words", "columns", "worth"),
    [
        ("Price,Discount|A1,2,3,1", "after Discount", {"price": "Price"}, 6),
        ("Price,Markdown %|A1,2,3,10%", "after Markdown", {"price": "Price"}, 6),
        ("Price,Coupon|A1,2,3,SAVE", "after Coupon", {"price": "Price"}, 6),
        ("Price,Disc,Line Total|A1,2,3,1,", "after Disc", {"price": "Price"}, 6),
        ("Price,Ext Price,Disc,Paid|A1,2,3,6,1,5", "after Disc", {"price_total": "Paid"}, 5),
        ("Price|A1,-2,-3", "both negative", {"price": "Price"}, -6),
        ("Price|A1,-2,-3", "both negative", {"price_total": "Price"}, -3),
        ("Line Total|A1,-2,6", "is negative but", {"price_total": "Line Total"}, 6),
        ("Price,Line Total|A1,2,3,-6", "not Line Total", {"price_total": "Line Total"}, -6),
        ("Price,Type|A1,2,3,Return", "Type marks it", {"quantity": "Qty"}, 6),
        ("Price,Void|A1,2,3,Y", "Void marks it", {"quantity": "Qty"}, 6),
        ("Price,Is Refunded|A1,2,3,true", "Refunded marks it", {"quantity": "Qty"}, 6),
        ("Price,Total|A1,2,3,5", "not Total", {"price_total": "Total"}, 5),
        ("Price,Amount|A1,2,6,6", "not Amount", {"price_total": "Amount"}, 6),
        ("Price,Total,Ticket|A1,1,5,8,7|B2,1,5,8,7", "not Total", {"price": "Price"}, 10),
    ],
)
def test_a_line_in_doubt_is_bad_until_its_column_is_named(given, content, words, columns, worth):
    reading = given(f"SKU,Qty,{content}")
    assert not reading.lines
    assert words in reading.bad[0].reason
    assert next(iter(columns)) in reading.bad[0].reason
    assert value(given(f"SKU,Qty,{content}", columns=columns)) == worth


@pytest.mark.parametrize(
    ("content", "worth"),
    [
        ("Price,Discount|A1,2,3,0.00|B2,1,1,|C3,1,1,0%", 8),
        ("Price,Discount,Total|A1,2,3,1,6", 6),
        ("Line Total,Discount|A1,2,5,1", 5),
        ("Price,Total|A1,-2,-3,-6", -6),
        ("Price,Line Total|A1,-3,3.00,-9.01", -9),
        ("Price,Line Total|A1,-1,-3,3", 3),
        ("Price,Type,Void|A1,-1,3,Return,N|B2,1,-2,Refund,|C3,1,9,Sale,0", 4),
        ("Price,Total|A1,1,10,10.80|B2,1,10,10.80", 20),
        ("Price,Total|A1,1,30,10.80|B2,-1,20,10.80|C3,1,2,7|D4,1,5,7", 17),
        ("Price,Total,Receipt #|A1,1,5,0,7|B2,1,5,10,7|C3,1,5,5.40,8|D4,1,5,5.40,8", 20),
        ("Price,Total|A1,1,2,2|B2,1,3,3|Total,2,,5", 5),
    ],
)
def test_a_line_that_has_one_meaning_needs_no_setting(given, content, worth):
    assert value(given(f"SKU,Qty,{content}")) == worth


def test_a_returns_cost_has_no_second_minus(given):
    assert given("SKU,Qty,Price,Cost|A1,-1,3,-2").lines[0].cost == 2
    assert "both negative" in given("SKU,Qty,Cost|A1,-1,-2", kind=BUYS).bad[0].reason
