"""Which days the server is proved to lack, for one data type.

The proof rests on two facts: the server never deletes a row, and it has no rows for a day before
the store trades on it.

Call a check *quiet* if the count has grown, since the check before, by nothing but the rows that
this app added and, for closes, the one close that the new `newestDate` names. Take the latest
check, and go back through the quiet ones to the check that they follow. That is the *quiet run*.
Every row that arrived during it is accounted for. So a day that was absent at any check of the
run is absent now, unless this app has sent it or a `newestDate` has named it.

A day was absent at a check if any of these holds:

1. It is older than the check's oldest date.
2. It is a close, and newer than the check's newest date.
3. Every row on the server was this app's.
4. The check is a *baseline* for the day: it was made before the day's rows could be there.

Nothing here depends on how many rows the other program sends for a day. One row of unexplained
growth starts a new run, and ends every proof that the old one gave. So does a count that grew by
less than this app added.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time

from app.core.gaps.checks import Check
from app.core.gaps.habit import NOON


def quiet_run(history: Sequence[Check]) -> list[Check]:
    """Oldest first. A check with no count is in no run but its own."""
    if history[-1].others is None:
        return [history[-1]]
    run = []
    for check in reversed(history):
        if check.others is not None:
            run.append(check)
            if not check.quiet:
                break
    return run[::-1]


def proved_missing(
    history: Sequence[Check],
    unsent: Iterable[date],
    *,
    accepted_rows: int,
    first_times: Mapping[date, time],
    once_a_day: bool,
) -> set[date]:
    """Those of the days, none of which this app has sent, that the server lacks at the last check.

    `once_a_day` says that the count does not grow while the store trades.
    """
    run = quiet_run(history)
    start = run[0].at
    all_rows_are_own = run[0].others == 0 or history[-1].count == accepted_rows
    oldest = max((check.oldest for check in run if check.oldest), default=date.min)
    named = {check.newest for check in run if check.newest}
    newest = min(named, default=date.max)

    def was_absent(day: date) -> bool:
        if day < oldest or day > newest or all_rows_are_own:
            return True
        # A check with no count cannot show that nothing has arrived.
        if run[0].others is None or day < start.date():
            return False
        if day > start.date():
            return True
        return _is_baseline(start, history, first_times.get(day), once_a_day)

    return {day for day in unsent if day not in named and was_absent(day)}


def _is_baseline(
    at: datetime, history: Sequence[Check], first_line: time | None, once_a_day: bool
) -> bool:
    """Whether a check was made before any rows of its own day could be on the server."""
    if once_a_day and at.time() < NOON:
        return True
    if first_line is not None:
        return at.time() < first_line
    first_check = next(check.at for check in history if check.at.date() == at.date())
    return at == first_check and at.time() < NOON
