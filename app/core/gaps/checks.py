"""The server's answers for one data type, as a history from which its growth can be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import groupby

# Checks are kept for this many days on which the PC was on.
KEPT_DAYS = 28
# Up to this, a time before the last check's is the end of daylight saving time, or a correction.
_CLOCKS_GO_BACK = timedelta(hours=2)


@dataclass(frozen=True, slots=True)
class Coverage:
    """One answer. None is a value that the server did not give."""

    count: int | None
    oldest: date | None = None
    newest: date | None = None  # told for closes only


@dataclass(frozen=True, slots=True)
class OwnRows:
    """How many rows this app has put on the server, for each day."""

    # Every day that the server has accepted. Some may have replaced the other program's rows.
    accepted: Mapping[date, int] = field(default_factory=dict)
    # Those that were known to be missing, so that each row added to the count.
    added: Mapping[date, int] = field(default_factory=dict)
    # Missing days that were posted and never confirmed. The server may have them, or not.
    unconfirmed: Mapping[date, int] = field(default_factory=dict)

    def until(self, later: "OwnRows") -> "OwnRows":
        """For an answer that the server gave at some moment between the two."""
        meanwhile = {day: later.added[day] for day in later.added.keys() - self.added.keys()}
        return replace(self, unconfirmed={**self.unconfirmed, **later.unconfirmed, **meanwhile})


@dataclass(frozen=True, slots=True)
class Check:
    at: datetime
    count: int | None
    oldest: date | None
    newest: date | None
    # The count less the rows that this app added. An upload to a day that was not known to be
    # missing stays in this figure, and so ends a proof just as the other program's would.
    others: int | None
    # Nothing has arrived since the last count but this app's own rows and, at most, the close
    # that `newest` names.
    quiet: bool

    @property
    def added(self) -> int | None:
        """The rows that this app had added by then."""
        return None if self.count is None or self.others is None else self.count - self.others


def with_answer(
    history: Sequence[Check], at: datetime, answer: Coverage, own: OwnRows
) -> list[Check]:
    """The history with one more check, and without those that no longer tell anything."""
    answer = _believable(answer, history, own, at.date())
    if history and at <= history[-1].at:
        if history[-1].at - at > _CLOCKS_GO_BACK:
            history = [check for check in history if check.at < at]
        else:
            at = history[-1].at + timedelta.resolution
    check = _new_check(history, at, answer, own)
    if history and history[-1].at.date() != at.date():
        return _without_expired([*history, check])
    return [*history[:-1], check] if _supersedes_last(history, check) else [*history, check]


def _believable(answer: Coverage, history: Sequence[Check], own: OwnRows, today: date) -> Coverage:
    """Drops each value that needs the server to have deleted rows, or to know the future."""
    count, oldest, newest = answer.count, answer.oldest, answer.newest
    most_rows = next((check.count for check in reversed(history) if check.count is not None), 0)
    first_day = next((check.oldest for check in reversed(history) if check.oldest), date.max)
    last_day = next((check.newest for check in reversed(history) if check.newest), date.min)
    # An empty server proves every day missing, so it is believed only of one that always was.
    has_rows = bool(own.accepted or oldest or newest or (history and history[-1].count != 0))
    return Coverage(
        count if count is not None and count >= max(most_rows, has_rows) else None,
        oldest if oldest and oldest <= min(first_day, today) else None,
        newest if newest and last_day <= newest <= today else None,
    )


def _new_check(history: Sequence[Check], at: datetime, answer: Coverage, own: OwnRows) -> Check:
    if answer.count is None:
        return Check(at, None, answer.oldest, answer.newest, None, quiet=False)
    others, quiet = answer.count - sum(own.added.values()), False
    before = next((check for check in reversed(history) if check.others is not None), None)
    if before and before.others is not None:
        newest_is_own = answer.newest in own.added or answer.newest in own.unconfirmed
        named = int(not newest_is_own and _has_newer_close(before, answer))
        unexplained = others - before.others - named
        quiet = _is_sum_of_some(unexplained, own.unconfirmed)
        if quiet:
            others -= unexplained
    return Check(at, answer.count, answer.oldest, answer.newest, others, quiet)


def _has_newer_close(before: Check, answer: Coverage) -> bool:
    if answer.newest is None:
        return False
    return before.count == 0 or (before.newest is not None and answer.newest > before.newest)


def _is_sum_of_some(rows: int, unconfirmed: Mapping[date, int]) -> bool:
    """Whether some of the unconfirmed days, or none, add up to exactly this many rows."""
    # Bit n is set if some of the days so far add up to n.
    sums = 1
    for size in unconfirmed.values():
        sums |= sums << size
    return rows >= 0 and bool(sums >> rows & 1)


def _supersedes_last(history: Sequence[Check], check: Check) -> bool:
    """Of a day's run of equal answers, only the first and the latest tell anything."""
    if len(history) < 2 or history[-2].at.date() != check.at.date():
        return False
    first, last = history[-2:]
    return _answer(first) == _answer(last) == _answer(check)


def _answer(check: Check) -> tuple[object, ...]:
    return check.count, check.oldest, check.newest, check.others


def by_day(history: Sequence[Check]) -> dict[date, list[Check]]:
    """The checks that have a count."""
    counted = (check for check in history if check.others is not None)
    return {day: list(checks) for day, checks in groupby(counted, lambda check: check.at.date())}


def _without_expired(history: list[Check]) -> list[Check]:
    """Keeps the last KEPT_DAYS days.

    If the count has stood still since before them, the check at which it stopped is kept too: it
    is the baseline of every proof since.
    """
    days = sorted({check.at.date() for check in history})
    if len(days) <= KEPT_DAYS:
        return history
    kept = next(n for n, check in enumerate(history) if check.at.date() >= days[-KEPT_DAYS])
    start = kept
    while start and history[start].quiet and history[start - 1].others == history[start].others:
        start -= 1
    return history[kept:] if start == kept else [history[start], *history[kept:]]
