from datetime import date, datetime

from hypothesis import given
from hypothesis import strategies as st

from app.core.settings import LineSettings
from app.sources.tables.dates import Dates
from tests.sources.exports import ZONE

days = st.dates(date(1990, 1, 1), date(2060, 12, 31))


def dates(order="mdy"):
    return Dates(LineSettings(path="x", date_order=order), "sales", ZONE)


@given(
    days,
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%m/%d/%Y", "%m-%d-%y", "%d %b %Y", "%A, %B %d, %Y"]),
    st.sampled_from(["", " 00:00", " 23:59:59.997", " 9:05\u202fPM", "T12:00:00"]),
)
def test_a_day_reads_back_however_it_is_written(day, form, time):
    assert dates().column([day.strftime(form) + time]) == [day]


@given(days)
def test_the_day_comes_first_under_dmy(day):
    assert dates("dmy")[f"{day:%d.%m.%Y}"] == day


@given(st.integers(10**9, 2 * 10**9), st.sampled_from(["+00:00", "-08:00", "+05:30"]))
def test_a_time_with_a_zone_falls_on_the_stores_day(seconds, offset):
    moment = datetime.fromtimestamp(seconds, datetime.strptime(offset, "%z").tzinfo)
    written = [moment.isoformat(), f"{moment:%m/%d/%Y %I:%M %p %z}", moment, seconds]
    assert dates().column(written) == [moment.astimezone(ZONE).date()] * 4
