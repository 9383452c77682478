"""The earliest day that BuyerKiosk may ask for. Once told, it cannot be told otherwise."""

from collections.abc import Mapping
from datetime import date

from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome, State
from app.core.readings import FIRST_REAL_DAY, DataType, Survey
from app.core.text import day_text


def decide_boundary(
    surveys: Mapping[DataType, Survey], today: date, confirmed: str | None = None
) -> date | Outcome:
    """The date to report, or why none is. `confirmed` is the digest of a hold that was lifted."""
    for survey in surveys.values():
        if survey.problems:
            return Outcome(State.WAITING, survey.problems[0])

    def oldest(*kinds: DataType) -> date | None:
        days = (day for kind in kinds if kind in surveys for day in surveys[kind].days)
        return min((day for day in days if FIRST_REAL_DAY <= day <= today), default=None)

    closes, lines = oldest(DataType.DAILY_CLOSE), oldest(DataType.SALES, DataType.BUYS)
    if closes is None or lines is None:
        return closes or lines or Outcome(State.NO_DATA)
    later = max(closes, lines)
    needs_confirming = abs(closes - lines).days > 30 and (today - later).days < 365
    if not needs_confirming or confirmed == later.isoformat():
        return later
    problem = Problem(
        Cause.UNCONFIRMED_BOUNDARY,
        f"Daily closes go back to {day_text(closes)}, and sales and buys to {day_text(lines)}.",
        f"If you confirm, BuyerKiosk never again asks for a day before {day_text(later)}. "
        "If older exports exist, put them back first.",
    )
    return Outcome(State.HELD, problem, digest=later.isoformat())


def chosen_boundary(chosen: date, today: date) -> date | Outcome:
    if FIRST_REAL_DAY <= chosen <= today:
        return chosen
    title = f"The earliest date is set to {chosen}, which cannot be the store's first day."
    return Outcome(State.HELD, Problem(Cause.SETTINGS, title, "Correct it in Settings."))
