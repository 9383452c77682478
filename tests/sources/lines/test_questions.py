from decimal import Decimal

import pytest

from app.core.questions import Topic
from tests.sources.exports import BUYS, DAY
from tests.sources.lines.days import worth

MARK, DISCOUNT, EACH = Topic.MARK, Topic.DISCOUNT, Topic.EACH_OR_TOTAL
TOTAL, SIGNS = Topic.TOTAL_DISAGREES, Topic.TWO_MINUS_SIGNS

# The columns after SKU and Qty, the question, an answer, and the quantity and value that then go.
ASKED = [
    ("Price,Type|A1,1,9,Sale|B2,2,3,Return", MARK, "returns", (-1, 3)),
    ("Price,Type|A1,1,9,Sale|B2,1,-3,Refund", MARK, "returns", (0, 6)),
    ("Price,Type|A1,1,9,Sale|B2,2,3,Layaway Payment", MARK, "Leave them", (1, 9)),
    ("Price,Type|A1,1,9,Sale|B2,2,3,Payment", MARK, "Leave them", (1, 9)),
    ("Price,Type|A1,1,9,S|B2,2,3,V", MARK, "Leave them", (1, 9)),
    ("Price,Type|B2,2,3,Layaway", MARK, "Count", (2, 6)),
    ("Price,Status|A1,1,9,Completed|B2,2,3,Pending", MARK, "Leave them", (1, 9)),
    ("Price,Mode|A1,1,9,Sale|A1,-1,9,Void", MARK, "Count", (0, 0)),
    ("Price,Void?|A1,1,9,false|B2,2,3,true", MARK, "Leave them", (1, 9)),
    ("Price,Is Refunded|A1,2,3,Y", MARK, "returns", (-2, -6)),
    ("Price,Cancelled at|A1,1,9,|B2,1,3,2026-03-04 12:30", MARK, "Leave them", (1, 9)),
    ("Price,Status,Order #|A1,1,9,paid,7|B2,1,3,voided,8|C3,1,4,,8", MARK, "whole", (1, 9)),
    ("Price,Notes|A1,1,9,gift|B2,1,3,void", MARK, "Leave them", (1, 9)),
    ("Price,Void|A1,1,9,-|B2,1,3,*", MARK, "Leave them", (1, 9)),
    ("Price,Transaction Voided?|A1,1,9,N|B2,1,3,Y", MARK, "Leave them", (1, 9)),
    ("Price,Void Status|A1,1,9,N|B2,1,3,Y", MARK, "Leave them", (1, 9)),
    ("Price,DEL_FLAG|A1,1,9,0|B2,1,3,1", MARK, "Leave them", (1, 9)),
    ("Price,Sale Type|A1,1,9,Regular|B2,1,3,Layaway Pmt", MARK, "Leave them", (1, 9)),
    ("Price|A1,3,3.75|B2,6,15.30|C3,12,5.04|D4,7,7.07|E5,3,8.85", EACH, "whole", (31, 40.01)),
    ("Price,Sign|A1,1,9,|B2,1,3,-", MARK, "returns", (0, 6)),
    ("Price,Type|A1,1,9,|B2,1,3,Item Void", MARK, "Leave them", (1, 9)),
    ("Price,VOIDED_DT|A1,1,9,|B2,1,3,2026-03-04", MARK, "Leave them", (1, 9)),
    ("Price,VoidID|A1,1,9,0|B2,1,3,17", MARK, "Leave them", (1, 9)),
    ("Price,Training Mode|A1,1,9,N|B2,1,3,Y", MARK, "Leave them", (1, 9)),
    ("Price,Status|A1,1,9,Approved|B2,1,3,Rejected", MARK, "Leave them", (1, 9)),
    ("Price,Estado|A1,1,9,Cerrado|B2,1,3,Cancelado", MARK, "Leave them", (1, 9)),
    ("Price,Sale/Return|A1,1,9,S|B2,1,3,R", MARK, "returns", (0, 6)),
    ("Price,TranCode|A1,1,9,S|B2,1,3,RT", MARK, "returns", (0, 6)),
    ("Price,Way|A1,1,9,+|B2,1,3,-", MARK, "returns", (0, 6)),
    ("Price,Employee Disc|A1,2,3,1", DISCOUNT, "each line", (2, 5)),
    ("Price,Amt Off|A1,2,3,1", DISCOUNT, "each line", (2, 5)),
    ("Price,Discount (CAD)|A1,2,3,1", DISCOUNT, "each line", (2, 5)),
    ("Price,DiscPerc|A1,2,3,10", DISCOUNT, "each line", (2, 5.4)),
    (
        "Price,Discount,Item Total,Order Tax,Order|A1,1,6,2,6,0,7|B2,1,4,0,4,0,7",
        DISCOUNT,
        "once",
        (2, 8),
    ),
    ("Price,Sold For|A1,1,9,9|B2,2,5,3", TOTAL, "Use Sold For", (3, 15)),
    ("Line Total,Sold For,Postage,State Tax|A1,2,10.50,3,4,0.50", TOTAL, "Use Sold For", (2, 6)),
    ("Price,Void Status|A1,1,9,NOT_VOIDED|B2,1,3,VOIDED", MARK, "Leave them", (1, 9)),
    ("Line Total,Discount %,Amount Due|A1,1,50,40,32.40", DISCOUNT, "each line", (1, 30)),
    ("Line Total,Coupon,Grand Total,Order|A1,1,6,1,9,7|B2,1,4,,,7", DISCOUNT, "once", (2, 9)),
    ("Price,Line Total,Bill Discount,Bill #|A1,1,6,6,2,7|B2,1,4,4,2,7", DISCOUNT, "once", (2, 8)),
    ("Line Total,Subtotal|A1,1,10.80,10", TOTAL, "Use Subtotal", (1, 10)),
    ("Price,Amount|A1,1,2,2|B2,1,3,3|C3,2,5,10|D4,1,4,10", TOTAL, "Use Amount", (5, 25)),
    ("Price,LVOID|A1,1,9,F|B2,1,3,T", MARK, "Leave them", (1, 9)),
    ("Price,Was Order Canceled|A1,1,9,|B2,1,3,Y", MARK, "Leave them", (1, 9)),
    ("Price,IS_DEL|A1,1,9,0|B2,1,3,1", MARK, "Leave them", (1, 9)),
    ("Price,Corporate Discount|A1,2,3,1", DISCOUNT, "each line", (2, 5)),
    ("Price,Total Price,Discount|A1,2,3,6,1", DISCOUNT, "each line", (2, 5)),
    ("Line Total,Discount,Net|A1,2,6,1,5", DISCOUNT, "each line", (2, 5)),
    ("Line Total,Net Sales|A1,2,6,5", TOTAL, "Use Net", (2, 5)),
    ("Price,Discount|A1,2,3,1", DISCOUNT, "each line", (2, 5)),
    ("Price,Discount|A1,2,3,1", DISCOUNT, "already", (2, 6)),
    ("Price,Markdown %|A1,2,3,10", DISCOUNT, "each line", (2, 5.4)),
    ("Price,Coupon|A1,2,3,SAVE", DISCOUNT, "already", (2, 6)),
    ("Price,Disc,Line Total|A1,2,3,1,", DISCOUNT, "each line", (2, 5)),
    ("Price,Ext Price,Disc|A1,2,3,6,1", DISCOUNT, "each line", (2, 5)),
    ("Price,Disc,Tax,Line Total|A1,2,3,1,0.40,5.40", DISCOUNT, "each line", (2, 5)),
    ("Price,Order Discount,Line Total,Order|A1,1,6,2,6,7|B2,1,4,2,4,7", DISCOUNT, "once", (2, 8)),
    ("Price,Amount|A1,2,6,6", EACH, "whole line", (2, 6)),
    ("Price,Each|A1,2,6,3", EACH, "whole line", (2, 6)),
    ("Price|A1,1,3|A1,2,6", EACH, "whole line", (3, 9)),
    ("Price|A1,1,3|A1,2,6", EACH, "one item", (3, 15)),
    ("Price,Line Total|A1,2,3,5", TOTAL, "Line Total", (2, 5)),
    ("Price,Line Total|A1,2,3,6.50", TOTAL, "Use Price", (2, 6)),
    ("Price,Line Total|A1,2,3,-6", TOTAL, "Line Total", (2, -6)),
    ("Price,Total|A1,2,3,5", TOTAL, "Use Total", (2, 5)),
    ("Price,Total,Ticket|A1,1,5,8,7|B2,1,5,8,7", TOTAL, "Use Price", (2, 10)),
    ("Price|A1,-2,-3|B2,1,9", SIGNS, "returns", (-1, 3)),
    ("Price|A1,-1,-3|B2,1,9", SIGNS, "add to", (0, 12)),
    ("Line Total|A1,-2,6", SIGNS, "returns", (-2, -6)),
    ("Price,Desc|,1,7,Bag", Topic.NO_CODE, "description", (1, 7)),
    ("Price,Desc|,1,7,Bag|A1,1,2,Tee", Topic.NO_CODE, "Leave", (1, 2)),
]


@pytest.mark.parametrize(("content", "topic", "label", "sent"), ASKED)
def test_a_question_holds_its_lines_until_it_is_answered(export, content, topic, label, sent):
    day = export(f"SKU,Qty,{content}")
    assert [question.topic for question in day.questions] == [topic]
    assert "[sales" in day.reading.bad[0].reason
    assert day.answer(label).sent == worth(*sent)


@pytest.mark.parametrize(("content", "topic"), list(dict.fromkeys(a[:2] for a in ASKED)))
def test_naming_the_recognized_columns_silences_no_question(export, content, topic):
    day = export(f"SKU,Qty,{content}")
    amount = {"price": "Price", "price_total": ""}
    if content.startswith("Line Total"):
        amount = {"price": "", "price_total": "Line Total"}
    day.settings["columns"] = {"code": "SKU", "quantity": "Qty"} | amount
    assert day.questions[0].topic is topic


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("Price|A1,2,0.99|A1,3,1.49", Decimal("6.45")),
        ("Price,Discount|A1,2,3,0.00|B2,1,1,|C3,1,1,0%", 8),
        ("Price,Discount,Total|A1,2,3,1,6", 6),
        ("Price,Discount,Tax,Line Total|A1,2,3,1,0.48,6.48", 6),
        ("Price,Discount,Original Price|A1,2,3,2,4", 6),
        ("Line Total,Discount|A1,2,5,1", 5),
        ("Price,Tax,Line Total|A1,2,5,8%,10.80|B2,-1,5,-0.40,-5.40", 5),
        ("Price,Total|A1,-2,-3,-6", -6),
        ("Price,Line Total|A1,-3,3.00,-9.01", -9),
        ("Price,Line Total|A1,-1,-3,3", 3),
        ("Price,Type,Void|A1,-1,3,Return,N|C3,1,9,Sale,0", 6),
        ("Price,Event Type|A1,-1,3,Refund|C3,1,9,Payment", 6),
        ("Price,Total|A1,1,10,10.80|B2,1,10,10.80", 20),
        ("Price,Total|A1,1,30,10.80|B2,-1,20,10.80|C3,1,2,7|D4,1,5,7", 17),
        ("Price,Total,Receipt #|A1,1,5,0,7|B2,1,5,10,7|C3,1,5,5.40,8|D4,1,5,5.40,8", 20),
        ("Price,Total|A1,1,2,2|B2,1,3,3|Total,2,,5", 5),
        ("Price,List Price|A1,2,3,3", 6),
        ("Price|A1,1,3|A1,2,6|B2,1,4|B2,3,4|C3,1,1|C3,2,1", 34),
        ("Price,Desc|VOID,1,3,Return|SALE,1,4,Sale", 7),
        ("Price,Tender|A1,1,3,Refund|B2,1,4,Paid", 7),
        ("Price,Type|A1,1,3,Shirt|B2,1,4,Hat", 7),
        ("Price,Category,Size|A1,1,3,Sale,S|B2,1,4,Tops,R", 7),
        ("Price,Customer,Cashier|A1,1,3,Sale,Sale|B2,1,4,Jane Doe,Pat", 7),
        ("Price,Fulfillment Status|A1,1,3,Completed|B2,1,4,Pending", 7),
        ("Price,Voided|A1,1,3,FALSO|B2,1,4,Not voided", 7),
        ("Price,Voidable,Cancellation Policy,Returnable|A1,1,3,Y,Strict,Y", 3),
        ("Price,State Tax,City Tax,Tax,Line Total|A1,1,10,0.60,0.20,0.80,10.80", 10),
        ("Price,State Tax,City Tax,Line Total|A1,1,10,0.60,0.20,10.80", 10),
        ("Price,Void Date|B2,1,4,  /  /  |A1,1,3,1899-12-30", 7),
    ],
)
def test_a_line_that_has_one_meaning_needs_no_setting(export, content, value):
    assert export(f"SKU,Qty,{content}").sent[1] == value


def test_a_questioned_line_shows_its_description_and_amount(export):
    [bad] = export("SKU,Desc,Qty,Price,Type|A1,Tee,1,5,Sale|B2,Coat,2,20,Layaway").reading.bad
    assert (bad.row, bad.code, bad.description, bad.amount) == (3, "B2", "Coat", 40)
    assert (bad.question.value, bad.question.statement) == ("Layaway", "are marked Layaway")
    assert '"Layaway" = "count"' in bad.reason
    assert "[sales.marks.Type]" in bad.reason


def test_a_value_that_is_not_listed_is_asked_about_under_the_settings_own_name(export):
    day = export("SKU,Price,TYPE|A1,5,Sale|B2,2,Rental", marks={"Type": {"Sale": "count"}})
    assert day.answer("Count").sent == (2, 7)
    assert day.settings["marks"] == {"Type": {"Sale": "count", "Rental": "count"}}


def test_both_sides_of_a_debit_credit_column_are_asked_about(export):
    day = export("SKU,Price,Debit/Credit|A1,5,Debit|B2,2,Credit")
    assert day.answer("Count").answer("returns").sent == (0, 3)


def test_a_sale_among_buys_is_asked_about(export):
    day = export("SKU,Cost,Type|A1,5,Buy|B2,2,Sale", BUYS)
    assert [question.value for question in day.questions] == ["Sale"]


def test_a_question_is_the_same_on_every_day(export):
    one = export("SKU,Price,Type|A1,5,Sale|B2,2,Void").questions
    assert export("SKU,Price,Type|C3,9,Void").questions == one


def test_a_day_with_no_telling_word_is_judged_by_the_top_of_its_file(export):
    day = export(f"Date,SKU,Price,Type|2026-03-03,A1,5,Sale|{DAY},B2,2,Rental")
    assert [question.value for question in day.questions] == ["Rental"]


def test_a_void_is_noticed_under_type_however_many_values_it_has(export):
    rows = "|".join(f"A{n},1,Kind{n}" for n in range(40))
    assert export(f"SKU,Price,Type|{rows}|B2,9,Void").answer("Leave them").sent == (40, 40)


@pytest.mark.parametrize("marks", [None, {"Sale": "count"}])
@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Field 7", "Jane"),
        ("Customer", "Jane"),
        ("Customer Type", "Jane"),
        ("Voided By", "Jane"),
        ("Type", "Jane Doe"),
        ("Status", "Held for Jane"),
        ("Status", "jane@example.com"),
    ],
)
def test_a_value_that_could_be_a_persons_is_never_quoted(export, header, value, marks):
    content = f"SKU,Price,{header}|A1,5,Sale|B2,2,{value}|C3,1,Void"
    bad = export(content, marks={header: marks} if marks else {}).reading.bad
    assert bad
    assert "jane" not in repr(bad).lower()


def test_a_second_discount_is_asked_about_although_the_first_is_named(export):
    content = "Ticket,SKU,Price,Disc,Coupon|7,A1,10,1,2"
    assert export(content, columns={"discount": "Disc"}).answer("once").sent == (1, 7)
    assert export(content, columns={"discount": "Disc"}).answer("already").sent == (1, 9)


def test_a_discounts_code_and_rate_are_no_second_discount(export):
    content = "SKU,Price,Discount Code,Discount %,Discount|A1,10,SAVE,20,2"
    assert export(content).questions[0].topic is DISCOUNT
    assert export(content, columns={"discount": "Discount"}).sent == (1, 8)


def test_saying_that_a_discount_is_already_off_does_not_overrule_the_total(export):
    day = export("SKU,Price,Discount,Line Total|A1,10,2,8", columns={"discount": ""})
    assert [question.topic for question in day.questions] == [TOTAL]


def test_a_discount_that_the_total_shows_to_be_off_already_is_not_taken_twice(export):
    day = export("SKU,Price,Discount,Line Total|A1,10,2,10", columns={"discount": "Discount"})
    assert day.answer("Use Line Total").sent == (1, 10)


def test_a_named_total_that_includes_tax_is_asked_about(export):
    content = "SKU,Qty,Price,Discount,Tax,Line Total|A1,2,10,4,1.28,17.28"
    day = export(content, columns={"price_total": "Line Total"})
    assert "includes tax" in day.reading.bad[0].reason
    assert day.answer("Use Price").answer("each line").sent == (2, 16)
    day = export(content, columns={"price_total": "Line Total", "price": ""})
    assert day.answer("Use Line Total").sent == worth(2, 17.28)


def test_a_total_that_is_named_as_the_price_of_one_offers_both_remedies(export):
    day = export("SKU,Qty,Net Sales|A1,1,4|B2,3,30", columns={"price": "Net Sales"})
    [bad] = day.reading.bad
    assert "price_total" in bad.reason
    assert "price_is_each = true" in bad.reason
    assert day.answer("whole line").sent == (4, 34)


def test_totals_are_noticed_where_no_code_comes_twice(export):
    singles = [f"A{n},1,{price}" for n, price in enumerate((6, 8, 10, 12, 14))]
    several = [f"B{n},{n + 2},{price * (n + 2)}" for n, price in enumerate((6, 8, 10, 12, 14))]
    day = export("|".join(["SKU,Qty,Price", *singles, *several]))
    assert [question.topic for question in day.questions] == [EACH]


def test_an_unused_column_of_small_whole_numbers_may_be_the_quantity(export):
    content = "SKU,Register,Anz,Price|A1,2,1,5|B2,1,3,2"
    assert [question.column for question in export(content).questions] == ["Anz"]
    assert export(content).answer("Yes").sent == (4, 11)
    assert export(content).answer("No").sent == (2, 7)


def test_a_returns_cost_has_no_second_minus(export):
    assert export("SKU,Qty,Price,Cost|A1,-1,3,-2").reading.lines[0].cost == 2
    assert export("SKU,Qty,Cost|A1,-1,-2", BUYS).answer("returns").sent == (-1, -2)


def test_the_answer_about_one_word_in_a_column_of_notes_leaves_the_other_open(export):
    day = export("SKU,Price,Notes|A1,9,gift|B2,3,void|C3,2,return")
    assert day.answer("Leave them").answer("returns").sent == (0, 7)


@pytest.mark.parametrize("header", ["Ext", "Line Value", "Sold Amount"])
def test_a_header_that_ends_like_a_total_is_asked_about_when_named_as_the_price(export, header):
    day = export(f"SKU,Qty,{header}|A1,3,30", columns={"price": header})
    assert day.answer("whole line").sent == worth(3, 30)


def test_a_row_that_shows_its_share_of_the_tickets_discount_needs_no_answer(export):
    day = export(
        "SKU,Revenue,Discount,Order Discounts,Order Discount Share,Item Total"
        "|A1,30,0,Spring,-3,27|B2,10,-2,Spring,-0.80,7.20",
        columns={"price_total": "Item Total"},
    )
    assert day.sent == worth(2, 34.2)


def test_a_dash_is_no_blank_in_a_column_where_a_plus_is_listed(export):
    day = export("SKU,Price,Sign|A1,9,+|B2,3,-", marks={"Sign": {"+": "count"}})
    assert day.answer("returns").sent == worth(0, 6)
