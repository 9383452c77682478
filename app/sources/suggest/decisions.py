"""Which of a choice's meanings is proposed, if any is sure enough."""

from dataclasses import dataclass

from app.core.settings import Mark
from app.sources.suggest.choices import Choice, Subject
from app.sources.suggest.fit import Fit
from app.sources.suggest.row_patterns import RowPatterns

LEFT_OUT = {"skip", "skip_ticket"}


@dataclass(frozen=True)
class Decision:
    choice: Choice
    # None if nothing tells.
    meaning: Mark | None
    reason: str = ""


def decide_by_export(choice: Choice, *, closes_disagree: bool) -> Decision:
    """Where the closes disagree with every reading, lines such as gift cards may be the reason."""
    is_suspect = closes_disagree and choice.depends_on_register
    is_sure = len(choice.options) == 1 or (bool(choice.reason) and not is_suspect)
    return Decision(choice, choice.options[0] if is_sure else None, choice.reason)


def decide_by_closes(fit: Fit, number: int, patterns: RowPatterns) -> Decision:
    choice, standing = fit.choices[number], fit.standing[number]
    likeliest = decide_by_export(choice, closes_disagree=False)
    if likeliest.meaning in standing:
        was_tested = len(standing) < len(choice.options) and not choice.looks_like_goods
        reason = f"{choice.reason} {fit.reason}" if was_tested else choice.reason
        return Decision(choice, likeliest.meaning, reason)
    if len(standing) == 1 or LEFT_OUT.issuperset(standing):
        return Decision(choice, standing[0], fit.reason)
    if choice.subject is Subject.MARK and "skip" in standing:
        if _are_left_out_anyway(choice, fit):
            return Decision(choice, "skip", "These lines are left out in any case.")
        # They are no part of the figure. But returns are no part of a gross figure either.
        may_be_returns = patterns.have_codes(choice.rows) and not _signs_returns(fit, patterns)
        if "count" not in standing and not may_be_returns:
            return Decision(choice, "skip", f"{fit.reason} Nothing suggests that they are returns.")
    quantities = patterns.items.quantities
    if set(standing) == {"count", "return"} and all(quantities[n] < 0 for n in choice.rows):
        return Decision(choice, "count", fit.reason)
    return Decision(choice, None)


def _are_left_out_anyway(choice: Choice, fit: Fit) -> bool:
    others = zip(fit.choices, fit.meanings, strict=True)
    left_out = (c.rows for c, meaning in others if meaning in LEFT_OUT and c is not choice)
    return set[int]().union(*left_out).issuperset(choice.rows)


def _signs_returns(fit: Fit, patterns: RowPatterns) -> bool:
    """A register that writes some returns with a minus sign writes them all so."""
    items = patterns.items
    reversals = {n for choice in fit.choices if choice.reverses for n in choice.rows}
    # A coupon is negative too, but it has no negative quantity, and its code comes back.
    returned = [n for n in patterns.negative - reversals if items.code.texts[n]]
    codes = {items.code.texts[n] for n in returned}
    return any(items.quantities[n] < 0 for n in returned) or 2 * len(codes) > len(returned) > 3
