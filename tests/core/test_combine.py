from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from app.core.combine import combine
from app.core.readings import BadLine, DataType, Lines
from tests.support.lines import DAY, line

amounts = st.decimals(min_value=-500, max_value=5000, places=3)
codes = st.sampled_from(["a", "A", "b", "007", "7", "Bag"])
days = st.lists(
    st.builds(line, codes, st.integers(-4, 4), amounts, amounts), min_size=1, max_size=30
)


def combined(*lines, bad=(), **options):
    return combine(DataType.SALES, DAY, Lines(lines, bad), **options)


def figures(result):
    return [(r.first.code, r.quantity, r.price and str(r.price)) for r in result.records]


@given(days, st.booleans())
def test_combining_keeps_the_quantity_and_the_value_but_for_rounding(lines, combine_lines):
    result = combined(*lines, combine_lines=combine_lines)
    assert sum(r.quantity for r in result.records) == sum(item.quantity for item in lines)
    rounding = Decimal("0.005") * sum(abs(r.quantity) or 1 for r in result.records)
    for field in ("price", "cost"):
        sent = sum(getattr(r, field) * r.quantity for r in result.records)
        assert abs(sent - sum(getattr(x, field) * x.quantity for x in lines)) <= rounding


@given(days)
def test_each_code_gets_one_record_within_half_a_cent_of_its_mean_price(lines):
    records = combined(*lines).records
    codes = [r.first.code.lower() for r in records]
    assert sorted(code for code in codes if "~" not in code) == sorted(
        {x.code.lower() for x in lines}
    )
    for record in records:
        if not record.quantity or f"{record.first.code.lower().removesuffix('~2')}~2" in codes:
            continue
        value = sum(
            x.price * x.quantity for x in lines if x.code.lower() == record.first.code.lower()
        )
        assert abs(record.price - value / record.quantity) <= Decimal("0.005")


def test_price_is_weighted_by_quantity_and_rounded_half_up():
    result = combined(line("ab", 1, "1.00"), line("AB", 3, "2.02"))
    assert figures(result) == [("ab", 4, "1.77")]
    assert "0.02 more" in result.notes[-1]


def test_a_price_from_a_line_total_does_not_tip_the_half_cent():
    third = Decimal("10.00") / 3
    assert figures(combined(line("a", 3, third), line("a", 1, "0.02"))) == [("a", 4, "2.51")]


def test_a_bad_line_takes_every_line_of_its_code_with_it():
    result = combined(line("ab"), line("c"), bad=[BadLine("day.csv", 9, " AB ", "no price")])
    assert figures(result) == [("c", 1, "1.00")]


def test_an_ignored_code_loses_its_good_and_bad_lines():
    bad = [BadLine("day.csv", 9, "Bag", "no price")]
    result = combined(line("BAG", 500), line("c"), bad=bad, ignore_codes=["bag "])
    assert (figures(result), result.bad) == ([("c", 1, "1.00")], [])
    assert result.notes == ["Left out 2 lines with an ignored code."]


def test_a_blank_cost_is_not_averaged_in_as_zero():
    [record] = combined(line("a"), line("a", cost="5")).records
    assert (record.quantity, record.cost) == (2, 5)


def test_without_combining_only_lines_that_are_alike_join():
    result = combined(line("a"), line("A", row=3), line("a", price="2"), combine_lines=False)
    assert figures(result) == [("a", 2, "1.00"), ("a", 1, "2.00")]
