"""Settles on one reading of an export: with the closes where they agree, or else without."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.core.readings import DataType
from app.core.settings import LineSettings, Mark
from app.sources.suggest.amount import Amount
from app.sources.suggest.choices import Choice, Subject, code_choices
from app.sources.suggest.fit import FEWEST_EXACT_DAYS, Fit, find_fit
from app.sources.suggest.item_columns import Items
from app.sources.suggest.mark_columns import (
    Marked,
    has_telling_values,
    likely_mark_columns,
    other_mark_columns,
)
from app.sources.suggest.mark_meanings import MarkMeanings
from app.sources.suggest.recent_rows import Column
from app.sources.suggest.targets import Target

_LEFT_OUT = {"skip", "skip_ticket"}
_MOST_OTHER_COLUMNS = 5


@dataclass(frozen=True)
class Decision:
    choice: Choice
    # None if nothing tells.
    meaning: Mark | None
    reason: str = ""


@dataclass(frozen=True)
class ExportReading:
    amount: Amount
    mark_columns: Sequence[Marked]
    decisions: Sequence[Decision]
    fit: Fit | None

    @property
    def is_discount_known(self) -> bool:
        return not self.amount.is_doubtful or bool(self.fit and self.fit.settles_amount)

    @property
    def is_amount_vouched(self) -> bool:
        return bool(self.fit and self.fit.is_of_money)

    def decisions_about(self, subject: Subject) -> list[Decision]:
        return [decision for decision in self.decisions if decision.choice.subject is subject]

    def decisions_on(self, column: Column) -> list[Decision]:
        return [decision for decision in self.decisions if decision.choice.column is column]


def settle_reading(
    kind: DataType,
    settings: LineSettings,
    items: Items,
    amounts: Sequence[Amount],
    targets: Sequence[Target],
) -> ExportReading:
    negative = items.negative_rows(amounts[0].column)
    meanings = MarkMeanings(items, amounts[0], negative, settings)
    codes = code_choices(items, settings)
    likely = likely_mark_columns(kind, settings, items, negative)
    columns, choices = likely, [*meanings.choices(likely), *codes]
    fit = find_fit(items, amounts, choices, targets)

    days = set(items.rows.days)
    has_closes = any(len(days & target.figures.keys()) >= FEWEST_EXACT_DAYS for target in targets)
    if has_closes and not (fit and fit.is_perfect):
        taken = {*(marked.column for marked in likely), *(amount.column for amount in amounts)}
        others = other_mark_columns(kind, items, taken)[:_MOST_OTHER_COLUMNS]
        for other in others:
            more = [*meanings.choices([*likely, other]), *codes]
            tried = find_fit(items, amounts, more, targets[:2])
            if tried and _is_better(tried, fit, other):
                fit, columns, choices = tried, [*likely, other], more
                if fit.is_perfect:
                    break
        if fit is None:
            # Something is amiss, so a column of codes such as RTN2 is worth a question.
            columns = [*likely, *(o for o in others if has_telling_values(o))]
            choices = [*meanings.choices(columns), *codes]

    if fit is None:
        return ExportReading(
            amounts[0], columns, [_likeliest(c, has_closes) for c in choices], None
        )
    # A register that writes one return with a minus sign writes them all so.
    reversals = {n for choice in choices if choice.reverses for n in choice.rows}
    signs_returns = any(items.code.texts[n] for n in negative - reversals)
    decisions = [_with_closes(fit, n, items, signs_returns) for n in range(len(choices))]
    return ExportReading(fit.amount, columns, decisions, fit)


def _is_better(tried: Fit, fit: Fit | None, added: Marked) -> bool:
    # Among a category's many values, one may explain a single day's difference by chance.
    gain = 2 if added.words.is_descriptive else 1
    return tried.score.exact >= (fit.score.exact if fit else tried.days // 2) + gain


def _likeliest(choice: Choice, closes_disagree: bool) -> Decision:
    """Where the closes disagree with every reading, these lines may be the reason."""
    is_suspect = closes_disagree and choice.depends_on_register
    is_sure = len(choice.options) == 1 or (bool(choice.reason) and not is_suspect)
    return Decision(choice, choice.options[0] if is_sure else None, choice.reason)


def _with_closes(fit: Fit, number: int, items: Items, signs_returns: bool) -> Decision:
    choice, standing = fit.choices[number], list(fit.standing[number])
    agrees = fit.reason
    if choice.options[0] in standing and (choice.reason or len(choice.options) == 1):
        tested = len(standing) < len(choice.options)
        return Decision(
            choice, choice.options[0], f"{choice.reason} {agrees if tested else ''}".strip()
        )
    if len(standing) == 1 or _LEFT_OUT.issuperset(standing):
        return Decision(choice, standing[0], agrees)
    if choice.subject is Subject.MARK and "skip" in standing:
        left_out = {
            n
            for other, meaning in zip(fit.choices, fit.meanings, strict=True)
            if meaning in _LEFT_OUT and other is not choice
            for n in other.rows
        }
        if left_out.issuperset(choice.rows):
            return Decision(choice, "skip", "These lines are left out in any case.")
        # The lines are no part of the figure, but a gross figure has no returns in it either.
        are_items = any(items.code.texts[n] for n in choice.rows)
        if "count" not in standing and (signs_returns or not are_items):
            return Decision(choice, "skip", f"{agrees} Nothing suggests that they are returns.")
    if set(standing) == {"count", "return"} and all(items.quantities[n] < 0 for n in choice.rows):
        return Decision(choice, "count", agrees)
    return Decision(choice, None)
