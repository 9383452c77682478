"""Every question about a day's lines, in the order in which they are asked."""

from collections.abc import Callable, Iterator
from itertools import chain

from app.core.questions import Answer, Change, Question, Topic
from app.sources.lines.line_columns import DayLines
from app.sources.lines.marks import Marks
from app.sources.lines.other_amounts import OtherAmounts
from app.sources.lines.questions import wording
from app.sources.lines.questions.about_discounts import ask_about_discounts
from app.sources.lines.questions.about_each_or_total import ask_each_or_total
from app.sources.lines.questions.about_marks import (
    ask_about_unlisted_values,
    ask_about_unmarked_columns,
)
from app.sources.lines.questions.about_quantities import ask_about_quantity_column, ask_about_signs
from app.sources.lines.questions.about_totals import ask_about_totals
from app.sources.lines.questions.wording import Asked


def ask(day: DayLines, marks: Marks, is_line_total: Callable[[str], bool]) -> dict[int, Asked]:
    """The first open question of each counted line.

    An answer often settles those after it: a void needs no code, and a total agrees once the
    discount is taken off.
    """
    amounts = OtherAmounts(day)
    first: dict[int, Asked] = {}
    for n, asked in chain(
        ask_about_unlisted_values(day, marks),
        ask_about_unmarked_columns(day),
        _ask_about_missing_codes(day),
        ask_about_quantity_column(day),
        ask_each_or_total(day, amounts),
        ask_about_signs(day, amounts, marks),
        ask_about_discounts(day, amounts),
        ask_about_totals(day, amounts, is_line_total),
    ):
        first.setdefault(n, asked)
    return first


def _ask_about_missing_codes(day: DayLines) -> Iterator[tuple[int, Asked]]:
    table = day.table
    keys = (table.kind.section, "no_code")
    answers = (
        Answer("Send them under their description", (Change(keys, "description"),)),
        Answer("Leave them out", (Change(keys, "skip"),)),
    )
    text = f"Are these {wording.plural_noun(table)}?"
    asked = Asked(
        Question(Topic.NO_CODE, table.shown(table.at["code"]), "have no item code", text, answers),
        f'the code is empty; under [{table.kind.section}], set no_code = "description" to send '
        'such lines under their description, or no_code = "skip" to leave them out',
    )
    return ((n, asked) for n in day.counted if not day.lines[n].code)
