import random

import pytest

from app.core.gaps.checks import KEPT_DAYS, OwnRows
from tests.core.gaps.watch import CLOSE, SALES, Watch, day


def test_an_empty_server_lacks_every_day_of_the_last_year():
    watch = Watch(first_day=-400)
    watch.check(0, 15, 0, oldest=None)
    assert watch.proved == list(range(-365, 0))


def test_days_older_than_the_oldest_stay_proved_while_this_app_fills_them():
    watch = Watch()
    watch.check(0, 15, 300, oldest=-6)
    assert watch.proved == [-10, -9, -8, -7]
    watch.send(-10, 50)
    watch.check(0, 16, 350, oldest=-10)
    assert watch.proved == [-9, -8, -7]
    watch.check(0, 17, 351, oldest=-10)
    assert watch.proved == []


@pytest.mark.parametrize(
    ("opens", "first_check", "proved"),
    [(10, 9.9, [0]), (10, 10.1, []), (13, 12.5, [0]), (None, 11.9, [0]), (None, 12.1, [])],
)
def test_a_baseline_comes_before_the_days_rows_could(opens, first_check, proved):
    watch = Watch(opens=opens)
    watch.check(0, first_check, 900)
    watch.check(1, 9, 900)
    assert watch.proved == proved


def test_without_times_a_later_check_of_the_morning_is_no_baseline():
    watch = Watch()
    watch.checks(0, {9: 900, 11: 905, 17: 905})
    watch.check(1, 9, 905)
    assert watch.proved == []


def test_any_check_before_noon_will_do_once_the_count_is_known_to_grow_once_a_day():
    watch = Watch(opens=9)
    for n in range(4):
        watch.checks(n, {8: 900 + 50 * n, 11: 950 + 50 * n, 17: 950 + 50 * n})
    watch.check(4, 14, 1100)
    assert watch.proved == [3]


def test_one_buy_each_morning_is_not_taken_for_an_upload_of_the_day_before():
    watch = Watch(opens=9)
    for n in range(7):
        watch.checks(n, {8: 900 + n, 11: 901 + n, 17: 901 + n})
    watch.check(7, 14, 907)
    assert watch.proved == []


def test_a_program_that_uploads_twice_a_day_may_have_sent_the_morning():
    watch = Watch(opens=9)
    for n in range(7):
        watch.checks(n, {8: 900 + 50 * n, 11: 910 + 50 * n, 17: 910 + 50 * n})
    watch.check(7, 14, 1210)
    assert watch.proved == []


@pytest.mark.parametrize(("count", "proved"), [(950, [1]), (951, []), (949, [])])
def test_a_proof_stands_only_while_the_count_grows_by_exactly_this_apps_rows(count, proved):
    watch = Watch()
    watch.check(0, 9, 900)
    watch.check(1, 9, 900)
    watch.send(0, 50)
    watch.check(2, 9, count)
    assert watch.proved == proved


@pytest.mark.parametrize(
    ("count", "proved"), [(900, [0, 1]), (950, [0, 1]), (990, [0, 1]), (951, [])]
)
def test_a_post_that_was_never_confirmed_may_have_been_stored_whole(count, proved):
    watch = Watch()
    watch.check(0, 9, 900)
    watch.unconfirmed = {day(0): 50, day(1): 40}
    watch.check(2, 9, count)
    assert watch.proved == proved


def test_a_day_accepted_while_the_server_was_counting_may_or_may_not_be_in_the_count():
    before, after = OwnRows(), OwnRows({day(0): 5}, {day(0): 5})
    assert before.until(after) == OwnRows(unconfirmed={day(0): 5})


@pytest.mark.parametrize(("count", "proved"), [(901, [-2, -1, 1]), (902, [1])])
def test_closes_that_two_checks_leave_no_room_for(count, proved):
    watch = Watch(CLOSE)
    watch.check(-2, 15, 900, newest=-3)
    watch.check(2, 15, count, newest=0)
    assert watch.proved == proved


@pytest.mark.parametrize(
    "answer", [(0, None, None), (0, -900, -1), (None, None, None), (400, -5, -7)], ids=str
)
def test_an_answer_that_contradicts_the_others_proves_nothing_and_ends_no_proof(answer):
    watch = Watch(CLOSE)
    watch.check(0, 9, 900, newest=-1)
    watch.check(0, 10, *answer)
    assert watch.proved == []
    watch.check(2, 9, 901, newest=1)
    assert watch.proved == [0]


def test_a_count_that_stays_at_zero_is_never_believed():
    watch = Watch()
    watch.check(0, 9, 900)
    for n in range(1, 2 * KEPT_DAYS):
        watch.check(n, 9, 0, oldest=None)
    assert watch.proved == []


def test_dates_still_prove_where_the_count_is_null():
    watch = Watch(CLOSE)
    watch.check(0, 9, None, oldest=-9, newest=-3)
    assert watch.proved == [-10, -2, -1]


def test_counts_still_prove_where_a_close_is_dated_in_the_future():
    watch = Watch(CLOSE)
    watch.check(0, 9, 900, newest=4000)
    watch.check(2, 9, 900, newest=4000)
    assert watch.proved == [0, 1]


def test_a_baseline_outlasts_the_other_old_checks():
    watch = Watch()
    for n in range(100):
        watch.checks(n, dict.fromkeys(range(9, 18), 900))
    assert watch.proved == list(range(99))
    assert len(watch.history) == 2 * KEPT_DAYS + 1


def test_the_hour_that_repeats_in_the_fall_loses_no_check():
    watch = Watch()
    watch.check(0, 1.9, 900)
    watch.check(0, 1.2, 901)
    assert [(check.count, check.quiet) for check in watch.history] == [(900, False), (901, False)]
    assert watch.history[0].at < watch.history[1].at


@pytest.mark.parametrize("kind", [SALES, CLOSE])
def test_no_day_that_the_server_has_is_ever_proved_missing(kind):
    """The other program sends any number of rows, for any day that has begun, at any time."""
    proofs = 0
    for seed in range(60):
        rng, watch, rows = random.Random(seed), Watch(kind, opens=10), {}
        for today, hour in ((n, hour) for n in range(12) for hour in (9, 13, 22)):
            if rng.random() < 0.25:
                last = today if hour > 10 else today - 1
                number = rng.choice([last, rng.randint(-10, last)])
                rows[number] = 1 if kind is CLOSE else rows.get(number, 0) + rng.randint(1, 3)
            if rng.random() < 0.3:
                continue
            count = sum(rows.values()) if rng.random() < 0.9 else None
            newest = max(rows, default=None) if kind is CLOSE else None
            watch.check(today, hour, count, min(rows, default=None), newest)
            assert rows.keys().isdisjoint(watch.proved)
            for number in (number for number in watch.proved if rng.random() < 0.2):
                rows[number] = 1 if kind is CLOSE else rng.randint(1, 3)
                watch.send(number, rows[number])
                proofs += 1
    assert proofs > 300
