"""A choice for each value of each mark column."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from app.core.settings import LineSettings, Mark
from app.sources.lines.marks import ANY_OTHER, ColumnMarks, is_nothing, mark_key
from app.sources.suggest.choices import Choice, Subject
from app.sources.suggest.mark_columns import Marked
from app.sources.suggest.mark_meanings import AFTER_THE_FACT, Possible, possible_meanings
from app.sources.suggest.recent_rows import Column
from app.sources.suggest.row_patterns import RowPatterns

_REMARKS = re.compile(r"note|comment|memo|remark")


def mark_choices(
    columns: Sequence[Marked], patterns: RowPatterns, settings: LineSettings
) -> list[Choice]:
    given = {patterns.items.rows.named(header): marks for header, marks in settings.marks.items()}
    found = [c for m in columns for c in _of_column(m, given.get(m.column, {}), patterns)]
    flags = {marked.column for marked in columns if marked.words.is_flag}
    found = [_beside(choice, found) if choice.column in flags else choice for choice in found]
    remarks = [m.column for m in columns if m.words.is_descriptive and m.column.says(_REMARKS)]
    for marked in columns:
        if marked.words.has_word_for_sale and not marked.words.is_descriptive:
            # A cashier's "refund" in a comment does not outweigh the register's own word.
            why = f"It is only a remark: {marked.column} says what the line is."
            unsure = [c for c in found if c.column in remarks and not (c.reason or c.is_given)]
            found = [replace(c, reason=why) if c in unsure else c for c in found]
    return found


def _of_column(marked: Marked, given: Mapping[str, Mark], patterns: RowPatterns) -> list[Choice]:
    """The commonest first. A value that the settings give a meaning has only that one."""
    marks, listed = ColumnMarks(given), set(map(mark_key, given))
    by_text = defaultdict(list)
    for n, written in enumerate(marked.column.texts):
        by_text[written].append(n)
    values: dict[tuple[str, str | None], tuple[str, list[int]]] = {}
    for written, rows in by_text.items():
        value, settled = written, marks.of(written)
        is_unlisted = not is_nothing(written) and mark_key(written) not in listed
        if written == "-" and "+" in by_text and written not in listed:
            settled = None
        if is_unlisted and (settled or _is_any_value(marked, written)):
            value = ANY_OTHER
        values.setdefault((mark_key(value), settled), (value, []))[1].extend(rows)
    choices = []
    for (_, settled), (value, rows) in values.items():
        if settled:
            reverses = patterns.are_negative(rows) and patterns.repeat_sales(rows, in_ticket=True)
            possible = Possible((cast(Mark, settled),), reverses=reverses)
        else:
            possible = possible_meanings(marked, rows, patterns)
        options, reason, reverses = possible
        choice = Choice(Subject.MARK, value, rows, options, reason, marked.column, reverses)
        choices.append(replace(choice, is_given=bool(settled)))
    return sorted(choices, key=lambda choice: -len(choice.rows))


def _is_any_value(marked: Marked, cell: str) -> bool:
    """The dates under Cancelled At, or the sums under Refunded Amount, are all one mark."""
    column, words = marked.column, marked.words
    is_a_word = len(column.counts) <= 2 and words.may_quote(cell)
    is_flagged = words.is_flag and words.meaning(cell) is words.flag
    return is_flagged and (not is_a_word or column.says(AFTER_THE_FACT))


def _beside(flag: Choice, others: Sequence[Choice]) -> Choice:
    """A flag that only repeats another column's marks needs no question of its own."""
    if flag.reason or len(flag.options) == 1:
        return flag
    unusual: dict[Column | None, set[int]] = defaultdict(set)
    for other in others:
        is_a_word = other.column is not flag.column and other.value != ANY_OTHER
        says_so = other.options != ("count",) or AFTER_THE_FACT.search(other.value.lower())
        if is_a_word and says_so:
            unusual[other.column].update(other.rows)
    for column, rows in unusual.items():
        if rows.issuperset(flag.rows):
            return replace(flag, options=("count",), reason=f"{column} marks the same lines.")
    return flag
