"""A day's totals against the register's own close.

`find_standard` looks at recent days to learn which of our totals a figure of the close stands for.
`compare` then judges one day by that standard.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from statistics import median

from app.core.errors import Problem
from app.core.readings import Close, DataType
from app.core.text import count, money, plain
from app.core.totals import Totals

RECENT_DAYS = 60
FEWEST_DAYS = 10
GROSS_SALES = "grossSalesRetail"
_USUALLY = Decimal("0.9")
_MOST_SHORT = Decimal("0.01")
_MOST_OVER = Decimal("0.1")
# A difference of up to a dollar, or one item, never counts.
_NEGLIGIBLE = Decimal(1)
_FEWEST_DAYS_FOR_A_SHARE = 3
_COUNT_NAME = re.compile(r"items?|units?|pieces|qty|quantity|count\b|number|#", re.IGNORECASE)


class Measure(StrEnum):
    """Which of a day's totals a figure is compared with."""

    VALUE = "value"
    GROSS = "gross"
    ITEMS = "items"
    COST = "cost"

    def of(self, totals: Totals) -> Decimal:
        return Decimal(totals.quantity if self is Measure.ITEMS else getattr(totals, self))


class Verdict(StrEnum):
    AGREES = "agrees"
    SLIGHTLY_OVER = "slightly_over"
    SHORT = "short"
    OVER = "over"
    # No figure normally agrees, and the day is not far below its usual share of gross sales.
    PLAUSIBLE = "plausible"


@dataclass(frozen=True, slots=True)
class Standard:
    """What a type's days are compared with."""

    figure: str
    measure: Measure
    # Set where no figure agrees: the part of the figure that a day's total usually comes to.
    usual_share: Decimal | None = None
    # Some registers' gross sales are net of returns. Until a day with a return or a discount has
    # shown which kind this is, the other measure will do as well.
    or_measure: Measure | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    figure: str
    measure: Measure
    ours: Decimal
    register: Decimal
    verdict: Verdict
    # That of the standard by which it was judged.
    usual_share: Decimal | None = None

    def with_totals(self, totals: Totals) -> "Comparison":
        """Other totals of the same day, against the same figure."""
        ours = self.measure.of(totals)
        return replace(self, ours=ours, verdict=_verdict(ours, self.register, self.usual_share))

    @property
    def difference(self) -> Decimal:
        return abs(self.ours - self.register)

    @property
    def vouches(self) -> bool:
        """Whether the close shows that the day is whole."""
        return self.verdict in (Verdict.AGREES, Verdict.SLIGHTLY_OVER)

    @property
    def holds_day(self) -> bool:
        return self.verdict in (Verdict.SHORT, Verdict.OVER)

    def amount(self, number: Decimal) -> str:
        return count(int(number), "item") if self.measure is Measure.ITEMS else money(number)

    def __str__(self) -> str:
        name = "gross sales" if self.figure == GROSS_SALES else plain(self.figure, 60)
        register = f"the register's close ({name}) says {self.amount(self.register)}"
        if self.ours == self.register:
            return f"Matches the register's close ({name}): {self.amount(self.ours)}."
        before = " before discounts and returns" if self.measure is Measure.GROSS else ""
        return f"The lines come to {self.amount(self.ours)}{before}, and {register}."


@dataclass(frozen=True, slots=True)
class Agreement:
    """How a standard has fared on recent days."""

    standard: Standard
    days: Mapping[date, Comparison]

    @property
    def differing(self) -> list[date]:
        return sorted(day for day, c in self.days.items() if c.verdict is not Verdict.AGREES)

    @property
    def agreeing(self) -> int:
        return len(self.days) - len(self.differing)

    def __str__(self) -> str:
        days = f"{self.agreeing} of {count(len(self.days), 'day')}"
        return f"Matches the register's own totals on {days} ({plain(self.standard.figure, 60)})."

    @property
    def is_reliable(self) -> bool:
        return len(self.days) >= FEWEST_DAYS and self.agreeing >= _USUALLY * len(self.days)


@dataclass(frozen=True, slots=True)
class CloseCheck:
    """What one day of sales or buys is checked against."""

    close: Close | None = None
    standard: Standard | None = None
    # The first day that the lines' source has, if it has any.
    first_day: date | None = None
    # Why the day's close, if it has one, cannot be read just now.
    unreadable: Problem | None = None

    def judge(self, totals: Totals, earlier: Comparison | None) -> Comparison | None:
        """A close that has been seen still counts when it is out of reach, or has been archived."""
        now = self.standard and self.close and compare(self.standard, totals, self.close)
        return now or (earlier and earlier.with_totals(totals))


# Recent days that have both lines and a close.
History = Mapping[date, tuple[Totals, Close]]


def figure_of(close: Close, name: str) -> Decimal | None:
    """By the source's name for it or the server's, without regard to case or punctuation."""
    figures = {**close.fields, **close.figures}
    if name in figures:
        return figures[name]
    wanted = _bare(name)
    return next((value for other, value in figures.items() if _bare(other) == wanted), None)


def compare(standard: Standard, totals: Totals, close: Close) -> Comparison | None:
    """None if the close lacks the figure."""
    register = figure_of(close, standard.figure)
    if register is None:
        return None
    if standard.measure is Measure.COST:
        # Money paid out is often printed as a negative.
        register = abs(register)
    ours = standard.measure.of(totals)
    verdict = _verdict(ours, register, standard.usual_share)
    if verdict is not Verdict.AGREES and standard.or_measure:
        other = compare(Standard(standard.figure, standard.or_measure), totals, close)
        if other and other.verdict is Verdict.AGREES:
            return other
    return Comparison(
        standard.figure, standard.measure, ours, register, verdict, standard.usual_share
    )


def shows_trade(kind: DataType, close: Close, standard: Standard | None) -> bool:
    """Whether the close says that the day had sales, or buys."""
    names = [standard.figure] if standard else []
    names += [GROSS_SALES] if kind is DataType.SALES else []
    return any(figure_of(close, name) for name in names)


def agreement(standard: Standard, history: History) -> Agreement:
    """Over the last RECENT_DAYS days with trade whose close has the figure."""
    compared = {day: compare(standard, *history[day]) for day in sorted(history)}
    traded = [(day, c) for day, c in compared.items() if c and (c.ours or c.register)]
    return Agreement(standard, dict(traded[-RECENT_DAYS:]))


def find_standard(kind: DataType, check_against: str | None, history: History) -> Standard | None:
    """None if the type's days are not to be checked, or there is too little to check them by."""
    if check_against:
        return best_agreement(kind, check_against, history).standard
    if check_against == "" or kind is not DataType.SALES:
        return None
    gross = best_agreement(kind, GROSS_SALES, history)
    # Nine days in ten must agree. In a store with fewer than ten, that is all but one of several.
    if gross.is_reliable or (gross.agreeing > 1 and len(gross.differing) <= 1):
        return gross.standard
    days = agreement(Standard(GROSS_SALES, Measure.VALUE), history).days.values()
    shares = [day.ours / day.register for day in days if day.register > 0]
    if not shares:
        return None
    # A lone day must not be its own standard, so a share of the whole stands in for missing days.
    shares += [Decimal(1)] * (_FEWEST_DAYS_FOR_A_SHARE - len(shares))
    return Standard(GROSS_SALES, Measure.VALUE, usual_share=median(shares))


def best_agreement(kind: DataType, figure: str, history: History) -> Agreement:
    """With the measure that agrees on most days, or else the one that the figure's name implies."""
    tried = [agreement(Standard(figure, measure), history) for measure in _measures(kind, figure)]
    best = max(tried, key=lambda found: found.agreeing)
    if 2 * best.agreeing <= len(best.days):
        return tried[0]
    equal = [found.standard.measure for found in tried if found.agreeing == best.agreeing]
    if set(equal) == {Measure.VALUE, Measure.GROSS}:
        return agreement(replace(best.standard, or_measure=equal[1]), history)
    return best


def _measures(kind: DataType, figure: str) -> Sequence[Measure]:
    """Those that the figure may stand for, the likeliest first."""
    name = figure.lower()
    if kind is DataType.BUYS:
        amounts = [Measure.COST]
    elif re.search(r"\bnet|net\b", name):
        amounts = [Measure.VALUE]
    elif "gross" in name:
        amounts = [Measure.GROSS, Measure.VALUE]
    else:
        amounts = [Measure.VALUE, Measure.GROSS]
    return [Measure.ITEMS, *amounts] if _COUNT_NAME.search(name) else [*amounts, Measure.ITEMS]


def _verdict(ours: Decimal, register: Decimal, usual_share: Decimal | None) -> Verdict:
    if usual_share is not None:
        return Verdict.SHORT if ours < usual_share * register / 2 else Verdict.PLAUSIBLE
    difference = ours - register
    if abs(difference) <= max(abs(register) * _MOST_SHORT, _NEGLIGIBLE):
        return Verdict.AGREES
    if difference < 0:
        return Verdict.SHORT
    return Verdict.OVER if difference > abs(register) * _MOST_OVER else Verdict.SLIGHTLY_OVER


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
