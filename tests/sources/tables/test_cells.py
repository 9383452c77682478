from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.settings import LineSettings
from app.sources.errors import DateOrderError
from app.sources.tables import cells
from app.sources.tables.dates import Dates
from tests.sources.exports import ZONE

amounts = st.decimals(-(10**8), 10**8, places=2)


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
    st.permutations(
        [False, 0, 0.0, -0.0, Decimal(0), True, 1, 1.0, 1.5, Decimal("1.50"), Decimal("1.5"), "1"]
    )
)
def test_a_memo_tells_apart_cells_that_python_takes_for_equal(column):
    for parse in (cells.number, cells.identifier, cells.text):
        assert cells.Memo(parse).column(column) == list(map(parse, column))


@pytest.mark.parametrize(
    "form",
    [
        "₱{}",
        "P {}",
        "{} ₹",
        "¥{}",
        "R$ {}",
        "NZ${}",
        "CHF {}",
        "{} kr",
        "R{}",
        "Rs. {}",
        "{} DR",
        "'{}",
        '="{}"',
    ],
)
def test_an_amount_may_have_any_currency_or_guard(form):
    assert cells.number(form.format("1,250.50")) == Decimal("1250.50")


@pytest.mark.parametrize(
    "form",
    [
        "'-{}",
        "'-${}",
        "{} CR",
        "{}CR",
        "${} cr.",
        "CR {}",
        "-₱{}",
        "(₩{})",
        "\u200f-{}\xa0₪",
        "{} zł-",
    ],
)
def test_a_negative_amount_is_read_in_each_spelling(form):
    assert cells.number(form.format("10.50")) == Decimal("-10.50")


@pytest.mark.parametrize(
    "cell", ["50¢", "-10.00 CR", "(1.00) DR", "R100", "TOP100", "40 R", "CR", True]
)
def test_what_only_looks_like_an_amount_is_not_read(cell):
    assert isinstance(cells.number(cell), cells.Bad)


def test_a_logical_reads_as_a_spreadsheet_shows_it():
    assert cells.texts([True, False, 1, 0]) == ["TRUE", "FALSE", "1", "0"]


def test_a_code_loses_the_apostrophe_that_guards_its_zeros():
    assert list(map(cells.identifier, ["'00123", "'90s tee"])) == ["00123", "'90s tee"]
