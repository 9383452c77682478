"""A negative quantity whose line is worth a positive amount, and a quantity that is not read."""

import re
from collections.abc import Iterator

from app.core.questions import Answer, Question, Topic
from app.sources.lines.header_words import is_discount
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.marks import ANY_NEGATIVE, ANY_OTHER, Marks
from app.sources.lines.other_amounts import OtherAmounts
from app.sources.lines.questions import wording
from app.sources.lines.questions.wording import Asked
from app.sources.tables.cells import text
from app.sources.tables.headers import header_key

_SMALL = range(1, 21)
# Headers of small numbers that count no items.
_NOT_A_COUNT = re.compile(
    "(?<=.)(id|no|num|number|nbr|code)$|^(id|no|reg|pos|row|seq|age)$|register|till|lane|station"
    "|terminal|drawer|device|store|shop|location|branch|cashier|clerk|employee|staff|user|server"
    "|customer|vendor|consignor|ticket|receipt|invoice|line|shift|table|guest|size|dept|class"
    "|grade|condition|rating|season|type|status|flag|hour|minute|day|week|month|quarter|year"
    "|disc|tax|vat|price|cost|amount|total|fee|retail|paid|pct|percent|point|stock|onhand"
    "|offer|payout|value|tip|balance|net|gross|margin|profit|commission"
)


def ask_about_signs(
    day: DayLines, amounts: OtherAmounts, marks: Marks
) -> Iterator[tuple[int, Asked]]:
    """Such a line is a return with a minus too many, or else a coupon that was taken back."""
    table = day.table
    if "quantity" not in table.at:
        # Only a mark can have made the quantity negative, and that settles it.
        return
    rows = [n for n, value in amounts.values.items() if day.lines[n].quantity < 0 < value]
    listed = marks.columns.get(table.at["quantity"])
    if not rows or (listed and listed.covers_negatives):
        return
    asked = _sign_question(table)
    for n in rows:
        # A negative total has already made the line a return. A positive one bears it out.
        value = amounts.values[n]
        if not (table.amount_is_each and any(amounts.shows(t, n, value) for t in amounts.totals)):
            yield n, asked


def ask_about_quantity_column(day: DayLines) -> Iterator[tuple[int, Asked]]:
    table = day.table
    if "quantity" in table.at or table.is_declared_absent("quantity"):
        return
    for place in table.unused(_may_be_a_count):
        if _has_small_whole_numbers(day, place):
            asked, counts = _quantity_question(table, place), day.figures(place)
            yield from ((n, asked) for n in day.counted if counts[n] not in (None, 0, 1))


def _may_be_a_count(header: str) -> bool:
    return bool(header) and not (_NOT_A_COUNT.search(header_key(header)) or is_discount(header))


def _has_small_whole_numbers(day: DayLines, place: int) -> bool:
    """Four in five is enough, so that one large sale does not hide the column."""
    figures = day.numbers.column(filter(text, day.with_top(place)))
    if not figures or any(figure and figure != int(figure) for figure in set(figures)):
        return False
    small = sum(figure is not None and int(abs(figure)) in _SMALL for figure in figures)
    return 5 * small >= 4 * len(figures)


def _sign_question(table: LineColumns) -> Asked:
    place, name = table.at["quantity"], table.amount_name
    header = table.shown(table.amount or 0)
    found = (
        f"the quantity and {table.called(name)} are both negative"
        if table.amount_is_each
        else f"the quantity is negative but {header} is not"
    )
    reason = (
        f'{found}; under {wording.marks_table(table, place)}, set "*" = "count", and "-*" = '
        '"return" if such lines are returns, or "count" if they add to the day'
    )
    others = wording.set_mark(table, place, ANY_OTHER, "count")
    labels = {"return": "They are returns", "count": "They add to the day's total"}
    answers = tuple(
        Answer(label, (wording.set_mark(table, place, ANY_NEGATIVE, mark), others))
        for mark, label in labels.items()
    )
    statement = "have a negative quantity but a positive amount"
    question = Question(Topic.TWO_MINUS_SIGNS, header, statement, "Are these returns?", answers)
    return Asked(question, reason)


def _quantity_question(table: LineColumns, place: int) -> Asked:
    header = table.shown(place)
    answers = (
        Answer("Yes", (wording.set_column(table, "quantity", table.headers[place]),)),
        Answer("No, each line is one item", (wording.set_column(table, "quantity", ""),)),
    )
    reason = (
        f"there is no quantity column, but {header} may be one; under "
        f"{wording.columns_table(table)}, set quantity = {wording.toml_text(header)}, or "
        'quantity = "" if each line is one item'
    )
    statement = f"have a number other than 1 under {header}"
    text = f"Is {header} the number of items?"
    return Asked(Question(Topic.QUANTITY_COLUMN, header, statement, text, answers), reason)
