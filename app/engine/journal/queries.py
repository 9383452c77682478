"""The journal, as the window and the command line show it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from app.core.outcomes import COMPLETE, OPEN, UNFINISHED, Outcome, State
from app.core.readings import DataType
from app.core.request import BOUNDARY, Origin
from app.engine.journal.database import Database
from app.engine.journal.journal import outcome_json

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
    counts: Mapping[State, int]
    # Queued jobs that are sent, and wait only for the rest of a large folder to be read.
    provisional: int = 0

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def done(self) -> int:
        """How many jobs have come to rest, well or badly."""
        return self.total + self.provisional - sum(self.counts.get(state, 0) for state in OPEN)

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
        if self.refusal:
            return "Refused"
        if self.sending:
            return f"Sending: {self.done:,} of {self.total:,}"
        parts = [f"{n:,} {_COUNTED[s]}" for s in State if (n := self.counts.get(s))]
        return (
            f"Done: {', '.join(parts[::-1]) or 'nothing to send'}"
            if self.complete
            else ", ".join(parts)
        )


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


def job_views(db: Database, query: str, values: Sequence[object]) -> list[JobView]:
    """`query` follows FROM, and includes the table of jobs."""
    rows = db.rows(f"SELECT jobs.id, kind, day, state, outcome FROM {query}", values)
    with db.decoding():
        return [_job(*row) for row in rows]


def _job(job: int, kind: str, day: str | None, state: str, outcome: str | None) -> JobView:
    # A job that is queued again still carries its last outcome, which no longer describes it.
    stale = outcome is None or state == State.QUEUED
    return JobView(
        job,
        _day(day),
        None if kind == BOUNDARY else DataType(kind),
        Outcome(State(state)) if stale else outcome_json().validate_json(outcome or ""),
    )


class Views:
    def __init__(self, db: Database) -> None:
        self._db = db

    def request_count(self, search: str = "") -> int:
        return int(self._db.value(f"SELECT count(*) FROM requests WHERE {_MATCHING}", [search]))

    def requests(self, search: str = "", offset: int = 0, limit: int = 50) -> list[RequestView]:
        """Newest first. `search` is part of an ID, origin, type or note, or a day as YYYY-MM-DD."""
        rows = self._db.rows(
            f"SELECT {_COLUMNS} FROM requests WHERE {_MATCHING}"
            " ORDER BY id DESC LIMIT ?2 OFFSET ?3",
            [search, limit, offset],
        )
        return [self._request(row) for row in rows]

    def request(self, request_id: str) -> RequestView | None:
        query = f"SELECT {_COLUMNS} FROM requests WHERE request_id = ? ORDER BY refusal LIMIT 1"
        return next(map(self._request, self._db.rows(query, [request_id])), None)

    def _request(self, row: Any) -> RequestView:
        key, request_id, origin, received_at, first, last, types, notes, refusal = row
        counts = self._db.rows(
            "SELECT state, count(*), sum(provisional != '') FROM links JOIN jobs ON id = job"
            " WHERE request = ? GROUP BY 1",
            [key],
        )
        return RequestView(
            request_id,
            Origin(origin),
            received_at,
            _day(first),
            _day(last),
            tuple(DataType(kind) for kind in types.split(",") if kind),
            tuple(notes.splitlines()),
            refusal,
            {State(state): number for state, number, _ in counts},
            sum(provisional for *_, provisional in counts),
        )

    def jobs(self, request_id: str, offset: int = 0, limit: int = -1) -> list[JobView]:
        """By day, and then sales, buys, daily close."""
        return job_views(
            self._db,
            "requests JOIN links ON request = requests.id JOIN jobs ON jobs.id = job"
            " WHERE request_id = ? ORDER BY day, kind != 'sales', kind LIMIT ? OFFSET ?",
            [request_id, limit, offset],
        )

    def calendar(self, first: date, last: date) -> dict[tuple[date, DataType], State]:
        """A day that is left out was neither sent nor tried by this PC."""
        states: dict[tuple[date, DataType], State] = {}
        for kind in DataType:
            span = [kind, first.isoformat(), last.isoformat()]
            where = "WHERE kind = ? AND day BETWEEN ? AND ?"
            jobs = self._db.rows(f"SELECT day, state FROM jobs {where} AND latest", span)
            sent = self._db.rows(f"SELECT day, state FROM sent {where} AND state NOT NULL", span)
            empty = [job for job in jobs if job[1] == State.NO_DATA]
            unfinished = [job for job in jobs if job[1] in UNFINISHED]
            for day, state in (*empty, *sent, *unfinished):
                states[date.fromisoformat(day), kind] = State(state)
        return states

    def unfinished(self) -> Counter[State]:
        query = "SELECT count(*) FROM jobs WHERE latest AND state = ?"
        return +Counter({state: self._db.value(query, [state]) for state in sorted(UNFINISHED)})

    def last_success(self) -> float | None:
        at = self._db.value("SELECT last_at FROM sent WHERE state = 'sent' ORDER BY 1 DESC LIMIT 1")
        return None if at is None else float(at)


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
