"""What setup proposes for a store, as `suggest` prints it and the wizard shows it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from app.core.errors import Problem
from app.core.questions import Change, Question
from app.core.readings import DataType
from app.core.reconcile import Agreement
from app.core.settings import CloseSettings, LineSettings, Mark
from app.core.totals import Totals

# Called with the number of steps done, the number in all, and what is being done now.
Progress = Callable[[int, int, str], object]


class Proposal(NamedTuple):
    change: Change
    # One sentence, with no config.toml syntax.
    reason: str


class MarkValue(NamedTuple):
    # As the source writes it. "*" stands for the values of a column that has too many to list.
    value: str
    lines: int
    # As set or as proposed. None if a person has to say.
    meaning: Mark | None


class OpenQuestion(NamedTuple):
    question: Question
    lines: int
    days: int


@dataclass(frozen=True, slots=True)
class SourceSuggestions:
    """For one data type. Every count is of the recent days that were read."""

    # The given settings, with the proposals made.
    settings: LineSettings | CloseSettings
    # None of them changes a value that is already set.
    proposals: Sequence[Proposal] = ()
    # Each mark column's header -> its values, the commonest first.
    marks: Mapping[str, Sequence[MarkValue]] = field(default_factory=dict)
    # What the reader still asks under `settings`. Each holds its days until it is answered.
    questions: Sequence[OpenQuestion] = ()
    # What else keeps recent days from going, such as a column that could not be found.
    problems: Sequence[Problem] = ()
    # The recent days against the figure of the close that fits best; None if none comes near.
    # It is proposed as `check_against` only if it `is_reliable`.
    agreement: Agreement | None = None
    # Of the recent days of sales or buys that would go.
    totals: Mapping[date, Totals] = field(default_factory=dict)
    # How many recent days were read, and how many of those have a close to compare with.
    days: int = 0
    days_with_close: int = 0


@dataclass(frozen=True, slots=True)
class Suggestions:
    """The result of `suggest`: an entry for each data type that has a source.

    To accept it, pass `changes` to `change_settings` or `with_changes`. Mark values and headers
    come from the store's data: show them as plain text, and never log them.
    """

    sources: Mapping[DataType, SourceSuggestions]

    @property
    def changes(self) -> list[Change]:
        return [p.change for source in self.sources.values() for p in source.proposals]

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left for a person to answer or fix."""
        return not any(source.questions or source.problems for source in self.sources.values())
