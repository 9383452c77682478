"""The ways in which a report sets a label beside its figures."""

from decimal import Decimal as D
from random import Random

import pytest

from app.core.readings import Close
from tests.sources.exports import DAY, as_csv, as_xlsx, read

GROSS = {"grossSalesRetail": "Gross Sales"}


def sent(opened):
    close = read(opened)
    assert isinstance(close, Close), close
    assert close.problem is None
    return close.fields


@pytest.mark.parametrize(
    "line",
    [
        "Gross Sales=1240.50",
        'Gross Sales = "1,240.50"',
        "Gross Sales: $1,240.50",
        "Gross Sales   :   $   1,240.50",
        "GROSS SALES.........1,240.50",
        "Gross Sales . . . . . $1,240.50",
        "Gross Sales ......: 1,240.50",
        "Gross Sales …… 1,240.50",
        "Gross Sales ______ 1,240.50",
        "Gross Sales ------ 1,240.50",
        "Gross Sales      *1240.50",
        "Gross Sales 1,240.50",
        "Gross Sales $1,240.50",
        "Gross Sales\t1,240.50",
        "Gross Sales  USD 1,240.50",
        "Gross Sales:  1 240,50 €",
        "Gross Sales    1.240,50",
        "+ Gross Sales      1,240.50",
        "*** Gross Sales      1,240.50 ***",
        "| Gross Sales | 1,240.50 |",
        "│ Gross Sales │ 1,240.50 │",
        "Cash   10.00     Gross Sales   1,240.50",
        "Cashier: Pat     Gross Sales: 1,240.50",
        "Gross Sales\n       $1,240.50",
        "Gross Sales      1,240.50    96.5%",
        "Gross Sales      1,240.50 (96.5%)",
    ],
)
def test_a_label_is_parted_from_its_amount(given, line):
    report = f"MAIN STREET RESALE\nSpringfield, IL\nDate: 03/04/2026\n{line}\nTax    3.00\n"
    assert sent(given(report, "z.txt", columns=GROSS)) == {"grossSalesRetail": D("1240.50")}


@pytest.mark.parametrize(
    "line",
    [
        "Gross Sales     $1,240.50     71",
        "Gross Sales     71     $1,240.50",
        "Gross Sales: 1,240.50 (71)",
        "Gross Sales 1,240.50 71",
        "Gross Sales: $1,240.50 / 71",
        "Gross Sales .... 71 $1,240.50",
        "Gross Sales .... (71)  1,240.50",
        "Gross Sales (71) .... 1,240.50",
        "Gross Sales (71): 1,240.50",
        "Gross Sales    1,240.50   x71",
        "Gross Sales    71x   1,240.50",
        "Gross Sales    1,240.50   71 items",
        "Gross Sales    1,240.50   Qty 71",
        "Gross Sales    1,240.50   Count: 71",
        "Gross Sales     QT  71\n     $1,240.50",
        "Gross Sales    71.000 Q\n    *1240.50",
        "Gross Sales\t71\t1,240.50",
        "Gross Sales    71    1,240.50    100.0%",
    ],
)
def test_a_count_beside_an_amount_is_a_figure_of_its_own(given, line):
    columns = GROSS | {"grossSalesNumber": "Gross Sales count"}
    fields = sent(given(f"Z REPORT\n{line}\n\nTax    3.00\n", columns=columns))
    assert fields == {"grossSalesRetail": D("1240.50"), "grossSalesNumber": 71}


@pytest.mark.parametrize("written", ["-1.50", "($1.50)", "1.50-", "$ -1.50", "-$1.50", "( 1.50 )"])
@pytest.mark.parametrize("gap", [": ", " ....... ", "      ", " ", "=", " ---- "])
def test_a_negative_amount_keeps_its_sign(given, gap, written):
    opened = given(f"Gross Sales{gap}9.00\nCash Variance{gap}{written}\n", columns=GROSS)
    assert sent(opened)["cashVariance"] == D("-1.50")


@pytest.mark.parametrize(
    "line",
    [
        "Gross Sales   1,240.50   9,100.00",
        "Gross Sales   12   13",
        "Gross Sales   1,240.50   SHORT",
        "Gross Sales: 1,24O.50",
        "Gross Sales - 1,240.50",
        "Gross Sales   -   1,240.50",
        "Gross Sales: 1.240.50",
        "Gross Sales: about 1240",
        "Gross Sales   12 329.13\nCash   4   20.00",
    ],
)
def test_a_line_with_no_one_amount_holds_the_close(given, line):
    close = read(given(f"{line}\nTax   3.00\n", columns=GROSS))
    assert "grossSalesRetail" not in close.fields
    assert "Gross Sales" in close.problem.title


@pytest.mark.parametrize(
    "label", ["Add: Sales", "Sales, all depts", "Tax 1", "Tax (8.25%)", "# Sold"]
)
@pytest.mark.parametrize("gap", [" : ", " ...... ", "     ", "="])
def test_a_label_may_hold_colons_commas_and_digits(given, label, gap):
    report = f"Receipts{gap}12\n{label}{gap}$1,250.00\nNet{gap}$1,150.00\n"
    assert sent(given(report, columns={"grossSalesRetail": label})) == {"grossSalesRetail": 1250}


@pytest.mark.parametrize(
    "line",
    [
        "Date 03/04/2026",
        "Date: Wed, March 4, 2026  9:05 PM",
        "Date ........ 2026-03-04",
        "Register: 1     Date: 3/4/26     Time: 21:05",
        "Date: 03/05/2026\nBusiness Date: 03/04/2026",
        "Date: 20260304",
    ],
)
def test_a_report_gives_its_own_day(given, line):
    assert sent(given(f"{line}\nGross Sales  5.00\n", "z.txt", columns=GROSS))


@pytest.mark.parametrize("gap", [": ", " ..... ", "     ", " = "])
def test_a_minus_may_stand_a_space_from_its_amount(given, gap):
    opened = given(f"Gross Sales{gap}9.00\nCash Variance{gap}- 1.50\n", columns=GROSS)
    assert sent(opened)["cashVariance"] == D("-1.50")


def test_a_dash_on_every_line_is_no_minus(given):
    opened = given("Date - 3/4/2026\nGross Sales - 9.00\nCash Variance - -1.50\n", columns=GROSS)
    assert sent(opened) == {"grossSalesRetail": 9, "cashVariance": D("-1.50")}


def test_a_title_may_be_one_cell_of_several_lines(given):
    content = '"Summary\nWednesday, March 4, 2026\nAll day", \nGross Sales,"$1,240.00"\nTax,$3.00\n'
    assert sent(given(content, f"{DAY}.csv", columns=GROSS)) == {"grossSalesRetail": 1240}


SUMMARY = [
    ["Sales Summary"],
    ["Date", DAY],
    [],
    ["Sales", "Count", "Amount"],
    ["Gross Sales", 71, 1240],
    ["Returns", 2, -53.5],
    [],
    ["Drawer", "Expected", "Counted", "Difference"],
    ["Cash", 612.4, 610.9, -1.5],
    ["Checks", 20, 20, 0],
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("z.csv", as_csv(SUMMARY)),
        ("z.csv", as_csv([[*row, "", "", "", ""][:4] for row in SUMMARY])),
        ("z.xlsx", as_xlsx(a=SUMMARY)),
        ("z.txt", "\n".join("".join(f"{cell!s:<14}" for cell in row) for row in SUMMARY)),
    ],
    ids=["csv", "csv from a spreadsheet", "workbook", "printed"],
)
def test_the_titles_of_columns_name_the_figures_under_them(given, name, content):
    columns = GROSS | {
        "grossSalesNumber": "Gross Sales count",
        "cashActual": "Drawer / Cash Counted",
    }
    assert sent(given(content, name, columns=columns)) == {
        "grossSalesRetail": 1240,
        "grossSalesNumber": 71,
        "cashExpected": D("612.4"),
        "cashActual": D("610.9"),
    }


@pytest.mark.parametrize(
    "content",
    [
        "Name,Count,Amount\nGross Sales,2,500.00\nTax,1,2\n",
        "Gross Sales,2,500.00\nCash,1,20.00\nCard,1,480.00\n",
        "Tax,2.00,Gross Sales,500.00\nCash,1.00,Card,2.00\n",
        "Name,Value,Remarks\nDate,2026-03-04,ok\nGross Sales,500.00,checked\nTax,2,ok\n",
        "Section,Name,Value\nSales,Gross Sales,500.00\nSales,Tax,2\n",
    ],
)
def test_names_and_values_may_have_a_third_column(given, content):
    assert sent(given(content, columns=GROSS)) == {"grossSalesRetail": 500}


def test_any_mix_of_layouts_gives_back_every_figure(given):
    random = Random(11)
    names = ["Net Sales", "Less: Returns", "Over/Short", "Tax 2", "Paid-Out", "Gift Cert."]
    for _ in range(60):
        gap = random.choice([": ", " : ", "   ", " ..... ", "=", "\t"])
        count = random.choice(["{0}", "{0}   {1}", "{1}   {0}", "{0} ({1})"])
        lines, figures = [], {}
        for section in random.sample(["SALES", "BUYS", "CASH DRAWER"], 2):
            lines += [
                "",
                random.choice(["{}", "{}:", "[{}]", "--- {} ---", "** {} **"]).format(section),
            ]
            for name in random.sample(names, 3):
                amount = D(random.randrange(-(10 ** random.randint(2, 7)), 10**7)) / 100
                written = random.choice(["{:,.2f}", "{:.2f}", "${:,.2f}"]).format(abs(amount))
                if amount < 0:
                    written = random.choice(["-{}", "({})", "{}-"]).format(written)
                lines.append(f"{name}{gap}{count.format(written, random.randrange(200))}")
                figures[f"{section} / {name.rstrip('.')}"] = amount
        report = random.choice(["\n", "\r\n"]).join(lines)
        assert figures.items() <= read(given(report)).figures.items(), report
