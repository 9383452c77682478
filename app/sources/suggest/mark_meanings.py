"""What each value of a mark column may mean, going by its words and by the lines that have it."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import cast

from app.core.settings import LineSettings, Mark
from app.sources.lines.mark_words import Meaning, meaning_of
from app.sources.lines.marks import ANY_OTHER, ColumnMarks, is_nothing, mark_key
from app.sources.suggest.amount import Amount
from app.sources.suggest.choices import NOT_GOODS, Choice, Subject
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.item_columns import Items
from app.sources.suggest.mark_columns import Marked
from app.sources.suggest.money_columns import is_of_a_line
from app.sources.suggest.recent_rows import Column, words_of

_WENT_THROUGH = re.compile(
    r"(sale|sold|item|product) (line|item)|line item|(cash|card|retail|regular|online|store) sale"
    r"|shipped|delivered|fulfilled|authorized|captured|picked up|success(ful)?|paid in full"
)
# "Refunded" may describe the sale itself, and then the day of the refund is not in the export.
_AFTER_THE_FACT = re.compile(r"returned|refunded|partial|amount|amt|qty|quantity|date|\b(at|on)\b")
_OF_AN_ORDER = re.compile(r"financial|order|ticket|receipt|invoice")

# The meanings that some rows may have, the likeliest first; and why that one is safe to propose
# with no close to confirm it, or "" if it is not.
_Verdict = tuple[tuple[Mark, ...], str]


class MarkMeanings:
    def __init__(
        self, items: Items, amount: Amount, negative: Collection[int], settings: LineSettings
    ) -> None:
        self._items = items
        self._amount = amount
        self._negative = negative
        self._given = {items.rows.named(header): marks for header, marks in settings.marks.items()}
        self._ticket_of = {n: ticket for ticket in items.tickets for n in ticket}

    def choices(self, columns: Sequence[Marked]) -> list[Choice]:
        found = [choice for marked in columns for choice in self._of_column(marked)]
        flags = {marked.column for marked in columns if marked.words.is_flag}
        return [
            self._beside(choice, found) if choice.column in flags else choice for choice in found
        ]

    def _of_column(self, marked: Marked) -> list[Choice]:
        column = marked.column
        given = self._given.get(column, {})
        marks, listed = ColumnMarks(given), set(map(mark_key, given))
        by_text = defaultdict(list)
        for n, written in enumerate(column.texts):
            by_text[written].append(n)
        values: dict[tuple[str, str | None], tuple[str, list[int]]] = {}
        for written, rows in by_text.items():
            value, settled = written, marks.of(written)
            is_unlisted = not is_nothing(written) and mark_key(written) not in listed
            if is_unlisted and (settled or _is_any_value(marked, written)):
                value = ANY_OTHER
            values.setdefault((mark_key(value), settled), (value, []))[1].extend(rows)
        choices = []
        for (_, settled), (value, rows) in values.items():
            if settled:
                verdict: _Verdict = (cast(Mark, settled),), ""
            else:
                verdict = self._verdict(marked, column.texts[rows[0]], rows)
            # A return may be of something sold that day too, but not on the same ticket.
            is_void = marked.words.meaning(value) is Meaning.VOID and verdict[0][0] == "count"
            reverses = self._are_negative(rows) and self._have_twins(rows, in_ticket=not is_void)
            choices.append(Choice(Subject.MARK, value, rows, *verdict, column, reverses))
        return sorted(choices, key=lambda choice: -len(choice.rows))

    def _verdict(self, marked: Marked, cell: str, rows: Sequence[int]) -> _Verdict:
        column, meaning = marked.column, _meaning(marked, cell)
        leave_out = self._ways_to_leave_out(column, rows)
        if self._are_not_items(rows):
            return ("skip",), "These rows are a ticket's total or its payment, and have no item."
        if marked.words.is_descriptive:
            if not marked.words.needs_answer(cell) or self._are_negative(rows):
                is_rare = len(rows) < 0.35 * len(column.cells) and not marked.is_evident
                return ("count", "skip") if is_rare else ("count",), "It only describes the line."
            return ("count", "return", *leave_out), ""
        if meaning is Meaning.ORDINARY or _WENT_THROUGH.fullmatch(words_of(cell)):
            return ("count",), "An ordinary line."
        if meaning is Meaning.RETURN:
            about = column.words if marked.words.is_flag else words_of(cell)
            return self._of_returns(rows, bool(_AFTER_THE_FACT.search(about)), leave_out)
        if meaning is Meaning.VOID:
            return self._of_voids(marked, rows, leave_out)
        if marked.words.flag in (None, Meaning.OTHER) and self._are_most(column, rows):
            return ("count",), "Most lines have it."
        if self._are_negative(rows):
            if self._have_twins(rows, in_ticket=True):
                return ("count", *leave_out), "Each takes back an earlier line of its ticket."
            if self._have_codes(rows):
                return ("return", *leave_out), "These lines are items, and negative."
        elif NOT_GOODS.search(cell) and not any(self._items.code.texts[n] for n in rows):
            return ("skip", "count"), "Money was taken, but no item was sold."
        return ("count", "return", *leave_out), ""

    def _of_returns(
        self, rows: Sequence[int], after_the_fact: bool, leave_out: tuple[Mark, ...]
    ) -> _Verdict:
        negative = sum(n in self._negative for n in rows)
        if negative == len(rows):
            return ("return",), "A return."
        if negative:
            mixed = "Its returns already have a minus sign, and the other lines are exchanges."
            return ("count", "return"), mixed if 2 * negative >= len(rows) else ""
        if after_the_fact:
            return ("count", "return", *leave_out), ""
        return ("return",), "A return that is written with no minus sign."

    def _of_voids(
        self, marked: Marked, rows: Sequence[int], leave_out: tuple[Mark, ...]
    ) -> _Verdict:
        if self._are_negative(rows):
            if all(self._is_called_a_return(n, marked) for n in rows):
                return (*leave_out, "count"), "A return that was voided."
            # Under Void? or Status, a negative line on a ticket of its own may be a voided return.
            is_a_state = marked.words.is_flag or "status" in marked.column.words
            if self._have_twins(rows, in_ticket=is_a_state):
                return ("count", *leave_out), "Each is a second line, which takes back a sale."
            return (*leave_out, "count"), ""
        # A void that repeats a sale may reverse it. Or the item was rung up twice.
        may_reverse = len(rows) > 2 and self._have_twins(rows, in_ticket=True)
        # With every void on a ticket's first line, it may be the ticket that is void.
        long = [n for n in rows if len(self._ticket_of[n]) > 1]
        may_be_tickets = len(leave_out) > 1 and len(long) > 1 and self._are_first_lines(rows)
        why = (
            "A voided line." if leave_out[0] == "skip" else "Only a ticket's first line is marked."
        )
        return (*leave_out, "return"), "" if may_reverse or may_be_tickets else why

    def _ways_to_leave_out(self, column: Column, rows: Sequence[int]) -> tuple[Mark, ...]:
        items = self._items
        if items.ticket is None:
            return ("skip",)
        if self._are_first_lines(rows) and not is_of_a_line(column):
            only_there = not any(column.texts[n] for t in items.long_tickets for n in t[1:])
            if only_there and (self._has_ticket_columns or column.says(_OF_AN_ORDER)):
                return ("skip_ticket",)
        whole_tickets = len({m for n in rows for m in self._ticket_of[n]}) == len(rows)
        return ("skip",) if whole_tickets else ("skip", "skip_ticket")

    def _beside(self, flag: Choice, others: Sequence[Choice]) -> Choice:
        """A flag that only repeats another column's marks needs no question of its own."""
        if flag.reason or len(flag.options) == 1:
            return flag
        for column in {other.column for other in others if other.column is not flag.column}:
            marks = [c for c in others if c.column is column and c.options != ("count",)]
            if column and set(flag.rows) <= {
                n for c in marks if c.value != ANY_OTHER for n in c.rows
            }:
                return replace(flag, options=("count",), reason=f"{column} marks the same lines.")
        return flag

    @cached_property
    def _has_ticket_columns(self) -> bool:
        """Whether the export gives a ticket's details on its first line alone."""
        items = self._items
        return any(
            column.filled < 1
            and mostly(bool(column.texts[ticket[0]]) for ticket in items.tickets)
            and items.is_on_first_lines(column)
            for column in items.spare
        )

    def _is_called_a_return(self, n: int, marked: Marked) -> bool:
        """By any other column."""
        cells = (column.texts[n] for column in self._items.spare)
        return any(meaning_of(cell, marked.words.kind) is Meaning.RETURN for cell in cells)

    def _are_most(self, column: Column, rows: Sequence[int]) -> bool:
        marked = column.counts.total() if self._has_ticket_columns else len(column.cells)
        is_sparse = column.counts.total() < 0.9 * len(self._items.tickets)
        return 2 * len(rows) > marked and not is_sparse

    def _are_first_lines(self, rows: Sequence[int]) -> bool:
        return all(self._ticket_of[n][0] == n for n in rows)

    def _are_negative(self, rows: Sequence[int]) -> bool:
        return all(n in self._negative for n in rows)

    def _have_codes(self, rows: Sequence[int]) -> bool:
        return mostly((bool(self._items.code.texts[n]) for n in rows), 0.5)

    def _are_not_items(self, rows: Sequence[int]) -> bool:
        codes, paid = self._items.code.texts, self._amount.paid
        if any(codes[n] for n in rows):
            return False
        if not any(self._amount.column.numbers[n] for n in rows):
            return not any(self._items.quantities[n] and self._items.names[n] for n in rows)
        own = set(rows)

        def is_sum(n: int) -> bool:
            lines = [m for m in self._ticket_of[n] if m not in own]
            total = sum(-paid[m] if m in self._negative else paid[m] for m in lines)
            return bool(lines) and near(abs(total), abs(self._amount.column.numbers[n]), 0.025)

        return len(rows) > 1 and mostly(map(is_sum, rows), 0.7)

    def _have_twins(self, rows: Sequence[int], *, in_ticket: bool = False) -> bool:
        """Whether each has an unmarked line of the same item and amount, that day or ticket."""
        items, paid, own = self._items, self._amount.paid, set(rows)

        def has_twin(n: int) -> bool:
            same = self._by_item[items.rows.days[n], items.names[n]]
            return any(
                m not in own and m not in self._negative and near(paid[m], paid[n])
                for m in same
                if not in_ticket or self._ticket_of[m] is self._ticket_of[n]
            )

        return mostly(map(has_twin, rows[:100]), 0.8)

    @cached_property
    def _by_item(self) -> dict[tuple[date | None, str], list[int]]:
        rows = defaultdict(list)
        for n, key in enumerate(zip(self._items.rows.days, self._items.names, strict=True)):
            rows[key].append(n)
        return rows


def _is_any_value(marked: Marked, cell: str) -> bool:
    """The dates under Cancelled At, or the sums under Refunded Amount, are all one mark."""
    column, words = marked.column, marked.words
    is_a_word = len(column.counts) <= 2 and words.may_quote(cell)
    is_flagged = words.is_flag and words.meaning(cell) is words.flag
    return is_flagged and (not is_a_word or column.says(_AFTER_THE_FACT))


def _meaning(marked: Marked, cell: str) -> Meaning:
    """Also of a phrase such as Item Void, by the one word in it that tells."""
    meaning = marked.words.meaning(cell)
    words = words_of(cell).split()
    telling = {meaning_of(word, marked.words.kind) for word in words} & {
        Meaning.RETURN,
        Meaning.VOID,
    }
    is_denied = bool({"not", "no", "non", "un"}.intersection(words))
    if meaning is Meaning.OTHER and len(telling) == 1 and not (is_denied or NOT_GOODS.search(cell)):
        return telling.pop()
    return meaning
