"""Settles on one reading of an export: with the closes where they agree, or else without."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.core.readings import DataType
from app.core.settings import LineSettings
from app.sources.suggest.amount import Amount
from app.sources.suggest.choices import Choice, Subject, code_choices
from app.sources.suggest.decisions import Decision, decide_by_closes, decide_by_export
from app.sources.suggest.fit import FEWEST_EXACT_DAYS, Fit, find_fit
from app.sources.suggest.item_columns import Items
from app.sources.suggest.mark_choices import mark_choices
from app.sources.suggest.mark_columns import (
    Marked,
    has_telling_values,
    likely_mark_columns,
    other_mark_columns,
)
from app.sources.suggest.outside_subtotals import checked_against_subtotals
from app.sources.suggest.recent_rows import Column
from app.sources.suggest.row_patterns import RowPatterns
from app.sources.suggest.targets import Target

_MOST_OTHER_COLUMNS = 5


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
    ticket_totals: Sequence[Column],
    targets: Sequence[Target],
) -> ExportReading:
    patterns = RowPatterns(items, amounts[0])
    codes = code_choices(patterns, settings)
    codes = checked_against_subtotals(codes, amounts[0], ticket_totals, items)

    def choices_with(columns: Sequence[Marked]) -> list[Choice]:
        return [*mark_choices(columns, patterns, settings), *codes]

    columns = likely = likely_mark_columns(kind, settings, items, patterns.negative)
    fit = find_fit(items, amounts, choices_with(likely), targets)

    days = set(items.rows.days)
    has_closes = any(len(days & target.figures.keys()) >= FEWEST_EXACT_DAYS for target in targets)
    if has_closes and not (fit and fit.is_perfect):
        # A column that looked like nothing may explain the rest. Each item's code has been tried,
        # and those are most of a search's cost.
        found = zip(fit.choices, fit.meanings, strict=True) if fit else ()
        left_out = {choice for choice, meaning in found if meaning == "skip"}
        codes = [c for c in codes if not c.looks_like_goods or c in left_out or len(c.options) == 1]
        taken = {*(marked.column for marked in likely), *(amount.column for amount in amounts)}
        others = other_mark_columns(kind, items, taken)[:_MOST_OTHER_COLUMNS]
        for other in others:
            tried = find_fit(items, amounts, choices_with([*likely, other]), targets[:2])
            if tried and _is_better(tried, fit, other):
                fit, columns = tried, [*likely, other]
                if fit.is_perfect:
                    break
        if fit is None:
            # Something is amiss, so a column of codes such as RTN2 is worth a question.
            columns = [*likely, *filter(has_telling_values, others)]

    if fit is None:
        decisions = [decide_by_export(c, closes_disagree=has_closes) for c in choices_with(columns)]
        return ExportReading(amounts[0], columns, decisions, None)
    decisions = [decide_by_closes(fit, n, patterns) for n in range(len(fit.choices))]
    return ExportReading(fit.amount, columns, decisions, fit)


def _is_better(tried: Fit, fit: Fit | None, added: Marked) -> bool:
    # Among a category's many values, one may explain a single day's difference by chance.
    gain = 2 if added.words.is_descriptive else 1
    return tried.score.exact >= (fit.score.exact if fit else tried.days // 2) + gain
