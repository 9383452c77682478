from datetime import UTC, date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.settings import LineSettings
from app.sources.tables.date_column import DateColumn
from app.sources.tables.dates import Dates
from tests.sources.exports import DAY, NEXT, ZONE, codes, put, read, source

moments = st.lists(st.datetimes(datetime(2001, 1, 1), datetime(2037, 1, 1)), min_size=1, max_size=5)
FORMS = ["%Y-%m-%d %H:%M:%S", "%m/%d/%Y %I:%M %p", "%Y%m%dT%H%M%S", "%d %b %Y, %I.%M.%S %p"]


def when(headers, rows):
    column = DateColumn(Dates(LineSettings(path="x"), "sales", ZONE), headers, 0, rows)
    return list(zip(*column.days_and_times(rows), strict=True))


def to_the_minute(moment):
    return moment.date(), time(moment.hour, moment.minute)


@given(moments, st.lists(st.sampled_from(FORMS), min_size=5, max_size=5))
def test_a_time_reads_back_however_each_row_writes_it(moments, forms):
    rows = [[moment.strftime(form)] for moment, form in zip(moments, forms, strict=False)]
    assert when(["Date"], [*rows, ["Total"]]) == [*map(to_the_minute, moments), (None, None)]


@pytest.mark.parametrize(
    "clock", ["9:50\xa0p.\xa0m.", "9:50 p.m.", "9:50:07 P. M.", "9:50\u202fpm", "21:50", "9:50p"]
)
def test_an_evening_is_read_beside_its_date_or_in_a_column_of_its_own(clock):
    assert when(["Date"], [[f"3/4/2026 {clock}"]]) == [(DAY, time(21, 50))]
    assert when(["Date", "Time"], [["3/4/2026", clock]]) == [(DAY, time(21, 50))]


@pytest.mark.parametrize("cell", [time(21, 50, 7), datetime(1899, 12, 30, 21, 50), 1310 / 1440])
def test_a_time_column_may_be_typed(cell):
    assert when(["Date", "Sale Time"], [[datetime(2026, 3, 4), cell]]) == [(DAY, time(21, 50))]


@given(moments, st.sampled_from(["Date (UTC)", "created_at_utc", "SoldUTC", "UtcDate", "Date GMT"]))
def test_times_under_a_header_that_says_utc_fall_on_the_stores_day(moments, header):
    moments = [*moments, datetime(2026, 3, 5, 1, 30)]
    local = [to_the_minute(m.replace(tzinfo=UTC).astimezone(ZONE)) for m in moments]
    assert when([header], [[moment] for moment in moments]) == local
    assert when([header], [[f"{moment:%m/%d/%Y %I:%M %p}"] for moment in moments]) == local
    apart = [[str(moment.date()), f"{moment:%H:%M:%S}"] for moment in moments]
    assert when([header, "Time"], apart) == when(["Date", "Time (UTC)"], apart) == local


@pytest.mark.parametrize(("zone", "day"), [("UTC", DAY), ("(GMT-06:00) Central Time", NEXT)])
def test_a_time_zone_column_shifts_times_only_if_it_says_utc(tmp_path, zone, day):
    path = put(tmp_path / "a.csv", f"Date,Time,Time Zone,SKU,Price\n{NEXT},01h30,{zone},A1,2\n")
    assert codes(read(source(path), day)) == ["A1"]


@pytest.mark.parametrize(
    ("header", "cell", "day"),
    [
        ("Outcome Date", "2026-03-05 01:30", NEXT),
        ("Date (UTC-06:00)", "2026-03-05 01:30", NEXT),
        ("Date (UTC)", "2026-03-05 01:30 -06:00", NEXT),
        ("Date (UTC)", "2026-03-05", NEXT),
        ("Date (UTC)", "2026-03-05 00:00:00", NEXT),
        ("Date (UTC)", (NEXT - date(1899, 12, 30)).days + 0.0625, DAY),
    ],
)
def test_only_a_time_that_is_in_utc_is_shifted(tmp_path, header, cell, day):
    path = put(tmp_path / "a.csv", f"{header},SKU,Price\n{cell},A1,2\n{cell},B2,2\n")
    assert codes(read(source(path, columns={"date": header}), day)) == ["A1", "B2"]
