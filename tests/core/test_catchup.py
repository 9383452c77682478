"""Days are given by age. The store makes 10 records of each line type a day."""

from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from app.core.catchup import plan
from app.core.evidence import Accepted, Check, Coverage, Evidence
from app.core.readings import DataType

TODAY = date(2026, 6, 1)
SALES, BUYS, CLOSE = DataType


def ago(days):
    return TODAY - timedelta(days=days)


def ages(days):
    return sorted((TODAY - day).days for day in days)


def span(youngest, oldest):
    return list(range(youngest, oldest + 1))


def check(age, closes, lines=None):
    def coverage(held, each):
        days = [ago(n) for n in held]
        return Coverage(len(days) * each, min(days, default=None), max(days, default=None))

    of_lines = coverage(closes if lines is None else lines, 10)
    return Check(
        -age * 86400, ago(age), {SALES: of_lines, BUYS: of_lines, CLOSE: coverage(closes, 1)}
    )


def planned(*checks, local=range(61), accepted=None):
    days = frozenset(map(ago, local))
    own = dict.fromkeys(DataType, accepted or {})
    return plan(
        Evidence(checks, dict.fromkeys(DataType, days), own, lambda _, some: 10 * len(some))
    )


def sent(result):
    return {kind: ages(days) for kind, days in result.send.items() if days}


def suspected(result):
    return {item.kind: ages(item.days) for item in result.suspicions}


def test_a_server_that_has_everything_gets_nothing():
    result = planned(check(0, span(1, 60)))
    assert (sent(result), suspected(result)) == ({}, {})


def test_an_empty_server_gets_a_year_but_not_today_or_yesterday():
    assert sent(planned(check(0, []), local=range(500))) == dict.fromkeys(DataType, span(2, 365))


def test_days_before_the_oldest_and_after_the_newest_close_go():
    expected = span(2, 10) + span(51, 60)
    assert sent(planned(check(0, span(11, 50)))) == dict.fromkeys(DataType, expected)


def test_lines_that_another_program_kept_sending_are_left_alone():
    result = planned(check(0, closes=span(11, 60), lines=span(1, 60)))
    assert (sent(result), suspected(result)) == ({CLOSE: span(2, 10)}, {})


def test_an_earlier_count_shows_another_program_where_the_server_reaches_further_back():
    checks = check(10, span(11, 200)), check(0, closes=span(11, 200), lines=span(1, 200))
    assert sent(planned(*checks)) == {CLOSE: span(2, 10)}


def test_lines_that_another_program_sent_in_part_are_only_suspected():
    result = planned(check(0, closes=span(11, 60), lines=span(7, 60)))
    assert sent(result) == {CLOSE: span(2, 10)}
    assert suspected(result)[SALES] == span(2, 10)


def test_a_hole_in_the_middle_is_suspected_and_not_sent():
    result = planned(check(0, span(1, 29) + span(33, 60)))
    assert sent(result) == {}
    assert set(suspected(result)[CLOSE]) >= {30, 31, 32}


def test_earlier_checks_narrow_the_hole():
    held = span(1, 29) + span(33, 60)
    checks = [check(age, [n for n in held if n > age]) for age in (35, 25, 0)]
    assert suspected(planned(*checks)) == {CLOSE: span(27, 35)}


def test_a_hole_that_was_filled_is_no_longer_suspected():
    checks = check(20, span(21, 29) + span(33, 60)), check(0, span(1, 60))
    assert suspected(planned(*checks)) == {}


def test_a_count_that_stood_still_while_the_store_traded_is_suspected():
    checks = [check(age, closes=span(age + 1, 60), lines=span(9, 60)) for age in (8, 4, 0)]
    result = planned(*checks)
    assert (sent(result), suspected(result)[SALES]) == ({}, span(2, 8))


def test_days_that_this_app_sent_do_not_go_again():
    own = {ago(n): Accepted(0, 10, lacking=True) for n in span(2, 58)}
    assert sent(planned(check(0, []), accepted=own)) == dict.fromkeys(DataType, span(59, 60))


@given(st.sets(st.integers(0, 80)), st.sets(st.integers(0, 80)))
def test_no_day_that_the_server_holds_is_ever_overwritten(held, local):
    for days in sent(planned(check(0, held), local=local)).values():
        assert set(days) <= local - held - {0, 1}
