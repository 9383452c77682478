"""What is proposed for the daily close."""

import pytest

from app.core.readings import KNOWN_CLOSE_FIELDS, DataType
from tests.sources.suggest.trying import opened, proposed, sent, suggestions, table

CLOSE = DataType.DAILY_CLOSE
DAYS = [f"2026-03-{n:02}" for n in range(2, 14)]
REPORT = """END OF DAY
Date: 03/04/2026
Manager PIN: 4821

SALES
Gross Sales ........ 1,138.00
Gross Profit ....... 725.50
Cost of Goods ...... 412.50
Items Sold ......... 40
Net Sales .......... 1,100.00

TENDERS
Cash ............... 300.00
Gift Card .......... 25.00

BUYS
Cash ............... 89.00
Venmo .............. 12.00
Gift Card .......... 30.00
Store Credit ....... 44.00

PAID OUT
Gift Card .......... 5.00

DRAWER
Opening Cash ....... 100.00
Expected ........... 250.00
Counted ............ 248.50
Over/Short ......... {variance}
"""


def report(root, variance):
    (root / "closes").mkdir()
    (root / "closes" / "z.txt").write_text(REPORT.format(variance=variance))
    return suggestions(root)


def test_all_ten_fields_are_found_by_label_and_section(tmp_path):
    settings = report(tmp_path, "(1.50)").sources[CLOSE].settings

    found = dict(opened(CLOSE, settings).sample().mapping)
    assert [found.pop(field) for field in KNOWN_CLOSE_FIELDS] == [
        "Cost of Goods",
        "Gross Sales",
        "Items Sold",
        "BUYS / Cash",
        "Venmo",
        "BUYS / Gift Card",
        "PAID OUT / Gift Card",
        "Expected",
        "Counted",
        "Over/Short",
    ]
    assert found == {"closingDate": "Date"}


def test_a_variance_with_the_opposite_sign_is_not_sent(tmp_path):
    assert "columns.cashVariance" not in proposed(report(tmp_path, "1.50"), CLOSE)


@pytest.mark.parametrize(
    ("labels", "figures", "gross"),
    [
        ("Total Sales,Net Sales", "100,90", "Total Sales"),
        ("Brutto,Net Sales", "100,90", "Brutto"),
        ("Net Sales,Tax,Total Sales", "90,7,97", ""),
        ("Total Sales", "90", ""),
        ("Takings,Net Sales", "120,90", None),
    ],
)
def test_gross_sales_where_no_label_says_gross(tmp_path, labels, figures, gross):
    table(tmp_path / "sales" / "a.csv", "Date,SKU,Gross,Discount", [f"{d},A1,100,10" for d in DAYS])
    table(tmp_path / "closes" / "z.csv", f"Date,{labels}", [f"{day},{figures}" for day in DAYS])

    assert proposed(suggestions(tmp_path), CLOSE).get("columns.grossSalesRetail") == gross


@pytest.mark.parametrize(
    ("column", "sales", "adds_up"),
    [("Register", None, True), ("Reading", 300, True), ("Reading", 200, False)],
)
def test_closes_add_up_if_they_name_registers_or_the_sales_agree(tmp_path, column, sales, adds_up):
    rows = [f"{day},{n},{100 * n}" for day in DAYS for n in (1, 2)]
    table(tmp_path / "closes" / "z.csv", f"Date,{column},Gross Sales", rows)
    if sales:
        table(tmp_path / "sales" / "a.csv", "Date,SKU,Price", [f"{d},A1,{sales}" for d in DAYS])

    found = suggestions(tmp_path)

    assert {totals.value for totals in sent(found, CLOSE).values()} == ({300} if adds_up else set())
    assert found.is_settled == adds_up


def test_buys_are_checked_against_their_total_and_not_one_means_of_payment(tmp_path):
    rows = [
        f"{day},A{n},{offer},{paid}"
        for day in DAYS
        for n, offer, paid in ((1, 90, "Cash"), (2, 9, "Trade"))
    ]
    table(tmp_path / "buys" / "a.csv", "Date,SKU,Offer,Settled", rows)
    table(
        tmp_path / "closes" / "z.csv",
        "Date,Buys Cash,Buys Trade,Buys Total",
        [f"{d},90,9,99" for d in DAYS],
    )

    found = proposed(suggestions(tmp_path), DataType.BUYS)

    assert found == {"columns.cost": "Offer", "check_against": "Buys Total"}
