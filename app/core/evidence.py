"""The little that the server tells of what it holds, beside what this PC has and has sent."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date, timedelta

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
    # Days that an unreadable file may hold, in a source whose other days can be read.
    unreadable: Mapping[DataType, Set[date]] = field(default_factory=dict)

    @property
    def now(self) -> Check:
        return self.checks[-1]

    def newest_close(self, kind: DataType) -> date | None:
        """The server's newest close, but for any that this app sent ahead of older ones."""
        closes, own = self.now.coverage[_CLOSE], self.accepted.get(_CLOSE, {})
        if kind in self.unjudged_after or closes.newest not in own:
            return self.unjudged_after.get(kind) or closes.newest
        for check in self.checks:
            then = check.coverage[_CLOSE]
            if then.oldest and then.newest and closes.newest:
                ours = sum(not then.oldest <= day <= then.newest for day in own)
                skipped = self.foreign(_CLOSE, then.newest + _DAY, closes.newest)
                if skipped and closes.count - then.count == ours:
                    return skipped[0] - _DAY
        return closes.newest

    def closes_short(self, check: Check) -> int:
        """How many fewer closes the server then had than this PC has in the same span."""
        closes = check.coverage.get(_CLOSE)
        if not (closes and closes.oldest and closes.newest):
            return 0
        local = self.local.get(_CLOSE, ())
        return sum(closes.oldest <= day <= closes.newest for day in local) - closes.count

    def wanted(self, kind: DataType, first: date, last: date) -> list[date]:
        """`unsent`, and the unreadable days among them, which then wait in the journal."""
        first, last = self._window(first, last)
        unread = {day for day in self.unreadable.get(kind, ()) if first <= day <= last}
        return sorted({*self.foreign(kind, first, last), *unread - {*self.accepted.get(kind, ())}})

    def _window(self, first: date, last: date) -> tuple[date, date]:
        return max(first, self.now.day - LOOKBACK), min(last, self.now.day - SETTLED)

    def unsent(
        self, kind: DataType, first: date, last: date, among: DataType | None = None
    ) -> list[date]:
        """As `foreign`, within the days that may be sent unasked."""
        return self.foreign(kind, *self._window(first, last), among)

    def foreign(
        self, kind: DataType, first: date, last: date, among: DataType | None = None
    ) -> list[date]:
        """Local days in a span (of the type `among`, if given) that this app has never sent."""
        own = self.accepted.get(kind, {})
        local = self.local.get(among or kind, ())
        return sorted(day for day in local if first <= day <= last and day not in own)
