"""An amount that is read as the price of one item, but may be the whole line's."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from statistics import median

from app.core.questions import Answer, Change, Question, Topic
from app.sources.lines import header_words
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.other_amounts import OtherAmounts
from app.sources.lines.questions import wording
from app.sources.lines.questions.wording import Asked
from app.sources.tables.cells import texts

# A line's code, its quantity and its amount as written, without their signs.
_Written = tuple[str, Decimal, Decimal]
# With fewer lines of several items than this, their amounts could be multiples by chance.
_FEWEST_FOR_A_PATTERN = 5


def ask_each_or_total(day: DayLines, amounts: OtherAmounts) -> Iterator[tuple[int, Asked]]:
    table = day.table
    if table.settings.price_is_each or not table.amount_is_each:
        return
    # For one item the two readings are the same.
    several = [n for n, value in amounts.values.items() if value and day.lines[n].items != 1]
    unsettled = [n for n in several if not _total_shows_each(day, amounts, n)]
    if not unsettled:
        return
    header = table.headers[table.amount or 0]
    if (
        header_words.is_total(header)
        or header_words.may_be_total(header)
        or any(_another_column_shows_total(day, amounts, n) for n in unsettled)
        or (unsettled == several and _grows_with_quantity(_written(day)))
    ):
        asked = _question(table)
        yield from ((n, asked) for n in unsettled)


def _total_shows_each(day: DayLines, amounts: OtherAmounts, n: int) -> bool:
    after = amounts.values[n]
    before = after + day.lines[n].discount
    candidates = {after, before, *(abs(after) - off for off in amounts.unused_discounts(n))}
    return any(amounts.shows(place, n, value) for place in amounts.totals for value in candidates)


def _another_column_shows_total(day: DayLines, amounts: OtherAmounts, n: int) -> bool:
    """Whether the amount equals a total, or another price times the quantity."""
    line, headers = day.lines[n], day.table.headers
    written = abs(amounts.figures(day.table.amount or 0)[n] or Decimal())
    discounts = [abs(line.discount), *amounts.unused_discounts(n)]
    # The other column may be from before the discount, or from after it.
    candidates = {written + sign * off for off in discounts for sign in (-1, 0, 1)}
    for place, is_total, other in amounts.line_amounts(n):
        # A second price that equals ours, such as List Price, shows nothing. Gross Price beside
        # Net Price is how some registers name a line's totals.
        if (
            is_total
            and place in amounts.prices
            and not header_words.is_gross_or_net(headers[place])
        ):
            continue
        if any(amounts.agree(other, value, []) for value in candidates):
            return True
    return any(amounts.shows(place, n, written) for place in amounts.totals if line.quantity > 1)


def _written(day: DayLines) -> set[_Written]:
    at = day.table.at
    codes = texts(day.with_top(at["code"]))
    quantities = day.numbers.column(day.with_top(at["quantity"]))
    written = day.numbers.column(day.with_top(day.table.amount or 0))
    return {
        (code, abs(quantity), abs(amount))
        for code, quantity, amount in zip(codes, quantities, written, strict=True)
        if quantity and amount
    }


def _grows_with_quantity(lines: set[_Written]) -> bool:
    """Codes that were sold in different quantities vote. With none, all lines are compared."""
    by_code = defaultdict(list)
    for code, quantity, amount in lines:
        by_code[code].append((quantity, amount))
    grows = stays = 0
    for code, sold in by_code.items():
        if code and len(sold) > 1:
            # Two of these different (quantity, amount) pairs share an amount, or an amount for one.
            stays += len({amount for _, amount in sold}) < len(sold)
            grows += len({_each(quantity, amount) for quantity, amount in sold}) < len(sold)
    if grows or stays:
        return grows > stays
    return _divide_too_well(lines) or _are_multiples_of_usual_prices(lines)


def _each(quantity: Decimal, total: Decimal) -> Decimal:
    """Only a weighed line's total is rounded. So 2 for 0.99 and 3 for 1.49 share no price."""
    return round(total / quantity, 2) if quantity % 1 else total / quantity


def _divide_too_well(lines: set[_Written]) -> bool:
    """Whether every amount divides into whole cents by its quantity, more than chance explains."""
    several = {(int(quantity), amount) for _, quantity, amount in lines if quantity % 1 == 0}
    if any(amount * 100 % quantity for quantity, amount in several):
        return False
    # Any whole dollar divides by 2, 4, 5 or 10. Only a factor such as 3 or 7 is a surprise.
    surprises = sum(1000 % quantity != 0 for quantity, _ in several)
    return surprises >= _FEWEST_FOR_A_PATTERN


def _are_multiples_of_usual_prices(lines: set[_Written]) -> bool:
    """In a resale store no code comes twice, but the same few prices do."""
    singles = [amount for _, quantity, amount in lines if quantity == 1]
    several = {(quantity, amount) for _, quantity, amount in lines if quantity > 1}
    if len(several) < _FEWEST_FOR_A_PATTERN or not singles:
        return False
    usual = set(singles)
    multiples = sum(amount / quantity in usual for quantity, amount in several)
    dearer = 2 * median(amount for _, amount in several) >= 3 * median(singles)
    return dearer and 5 * multiples >= 4 * len(several)


def _question(table: LineColumns) -> Asked:
    place, name = table.amount or 0, table.amount_name
    header, section = table.shown(place), table.kind.section
    answers = (
        Answer("For one item", (Change((section, "price_is_each"), True),)),
        Answer("For the whole line", wording.use_as_amount(table, place, is_total=True)),
    )
    reason = (
        f"{table.called(name)} may be the whole line's; if so, set {name}_total = "
        f"{wording.toml_text(header)} in place of {name} under {wording.columns_table(table)}; "
        f"if it is for one item, set price_is_each = true under [{section}]"
    )
    text = f"Is {header} the amount for one item, or for the whole line?"
    question = Question(Topic.EACH_OR_TOTAL, header, "are not for exactly one item", text, answers)
    return Asked(question, reason)
