from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.settings import LineSettings
from app.sources.errors import DateOrderError
from app.sources.folder.file_names import period_of
from app.sources.tables import cells
from app.sources.tables.dates import Dates
from tests.sources.exports import DAY, ZONE

amounts = st.decimals(-(10**8), 10**8, places=2)
days = st.dates(date(1990, 1, 1), date(2060, 12, 31))


def dates(order="mdy"):
    return Dates(LineSettings(path="x", date_order=order), "sales", ZONE)


@given(amounts, st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["-{}", "({})", "{}-"]))
def test_an_amount_with_cents_reads_back_however_it_is_written(amount, marks, negative):
    digits = f"{abs(amount):,.2f}".translate(str.maketrans(",.", marks))
    assert cells.number(negative.format(digits) if amount < 0 else digits) == amount


@given(amounts)
def test_a_float_reads_as_the_amount_that_was_typed(amount):
    assert cells.number(float(amount)) == amount


@pytest.mark.parametrize(
    "cell", ["N/A", "1,2,3", "1.2.3", "12 34", "--4", "(4", "NaN", "inf", "5%", "1e99", True, "-"]
)
def test_what_is_no_amount_is_not_guessed(cell):
    assert isinstance(cells.number(cell), cells.Bad)


@given(st.text(max_size=30) | st.text("0123456789.,-/: eET+$()Z", max_size=26))
def test_any_text_gives_a_value_or_a_stated_fault(cell):
    value = cells.number(cell)
    assert not isinstance(value, Decimal) or value.is_finite()
    try:
        assert isinstance(dates().column([cell])[0], date | None)
    except DateOrderError as error:
        assert "date_order" in error.remedy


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


@pytest.mark.parametrize(
    "name",
    [
        "s_20260304_2130.csv",
        "2026/03/04.csv",
        "03-04-2026 (1).csv",
        "S030426.001",
        "4 Mar 2026.xls",
    ],
)
def test_a_name_gives_its_day(name):
    assert period_of(name, "mdy") == (DAY, DAY)


@pytest.mark.parametrize("name", ["sales.csv", "pc80586.csv", "register 12.csv"])
def test_other_numbers_in_a_name_are_no_day(name):
    assert period_of(name, "mdy") is None
