"""Sections, and several closes in one report."""

from decimal import Decimal as D

import pytest

from app.core.readings import Conflict
from tests.sources.exports import NEXT, read, trouble

GROSS = {"grossSalesRetail": "Gross Sales"}
REPORT = """\
      CORNER RESALE
       DAY END
Business Date: 03/04/2026
Z Number: 212
Supervisor PIN: 9035
------------------------------
SALES
Gross Sales ........ $2,010.00
Items Sold ......... 88

PAYMENTS
Cash ............... $410.25
Store Credit ....... $15.00

BUYS
Cash ............... $120.00
"""


def z_report(register, gross, day="03/04/2026"):
    return (
        f"Z REPORT\nRegister: {register}\nDate: {day}\nGross Sales  {gross}\nDRAWER\nCash  5.00\n\n"
    )


def test_a_figure_is_named_by_its_section_or_by_a_label_that_is_unique(given):
    columns = GROSS | {"buyPaidCash": "buys/cash", "grossSalesNumber": "SALES / Items Sold"}
    close = read(given(REPORT, "z.txt", columns=columns))
    assert close.problem is None
    assert close.fields == {"grossSalesRetail": 2010, "buyPaidCash": 120, "grossSalesNumber": 88}


def test_a_label_that_is_in_two_sections_holds_the_close_and_names_both(given):
    close = read(given(REPORT, columns=GROSS | {"buyPaidCash": "Cash"}))
    assert "PAYMENTS / Cash, BUYS / Cash" in close.problem.title
    assert close.fields == {"grossSalesRetail": 2010}


def test_every_figure_is_there_to_compare_with_nothing_mapped(given):
    close = read(given(REPORT))
    assert close.fields == {}
    assert close.figures == {
        "Gross Sales": 2010,
        "SALES / Gross Sales": 2010,
        "Items Sold": 88,
        "SALES / Items Sold": 88,
        "PAYMENTS / Cash": D("410.25"),
        "Store Credit": 15,
        "PAYMENTS / Store Credit": 15,
        "BUYS / Cash": 120,
    }


def test_the_sample_offers_names_that_settings_can_use(given):
    sample = given(REPORT, columns={"grossSalesRetail": "sales / gross sales"}).sample()
    offered = dict(zip(sample.headers, sample.rows[0], strict=True))
    assert sample.mapping == {"closingDate": "Business Date", "grossSalesRetail": "Gross Sales"}
    assert "9035" not in offered.values()
    # Store Credit is unique today, but on another day it may be under BUYS alone.
    assert list(offered)[-3:] == ["PAYMENTS / Cash", "PAYMENTS / Store Credit", "BUYS / Cash"]
    for name in list(offered)[-5:]:
        close = read(given(REPORT, columns={"grossSalesRetail": name}))
        assert close.fields == {"grossSalesRetail": D(offered[name].strip("$").replace(",", ""))}


def test_a_label_that_comes_twice_in_one_section_is_numbered(given):
    opened = given("Total  1.00\nTotal  2.00\n", columns={"grossSalesRetail": "Total #2"})
    assert read(opened).fields == {"grossSalesRetail": 2}


def test_a_file_may_hold_one_report_after_another(given):
    log = z_report(1, "10.00") + z_report(2, "20.00") + z_report(1, "40.00", "03/05/2026")
    opened = given(log + z_report(1, "40.00", "03/05/2026"), "z.txt", columns=GROSS, add_up=True)
    assert read(opened).fields == {"grossSalesRetail": 30}
    assert read(opened).figures["DRAWER / Cash"] == 10
    assert read(opened, NEXT).fields == {"grossSalesRetail": 40}


BY_REGISTER = "Date: 3/4/2026\n\nREGISTER 1\nGross Sales  10.00\n\nREGISTER 2\nGross Sales  10.00\n"


def test_a_section_for_each_register_adds_up(given):
    assert isinstance(read(given(BY_REGISTER, "z.txt", columns=GROSS)), Conflict)
    close = read(given(BY_REGISTER, "z.txt", columns=GROSS, add_up=True))
    assert close.fields == {"grossSalesRetail": 20}


@pytest.mark.parametrize(
    "report",
    [
        f"{BY_REGISTER}\nALL REGISTERS\nGross Sales  20.00\n",
        BY_REGISTER.replace("\n\n", "\n\nALL REGISTERS\nGross Sales  20.00\n\n", 1),
    ],
)
def test_the_stores_own_section_is_never_added_to_its_registers(given, report):
    assert "could be any of" in read(given(report, columns=GROSS, add_up=True)).problem.title
    opened = given(report, columns={"grossSalesRetail": "All Registers / Gross Sales"}, add_up=True)
    assert read(opened).fields == {"grossSalesRetail": 20}


def test_a_second_page_is_not_a_second_close(given):
    report = (
        "Date: 3/4/2026  Page: 1\nGross Sales 9.00\n\fDate: 3/4/2026  Page: 2\nCash Actual 4.00\n"
    )
    close = read(given(report, columns=GROSS, add_up=True))
    assert close.fields == {"grossSalesRetail": 9, "cashActual": 4}


def test_two_dates_over_one_set_of_figures_are_asked_about(given):
    report = "OPENED\nDate: 3/4/2026\nCLOSED\nDate: 3/5/2026\nGross Sales  9.00\n"
    assert "more than one closing date" in trouble(read(given(report, columns=GROSS)))
    assert read(given(report, columns=GROSS | {"date": "Date #1"})).fields


def test_a_long_file_with_no_headers_is_refused(given):
    assert "too large" in trouble(read(given("x=1\n" * 20_001)))
    assert "too large" in trouble(read(given("".join(f"x{n}=1\n" for n in range(2001)))))
