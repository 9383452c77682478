"""A request in the log, and how its result is put into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from app.core.outcomes import COMPLETE, OPEN, UNFINISHED, State
from app.core.readings import DataType
from app.core.request import Origin
from app.core.text import count


@dataclass(frozen=True, slots=True)
class RequestView:
    request_id: str
    origin: Origin
    received_at: float
    # A refused request has no dates, types or jobs.
    start: date | None
    end: date | None
    types: tuple[DataType, ...]
    notes: tuple[str, ...]
    refusal: str
    # Jobs, by state.
    counts: Mapping[State, int]
    # Days, each by the state of its least finished data type.
    day_counts: Mapping[State, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def done(self) -> int:
        """How many jobs have come to rest, well or badly."""
        return self.total - sum(self.counts.get(state, 0) for state in OPEN)

    @property
    def sending(self) -> bool:
        return State.QUEUED in self.counts

    @property
    def unfinished(self) -> bool:
        return not UNFINISHED.isdisjoint(self.counts)

    @property
    def complete(self) -> bool:
        """Everything was accepted or had no data."""
        return not self.refusal and self.counts.keys() <= COMPLETE

    @property
    def result(self) -> str:
        """Counted in jobs, as in "1 held, 20 sent"."""
        if self.sending:
            return f"Sending: {self.done:,} of {self.total:,}"
        return self._tally([f"{n:,} {_COUNTED[state]}" for state, n in self._listed(self.counts)])

    @property
    def result_in_days(self) -> str:
        """For store staff, as in "1 day held, 6 sent"."""
        if self.sending:
            days = sum(self.day_counts.values())
            done = days - sum(self.day_counts.get(state, 0) for state in OPEN)
            return f"Sending: {done:,} of {count(days, 'day')}"
        parts = [
            f"{f'{n:,}' if position else count(n, 'day')} {_COUNTED[state]}"
            for position, (state, n) in enumerate(self._listed(self.day_counts))
        ]
        # The boundary belongs to no day, and a type with no source does not decide a day's state.
        for state in sorted(self.counts.keys() - self.day_counts.keys() - COMPLETE):
            parts.append(f"some data {_COUNTED[state]}")
        return self._tally(parts)

    def _listed(self, counts: Mapping[State, int]) -> list[tuple[State, int]]:
        """Trouble comes first. With none, what was sent does."""
        order = list(State)[:: -1 if self.complete else 1]
        return [(state, counts[state]) for state in order if state in counts]

    def _tally(self, parts: list[str]) -> str:
        if self.refusal:
            return "Refused"
        text = ", ".join(parts)
        return f"Done: {text or 'nothing to send'}" if self.complete else text


# A day takes the first of these states that one of its data types has.
_LAST_STATES = (State.SENT, State.WITHDRAWN, State.NO_DATA, State.NO_SOURCE)
DAY_ORDER = [*(state for state in State if state not in _LAST_STATES), *_LAST_STATES]
_COUNTED = {state: state.label.lower() for state in State} | {
    State.WAITING: "waiting",
    State.DAY_OPEN: "waiting for the day to end",
    State.NO_DATA: "with no data",
}
