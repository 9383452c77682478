"""What is proposed for sales and buys, and what is left to a person."""

import contextlib
import sqlite3
from datetime import date
from decimal import Decimal

import pytest

from app.core.questions import Topic
from app.core.readings import DataType
from app.core.settings import LineSettings
from app.sources.suggest.suggester import suggest
from tests.sources.suggest.trying import ZONE, opened, outcomes, proposed, sent, suggestions, table

DAYS = [date(2026, 3, n) for n in range(2, 14)]
FIRST = DAYS[0]


def asked(found, kind=DataType.SALES):
    return [open_one.question.topic for open_one in found.sources[kind].questions]


def first_day(found, kind=DataType.SALES):
    totals = sent(found, kind)[FIRST]
    return totals.quantity, totals.value if kind is DataType.SALES else totals.cost


def one_day(root, headers, *rows, folder="sales"):
    table(root / folder / "a.csv", f"Date,{headers}", [f"{FIRST},{row}" for row in rows])


def with_closes(root, headers, lines, **figures):
    """`lines` and each figure are functions of the day's number."""
    rows = [f"{day},{row}" for n, day in enumerate(DAYS) for row in lines(n)]
    table(root / "sales" / "a.csv", f"Date,{headers}", rows)
    closes = [
        ",".join(map(str, [day, *(f(n) for f in figures.values())])) for n, day in enumerate(DAYS)
    ]
    table(root / "closes" / "z.csv", ",".join(["Date", *figures]), closes)


@pytest.mark.parametrize(
    ("headers", "rows", "right"),
    [
        # A total with tax shows that the discount is still to come off.
        ("SKU,Qty,Price,Discount,Total", ["A1,1,10,0,10.80", "A2,1,50,20,32.40"], (2, 40)),
        # So does the tax itself.
        ("SKU,Qty,Price,Discount,Tax", ["A1,1,10,0,0.80", "A2,1,50,20,2.40"], (2, 40)),
        ("SKU,Qty,Price,Discount,Tax", ["A1,1,10,0,0.80", "A2,1,50,20,4.00"], (2, 60)),
        # The same item at its full price.
        ("SKU,Qty,Price,Disc %", ["A1,1,50,0", "A1,1,50,0.2"], (2, 90)),
        ("SKU,Qty,Price,Discount", ["A1,1,50,0", "A1,1,40,10"], (2, 90)),
        # The header says price, but the amount grows with the quantity.
        ("SKU,Qty,Price", ["A1,1,10", "A1,3,30"], (4, 40)),
        ("SKU,Qty,Amount", ["A1,1,10", "A1,3,10"], (4, 40)),
        ("SKU,Qty,Retail,Sold For", ["A1,1,20,15", "A2,1,30,12"], (2, 27)),
        ("SKU,Item Price,Total,Payout", ["A1,20,27.10,17", "A2,30,38.40,26"], (2, 50)),
        ("SKU,Amount,Fee,Net", ["A1,20,2,18", "A2,30,3,27"], (2, 50)),
        ("SKU,Qty,Gross sales,Returns,Net sales", ["A1,2,20,0,20", "A2,-1,0,-8,-8"], (1, 12)),
        ("SKU,Total,Tax", ["A1,10.83,0.83", "A2,21.65,1.65", "A3,8.66,0.66"], (3, 38)),
        ("SKU,Qty,Price", ["A1,2,10", "A2,-1,-8"], (1, 12)),
        ("SKU,Qty,Price,Type", ["A1,1,10,Sale", "A2,1,5,Sale", "A2,-1,5,Void"], (1, 10)),
        ("SKU,Qty,Price,Type", ["A1,2,10,Sale", "A2,1,5,Item Void", "A3,1,4,Refund"], (1, 16)),
        (
            "SKU,Qty,Price,Type,Status",
            ["A1,1,10,Sale,Closed", "A1,-1,10,Refund,Cancelled"],
            (1, 10),
        ),
        (
            "Order,SKU,Subtotal,Discount Amount,Item price,Item discount",
            ["1,A1,10,0,10,0", "2,A2,30,10,40,0"],
            (2, 40),
        ),
        # Second lines that reverse two sales and a return.
        (
            "SKU,Qty,Price,Type",
            [
                *("A1,1,10,Sale", "A2,1,5,Sale", "A3,1,7,Sale", "A4,-1,3,Return"),
                *("A2,-1,5,Void", "A3,-1,7,Void", "A4,1,3,Void"),
            ],
            (1, 10),
        ),
        (
            "Order,SKU,Price,Void?",
            ["1,A1,10,true", "1,A2,5,false", "2,A3,7,true", "2,A4,3,false"],
            (2, 8),
        ),
        ("SKU,Price,Debit/Credit", [*["A1,10,Debit"] * 5, "A2,8,Credit"], (4, 42)),
        ("SKU,Price,Sign", [*["A1,10,+"] * 5, "A2,8,-"], (4, 42)),
        ("Ref,SKU,Price,State", ["1,A1,10,paid", "2,A2,9,void", "2,A3,8,"], (1, 10)),
        ("SKU,Qty,Weight,Price,Amount", ["A1,1,,10,10", "A2,1,2.5,4,10"], (2, 20)),
        ("SKU,Price,Type,Comment", ["A1,10,Sale,", "A2,5,Sale,refund"], (2, 15)),
        ("Item Id,SKU,Menu Item,Price", ["5E+17,,Soup,6", "5E+17,,Pie,4"], (2, 10)),
        ("Name,Qty,Price", ["Tea,1,3", "Pie,1,4"], (2, 7)),
        ("SKU,Qty,Count,Price", ["A1,1,1,9", "A2,1,1,9", "A3,1,1,9", *["A4,-1,-1,4"] * 2], (1, 19)),
        (
            "Order,Subtotal,SKU,Quantity (- Refund),Item Cost",
            ["1,10,A1,1,10", "2,50,A2,1,30", "2,50,A1,2,10"],
            (4, 60),
        ),
        (
            "Order,Financial Status,Subtotal,Refunded Amount,Item name,Item price",
            [
                *(
                    "1,paid,10,0,Hat,10",
                    "2,pending,20,0,Cap,20",
                    "3,partially_refunded,30,5,Mug,30",
                ),
                *("4,paid,10,0,Hat,10", "4,,,,Tip,2"),
            ],
            (4, 70),
        ),
        # An order of several items has a row of its own, with their sum.
        (
            "Order,Item Number,Title,Quantity,Sold For,Total Price",
            ["1,71,Vase,1,20,26.50", "2,,,3,31,37", "2,72,Mug,2,12,", "2,73,Plate,1,7,"],
            (4, 51),
        ),
        ("Item,Qty,Net Sales", ["Nan,2,8", "Rice (Voided),1,0"], (2, 8)),
        # The status is on the row that sums each ticket.
        (
            "Receipt,Line Type,SKU,Subtotal,Status",
            [
                *("1,Sale,,30,CLOSED", "1,Sale Line,A1,10,", "1,Sale Line,A2,20,"),
                *("2,Sale,,7,VOIDED", "2,Sale Line,A1,3,", "2,Sale Line,A3,4,"),
            ],
            (2, 30),
        ),
        ("Bill No,SKU,Price,Bill Discount", ["1,A1,10,0", "2,A2,30,10", "2,A3,10,10"], (3, 40)),
        (
            "Receipt,SKU,Price,Discount,Receipt Total",
            ["1,A1,10,0,10", "2,A2,30,10,30", "2,A3,10,10,30"],
            (3, 40),
        ),
        ("SKU,Qty,Price,Unit Discount,Line Total", ["A1,1,25,0,25", "A2,2,25,10,30"], (3, 55)),
        # A coupon that is taken back, with no quantity column.
        ("SKU,Gross,Discount,Type", ["A1,10,0,Sale", "A2,5,0,Sale", "C1,0,2,Return"], (1, 17)),
        ("SKU,Price,Variant", ["A1,1,Regular", "A2,2,Regular", "A3,3,Large"], (3, 6)),
    ],
)
def test_the_export_alone_can_tell(tmp_path, headers, rows, right):
    one_day(tmp_path, headers, *rows)

    found = suggestions(tmp_path)

    assert found.is_settled
    assert first_day(found) == right


@pytest.mark.parametrize(
    ("headers", "rows", "topic"),
    [
        ("SKU,Qty,Price,Discount", ["A1,1,10,0", "A2,1,50,20"], Topic.DISCOUNT),
        ("SKU,Price,Type", ["A1,10,SL1", "A2,11,SL1", "A3,12,RTN2"], Topic.MARK),
        ("SKU,Price,Type", ["A1,10,Sale", "A2,11,Layaway"], Topic.MARK),
        # The sale itself is marked, and the export does not say when the money went back.
        ("SKU,Price,Status", ["A1,10,paid", "A2,11,refunded"], Topic.MARK),
        ("SKU,Price,Debit/Credit", ["A1,10,Debit", "A2,9,Debit", "A3,8,Credit"], Topic.MARK),
        ("SKU,Price,Type", ["A1,10,Venta", "A2,9,Venta", "A3,8,Abono"], Topic.MARK),
        ("Order,SKU,Price,Type", ["1,A1,10,Sale", "2,A2,9,Return", "2,A3,8,"], Topic.MARK),
        ("SKU,Qty,Price,Unit Discount", ["A1,1,25,0", "A1,2,25,10"], Topic.DISCOUNT),
        (
            "SKU,Price,Returned",
            ["A1,1,Final", "A2,2,Final", "A3,3,Final", "A4,4,Final"],
            Topic.MARK,
        ),
        # With no ticket number, the line below may be void too.
        ("SKU,Price,Status", ["A1,10,paid", "A2,9,void", "A3,8,"], Topic.MARK),
        ("SKU,Qty,Price,Void?", ["A1,1,10,N", "A2,-1,5,Y"], Topic.MARK),
    ],
)
def test_what_nothing_tells_is_asked_and_holds_the_day(tmp_path, headers, rows, topic):
    one_day(tmp_path, headers, *rows)

    found = suggestions(tmp_path)

    assert asked(found) == [topic]
    assert not found.is_settled
    assert sent(found) == {}


def test_each_mark_is_listed_with_its_count_and_meaning(tmp_path):
    one_day(tmp_path, "SKU,Price,Type", "A1,1,Sale", "A2,2,sale ", "A3,3,Void", "A4,4,Hold")

    marks = suggestions(tmp_path).sources[DataType.SALES].marks

    assert marks == {"Type": [("Sale", 2, "count"), ("Void", 1, "skip"), ("Hold", 1, None)]}


def test_what_is_set_is_kept_and_taken_as_given(tmp_path):
    one_day(tmp_path, "SKU,Gross,Discount,Net,Type", "A1,10,2,8,Sale", "A2,5,0,5,Void")
    given = {"columns": {"price_total": "Gross"}, "marks": {"type": {"VOID": "count"}}}

    found = suggestions(tmp_path, sales=given)

    assert proposed(found) == {"columns.discount": "Discount", "marks.type.Sale": "count"}
    assert first_day(found) == (2, 13)


def test_a_first_release_config_that_named_columns_to_silence_checks_is_upgraded(tmp_path):
    rows = ["A1,1,10,0,Sale", "A1,2,10,0,Sale", "A1,1,8,2,Sale", "A2,1,5,0,Void"]
    one_day(tmp_path, "SKU,Qty,Amount,Discount,Type", *rows)

    found = suggestions(tmp_path, sales={"columns": {"quantity": "Qty", "price": "Amount"}})

    assert proposed(found) == {
        "price_is_each": True,
        "columns.discount": "",
        "marks.Type.Sale": "count",
        "marks.Type.Void": "skip",
    }
    assert first_day(found) == (4, 38)


def test_a_total_that_was_named_as_the_price_stays_a_question(tmp_path):
    one_day(tmp_path, "SKU,Qty,Net Sales", "A1,1,10", "A1,3,30")

    found = suggestions(tmp_path, sales={"columns": {"price": "Net Sales"}})

    assert (proposed(found), asked(found)) == ({}, [Topic.EACH_OR_TOTAL])


@pytest.mark.parametrize(("names", "is_sent"), [("Mug,Hat,Mug,Hat", True), ("Al,Bo,Cy,Di", False)])
def test_a_column_called_name_is_sent_only_if_it_goes_with_the_item(tmp_path, names, is_sent):
    rows = [f"{DAYS[n]},A{n % 2},5,{names.split(',')[n % 4]}" for n in range(8)]
    table(tmp_path / "sales" / "a.csv", "Date,SKU,Price,Name", rows)

    assert proposed(suggestions(tmp_path)) == ({"columns.description": "Name"} if is_sent else {})


def test_amounts_under_unknown_headers_are_not_guessed_between(tmp_path):
    one_day(tmp_path, "SKU,Importe,Gasto", "A1,10.00,4.00", "A2,20.00,9.00")

    found = suggestions(tmp_path)

    assert (proposed(found), sent(found), found.is_settled) == ({}, {}, False)


def test_a_buy_costs_what_was_offered_and_not_its_price(tmp_path):
    one_day(tmp_path, "SKU,Qty,Retail,Offer", "A1,1,10,3.50", "A1,2,10,7.00", folder="buys")

    assert first_day(suggestions(tmp_path), DataType.BUYS) == (3, Decimal("10.50"))


@pytest.mark.parametrize(
    ("written", "order"),
    [
        (["13/03/2026", "01/03/2026"], "dmy"),
        (["02/03/2026", "03/03/2026", "04/03/2026"], "dmy"),
        (["03/02/2026", "03/04/2026"], None),
        (["02/03/2026"], None),
    ],
)
def test_the_date_order(tmp_path, written, order):
    table(tmp_path / "sales" / "a.csv", "Date,SKU,Price", [f"{day},A1,5" for day in written])

    assert proposed(suggestions(tmp_path)).get("date_order") == order


@pytest.mark.parametrize(
    ("second", "adds_up"),
    [
        ("{day} 11:20,B{n},7", True),
        # The same sales, as a spreadsheet saves them.
        ("{day:%m/%d/%Y} 9:05 AM,{n}1,5", False),
    ],
)
def test_files_add_up_only_if_they_hold_different_sales(tmp_path, second, adds_up):
    for name, row in (("a", "{day} 09:05,00{n}1,5"), ("b", second)):
        rows = [row.format(day=day, n=n) for n, day in enumerate(DAYS, 1)]
        table(tmp_path / "sales" / f"{name}.csv", "Date,SKU,Price", rows)

    assert ("files_add_up" in proposed(suggestions(tmp_path))) == adds_up


def marked_day(n):
    return [f"A{n},{50 + n},SL1", f"B{n},30,SL1", f"C{n},9,SL1", f"D{n},{5 + n % 3},RTN2"]


def test_the_net_sales_show_what_an_unknown_mark_means(tmp_path):
    with_closes(tmp_path, "SKU,Price,TT", marked_day, Net=lambda n: 84 + n - n % 3)

    found = suggestions(tmp_path)

    assert proposed(found) == {
        "marks.TT.SL1": "count",
        "marks.TT.RTN2": "return",
        "check_against": "Net",
    }
    assert found.sources[DataType.SALES].agreement.agreeing == len(DAYS)


@pytest.mark.parametrize("label", ["Gross", "Sales"])
def test_a_figure_with_no_returns_in_it_cannot_tell_a_return_from_a_void(tmp_path, label):
    with_closes(tmp_path, "SKU,Price,TT", marked_day, **{label: lambda n: 89 + n})

    found = suggestions(tmp_path)

    assert (asked(found), sent(found)) == ([Topic.MARK], {})


def test_a_figure_for_returns_settles_what_gross_sales_cannot(tmp_path):
    figures = {"Gross": lambda n: 89 + n, "Refunds": lambda n: -5 - n % 3}
    with_closes(tmp_path, "SKU,Price,TT", marked_day, **figures)

    assert proposed(suggestions(tmp_path))["marks.TT.RTN2"] == "return"


@pytest.mark.parametrize("label", ["Gross", "Total Sales"])
def test_agreement_never_justifies_ignoring_a_discount_or_a_return(tmp_path, label):
    def lines(n):
        return [f"A{n},1,{50 + n},7.13,Sale", f"B{n},-1,9,0,Return"]

    with_closes(tmp_path, "SKU,Qty,Price,Discount,Type", lines, **{label: lambda n: 50 + n})

    found = suggestions(tmp_path)

    assert first_day(found) == (0, Decimal("33.87"))
    assert proposed(found)["check_against"] == label


def test_money_tendered_does_not_make_a_deposit_a_sale(tmp_path):
    def lines(n):
        return [f"A{n},Hat,{50 + n},Sale", ",On account,20,Deposit"]

    with_closes(tmp_path, "SKU,Description,Price,Type", lines, Tendered=lambda n: 70 + n)

    assert first_day(suggestions(tmp_path)) == (1, 50)


def gift_day(n):
    return [f"A{n},Hat,{500 + n}", *["GC,Gift Card,25"] * (n % 2 == 0)]


def test_a_close_that_is_always_a_little_off_still_tells(tmp_path):
    with_closes(tmp_path, "SKU,Description,Price", gift_day, Net=lambda n: 499.3 + n + n % 3)

    assert proposed(suggestions(tmp_path)) == {"ignore_codes": ("GC",), "check_against": "Net"}


def test_a_list_of_ignored_codes_that_is_set_is_not_added_to(tmp_path):
    with_closes(tmp_path, "SKU,Description,Price", gift_day, Net=lambda n: 500 + n)

    found = suggestions(tmp_path, sales={"ignore_codes": ["BAG"]})

    assert found.sources[DataType.SALES].settings.ignore_codes == ("BAG",)
    assert first_day(found) == (1, 500)


def test_one_incomplete_day_is_reported_and_changes_nothing(tmp_path):
    with_closes(tmp_path, "SKU,Description,Price", gift_day, Net=lambda n: 500 + n + 90 * (n == 3))

    found = suggestions(tmp_path)

    assert proposed(found) == {"ignore_codes": ("GC",), "check_against": "Net"}
    assert found.sources[DataType.SALES].agreement.differing == [DAYS[3]]


def test_a_gift_card_is_asked_about_where_the_closes_agree_with_nothing(tmp_path):
    with_closes(tmp_path, "SKU,Description,Price", gift_day, Gross=lambda n: 560 + 7 * n)

    found = suggestions(tmp_path)

    assert asked(found) == [Topic.MARK]
    assert [day for day, outcome in outcomes(found).items() if outcome.problem] == DAYS[::2]
    assert (
        proposed(suggestions(tmp_path, sales={"marks": found.sources["sales"].settings.marks}))
        == {}
    )


def test_gift_cards_with_numbers_of_their_own_are_left_out_by_their_category(tmp_path):
    def lines(n):
        goods = [f"{kind[0]}{n},{kind},{40 + n}" for kind in ("Hats", "Shoes", "Toys")]
        return [*goods, *[f"600{n},Stored Value,25"] * (n % 2 == 0)]

    with_closes(tmp_path, "SKU,Class,Price", lines, Net=lambda n: 120 + 3 * n)

    assert first_day(suggestions(tmp_path)) == (3, 120)


def test_a_query_is_read_like_a_folder(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "pos.db")) as db, db:
        db.execute("CREATE TABLE sold (sold_on, item_no, net_amount, voided)")
        rows = [(str(day), "007", 10 + n, n) for day in DAYS for n in (0, 1)]
        db.executemany("INSERT INTO sold VALUES (?, ?, ?, ?)", rows)
    settings = LineSettings(sqlite=tmp_path / "pos.db", query="SELECT * FROM sold")

    found = suggest(
        {DataType.SALES: settings}, {DataType.SALES: opened(DataType.SALES, settings)}, ZONE
    )

    assert found.is_settled
    assert first_day(found) == (1, 10)


def test_a_source_that_cannot_be_read_is_a_problem_and_stops_no_other(tmp_path):
    one_day(tmp_path, "SKU,Net Sales", "A1,5")
    (tmp_path / "buys").mkdir()

    found = suggestions(tmp_path)

    assert proposed(found) == {"columns.price_total": "Net Sales"}
    assert found.sources[DataType.BUYS].problems


@pytest.mark.parametrize(
    ("header", "usual", "odd"),
    [("Void Qty", "0", "1"), ("Cancel Requested", "No", "Yes"), ("Pmt", "Credit", "Debit")],
)
def test_a_column_that_may_not_undo_its_line_is_left_as_a_question(tmp_path, header, usual, odd):
    rows = [f"2026-03-02,A{n},5,2,{usual if n else odd}" for n in range(12)]
    table(tmp_path / "sales" / "a.csv", f"Date,SKU,Qty,Price,{header}", rows)

    [asked] = suggestions(tmp_path).sources[DataType.SALES].questions

    assert (asked.question.column, asked.lines) == (header, 1)
