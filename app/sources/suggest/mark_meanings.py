"""What one value of a mark column may mean, going by its words and by the rows that have it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from app.core.settings import Mark
from app.sources.lines.mark_words import Meaning, meaning_of
from app.sources.suggest.choices import NOT_GOODS
from app.sources.suggest.mark_columns import Marked
from app.sources.suggest.money_columns import is_of_a_line
from app.sources.suggest.recent_rows import Column, words_of
from app.sources.suggest.row_patterns import RowPatterns

_WENT_THROUGH = re.compile(
    r"(sale|sold|item|product) (line|item)|line item|(cash|card|retail|regular|online|store) sale"
    r"|shipped|delivered|fulfilled|authorized|captured|picked up|success(ful)?|paid in full"
)
# "Refunded" may describe the sale itself, and then the day of the refund is not in the export.
AFTER_THE_FACT = re.compile(
    r"returned|refunded|partial|amount|amt|qty|quantity|date|reason|\b(at|on|by|id|no|number)\b"
)
_OF_A_TICKET = re.compile(r"financial|order|ticket|receipt|invoice")
_PARTLY_REFUNDED = re.compile(r"part(ial)?(ly)? (refunded|returned)")
_OF_PAYMENT = re.compile(r"financial|payment")
_AWAITS_PAYMENT = re.compile(r"pending|part(ial)?(ly)? paid")
# Past this share, a Debit/Credit column is more likely to name the kind of card.
_MOST_RETURNS = 0.2
_DENIALS = {"not", "no", "non", "un"}
# A category that is on more of the lines than this is no exception to the store's sales.
_MOST_FOR_AN_EXCEPTION = 0.35


class Possible(NamedTuple):
    # The likeliest first.
    meanings: tuple[Mark, ...]
    # Why the first is safe to propose with no close to confirm it; "" if it is not.
    reason: str = ""
    # Each negative row takes back an earlier sale.
    reverses: bool = False


def possible_meanings(marked: Marked, rows: Sequence[int], patterns: RowPatterns) -> Possible:
    column, words = marked.column, marked.words
    cell = column.texts[rows[0]]
    meaning = _usual_meaning(marked, cell)
    leave_out = _ways_to_leave_out(column, rows, patterns)
    unknown = Possible(("count", "return", *leave_out))
    is_of_tickets = patterns.describes_tickets(column)
    if meaning is not Meaning.VOID and not is_of_tickets and patterns.are_not_items(rows):
        return Possible(("skip",), "These rows are a ticket's total or payment, with no item.")
    if words.is_descriptive:
        if words.needs_answer(cell) and not patterns.are_negative(rows):
            return unknown
        may_go = len(rows) < _MOST_FOR_AN_EXCEPTION * len(column.cells) and not marked.is_evident
        return Possible(("count", "skip") if may_go else ("count",), "It only describes the line.")
    if meaning is Meaning.ORDINARY or _WENT_THROUGH.fullmatch(words_of(cell)):
        return Possible(("count",), "An ordinary line.")
    if _PARTLY_REFUNDED.fullmatch(words_of(cell)) and patterns.negative.isdisjoint(rows):
        return Possible(("count",), "The sale stands. The export does not say what came back.")
    if column.says(_OF_PAYMENT) and _AWAITS_PAYMENT.fullmatch(words_of(cell)):
        return Possible(("count", *leave_out), "The sale was made, and its payment is to come.")
    if meaning is not Meaning.OTHER and len(rows) > 3 and patterns.are_most(column, rows):
        # No store mostly returns or voids, so the word must mean something else here.
        return (
            Possible(("count",), "They have a minus sign.")
            if patterns.are_negative(rows)
            else unknown
        )
    if meaning is Meaning.RETURN:
        is_a_state = AFTER_THE_FACT.search(column.words if words.is_flag else words_of(cell))
        if is_a_state and patterns.negative.isdisjoint(rows):
            return unknown
        rest = [n for ticket in patterns.rest_of_tickets(rows) for n in ticket]
        if is_of_tickets and patterns.are_first_lines(rows) and not patterns.are_negative(rest):
            # A mark turns only its own line into a return, and these tickets have more.
            return unknown
        return _of_returns(rows, patterns)
    if meaning is Meaning.VOID:
        return _of_voids(marked, rows, patterns, leave_out)
    if words.flag in (None, Meaning.OTHER) and patterns.are_most(column, rows):
        return Possible(("count",), "Most lines have it.")
    is_rare = len(rows) < _MOST_RETURNS * len(column.cells)
    if words.is_sign and len(column.counts) == 2 and is_rare:
        return Possible(("return", "count"), f"{column} gives the sign, and this is the rarer one.")
    if patterns.are_negative(rows):
        if patterns.repeat_sales(rows, in_ticket=True):
            return _reversal(leave_out)
        if patterns.have_codes(rows):
            return Possible(("return", *leave_out), "These lines are items, and negative.")
    elif NOT_GOODS.search(cell) and not patterns.have_codes(rows):
        return Possible(("skip", "count"), "Money was taken, but no item was sold.")
    return unknown


def _usual_meaning(marked: Marked, cell: str) -> Meaning:
    """Also of a phrase such as Item Void, by the one word in it that tells."""
    meaning, words = marked.words.meaning(cell), words_of(cell).split()
    if meaning is not Meaning.OTHER or _DENIALS.intersection(words) or NOT_GOODS.search(cell):
        return meaning
    each = {meaning_of(word, marked.words.kind) for word in words}
    telling = each & {Meaning.RETURN, Meaning.VOID}
    return telling.pop() if len(telling) == 1 else meaning


def _ways_to_leave_out(
    column: Column, rows: Sequence[int], patterns: RowPatterns
) -> tuple[Mark, ...]:
    items = patterns.items
    if items.ticket is None:
        return ("skip",)
    if patterns.are_first_lines(rows) and not is_of_a_line(column):
        only_there = not any(column.texts[n] for ticket in items.long_tickets for n in ticket[1:])
        # Even if each voided ticket so far had one line, the next may have more.
        if only_there and (patterns.has_ticket_columns or column.says(_OF_A_TICKET)):
            return ("skip_ticket",)
    return ("skip", "skip_ticket") if patterns.rest_of_tickets(rows) else ("skip",)


def _of_returns(rows: Sequence[int], patterns: RowPatterns) -> Possible:
    """A return is never left out, however well the closes would then agree."""
    negative = len(patterns.negative.intersection(rows))
    if negative in (0, len(rows)):
        return Possible(("return",), "A return.")
    exchanges = "Its returns already have a minus sign, and the other lines are exchanges."
    return Possible(("count", "return"), exchanges if 2 * negative >= len(rows) else "")


def _of_voids(
    marked: Marked, rows: Sequence[int], patterns: RowPatterns, leave_out: tuple[Mark, ...]
) -> Possible:
    """A void is either the line itself, marked, or a second line that reverses it."""
    column = marked.column
    # Under Void? or Status, the word describes the line itself.
    is_a_state = marked.words.is_flag or "status" in column.words
    negative = [n for n in rows if n in patterns.negative]
    if negative and not all(_is_called_a_return(n, marked, patterns) for n in negative):
        # A negative line in that state, on a ticket of its own, may be a voided return.
        reverse = patterns.repeat_sales(negative, in_ticket=is_a_state)
        are_most = 2 * len(negative) > len(rows)
        if reverse and are_most:
            return _reversal(leave_out)
        if reverse or are_most:
            return Possible((*leave_out, "count"))
    # A void that repeats a sale may reverse it with no minus sign. Or the item was rung up twice.
    may_reverse = not is_a_state and len(rows) > 2 and patterns.repeat_sales(rows, in_ticket=True)
    # If every void is on a first line, and the lines below say nothing, the ticket may be void.
    rest = patterns.rest_of_tickets(rows) if len(leave_out) > 1 else []
    silent = not any(column.texts[n] for ticket in rest for n in ticket)
    may_be_tickets = len(rest) > 1 and silent and patterns.are_first_lines(rows)
    if patterns.items.ticket is None and column.filled > 0.3:
        may_be_tickets = any(column.texts[n + 1 : n + 2] == [""] for n in rows)
    why = "A voided line." if leave_out[0] == "skip" else "Only a ticket's first line is marked."
    meanings: tuple[Mark, ...] = (*leave_out, "count" if negative else "return")
    return Possible(meanings, "" if may_reverse or may_be_tickets else why)


def _reversal(leave_out: tuple[Mark, ...]) -> Possible:
    return Possible(("count", *leave_out), "Each is a second line that takes back a sale.", True)


def _is_called_a_return(n: int, marked: Marked, patterns: RowPatterns) -> bool:
    cells = (column.texts[n] for column in patterns.items.spare)
    return any(meaning_of(cell, marked.words.kind) is Meaning.RETURN for cell in cells)
