"""Where each day stands on the server: the proof first, and then the estimates."""

from collections.abc import Mapping, Sequence, Set
from datetime import date, time, timedelta
from statistics import median_low

from app.core.gaps.evidence import LOOKBACK, Evidence, Standing
from app.core.gaps.habit import MORNING_OVER, last_late_day
from app.core.gaps.shortfalls import FEW_ROWS, Fit, fit_of, short_days
from app.core.readings import DataType

Standings = dict[date, Standing]
# None takes back what an earlier check found.
_Estimates = dict[date, Standing | None]
_SALES, _CLOSE = DataType.SALES, DataType.DAILY_CLOSE
# Before any growth has been seen, the other program's rows may differ from ours by this share.
_UNKNOWN_FIT = 0.1
_REJUDGED_FOR = timedelta(days=14)


def judge(evidence: Mapping[DataType, Evidence]) -> dict[DataType, Standings]:
    """The standing of each day that has one. A day that this app has sent keeps the one it had."""
    trading = frozenset().union(*(one.local for one in evidence.values()))
    found: dict[DataType, Standings] = {}
    # True for a close that the server lacked, or may lack. False once it turns out to have it.
    lacking_closes: dict[date, bool] = {}
    if closes := evidence.get(_CLOSE):
        found[_CLOSE] = _standings(closes, trading, {})
        # That the server has no closes from before its oldest says nothing of sales and buys.
        oldest = closes.history[0].oldest or date.max
        lacking = {day for day in _lacking(found[_CLOSE]) if day > oldest}
        lacking_closes = {day: day in lacking for day in lacking | _lacking(closes.before)}
    for kind in evidence.keys() - {_CLOSE}:
        found[kind] = _standings(evidence[kind], trading, lacking_closes)
    return found


def _lacking(standings: Mapping[date, Standing]) -> Set[date]:
    return {day for day, standing in standings.items() if standing is not Standing.THERE}


def _standings(
    evidence: Evidence, trading: Set[date], lacking_closes: Mapping[date, bool]
) -> Standings:
    proved = evidence.proved(evidence.local | evidence.awaited)
    late = last_late_day(evidence.habit, evidence.history, trading)
    # A day on which the store traded had sales, whether or not they have been exported.
    lacked = _lacking(evidence.before) & (trading if evidence.kind is _SALES else evidence.local)
    # The days for which the other program's rows should be in the count.
    expected = (evidence.local | lacked) - evidence.added - proved

    # Each line overrules those before it. A proof that has ended is still evidence.
    found: _Estimates = dict.fromkeys(lacked, Standing.MAYBE)
    if evidence.kind is _CLOSE:
        found |= _closes(evidence, expected, trading)
    else:
        found |= _unwatched_lines(evidence, expected, lacking_closes)
        doubted = lacked | {day for day, lacking in lacking_closes.items() if lacking}
        found |= _lines(evidence, expected, trading, doubted)
    found |= dict.fromkeys(_settled_doubts(evidence) & expected, Standing.MAYBE)
    found |= {day: Standing.MISSING if day <= late else None for day in proved}

    merged = {
        **evidence.before,
        **{day: found[day] for day in found.keys() - evidence.own.accepted.keys()},
    }
    first = evidence.today - LOOKBACK
    return {day: standing for day, standing in merged.items() if standing and day >= first}


def _settled_doubts(evidence: Evidence) -> Set[date]:
    """Days that were in doubt for two weeks, and now stay so.

    Old checks are dropped one by one. Judged again without the checks that cast doubt on it, such
    a day could look whole.
    """
    if evidence.has_first_check:
        return set()
    last = evidence.today - _REJUDGED_FOR
    return {d for d, was in evidence.before.items() if was is Standing.MAYBE and d < last}


def _closes(evidence: Evidence, expected: Set[date], trading: Set[date]) -> _Estimates:
    """A day has one close, whoever sends it, so the counts are exact."""
    first = evidence.first_span
    spans = [first, *evidence.spans] if first else evidence.spans
    rows = {day: 1 for span in spans for day in span.days if day in expected}
    uncounted = trading - evidence.local
    short = short_days(
        spans, rows, Fit(), doubted=set(), sent=evidence.own.accepted.keys(), uncounted=uncounted
    )
    found = _verdicts(rows.keys(), short)
    if first and not evidence.has_whole_history:
        # The count includes closes from before the source's first, which may hide a gap.
        found |= {day: None for day in first.days if day in rows and day not in short}
    named = {day for check in evidence.history for day in (check.oldest, check.newest) if day}
    return found | dict.fromkeys(named, Standing.THERE)


def _lines(
    evidence: Evidence, expected: Set[date], trading: Set[date], doubted: Set[date]
) -> _Estimates:
    if not evidence.sizes:
        return {}
    days = [day for span in evidence.spans for day in span.days if day in expected]
    # A day that cannot be read is taken to be an ordinary one.
    usual = median_low(evidence.sizes.values())
    rows = {day: evidence.sizes.get(day, usual).records for day in days}
    # A store can trade without buying.
    uncounted = trading - evidence.local - expected if evidence.kind is _SALES else set()
    fit = fit_of(evidence.spans, rows, evidence.habit)
    short = short_days(
        evidence.spans,
        rows,
        fit,
        doubted=doubted,
        sent=evidence.own.accepted.keys(),
        uncounted=uncounted,
    )
    return _verdicts(rows.keys(), short)


def _verdicts(days: Set[date], short: Set[date]) -> _Estimates:
    return {day: Standing.MAYBE if day in short else Standing.THERE for day in days}


def _unwatched_lines(
    evidence: Evidence, expected: Set[date], lacking_closes: Mapping[date, bool]
) -> _Estimates:
    """The days before the first span. There is only the whole count to go by, and their closes."""
    first = evidence.history[0]
    if not evidence.has_first_check or first.oldest is None:
        return {}
    watched_from = evidence.spans[0].days[0] if evidence.spans else evidence.today
    days = sorted(day for day in expected if first.oldest <= day < watched_from)
    earlier = [day for day in days if day < first.at.date()]
    found: _Estimates = {}
    after_a_gap = False
    for day in days:
        # With no habit known, the latest closes may only have been sent ahead of the other program.
        recent = not earlier or day >= earlier[-1]
        excused = recent and not after_a_gap and _may_have_followed(evidence, day)
        after_a_gap = lacking_closes.get(day, False) and not excused
        if after_a_gap:
            found[day] = Standing.MAYBE
        elif lacking_closes.get(day) is False:
            found[day] = None
    return found | _by_whole_count(evidence, earlier, doubted={day for day in found if found[day]})


def _may_have_followed(evidence: Evidence, day: date) -> bool:
    """Whether the day's rows may have arrived after the first check, or may yet."""
    due = time.min if evidence.habit.as_it_sells else MORNING_OVER
    later = [c for c in evidence.history if c.at.date() > day and c.at.time() >= due]
    return not later or later[0].others != evidence.history[0].others


def _by_whole_count(evidence: Evidence, days: Sequence[date], doubted: Set[date]) -> _Estimates:
    """What the first check's count says of the days before it."""
    count, sizes = evidence.history[0].others, evidence.sizes
    if count is None or not evidence.has_whole_history or not sizes.keys() >= set(days):
        return {}
    undoubted = [day for day in days if day not in doubted]
    for there in (days, undoubted):
        if count in (sum(sizes[day].records for day in there), sum(sizes[d].lines for d in there)):
            return dict.fromkeys(there, Standing.THERE)
    # The last day may be still to come, and a small difference each day adds up over a year.
    due = sum(sizes[day].records for day in undoubted if day != days[-1])
    slack = max(FEW_ROWS * len(days), _UNKNOWN_FIT * due)
    return dict.fromkeys(days, Standing.MAYBE) if count < due - slack else {}
