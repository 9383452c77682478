from decimal import Decimal
from hashlib import sha256

import pytest

from app.core.combine import combine
from app.core.readings import BadLine, DataType, Lines
from tests.support.lines import DAY, line

LONG = "AB-1234-WOOLCOAT-NAVY-XL"


def combined(*lines, bad=(), **options):
    return combine(DataType.SALES, DAY, Lines(lines, bad), **options)


def figures(result):
    return [(r.first.code, r.quantity, str(r.price)) for r in result.records]


def short(code):
    return f"{code[:11]}~{sha256(code.upper().encode()).hexdigest()[:8]}"


def test_a_long_code_has_one_short_form_whatever_its_case():
    result = combined(line(LONG), line(LONG.lower()), line("A" * 20))
    assert figures(result) == [(short(LONG), 2, "1.00"), ("A" * 20, 1, "1.00")]
    assert result.made_up_codes
    assert LONG in result.notes[-1]


@pytest.mark.parametrize(
    ("parts", "quantities"),
    [
        ((127,), [127]),
        ((128,), [127, 1]),
        ((-128,), [-128]),
        ((-257,), [-128, -128, -1]),
        ((200, 54), [127, 127]),
        ((200, -100), [100]),
    ],
)
def test_a_quantity_beyond_one_record_goes_on_under_extra_codes(parts, quantities):
    result = combined(*(line("a", quantity) for quantity in parts))
    codes = ["a", "a~2", "a~3"][: len(quantities)]
    assert [(r.first.code, r.quantity) for r in result.records] == list(
        zip(codes, quantities, strict=True)
    )
    assert result.made_up_codes == (len(quantities) > 1)


def test_an_extra_code_is_shortened_if_need_be():
    code = "B" * 19
    assert [r.first.code for r in combined(line(code, 130)).records] == [code, short(f"{code}~2")]


def test_an_extra_code_never_overwrites_one_of_the_stores_own():
    result = combined(line("a", 130), line("A~2", 5))
    assert figures(result) == [("a", 127, "1.00"), ("a~3", 3, "1.00"), ("A~2", 5, "1.00")]


def test_returns_go_apart_only_where_netting_would_lose_value():
    assert figures(combined(line("a", 1, "9.00"), line("a", -1, "9.00"))) == [("a", 0, "9.00")]
    result = combined(line("a", -1, "7.00"), line("a", 1, "9.00"))
    assert figures(result) == [("a", 1, "9.00"), ("a~2", -1, "7.00")]
    assert result.made_up_codes


def test_past_200_records_the_quantity_is_a_barcode():
    assert len(combined(line("a", 200 * 127)).records) == 200
    for quantity in (200 * 127 + 1, 123456789012):
        result = combined(line("a"), line("a", quantity - 1, row=9), line("b"))
        assert (figures(result), [bad.row for bad in result.bad]) == ([("b", 1, "1.00")], [9])
    assert not combined(line("a", 80995), line("a", -80995)).bad


@pytest.mark.parametrize(
    ("quantity", "whole", "price"),
    [("1.5", 2, "3.00"), ("0.25", 1, "1.00"), ("2.4", 2, "4.80"), ("-0.4", -1, "1.60")],
)
def test_a_fraction_is_rounded_and_keeps_its_value(quantity, whole, price):
    result = combined(line("a", Decimal(quantity), "4.00"))
    assert figures(result) == [("a", whole, price)]
    assert "whole number" in result.notes[0]
    assert not result.made_up_codes


def test_a_description_that_stands_in_is_a_made_up_code():
    assert combined(line("Bag", code_is_description=True)).made_up_codes


def test_a_bad_line_withholds_every_form_of_its_code():
    result = combined(line(LONG), bad=[BadLine("day.csv", 9, code, "?") for code in (LONG, "a")])
    assert not result.records
    assert all(map(result.withholds, [short(LONG), short(f"{LONG}~2"), "A", "A~3"]))
    assert not result.withholds("b~2")
