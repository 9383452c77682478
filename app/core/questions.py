"""A question about what some lines mean. It holds their days until the settings answer it."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

# A statement is written for several lines, and starts with one of these verbs.
_SINGULAR = {"are": "is", "have": "has"}


class Topic(StrEnum):
    MARK = "mark"
    DISCOUNT = "discount"
    EACH_OR_TOTAL = "each_or_total"
    TOTAL_DISAGREES = "total_disagrees"
    TWO_MINUS_SIGNS = "two_minus_signs"
    QUANTITY_COLUMN = "quantity_column"
    NO_CODE = "no_code"


class Change(NamedTuple):
    """One value in config.toml. None removes the setting."""

    # The keys that lead to it, such as ("sales", "marks", "Type", "Layaway").
    keys: tuple[str, ...]
    value: str | bool | tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class Answer:
    # For a button, such as "Leave them out".
    label: str
    changes: tuple[Change, ...]


@dataclass(frozen=True, slots=True)
class Question:
    """Its words are for a cashier. It is kept in the journal, so it holds no customer detail.

    It is the same for every line and day that one answer settles.
    """

    topic: Topic
    column: str
    # Follows "3 lines on 2 days", as in "are marked Layaway".
    statement: str
    # Such as "Are these sales?"
    text: str
    # Empty if only the settings can answer it. Those for a mark also list the ordinary values
    # that were seen beside it, which vary by day; any day's answers serve for all.
    answers: tuple[Answer, ...] = field(compare=False)
    # The cell's value, for a question about a mark.
    value: str = ""

    def statement_for(self, lines: int) -> str:
        verb, _, rest = self.statement.partition(" ")
        return f"{_SINGULAR.get(verb, verb)} {rest}" if lines == 1 else self.statement


@dataclass(frozen=True, slots=True)
class Asked:
    """A question, with how much of one day it concerns."""

    question: Question
    lines: int
    amount: Decimal
