"""What to send unasked, judged from the little that the server tells: dates and counts.

Only days that the server evidently lacks are sent, because another program may have sent richer
rows. Anything less certain is a suspicion, which a person decides on.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from app.core.evidence import SETTLED, Check, Coverage, Evidence
from app.core.readings import DataType

_DAY = timedelta(days=1)
_CLOSE = DataType.DAILY_CLOSE
# How much busier than the mean a run of days may have been.
_BUSY = 1.5


@dataclass(frozen=True, slots=True)
class Suspicion:
    kind: DataType
    days: tuple[date, ...]
    reason: str
    # How many of the days are missing, where that is known.
    missing: int = 0


@dataclass(frozen=True, slots=True)
class Plan:
    send: dict[DataType, list[date]]
    suspicions: list[Suspicion]


def plan(evidence: Evidence) -> Plan:
    send: dict[DataType, list[date]] = {}
    suspicions: list[Suspicion] = []
    for kind in evidence.local:
        coverage = evidence.now.coverage[kind]
        if coverage.count == 0:
            send[kind] = evidence.wanted(kind, date.min, date.max)
            continue
        older = evidence.wanted(kind, date.min, coverage.oldest - _DAY) if coverage.oldest else []
        newer, doubted = _newer(evidence, kind)
        send[kind] = sorted({*older, *newer})
        if doubted:
            reason = f"BuyerKiosk may lack some of the {kind} for these days."
            suspicions.append(Suspicion(kind, tuple(doubted), reason))
        if kind is _CLOSE:
            suspicions += _close_holes(evidence, {*send[kind]})
        else:
            suspicions += _standstills(evidence, kind, {*send[kind], *doubted})
    return Plan(send, suspicions)


def _newer(evidence: Evidence, kind: DataType) -> tuple[list[date], list[date]]:
    """Of the days after the server's newest close: those to send, and those only to suspect."""
    newest = evidence.newest_close(kind)
    if newest is None or not evidence.local[kind]:
        return [], []
    if kind is _CLOSE:
        return evidence.wanted(kind, newest + _DAY, date.max), []
    days = evidence.unsent(kind, newest + _DAY, date.max)
    # A close whose sales are not exported yet still counts, so that they go when they turn up.
    closed = evidence.unsent(kind, newest + _DAY, date.max, among=_CLOSE)
    if not days and not closed:
        return [], []
    base = _base(evidence, kind, newest)
    # A count says nothing of the days before it. For those, a missing close is the only sign.
    counted = [day for day in days if base.day <= newest + _DAY or base.day < day]
    least, most = _sent_by_others(evidence, kind, newest, base)
    if most > 0 and most >= evidence.records(kind, days[:1]) / 2:
        return [], counted if least < evidence.records(kind, counted) * 0.9 else []
    # An older hole lowers the count, and so may hide what another program has sent since.
    hidden = _in_holes(evidence, kind, newest, base)
    if hidden and counted and most + hidden >= evidence.records(kind, counted) * 0.9:
        return [], days
    sure = sorted({*counted, *closed})
    return sure, [day for day in days if day not in sure]


def _in_holes(evidence: Evidence, kind: DataType, newest: date, base: Check) -> float:
    """At most how many records the server lacks between the base and its newest close."""
    coverage = evidence.now.coverage
    skipped = evidence.foreign(_CLOSE, newest + _DAY, coverage[_CLOSE].newest or newest)
    days = evidence.closes_short(evidence.now) - evidence.closes_short(base) - len(skipped)
    return max(days, 0) * _BUSY * coverage[kind].count / max(coverage[_CLOSE].count, 1)


def _base(evidence: Evidence, kind: DataType, newest: date) -> Check:
    """The best count that is known from before the days in question."""
    if earlier := [check for check in evidence.checks if check.day <= newest + _DAY]:
        return earlier[-1]
    oldest = evidence.now.coverage[kind].oldest
    if oldest and min(evidence.local[kind]) <= oldest:
        # The store's data reaches as far back as the server's, so the whole count can be judged.
        return Check(0, oldest, {kind: Coverage(0)})
    return evidence.checks[0]


def _sent_by_others(
    evidence: Evidence, kind: DataType, newest: date, base: Check
) -> tuple[int, int]:
    """Bounds on the records from another program for the unsent days after the newest close."""
    coverage = evidence.now.coverage[kind]
    growth = coverage.count - base.coverage[kind].count
    if growth <= 0:
        return 0, 0
    growth -= evidence.records(kind, evidence.foreign(kind, base.day, newest))
    own = {
        day: sent
        for day, sent in evidence.accepted.get(kind, {}).items()
        if sent.first_at >= base.at
    }
    # An older day that this app sent may only have overwritten what the base had counted.
    added = sum(sent.records for day, sent in own.items() if sent.lacking or base.day <= day)
    return growth - sum(sent.records for sent in own.values()), growth - added


def _close_holes(evidence: Evidence, planned: Set[date]) -> Iterator[Suspicion]:
    """Where the server's count of closes fell behind this PC's, and has not caught up."""
    spans = [
        (coverage.oldest, coverage.newest, evidence.closes_short(check))
        for check in evidence.checks
        if (coverage := check.coverage[_CLOSE]).oldest and coverage.newest
    ]
    short = [0, *(fewer for _, _, fewer in spans)]
    for step, (first, last, _) in enumerate(spans):
        missing = min(short[step + 1 :]) - short[step]
        if missing <= 0:
            continue
        days = [d for d in evidence.unsent(_CLOSE, first + _DAY, last - _DAY) if d not in planned]
        if step:
            known_first, known_last, _ = spans[step - 1]
            days = [day for day in days if not known_first <= day <= known_last]
        if days:
            reason = f"BuyerKiosk has {missing:,} fewer daily closes than this PC for these days."
            yield Suspicion(_CLOSE, tuple(days), reason, missing)


def _standstills(evidence: Evidence, kind: DataType, planned: Set[date]) -> Iterator[Suspicion]:
    """Where the server's count stood still while the store traded."""
    runs = [list(run) for _, run in groupby(evidence.checks, lambda c: c.coverage[kind].count)]
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        stood = evidence.unsent(kind, run[0].day, run[-1].day - SETTLED)
        days = [day for day in stood if day not in planned]
        if not days:
            continue
        if following:
            growth = following[0].coverage[kind].count - run[0].coverage[kind].count
            since = evidence.foreign(kind, run[0].day, following[0].day - _DAY)
            if growth >= evidence.records(kind, since) * 0.9:
                continue
        reason = f"BuyerKiosk's count of {kind} stood still while the store traded."
        yield Suspicion(kind, tuple(days), reason)
