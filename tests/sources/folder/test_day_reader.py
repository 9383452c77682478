"""A day's times, signs that it is cut short, and copies of a register's file."""

import os
from datetime import datetime, time, timedelta

import pytest

from app.core.errors import Cause
from tests.sources.exports import DAY, HEAD, NEXT, ZONE, codes, put, read, source
from tests.support.clocks import ManualClock

WEEK_BEFORE = [DAY - timedelta(n) for n in range(1, 8)]


def export(folder, day, written=time(21, 30), last="20:45", end="\n"):
    content = f"Date,Time,SKU,Price\n{day},10:05,A1,2\n{day},{last},B2,2{end}"
    at = datetime.combine(day, written, ZONE).timestamp()
    os.utime(put(folder / f"{day}.csv", content), (at, at))


@pytest.fixture
def week(tmp_path):
    for day in WEEK_BEFORE:
        export(tmp_path / "sales", day)
    return tmp_path / "sales"


def test_times_are_given_and_remembered(week, tmp_path):
    for _ in range(2):
        exports = source(week, cache=tmp_path / "cache")
        assert exports.survey().first_times == dict.fromkeys(WEEK_BEFORE, time(10, 5))
        found = read(exports, WEEK_BEFORE[0])
        assert (found.first_time, found.last_time) == (time(10, 5), time(20, 45))
        assert found.cut_short is None


def test_one_time_on_every_row_is_no_time(tmp_path):
    path = put(tmp_path / "a.csv", f"{HEAD}{DAY} 00:00:00,A1,1,2\n{NEXT} 00:00:00,A1,1,2\n")
    assert (source(path).survey().first_times, read(source(path)).first_time) == ({}, None)


def test_the_time_of_printing_is_no_sale(tmp_path):
    rows = f"{DAY} 10:00,A1,1,2\n{DAY} 11:00,A1,1,2\n{DAY} 23:10,Page 1 of 1\n"
    assert read(source(put(tmp_path / "a.csv", HEAD + rows))).last_time == time(11)


def test_a_midday_export_is_cut_short_until_it_is_made_again(week):
    export(week, DAY, time(14), "13:50")
    exports = source(week)
    problem = read(exports).cut_short
    assert (problem.cause, problem.file) == (Cause.PART_OF_DAY, f"{DAY}.csv")
    assert "2:00 PM" in problem.title
    export(week, DAY)
    assert read(exports).cut_short is None


def test_today_is_not_called_cut_short_and_its_stamp_changes_once_it_is(week):
    export(week, DAY, time(14), "13:50")
    clock = ManualClock(datetime.combine(DAY, time(15), ZONE).timestamp())
    exports = source(week, clock=clock)
    before = exports.stamps([DAY])
    assert read(exports).cut_short is None
    clock.advance(86400)
    assert exports.stamps([DAY]) != before


def test_a_stamp_changes_when_another_days_file_changes_the_evidence(week):
    export(week, DAY, time(14), "13:50")
    exports = source(week)
    before = exports.stamps([DAY])
    export(week, WEEK_BEFORE[3], last="13:00")
    assert exports.stamps([DAY]) != before
    assert read(exports).cut_short is None


@pytest.mark.parametrize(("end", "cut"), [("", True), ("\r\n", False), ("\nTotal,,,4", False)])
def test_a_last_line_with_no_end_is_cut_short_unless_it_is_a_footer(week, end, cut):
    export(week, DAY, end=end)
    assert bool(read(source(week)).cut_short) == cut


def test_a_byte_for_byte_copy_counts_once_where_files_add_up(tmp_path):
    for name, code in (("reg1", "A1"), ("reg1 from the laptop", "A1"), ("reg2", "B2")):
        put(tmp_path / f"{name}.csv", f"{HEAD}{DAY},{code},1,2\n")
    assert codes(read(source(tmp_path, files_add_up=True))) == ["A1", "B2"]
