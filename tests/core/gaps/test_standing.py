import pytest

from app.core.gaps.evidence import DaySize, Standing
from app.core.gaps.read_back import growth, has_stayed_unusable, read_back
from app.core.gaps.standing import judge
from tests.core.gaps.watch import CLOSE, Watch, day

THERE, MISSING, MAYBE = Standing
HABITS = {
    "at night": lambda count: {9: count, 17: count},
    "next morning": lambda count: {9: count - 50, 11: count, 17: count},
    "as it sells": lambda count: {9: count, 12: count + 15, 14: count + 30, 16: count + 50},
}


def working(habit, days=6, rows=50):
    """The other program has sent `rows` rows for each day. The count is 1000 once it is done."""
    watch = Watch()
    for n in range(-days, 0):
        watch.checks(n, HABITS[habit](1000 + rows * n))
    return watch


@pytest.mark.parametrize(("habit", "late_from"), [("at night", 11), ("next morning", 13)])
def test_a_proved_day_waits_until_the_other_program_is_later_than_its_habit(habit, late_from):
    watch = working(habit)
    watch.check(0, late_from - 0.1, 950)
    assert (watch.proved, watch.standing(MISSING), watch.standing(MAYBE)) == ([-1], [], [])
    watch.check(0, late_from, 950)
    assert watch.standing(MISSING) == [-1]


def test_a_program_that_uploads_as_it_sells_is_late_once_the_day_has_ended():
    watch = working("as it sells")
    watch.checks(0, {9: 1000, 17: 1000})
    watch.check(1, 0.1, 1000)
    assert watch.standing(MISSING) == [0]


def test_with_no_habit_known_yesterday_is_late_from_eight():
    watch = Watch(CLOSE)
    watch.check(0, 7.9, 900, newest=-4)
    assert watch.standing(MISSING) == [-3, -2]
    watch.check(0, 8, 900, newest=-4)
    assert watch.standing(MISSING) == [-3, -2, -1]


def test_a_morning_program_is_not_late_for_saturday_until_monday_morning_is_over():
    watch = working("next morning")
    watch.check(1, 9, 950)
    evidence = watch.evidence
    evidence.local -= {day(0)}
    assert MISSING not in judge({watch.kind: evidence})[watch.kind].values()
    assert watch.standing(MISSING) == [-1]


def test_a_program_that_is_not_seen_in_the_first_week_gets_the_morning():
    watch, waited = Watch(), []
    watch.checks(0, {9: 900, 17: 900})
    for n in range(1, 8):
        watch.check(n, 9, 900)
        waited.append(n - 1 not in watch.standing(MISSING))
        watch.check(n, 17, 900)
    assert waited == [False] * 5 + [True] * 2


def test_a_pc_that_is_on_only_in_the_morning_does_not_wait_past_its_own_hours():
    watch = Watch()
    for n in range(5):
        watch.check(n, 9, 900 + 50 * n)
    watch.check(5, 9, 1100)
    assert watch.standing(MISSING) == [4]


@pytest.mark.parametrize("rows", [45, 50, 55, 70])
def test_growth_of_a_day_too_few_is_asked_about_whatever_the_other_program_sends(rows):
    watch = working("at night", rows=rows)
    watch.check(0, 14, 1000)
    watch.check(3, 14, 1000 + 2 * rows)
    assert (watch.standing(MAYBE), watch.standing(THERE)) == ([0, 1, 2], list(range(-6, 0)))


@pytest.mark.parametrize("rows", [35, 45, 50, 55])
def test_a_few_rows_more_or_fewer_raise_no_question(rows):
    watch = working("at night", rows=rows)
    watch.check(6, 14, 1000 + 6 * rows)
    assert watch.standing(MAYBE) == []


def test_a_bias_that_is_not_yet_measured_raises_no_question_after_a_long_break():
    watch = working("at night", days=4, rows=46)
    watch.check(20, 14, 1000 + 20 * 46)
    assert watch.standing(MAYBE) == []


def test_a_day_that_stopped_early_is_asked_about_and_not_sent():
    watch = working("as it sells")
    watch.checks(0, {9: 1000, 11: 1008, 17: 1008})
    watch.check(1, 9, 1008)
    assert (watch.standing(MISSING), watch.standing(MAYBE)) == ([], [0])


def test_a_pc_that_starts_late_one_day_raises_no_question():
    watch = working("as it sells")
    watch.checks(0, {11.9: 1030, 16: 1050})
    watch.check(1, 9, 1050)
    assert watch.standing(MAYBE) == []


def test_a_back_fill_ends_the_question():
    watch = working("at night")
    watch.check(1, 14, 1050)
    assert watch.standing(MAYBE) == []
    watch.check(3, 14, 1100)
    assert watch.standing(MAYBE) == [1, 2]
    watch.check(4, 14, 1200)
    assert watch.standing(MAYBE) == []


def test_a_back_fill_does_not_hide_a_day_that_was_missed_meanwhile():
    watch = working("at night")
    watch.check(1, 14, 1050)
    watch.check(4, 14, 1100)
    assert watch.standing(MAYBE) == [1, 2, 3]
    # Two of those days are back-filled, and one of the next two is missed.
    for n in range(6, 60):
        watch.check(n, 14, 950 + 50 * n)
        assert watch.standing(MAYBE) == [1, 2, 3, 4, 5]


def test_a_question_outlasts_the_checks_that_raised_it():
    watch = working("at night")
    watch.check(1, 14, 1050)
    for n in range(3, 60):
        watch.check(n, 14, 950 + 50 * n)
        assert watch.standing(MAYBE) == [1, 2]


def test_a_proof_that_ends_before_the_day_is_sent_becomes_a_question():
    watch = Watch()
    watch.check(0, 14, 300, oldest=-8)
    assert watch.standing(MISSING) == [-10, -9]
    watch.send(-10, 50)
    watch.check(1, 14, 400, oldest=-10)
    assert (watch.standing(MISSING), -9 in watch.standing(MAYBE)) == ([-10], True)


def test_on_a_first_check_missing_closes_only_cast_doubt_on_their_sales():
    sales, closes = Watch(), Watch(CLOSE)
    sales.check(0, 9, 90_000)
    closes.check(0, 9, 900, newest=-4)
    assert (sales.standing(MISSING, closes), sales.standing(MAYBE, closes)) == ([], [-3, -2, -1])


@pytest.mark.parametrize(("afternoon", "doubted"), [(90_050, []), (90_000, [-1])])
def test_a_first_check_before_the_mornings_upload_waits_to_see(afternoon, doubted):
    sales, closes = Watch(), Watch(CLOSE)
    sales.check(0, 9, 90_000)
    closes.check(0, 9, 900, newest=-2)
    assert sales.standing(MAYBE, closes) == []
    sales.check(0, 14, afternoon)
    assert sales.standing(MAYBE, closes) == doubted


def test_a_server_that_never_had_closes_casts_no_doubt_on_its_sales():
    sales, closes = Watch(), Watch(CLOSE)
    sales.check(0, 15, 90_000)
    closes.check(0, 15, 0, oldest=None)
    assert sales.standing(MAYBE, closes) == []


@pytest.mark.parametrize(("count", "there", "maybe"), [(500, 10, 0), (470, 0, 0), (350, 0, 10)])
def test_a_source_that_reaches_as_far_back_as_the_server_can_judge_its_whole_count(
    count, there, maybe
):
    watch = Watch()
    watch.check(0, 15, count, oldest=-10)
    assert (len(watch.standing(THERE)), len(watch.standing(MAYBE))) == (there, maybe)


def test_a_whole_count_that_the_missing_closes_explain_casts_no_wider_doubt():
    sales, closes = Watch(), Watch(CLOSE)
    sales.check(0, 15, 7 * 48, oldest=-10)
    closes.check(0, 15, 7, oldest=-10, newest=-4)
    assert sales.standing(MAYBE, closes) == [-3, -2, -1]


def test_closes_are_narrowed_to_the_span_that_is_short():
    watch = Watch(CLOSE)
    watch.check(0, 9, 10, oldest=-10, newest=-1)
    watch.check(4, 9, 13, oldest=-10, newest=3)
    watch.check(8, 9, 17, oldest=-10, newest=7)
    assert watch.standing(MAYBE) == [0, 1, 2]


@pytest.mark.parametrize(("count", "doubted"), [(10, []), (9, [-9, -8, -7, -6, -5, -4, -3])])
def test_a_requested_close_explains_a_hole_only_if_the_count_grew(count, doubted):
    watch = Watch(CLOSE)
    watch.check(0, 9, 9, oldest=-10, newest=-1)
    assert watch.standing(MAYBE) == list(range(-9, -1))
    watch.send(-2, 1)
    watch.check(0, 10, count, oldest=-10, newest=-1)
    assert [number for number in watch.standing(MAYBE) if number != -2] == doubted


def test_resending_days_that_were_there_casts_no_doubt_on_the_day_it_happens():
    watch = working("at night")
    watch.check(0, 14, 1000)
    watch.send(-3, 50)
    watch.check(0, 16, 1000)
    watch.check(1, 14, 1050)
    assert watch.standing(MAYBE) == []


def test_the_counts_read_back_what_was_sent():
    watch = Watch()
    watch.check(0, 9, 900)
    watch.send(-1, 50)
    watch.check(0, 10, 980)
    assert read_back(watch.history) == (50, 0)
    watch.send(-2, 50)
    watch.check(0, 11, 1023)
    assert read_back(watch.history) == (100, 7)


@pytest.mark.parametrize(("rows", "seen"), [(48, (5, 0, 0)), (50, (0, 5, 0)), (49, (0, 0, 5))])
def test_daily_growth_says_whether_the_server_keeps_records_or_lines(rows, seen):
    sizes = {day(n): DaySize(records=48, lines=50) for n in range(-6, 0)}
    assert growth(working("at night", rows=rows).evidence.spans, sizes) == seen


def test_a_close_in_the_future_is_reported_once_it_has_lasted():
    watch = Watch(CLOSE)
    watch.check(0, 9, 900, newest=4000)
    watch.check(1, 8, 901, newest=4000)
    assert not has_stayed_unusable(watch.history, has_newest=True)
    watch.check(1, 10, 901, newest=4000)
    assert has_stayed_unusable(watch.history, has_newest=True)
