from datetime import date, timedelta

import pytest

from app.core.boundary import decide_boundary
from app.core.errors import Cause, Problem
from app.core.outcomes import State
from app.core.readings import DataType, Survey

TODAY = date(2026, 6, 1)


def ago(days):
    return TODAY - timedelta(days=days)


def surveys(**ages):
    return {DataType(kind): Survey(frozenset(map(ago, some))) for kind, some in ages.items()}


@pytest.mark.parametrize(
    ("ages", "expected"),
    [
        ({"sales": [100], "buys": [120], "dailyClose": [110]}, 110),
        ({"sales": [100], "buys": [90], "dailyClose": [130]}, 100),
        ({"sales": [100], "dailyClose": []}, 100),
        ({"dailyClose": [7]}, 7),
        ({"sales": [46000, 50], "dailyClose": [60]}, 50),
        ({"sales": [900], "dailyClose": [400]}, 400),
    ],
)
def test_it_is_the_later_of_the_oldest_close_and_the_oldest_line(ages, expected):
    assert decide_boundary(surveys(**ages), TODAY) == ago(expected)


def test_with_no_data_there_is_none():
    assert decide_boundary(surveys(sales=[], buys=[-5]), TODAY).state is State.NO_DATA


def test_it_waits_for_an_unreadable_source():
    broken = {DataType.BUYS: Survey(problems=[Problem(Cause.UNREADABLE, "Gone.")])}
    assert decide_boundary(surveys(sales=[9]) | broken, TODAY).state is State.WAITING


def test_a_week_of_closes_beside_a_year_of_sales_needs_that_very_date_confirmed():
    held = decide_boundary(surveys(sales=[365], dailyClose=[7]), TODAY)
    assert held.problem.cause is Cause.UNCONFIRMED_BOUNDARY
    assert decide_boundary(surveys(sales=[365], dailyClose=[7]), TODAY, held.digest) == ago(7)
    again = decide_boundary(surveys(sales=[365], dailyClose=[2]), TODAY, held.digest)
    assert again.state is State.HELD
