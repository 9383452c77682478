"""The journal, as the window and the command line show it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from app.core.errors import Cause
from app.core.outcomes import TROUBLED, UNFINISHED, Outcome, State
from app.core.questions import Asked
from app.core.readings import DataType
from app.core.request import BOUNDARY, Origin
from app.engine.journal.jobs import state_in
from app.engine.journal.journal_file import JournalFile
from app.engine.journal.outcome_json import load_outcome
from app.engine.journal.request_view import DAY_ORDER, RequestView

_MATCHING = (
    "?1 = '' OR instr(lower(request_id || ' ' || types || ' ' || notes || ' ' || refusal || ' '"
    " || CASE origin "
    + " ".join(f"WHEN '{origin}' THEN '{origin.label}'" for origin in Origin)
    + " END || ' ' || coalesce(first_day || ' ' || last_day, '')), lower(?1))"
    " OR length(?1) = 10 AND ?1 BETWEEN first_day AND last_day"
)
_COLUMNS = "id, request_id, origin, received_at, first_day, last_day, types, notes, refusal"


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
        self._questions: dict[StuckJob, tuple[Asked, ...]] = {}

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
                day_counts[min(states, key=DAY_ORDER.index)] += days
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

    def open_questions(self) -> Mapping[StuckJob, tuple[Asked, ...]]:
        """The questions of each held or partly sent day.

        One question can hold a year of days, and the window asks several times a second. So a
        job's outcome is decoded again only when the job has changed.
        """

        def questions(job: StuckJob) -> tuple[Asked, ...]:
            if job in self._questions:
                return self._questions[job]
            view = self.job(job.id)
            return view.outcome.questions if view else ()

        causes = (Cause.QUESTION, Cause.BAD_LINES)
        self._questions = {job: questions(job) for job in self.stuck_jobs() if job.cause in causes}
        return self._questions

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
