import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from app.core import reconcile
from app.core.readings import Close, DataType
from app.core.reconcile import Measure, Standard, Verdict
from app.core.totals import Totals

SALES = DataType.SALES


def close(**figures):
    named = {name.replace("_", " "): Decimal(str(value)) for name, value in figures.items()}
    return Close({}, {}, figures=named)


def totals(value, gross=None, items=0, cost=0):
    amounts = (Decimal(str(amount)) for amount in (value, cost, gross or value))
    return Totals(0, 0, items, *amounts)


def history(days, make):
    return {date(2026, 1, 1) + timedelta(n): make(n) for n in range(days)}


@pytest.mark.parametrize(
    ("ours", "register", "verdict"),
    [
        (990, 1000, Verdict.AGREES),
        ("989.99", 1000, Verdict.SHORT),
        (49, 50, Verdict.AGREES),
        ("48.99", 50, Verdict.SHORT),
        (1100, 1000, Verdict.SLIGHTLY_OVER),
        ("1100.01", 1000, Verdict.OVER),
        (6, 5, Verdict.AGREES),
        (-20, -20, Verdict.AGREES),
        (0, 80, Verdict.SHORT),
    ],
)
def test_the_limits_of_agreement(ours, register, verdict):
    standard = Standard("Net Sales", Measure.VALUE)
    assert reconcile.compare(standard, totals(ours), close(net_sales=register)).verdict is verdict


@pytest.mark.parametrize(
    ("figure", "measure"),
    [
        ("Net", Measure.VALUE),
        ("Gross", Measure.GROSS),
        ("Takings", Measure.GROSS),
        ("Sold", Measure.ITEMS),
    ],
)
def test_recent_days_show_what_a_figure_stands_for(figure, measure):
    day = totals(900, 1000, 70), close(Net=900, Gross=1000, Takings=1000, Sold=70)
    assert reconcile.find_standard(SALES, figure, history(5, lambda _: day)).measure is measure


@pytest.mark.parametrize(("register", "holds"), [(1000, False), (800, False), (1300, True)])
def test_until_a_return_shows_what_gross_sales_include_either_reading_agrees(register, holds):
    days = history(20, lambda _: (totals(500), close(grossSalesRetail=500)))
    standard = reconcile.find_standard(SALES, None, days)
    with_return = reconcile.compare(standard, totals(800, 1000), close(grossSalesRetail=register))
    assert with_return.holds_day is holds


def test_a_named_figure_is_still_the_standard_when_every_day_is_short():
    days = history(30, lambda _: (totals(810, 900, 63), close(Net_Sales=900)))
    assert reconcile.find_standard(SALES, "Net Sales", days) == Standard("Net Sales", Measure.VALUE)


def test_where_no_figure_agrees_only_a_day_under_half_its_usual_share_is_held():
    days = history(30, lambda _: (totals(800), close(grossSalesRetail=1000)))
    standard = reconcile.find_standard(SALES, None, days)
    held = [
        reconcile.compare(standard, totals(value), close(grossSalesRetail=1000)).holds_day
        for value in (399, 400, 2000)
    ]
    assert held == [True, False, False]
    assert reconcile.find_standard(SALES, "", days) is None
    assert reconcile.find_standard(DataType.BUYS, None, days) is None


def test_what_was_paid_for_buys_may_be_printed_as_a_negative():
    standard = Standard("BUYS / Total", Measure.COST)
    paid = Close({}, {}, figures={"BUYS / Total": Decimal(-120)})
    assert reconcile.compare(standard, totals(400, cost=120), paid).vouches


def test_only_the_last_60_days_with_trade_count():
    rng = random.Random(0)
    days = history(
        100, lambda n: (totals(v := rng.randrange(500, 900) * (n % 7 > 0)), close(Net=v))
    )
    found = reconcile.agreement(Standard("Net", Measure.VALUE), days)
    assert (len(found.days), found.is_reliable, max(found.days)) == (60, True, max(days))


@pytest.mark.parametrize(
    ("whole_days", "lines", "held"),
    [(0, 499, True), (0, 700, False), (1, 499, True), (1, 700, False), (2, 900, True)],
)
def test_a_short_history_still_shows_a_cut_day(whole_days, lines, held):
    register = close(grossSalesRetail=1000)
    days = history(whole_days, lambda _: (totals(1000), register))
    days[date(2030, 1, 1)] = totals(lines), register
    standard = reconcile.find_standard(SALES, None, days)
    assert reconcile.compare(standard, totals(lines), register).holds_day is held
