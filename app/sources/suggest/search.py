"""Finds the meanings under which each day's lines add up to a figure of its close.

A *choice* is something whose meaning is open: a value of a mark column, the lines with no code,
or a code that recurs. Lines that are subject to the same choices form a *group*, and only each
group's daily totals are kept, so trying a meaning costs little however many lines there are.

There are too many combinations to try them all. The search starts from the likeliest meanings,
and keeps making the one change, or failing that the two, that bring the totals closest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from math import sqrt
from operator import add, sub
from typing import NamedTuple

from app.core.settings import Mark

# Leaves room for a register that rounds a few percentage discounts the other way.
_EXACT = 0.035
_CLOSE = 0.01
_STEPS_TO_PAIR = 16
# A smaller gain than this is only the rounding of floats.
_WORTHWHILE = 0.01


class Total(Enum):
    """Ways in which a register may add up a day."""

    NET = auto()
    # After discounts, but with no returns taken off.
    SOLD = auto()
    GROSS = auto()
    RETURNED = auto()
    ITEMS = auto()
    ITEMS_SOLD = auto()


# A meaning for each choice, by its number.
Meanings = tuple[Mark, ...]
Options = Sequence[Sequence[Mark]]
Daily = Sequence[float]


@dataclass(frozen=True, slots=True)
class Group:
    # The choices on the lines themselves, and those on other lines of their tickets.
    own: tuple[int, ...]
    on_ticket: tuple[int, ...]
    # What the lines add to each day's total: as they stand, and if taken for returns.
    as_written: Daily
    as_returns: Daily

    def share(self, meanings: Meanings) -> Daily | None:
        """None if the lines are left out."""
        own = [meanings[choice] for choice in self.own]
        if "skip" in own or "skip_ticket" in own:
            return None
        if any(meanings[choice] == "skip_ticket" for choice in self.on_ticket):
            return None
        return self.as_returns if "return" in own else self.as_written


class Score(NamedTuple):
    """Days on which the totals are equal, and on which they are within 1%. More is better."""

    exact: int
    close: int


class _Step(NamedTuple):
    """Where the search would stand after changing one choice."""

    distance: float
    choice: int
    meanings: Meanings
    excess: list[float]


class Search:
    def __init__(self, groups: Sequence[Group], figures: Mapping[int, float]) -> None:
        """`figures` has the close's figure for each day that has one, by the day's number."""
        self.days = len(figures)
        self._figures = list(figures.values())
        self._groups = [
            Group(
                g.own,
                g.on_ticket,
                [g.as_written[day] for day in figures],
                [g.as_returns[day] for day in figures],
            )
            for g in groups
        ]
        self._touched: dict[int, list[Group]] = {}
        for group in self._groups:
            for choice in {*group.own, *group.on_ticket}:
                self._touched.setdefault(choice, []).append(group)

    def excess(self, meanings: Meanings) -> list[float]:
        """By how much each day's lines exceed its figure."""
        shares = filter(None, (group.share(meanings) for group in self._groups))
        return list(map(sum, zip([-figure for figure in self._figures], *shares, strict=True)))

    def score(self, meanings: Meanings) -> Score:
        return self._score(self.excess(meanings))

    def best(self, start: Meanings, options: Options) -> Meanings:
        # Most wrong meanings add to a day, so a change that makes days short is usually a false
        # trail. The first descent avoids those; the second is for a start that is itself short.
        found = self._descend(start, options, short_weight=4)
        if self.score(found).exact < self.days:
            found = max(found, self._descend(start, options, short_weight=1), key=self.score)
        return found

    def as_good(self, meanings: Meanings, choice: int, options: Sequence[Mark]) -> list[Mark]:
        """The meanings of one choice that the closes do not rule out, the others staying put."""
        excess = self.excess(meanings)
        best = self._score(excess)

        def stands(meaning: Mark) -> bool:
            other = self._score(list(map(add, excess, self._effect(meanings, choice, meaning))))
            if 2 * best.exact > self.days:
                return other.exact >= best.exact
            # Where the close is always a little off, one day more or less may be chance.
            return other.close >= best.close - 1

        return list(filter(stands, options))

    def agreeing(self, meanings: Meanings) -> list[bool]:
        """For each day. Within 1% is enough only where the close is seldom exact."""
        excess = self.excess(meanings)
        exact = [abs(amount) <= _EXACT for amount in excess]
        return exact if 2 * sum(exact) > self.days else self._are_close(excess)

    def _score(self, excess: Daily) -> Score:
        return Score(sum(abs(amount) <= _EXACT for amount in excess), sum(self._are_close(excess)))

    def _are_close(self, excess: Daily) -> list[bool]:
        pairs = zip(excess, self._figures, strict=True)
        return [abs(amount) <= max(_EXACT, _CLOSE * abs(figure)) for amount, figure in pairs]

    def _descend(self, meanings: Meanings, options: Options, short_weight: float) -> Meanings:
        def distance(excess: Daily) -> float:
            # Square roots favor being right on most days over being near on all of them, so a
            # day whose export is incomplete cannot pull the others off.
            return sum([sqrt(x) if x > 0 else short_weight * sqrt(-x) for x in excess])

        def after(meanings: Meanings, excess: Daily, choice: int, meaning: Mark) -> _Step:
            left = list(map(add, excess, self._effect(meanings, choice, meaning)))
            return _Step(distance(left), choice, changed(meanings, choice, meaning), left)

        excess = self.excess(meanings)
        while any(abs(amount) > _EXACT for amount in excess):
            now = distance(excess)
            steps = sorted(
                step
                for choice, allowed in enumerate(options)
                for meaning in allowed
                if meaning != meanings[choice]
                and (step := after(meanings, excess, choice, meaning)).excess != excess
            )
            if steps and steps[0].distance > now - _WORTHWHILE:
                steps = sorted(
                    after(first.meanings, first.excess, then.choice, then.meanings[then.choice])
                    for first, then in combinations(steps[:_STEPS_TO_PAIR], 2)
                )
            if not steps or steps[0].distance > now - _WORTHWHILE:
                break
            _, _, meanings, excess = steps[0]
        return meanings

    def _effect(self, meanings: Meanings, choice: int, meaning: Mark) -> list[float]:
        """What giving one choice another meaning would add to each day."""
        other = changed(meanings, choice, meaning)
        effect = [0.0] * self.days
        for group in self._touched.get(choice, ()):
            before, after = group.share(meanings), group.share(other)
            if before is not after:
                effect = list(map(sub, effect, before)) if before else effect
                effect = list(map(add, effect, after)) if after else effect
        return effect


def changed(meanings: Meanings, choice: int, meaning: Mark) -> Meanings:
    return (*meanings[:choice], meaning, *meanings[choice + 1 :])
