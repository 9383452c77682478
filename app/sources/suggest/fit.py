"""Tries the readings of an export against the closes, and says what the closes rule out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from statistics import median

from app.core.reconcile import FEWEST_DAYS
from app.core.settings import Mark
from app.core.text import plain
from app.sources.suggest.amount import Amount
from app.sources.suggest.choices import Choice, Subject
from app.sources.suggest.daily_totals import DailyTotals
from app.sources.suggest.evidence import mostly
from app.sources.suggest.item_columns import Items
from app.sources.suggest.search import Meanings, Score, Search, Total, changed
from app.sources.suggest.targets import Target

# On fewer days, some combination of meanings could agree by chance.
FEWEST_EXACT_DAYS = 3
_ITEMS = (Total.ITEMS, Total.ITEMS_SOLD)


@dataclass(frozen=True)
class Fit:
    """A reading whose daily totals equal a figure of the close."""

    amount: Amount
    choices: Sequence[Choice]
    meanings: Meanings
    target: Target
    total: Total
    score: Score
    days: int
    # For each choice, the meanings that agree as well as the one in `meanings` does.
    standing: Sequence[Sequence[Mark]] = ()
    # Whether the closes rule out the other readings of the same amount column.
    settles_amount: bool = False
    # For each day that has the figure, whether it agrees.
    agrees: Mapping[date | None, bool] = field(default_factory=dict)

    @property
    def reason(self) -> str:
        return f"The days then add up to {plain(self.target.name or 'the close', 60)}."

    @property
    def is_of_money(self) -> bool:
        return self.total not in _ITEMS

    def vouches_for(self, days: Iterable[date]) -> bool:
        """Whether the closes bear out the amounts on these days."""
        compared = (self.agrees[day] for day in days if day in self.agrees)
        return self.is_of_money and mostly(compared, 0.8)

    @property
    def is_perfect(self) -> bool:
        return self.score.exact == self.days

    @property
    def is_convincing(self) -> bool:
        exact = self.score.exact >= FEWEST_EXACT_DAYS and 2 * self.score.exact > self.days
        return exact or (self.days >= FEWEST_DAYS and self.score.close >= 0.9 * self.days)


def find_fit(
    items: Items, amounts: Sequence[Amount], choices: Sequence[Choice], targets: Sequence[Target]
) -> Fit | None:
    totals = DailyTotals(items, choices)
    start = tuple(choice.options[0] for choice in choices)
    best: Fit | None = None
    for target in targets:
        # A lesser figure is no reason to look past one that agrees on nearly every day.
        if best and (best.score.exact >= 0.9 * best.days or target.totals[0] in _ITEMS):
            break
        for amount, total in _readings(amounts, target):
            search = totals.search(amount, total, target)
            if not _is_in_reach(search, start, target):
                continue
            meanings = _best_meanings(search, start, choices)
            fit = Fit(amount, choices, meanings, target, total, search.score(meanings), search.days)
            if fit.is_convincing and (best is None or fit.score > best.score):
                best = fit
                if fit.is_perfect:
                    break
    return best and _narrowed(best, totals, amounts, targets)


def _best_meanings(search: Search, start: Meanings, choices: Sequence[Choice]) -> Meanings:
    """Leaving out enough real goods could bring any day close, so they get a stricter test."""
    usual = search.best(
        start, [c.options[:1] if c.looks_like_goods else c.options for c in choices]
    )
    exact = search.score(usual).exact
    if exact >= search.days - 1 or not any(choice.looks_like_goods for choice in choices):
        return usual
    wider = search.best(start, [choice.options for choice in choices])
    left_out = sum(c.looks_like_goods and m == "skip" for c, m in zip(choices, wider, strict=True))
    needed = max(search.days // 2 + 1, exact + 2 * left_out)
    return wider if search.score(wider).exact >= needed else usual


def _readings(amounts: Sequence[Amount], target: Target) -> Iterator[tuple[Amount, Total]]:
    for total in target.totals:
        if total in _ITEMS:
            yield amounts[0], total
        elif total is Total.GROSS:
            # Of readings that give the same value, one that names the discount also gives the
            # gross figure, so that later days can be checked against it.
            named = sorted(amounts, key=lambda a: (a.may_ignore_discount, a.discount is None))
            yield from ((amount, total) for amount in named)
        elif total is not Total.RETURNED:
            yield from ((a, total) for a in amounts if target.is_net or not a.may_ignore_discount)


def _is_in_reach(search: Search, start: Meanings, target: Target) -> bool:
    """Whether the figure is of about the size of a day's lines."""
    if search.days < FEWEST_EXACT_DAYS:
        return False
    usual = median(map(abs, target.figures.values()))
    return -0.3 * usual <= median(search.excess(start)) <= usual


def _narrowed(
    fit: Fit, totals: DailyTotals, amounts: Sequence[Amount], targets: Sequence[Target]
) -> Fit:
    """With the meanings that still stand once every figure of the close has had its say."""
    search = totals.search(fit.amount, fit.total, fit.target)
    meanings = _simplest(search, fit.meanings, fit.choices)
    standing = [
        [meanings[n]] if choice.looks_like_goods else search.as_good(meanings, n, choice.options)
        for n, choice in enumerate(fit.choices)
    ]
    for target in targets:
        for total in target.totals if any(len(left) > 1 for left in standing) else ():
            second = totals.search(fit.amount, total, target)
            if target is fit.target or not second.days:
                break
            found = second.best(meanings, standing)
            exact = second.score(found).exact
            if exact >= 0.9 * second.days and search.score(found) >= search.score(meanings):
                meanings = found
                standing = [second.as_good(found, n, left) for n, left in enumerate(standing)]
                break
    rivals = [a for a in amounts if a.column is fit.amount.column and a is not fit.amount]
    settled = fit.is_of_money and all(
        totals.search(rival, fit.total, fit.target).score(meanings) < search.score(meanings)
        for rival in rivals
    )
    days = [day for day in totals.days if day in fit.target.figures]
    agrees = dict(zip(days, search.agreeing(meanings), strict=True))
    return replace(fit, meanings=meanings, standing=standing, settles_amount=settled, agrees=agrees)


def _simplest(search: Search, meanings: Meanings, choices: Sequence[Choice]) -> Meanings:
    """Takes back each departure from the likeliest meaning that the agreement does not need."""
    for n, choice in enumerate(choices):
        if choice.subject is Subject.NO_CODE and "skip" in choice.options:
            # One rule for all the lines with no code is simpler than one for each description.
            rows = set(choice.rows)
            named = (c for c, m in zip(choices, meanings, strict=True) if m == "skip")
            by_name = any(c.subject is Subject.CODE and c.rows[0] in rows for c in named)
            if by_name and search.score(changed(meanings, n, "skip")) >= search.score(meanings):
                meanings = changed(meanings, n, "skip")
    for subject in (Subject.CODE, Subject.NO_CODE, Subject.MARK):
        for n, choice in enumerate(choices):
            departs = choice.subject is subject and meanings[n] != choice.options[0]
            if departs and search.as_good(meanings, n, choice.options[:1]):
                meanings = changed(meanings, n, choice.options[0])
    return meanings
