from dataclasses import replace
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.partial_days import ExportFacts, PartialDays

DAY = date(2026, 3, 8)
BEFORE = [DAY - timedelta(n) for n in range(1, 29)]
HOURS = (time(10), time(20))


def daily(day, written=21.5, hours=None, line_end=True):
    at = datetime.combine(day, time()) + timedelta(hours=written)
    return ExportFacts(f"{day}.csv", at, [day], {day: hours} if hours else {}, line_end, day)


def is_held(*files, day=DAY, **options):
    return PartialDays(files, **options).problem(day) is not None


@pytest.mark.parametrize(("written", "held"), [(14, True), (19.9, True), (20, False), (26, False)])
def test_with_times_a_file_is_early_if_written_before_every_other_last_line(written, held):
    others = [daily(day, hours=HOURS) for day in BEFORE]
    assert is_held(daily(DAY, written, (time(10), time(13))), *others) == held


def test_one_early_closing_in_four_weeks_excuses_another():
    others = [daily(day, hours=HOURS) for day in BEFORE[:-1]]
    early = (time(10), time(13))
    assert not is_held(daily(DAY, 14, early), daily(BEFORE[-1], hours=early), *others)


def test_a_later_export_of_the_day_makes_up_for_an_early_one():
    assert not is_held(daily(DAY, 14), daily(DAY), *map(daily, BEFORE))


def test_a_wrong_clock_is_no_early_export():
    assert not is_held(daily(DAY, 15, HOURS), *(daily(day, 15, HOURS) for day in BEFORE))


@pytest.mark.parametrize(("others", "held"), [(3, False), (4, True)])
def test_it_takes_four_other_days(others, held):
    assert is_held(daily(DAY, 12), *map(daily, BEFORE[:others])) == held


@pytest.mark.parametrize(
    ("usual", "written", "held"),
    [(21.5, 18, True), (21.5, 19, False), (32, 20, True), (32, 21.5, False), (900, 17, False)],
)
def test_without_times_a_file_is_early_if_three_hours_before_the_others(usual, written, held):
    assert is_held(daily(DAY, written), *(daily(day, usual) for day in BEFORE)) == held


def test_a_store_may_close_early_every_sunday():
    files = [daily(day, 17 if day.weekday() == DAY.weekday() else 21.5) for day in [DAY, *BEFORE]]
    assert not is_held(*files)


@pytest.mark.parametrize(("written", "held"), [(16.9, True), (17, False)])
def test_a_lone_file_without_times_is_early_before_five(written, held):
    lone = replace(daily(DAY, written), days=[DAY, *BEFORE])
    assert (is_held(lone), is_held(lone, day=BEFORE[0])) == (held, False)


@pytest.mark.parametrize(("first", "held"), [(time(15), True), (time(10), False)])
def test_only_the_very_first_day_can_start_late(first, held):
    times = dict.fromkeys(BEFORE, HOURS) | {BEFORE[-1]: (first, time(20))}
    rolling = replace(daily(DAY), days=BEFORE, times=times)
    assert is_held(rolling, day=BEFORE[-1]) == held
    assert not is_held(rolling, daily(DAY - timedelta(40)), day=BEFORE[-1])


def test_a_missing_line_end_counts_only_against_the_habit():
    cut = daily(DAY, line_end=False)
    assert is_held(cut, daily(BEFORE[0], line_end=False), *map(daily, BEFORE[1:]))
    assert not is_held(cut, *(daily(day, line_end=False) for day in BEFORE))
    assert not is_held(cut, daily(DAY), *map(daily, BEFORE))
    assert is_held(cut, daily(DAY), *map(daily, BEFORE), files_add_up=True)


@given(st.lists(st.tuples(st.integers(12, 20), st.floats(21, 23.9)), max_size=40), st.booleans())
def test_nightly_exports_are_never_held_however_early_the_store_closed(nights, timed):
    files = [
        daily(DAY + timedelta(n), written, (time(10), time(closed)) if timed else None)
        for n, (closed, written) in enumerate(nights)
    ]
    assert not any(is_held(*files, day=file.days[0]) for file in files)
