"""Which columns may say what their lines are."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from app.core.readings import DataType
from app.core.settings import LineSettings
from app.sources.closes.labels import names_origin
from app.sources.lines.header_words import is_payment_method
from app.sources.lines.mark_words import (
    MOST_VALUES,
    MarkColumn,
    Meaning,
    describe_column,
    mark_column,
)
from app.sources.lines.marks import is_nothing
from app.sources.suggest.evidence import mostly
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column

# Unlike Product Type or Order Type, which tell one ordinary sale from another.
_KIND_OF_LINE = re.compile(
    r"^((tran|trans|transaction|trx|txn|trn|sales?|buy|line|rec|record|entry|doc|ticket) ?)?"
    r"(type|kind|action|activity|flag|result|direction|entry)( ?code)?$"
    r"|^(tran|trans|transaction|trx|txn|trn) ?code$|^receipt type$|^(\w+ ?)?status( ?code)?$"
)
_MOST_CATEGORIES = 40
# The share of lines that an ordinary sale's mark is on, at the least.
_USUAL_SHARE = 0.6


class Marked(NamedTuple):
    column: Column
    words: MarkColumn
    # Whether the reader asks about it even while it has no marks.
    is_evident: bool = False


def likely_mark_columns(
    kind: DataType, settings: LineSettings, items: Items, negative: Collection[int]
) -> list[Marked]:
    """Those that have marks or need them, whatever the closes say."""
    named = {items.rows.named(header) for header in settings.marks}
    found = []
    for column in items.rows.columns:
        if column in named or (
            column in items.spare and mark_column(kind, column.header, column.counts)
        ):
            words = describe_column(kind, column.header, column.counts)
            # In a column that is known to hold marks, R and V are initials and not sizes.
            words = replace(
                words,
                names_a_kind=words.names_a_kind or not (words.is_flag or words.is_descriptive),
            )
            found.append(Marked(column, words, is_evident=True))
        elif column in items.spare and len(column.counts) <= MOST_VALUES:
            words = describe_column(kind, column.header, column.counts)
            marked = Marked(column, replace(words, names_a_kind=True))
            says_so = column.says(_KIND_OF_LINE) or (
                _sets_apart(column, negative) and has_telling_values(marked)
            )
            if says_so and has_one_usual_value(column, words):
                found.append(marked)
    return found


def other_mark_columns(kind: DataType, items: Items, taken: Collection[Column]) -> list[Marked]:
    """Those that only the closes could show to be marks, the likeliest first."""
    found = []
    for column in (*items.spare, *filter(None, [items.description])):
        if column in taken or is_payment_method(column.header) or names_origin(column.header):
            continue
        if not 1 <= len(column.counts) <= _MOST_CATEGORIES:
            continue
        words = describe_column(kind, column.header, column.counts)
        if column.is_numeric and min(column.numbers) < 0:
            continue
        if has_one_usual_value(column, words):
            found.append(Marked(column, replace(words, names_a_kind=True)))
        elif not column.is_numeric:
            found.append(Marked(column, replace(words, is_descriptive=True)))
    return sorted(found, key=lambda marked: marked.words.is_descriptive)


def has_one_usual_value(column: Column, words: MarkColumn) -> bool:
    """Whether it has a few values, one of which (or a blank) is on most lines."""
    if words.is_descriptive or is_payment_method(column.header) or names_origin(column.header):
        return False
    if not 1 <= len(column.counts) <= MOST_VALUES or (
        column.is_numeric and "." in "".join(column.counts)
    ):
        return False
    blank = len(column.cells) - column.counts.total()
    commonest = max(column.counts.values())
    # Where only a ticket's first line is marked, the blanks are of the usual kind too.
    is_usual = blank + commonest >= _USUAL_SHARE * len(column.cells)
    return is_usual and commonest < len(column.cells)


def has_telling_values(marked: Marked) -> bool:
    """Whether its usual value is a word such as Regular, or its values are codes such as RTN2."""
    column, words, _ = marked
    if words.is_descriptive:
        return False
    if words.meaning(column.counts.most_common(1)[0][0]) is Meaning.ORDINARY:
        return True
    values = [value for value in column.counts if not is_nothing(value)]
    is_yes_or_no = len(values) == 1 and len(column.counts) == 2
    return not is_yes_or_no and all(len(v) <= 4 or any(map(str.isdigit, v)) for v in values)


def _sets_apart(column: Column, negative: Collection[int]) -> bool:
    """Whether the negative lines have values of their own."""
    if column.is_numeric and min(column.numbers) < 0:
        return False
    theirs = {column.texts[n] for n in negative}
    rows: Sequence[int] = [n for n, value in enumerate(column.texts) if value in theirs]
    return len(negative) > 1 and mostly(n in negative for n in rows)
