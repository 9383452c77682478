"""Which days may be missing, by comparing the count's growth with the store's own rows.

These are estimates, because the other program's rows need not match ours in number. They decide
what a person is asked, and never what is sent unasked.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from itertools import combinations, pairwise
from math import sqrt
from statistics import median

from app.core.clock import days_between
from app.core.gaps.checks import Check, by_day
from app.core.gaps.habit import MORNING_OVER, NOON, Habit

# The other program may send this many rows a day more or fewer than this app would.
FEW_ROWS = 5
# A program that uploads once a day has not sent today's rows by then.
_BEFORE_CLOSING = time(15)
_SPANS_TO_LEARN_FROM = 5
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Span:
    """The days between two checks, and the rows that the other program added for them."""

    days: Sequence[date]
    gained: int


@dataclass(frozen=True, slots=True)
class Fit:
    """How the other program's rows compare with ours on days when it works."""

    ratio: float = 1
    # By how many rows one day's growth may differ without meaning anything.
    slack: float = 0
    # A PC that starts late finds some of the day's rows there, which fall in the span before.
    rows_come_early: bool = False
    is_measured: bool = False
    # By how many rows a span of any length may be out.
    cut_error: int = 0

    def slack_over(self, days: int) -> float:
        """Scatter partly cancels out over several days. A bias that is not yet measured adds up."""
        return self.cut_error + self.slack * (sqrt(days) if self.is_measured else days)


def without_falls(history: Sequence[Check]) -> list[Check]:
    """`others` falls when this app's rows add less than it thought. That is no loss of theirs."""
    steady, lost, last = [], 0, None
    for check in history:
        if check.others is None:
            steady.append(check)
            continue
        lost += 0 if last is None else max(last - check.others, 0)
        last = check.others
        steady.append(replace(check, others=check.others + lost) if lost else check)
    return steady


def spans_by_time(history: Sequence[Check], habit: Habit) -> list[Span]:
    """Cuts the history once a day, where the days before should be there and that day not yet."""
    cuts = {}
    for day, checks in by_day(history).items():
        if habit.as_it_sells:
            # The very first check may have come after most of its day's rows.
            began_midway = checks[0] is history[0] and checks[0].others != checks[-1].others
            usable = [check for check in checks[:1] if check.at.time() < NOON and not began_midway]
        elif checks[-1].at.time() >= (habit.done_by or MORNING_OVER):
            usable = [check for check in checks if check.at.time() < _BEFORE_CLOSING]
        else:
            continue
        if usable:
            cuts[day] = usable[-1].others or 0
    return _spans(cuts)


def spans_by_newest(history: Sequence[Check]) -> list[Span]:
    """For closes, each newest date is a cut, and an exact one."""
    return _spans({c.newest + _DAY: c.others for c in history if c.newest and c.others is not None})


def _spans(cuts: Mapping[date, int]) -> list[Span]:
    return [
        Span(days_between(first, after - _DAY), cuts[after] - cuts[first])
        for first, after in pairwise(sorted(cuts))
    ]


def fit_of(spans: Iterable[Span], rows: Mapping[date, int], habit: Habit) -> Fit:
    pairs = [(span.gained, sum(rows.get(day, 0) for day in span.days)) for span in spans]
    pairs = [(gained, ours) for gained, ours in pairs if gained > 0 and ours > 0]
    if pairs and not (habit.as_it_sells or habit.once_a_day):
        # Until the habit is known, a cut may fall in the middle of a day's uploads.
        return Fit(slack=FEW_ROWS, cut_error=max(rows.values()))
    if len(pairs) < _SPANS_TO_LEARN_FROM:
        return Fit(1, FEW_ROWS, habit.as_it_sells)
    ratio = median(gained / ours for gained, ours in pairs)
    scatter = median(abs(gained - ours * ratio) for gained, ours in pairs)
    return Fit(ratio, max(FEW_ROWS, 3 * scatter), habit.as_it_sells, is_measured=True)


def short_days(
    spans: Sequence[Span],
    rows: Mapping[date, int],
    fit: Fit,
    *,
    doubted: Set[date],
    sent: Set[date],
    uncounted: Set[date],
) -> set[date]:
    """The days of each span that grew by too little, unless later growth has made up for it.

    `rows` has the days that the other program should have sent. There is other evidence against
    the `doubted` days, so for them a shortfall need not exceed the slack. The store traded on the
    `uncounted` days, but their rows are unknown here.
    """
    shortfalls: list[_Shortfall] = []
    spare = 0.0
    for span in spans:
        expected = {day: rows[day] * fit.ratio for day in span.days if rows.get(day)}
        short = sum(expected.values()) - span.gained
        slack = fit.slack_over(max(len(expected), 1))
        early, spare = spare if fit.rows_come_early else 0, 0
        # Rows of an earlier gap may have been back-filled in this span, and stand in for its own.
        gaps = [earlier for earlier in shortfalls if earlier.short > earlier.slack]
        if short > 0:
            short = max(short - early, 0)
            shortfalls.append(_Shortfall(expected, short, slack, gaps if short > slack else []))
        elif -short > slack and uncounted.isdisjoint(span.days):
            # Days that a person sent from here account for extra rows first.
            extra = _make_up([s for s in shortfalls if not sent.isdisjoint(s.expected)], -short)
            if extra <= slack or _is_back_fill(shortfalls, extra, slack):
                continue
            if extra > sum(gap.short for gap in gaps):
                spare = _make_up(shortfalls, extra)
            else:
                shortfalls.append(_Shortfall(expected, -extra, slack, gaps))
    return {day for shortfall in shortfalls for day in shortfall.days(doubted)}


@dataclass(slots=True)
class _Shortfall:
    expected: Mapping[date, float]
    short: float
    slack: float
    # Earlier gaps whose rows may be among this span's. It may be short by that much more.
    hidden_by: Sequence["_Shortfall"] = ()

    def days(self, doubted: Set[date]) -> list[date]:
        """A day is cleared if over half of its rows must have arrived."""
        short = self.short + sum(gap.short for gap in self.hidden_by)
        return [
            day
            for day, rows in self.expected.items()
            if short >= rows / 2 and (short > self.slack or day in doubted)
        ]


def _is_back_fill(shortfalls: Sequence[_Shortfall], extra: float, slack: float) -> bool:
    """Whether the extra rows are just those that some gaps in a row lack. If so, it ends them.

    A back-fill brings whole days, so extra rows that match no gap do not tell which one is filled.
    """
    gaps = [shortfall for shortfall in shortfalls if shortfall.short > 0]
    runs = [gaps[first:after] for first, after in combinations(range(len(gaps) + 1), 2)]

    def difference(run: Sequence[_Shortfall]) -> float:
        return abs(sum(gap.short for gap in run) - extra)

    # Of runs that match equally well, the latest.
    best = min(reversed(runs), key=difference, default=None)
    if best is None or difference(best) > slack + max(gap.slack for gap in best):
        return False
    for gap in best:
        gap.short = 0
    return True


def _make_up(shortfalls: Sequence[_Shortfall], extra: float) -> float:
    """Puts extra rows toward the shortfalls, the latest first. Returns those that are left over."""
    for shortfall in reversed(shortfalls):
        filled = min(extra, max(shortfall.short, 0))
        shortfall.short -= filled
        extra -= filled
    return extra
