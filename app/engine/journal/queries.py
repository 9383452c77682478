"""The journal, as the window and the command line show it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from app.core.errors import Cause
from app.core.outcomes import COMPLETE, OPEN, TROUBLED, UNFINISHED, Outcome, State
from app.core.readings import DataType
from app.core.request import BOUNDARY, Origin
from app.core.text import count
from app.engine.journal.jobs import state_in
from app.engine.journal.journal_file import JournalFile
from app.engine.journal.outcome_json import load_outcome

_MATCHING = (
    "?1 = '' OR instr(lower(request_id || ' ' || types || ' ' || notes || ' ' || refusal || ' '"
    " || CASE origin "
    + " ".join(f"WHEN '{origin}' THEN '{origin.label}'" for origin in Origin)
    + " END || ' ' || coalesce(first_day || ' ' || last_day, '')), lower(?1))"
    " OR length(?1) = 10 AND ?1 BETWEEN first_day AND last_day"
)
_COLUMNS = "id, request_id, origin, received_at, first_day, last_day, types, notes, refusal"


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
_LAST_STATES = (State.SENT, State.NO_DATA, State.NO_SOURCE)
_DAY_ORDER = [*(state for state in State if state not in _LAST_STATES), *_LAST_STATES]
_COUNTED = {state: state.label.lower() for state in State} | {
    State.WAITING: "waiting",
    State.DAY_OPEN: "waiting for the day to end",
    State.NO_DATA: "with no data",
}


@dataclass(frozen=True, slots=True)
class JobView:
    """With no day and no type, this is the report of the boundary."""

    id: int
    day: date | None
    kind: DataType | None
    outcome: Outcome

    @property
    def label(self) -> str:
        return self.kind.label if self.kind else "Earliest date"


class StuckJob(NamedTuple):
    """A job that is held, partial, failed or waiting."""

    kind: str
    state: State
    cause: Cause | None
    day: date | None
    id: int
    since: float
    digest: str


def outcome_of_job(state: str, stored: str | None) -> Outcome:
    # A job that is queued again still carries its last outcome, which is now out of date.
    if stored is None or state == State.QUEUED:
        return Outcome(State(state))
    outcome = load_outcome(stored)
    # A cancelled job keeps the amounts and the reason that it had.
    return replace(outcome, state=State(state))


def _job(job: int, kind: str, day: str | None, state: str, outcome: str | None) -> JobView:
    data_type = None if kind == BOUNDARY else DataType(kind)
    return JobView(job, _day(day), data_type, outcome_of_job(state, outcome))


class Views:
    def __init__(self, file: JournalFile) -> None:
        self._file = file

    def request_count(self, search: str = "") -> int:
        return int(self._file.value(f"SELECT count(*) FROM requests WHERE {_MATCHING}", [search]))

    def requests(self, search: str = "", offset: int = 0, limit: int = 50) -> list[RequestView]:
        """Newest first. `search` is part of an ID, origin, type or note, or a day as YYYY-MM-DD."""
        return self._file.read(
            f"SELECT {_COLUMNS} FROM requests WHERE {_MATCHING}"
            " ORDER BY id DESC LIMIT ?2 OFFSET ?3",
            [search, limit, offset],
            self._request,
        )

    def request(self, request_id: str) -> RequestView | None:
        query = f"SELECT {_COLUMNS} FROM requests WHERE request_id = ? ORDER BY refusal LIMIT 1"
        return next(iter(self._file.read(query, [request_id], self._request)), None)

    def _request(self, *row: Any) -> RequestView:
        key, request_id, origin, received_at, first, last, types, notes, refusal = row
        counts: Counter[State] = Counter()
        day_counts: Counter[State] = Counter()
        for is_day, joined, days in self._file.rows(
            "SELECT is_day, states, count(*) FROM ("
            " SELECT day NOT NULL AS is_day, group_concat(state) AS states"
            " FROM links JOIN jobs ON id = job WHERE request = ? GROUP BY day"
            ") GROUP BY 1, 2",
            [key],
        ):
            states = [State(state) for state in joined.split(",")]
            for state in states:
                counts[state] += days
            if is_day:
                day_counts[min(states, key=_DAY_ORDER.index)] += days
        return RequestView(
            request_id,
            Origin(origin),
            received_at,
            _day(first),
            _day(last),
            tuple(DataType(kind) for kind in types.split(",") if kind),
            tuple(notes.splitlines()),
            refusal,
            dict(counts),
            dict(day_counts),
        )

    def jobs(self, request_id: str, offset: int = 0, limit: int = -1) -> list[JobView]:
        """By day, and then sales, buys, daily close."""
        return self._job_views(
            "requests JOIN links ON request = requests.id JOIN jobs ON jobs.id = job"
            " WHERE request_id = ? ORDER BY day, kind != 'sales', kind LIMIT ? OFFSET ?",
            [request_id, limit, offset],
        )

    def job(self, job_id: int) -> JobView | None:
        return next(iter(self._job_views("jobs WHERE id = ?", [job_id])), None)

    def _job_views(self, source: str, values: Sequence[object]) -> list[JobView]:
        """`source` follows FROM, and includes the table of jobs."""
        query = f"SELECT jobs.id, kind, day, state, outcome FROM {source}"
        return self._file.read(query, values, _job)

    def stuck_jobs(self) -> list[StuckJob]:
        """Ordered by type, state, cause and day."""

        def decode(*row: Any) -> StuckJob:
            kind, state, cause, day, job, since, digest = row
            known = Cause(cause) if cause else None
            return StuckJob(kind, State(state), known, _day(day), job, float(since), digest)

        return self._file.read(
            "SELECT kind, state, cause, day, id, since, digest FROM jobs WHERE latest"
            f" AND {state_in({*TROUBLED, State.WAITING})} ORDER BY kind, state, cause, day",
            [],
            decode,
        )

    def unfinished(self) -> Counter[State]:
        query = "SELECT count(*) FROM jobs WHERE latest AND state = ?"
        return +Counter({state: self._file.value(query, [state]) for state in sorted(UNFINISHED)})

    def last_success(self) -> float | None:
        at = self._file.value(
            "SELECT last_at FROM sent WHERE state = 'sent' ORDER BY 1 DESC LIMIT 1"
        )
        return None if at is None else float(at)

    def last_day_sent(self) -> date | None:
        query = "SELECT day FROM sent WHERE kind = ? AND state = 'sent' ORDER BY day DESC LIMIT 1"
        return _day(max(self._file.value(query, [kind]) or "" for kind in DataType))

    def waiting_since(self) -> float | None:
        since = self._file.value("SELECT min(since) FROM jobs WHERE latest AND state = 'waiting'")
        return None if since is None else float(since)


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
