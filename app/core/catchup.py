"""What to send unasked, judged from the little that the server tells: dates and counts.

Only days that the server evidently lacks are sent, because another program may have sent richer
rows. Anything less certain is a suspicion, which a person decides on.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby

from app.core.readings import DataType

LOOKBACK = timedelta(days=365)
# Another program may still be sending today and yesterday.
SETTLED = timedelta(days=2)
_DAY = timedelta(days=1)
_CLOSE = DataType.DAILY_CLOSE


@dataclass(frozen=True, slots=True)
class Coverage:
    count: int
    oldest: date | None = None
    newest: date | None = None  # told for closes only


@dataclass(frozen=True, slots=True)
class Check:
    at: float
    day: date
    coverage: dict[DataType, Coverage]


@dataclass(frozen=True, slots=True)
class Accepted:
    """A day that this app has sent."""

    first_at: float
    records: int
    # Whether the server had nothing for the day until then.
    lacking: bool


@dataclass(frozen=True, slots=True)
class Suspicion:
    kind: DataType
    days: tuple[date, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class Plan:
    send: dict[DataType, list[date]]
    suspicions: list[Suspicion]


@dataclass(frozen=True, slots=True)
class Evidence:
    """`checks` is oldest first, and ends with the present one."""

    checks: Sequence[Check]
    local: Mapping[DataType, Set[date]]
    accepted: Mapping[DataType, Mapping[date, Accepted]]
    # How many records the store's data makes for some days. It reads them, so it is used last.
    records: Callable[[DataType, Collection[date]], int]
    # Sending closes moves the server's newest one. A type that could not be read at the time is
    # judged later, from where the newest close then stood.
    unjudged_after: Mapping[DataType, date] = field(default_factory=dict)

    @property
    def now(self) -> Check:
        return self.checks[-1]

    def newest_close(self, kind: DataType) -> date | None:
        return self.unjudged_after.get(kind) or self.now.coverage[_CLOSE].newest

    def unsent(
        self, kind: DataType, first: date, last: date, among: DataType | None = None
    ) -> list[date]:
        """As `foreign`, within the days that may be sent unasked."""
        first, last = max(first, self.now.day - LOOKBACK), min(last, self.now.day - SETTLED)
        return self.foreign(kind, first, last, among)

    def foreign(
        self, kind: DataType, first: date, last: date, among: DataType | None = None
    ) -> list[date]:
        """Local days in a span (of the type `among`, if given) that this app has never sent."""
        own = self.accepted.get(kind, {})
        local = self.local.get(among or kind, ())
        return sorted(day for day in local if first <= day <= last and day not in own)


def plan(evidence: Evidence) -> Plan:
    send: dict[DataType, list[date]] = {}
    suspicions: list[Suspicion] = []
    for kind in evidence.local:
        coverage = evidence.now.coverage[kind]
        if coverage.count == 0:
            send[kind] = evidence.unsent(kind, date.min, date.max)
            continue
        older = evidence.unsent(kind, date.min, coverage.oldest - _DAY) if coverage.oldest else []
        newer, doubted = _newer(evidence, kind)
        send[kind] = sorted({*older, *newer})
        if doubted:
            reason = f"BuyerKiosk may lack some of the {kind} for these days."
            suspicions.append(Suspicion(kind, tuple(doubted), reason))
        if kind is _CLOSE:
            suspicions += _close_holes(evidence)
        else:
            suspicions += _standstills(evidence, kind, {*send[kind], *doubted})
    return Plan(send, suspicions)


def _newer(evidence: Evidence, kind: DataType) -> tuple[list[date], list[date]]:
    """Of the days after the server's newest close: those to send, and those only to suspect."""
    newest = evidence.newest_close(kind)
    if newest is None or not evidence.local[kind]:
        return [], []
    days = evidence.unsent(kind, newest + _DAY, date.max)
    if kind is _CLOSE:
        return days, []
    # A close whose sales are not exported yet still counts, so that they go when they turn up.
    closed = evidence.unsent(kind, newest + _DAY, date.max, among=_CLOSE)
    if not days and not closed:
        return [], []
    base = _base(evidence, kind, newest)
    least, most = _sent_by_others(evidence, kind, newest, base)
    if most <= 0 or most < evidence.records(kind, days[:1]) / 2:
        # With no count to compare, a missing close is the only sign that a day is missing.
        sure = closed if base is evidence.now else sorted({*days, *closed})
        return sure, [day for day in days if day not in sure]
    return [], days if least < evidence.records(kind, days) * 0.9 else []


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
    """Bounds on how many records another program has sent for days after the newest close."""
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
    # A day that this app sent added its records, unless it only overwrote another program's.
    added = sum(s.records for day, s in own.items() if s.lacking or base.day <= day <= newest)
    return growth - sum(sent.records for sent in own.values()), growth - added


def _close_holes(evidence: Evidence) -> Iterator[Suspicion]:
    """Where the server's count of closes fell behind this PC's, and has not caught up."""
    spans = [
        (coverage.oldest, coverage.newest, coverage.count)
        for check in evidence.checks
        if (coverage := check.coverage[_CLOSE]).oldest and coverage.newest
    ]
    local = evidence.local[_CLOSE]
    short = [0] + [sum(first <= day <= last for day in local) - n for first, last, n in spans]
    for step, (first, last, _) in enumerate(spans):
        missing = min(short[step + 1 :]) - short[step]
        if missing <= 0:
            continue
        days = evidence.unsent(_CLOSE, first + _DAY, last - _DAY)
        if step:
            known_first, known_last, _ = spans[step - 1]
            days = [day for day in days if not known_first <= day <= known_last]
        if days:
            reason = f"BuyerKiosk has {missing:,} fewer daily closes than this PC for these days."
            yield Suspicion(_CLOSE, tuple(days), reason)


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
