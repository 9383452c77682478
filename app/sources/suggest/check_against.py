"""Which figure of the close should vouch for each day."""

from app.core import reconcile
from app.core.reconcile import Agreement, History, Measure
from app.core.settings import LineSettings
from app.core.text import plain
from app.sources.suggest.close_fields import shortest_name
from app.sources.suggest.draft import Draft
from app.sources.suggest.targets import figures_by_name, targets_of

_BEST_FIRST = (Measure.VALUE, Measure.COST, Measure.GROSS, Measure.ITEMS)


def propose_check_against(draft: Draft[LineSettings], history: History) -> Agreement | None:
    """Returns how the recent days fare against the figure that is set, or else the best one."""
    kind, chosen = draft.kind, draft.given.check_against
    if chosen == "" or not history:
        return None
    if chosen:
        return reconcile.best_agreement(kind, chosen, history)
    closes = {day: close for day, (_, close) in history.items()}
    likeliest = [target.name for target in targets_of(kind, closes, None) if target.name]
    names = dict.fromkeys([*likeliest, *figures_by_name(closes)])
    tried = [reconcile.best_agreement(kind, shortest_name(name, closes), history) for name in names]
    best = max((a for a in tried if 2 * a.agreeing > len(a.days)), key=_merit, default=None)
    if best and best.is_reliable:
        figure = best.standard.figure
        why = f"{plain(figure, 60)} agrees on {best.agreeing} of {len(best.days)} days."
        draft.propose(("check_against",), figure, why)
    return best


def _merit(agreement: Agreement) -> tuple[bool, int, int]:
    measure = _BEST_FIRST.index(agreement.standard.measure)
    # Within a cent an item: prices are rounded on their way to the server.
    equal = sum(
        abs(day.ours - day.register) * 2000 <= abs(day.register) for day in agreement.days.values()
    )
    return agreement.is_reliable, -measure, equal
