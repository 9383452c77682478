"""Every change to requests and jobs, once they are in the journal.

A job is the upload of one day and data type, or one report of the boundary.

- Each day and type has one latest job. `intake` says when a request shares it.
- A job is worked on when `due` has come. With no `due`, it rests.
- `revision` rises when a person changes what a job should do. An outcome that was worked out for
  an older revision is dropped, and the job goes again.
- Only a person's cancelling ends unfinished work.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from pydantic import TypeAdapter

from app.core.clock import Clock
from app.core.outcomes import COMPLETE, TROUBLED, UNFINISHED, Outcome, State
from app.core.readings import DataType
from app.core.request import BOUNDARY, Request, automatic_request
from app.engine.journal import requests
from app.engine.journal.database import Database

KEPT_REQUESTS = 10_000
KEPT_SECONDS = 400 * 86400
KEPT_BAD_LINES = 100


@dataclass(frozen=True, slots=True)
class Ticket:
    """What a job of any kind needs to be worked on and settled."""

    id: int
    revision: int
    failures: int
    path: str | None
    approved: str


@dataclass(frozen=True, slots=True)
class Job(Ticket):
    day: date
    queued: bool
    send_valid: bool
    # A person asked for this day before it had ended.
    early: bool
    lacking: bool
    # Set if the day was sent from a provisional reading, whose digest is then `digest`.
    provisional: str
    digest: str


@cache
def outcome_json() -> TypeAdapter[Outcome]:
    return TypeAdapter(Outcome)


def among(states: Iterable[State]) -> str:
    return f"state IN ({', '.join(repr(state.value) for state in sorted(states))})"


def _not_on(days: Iterable[date]) -> str:
    return f"day NOT IN ({', '.join(repr(day.isoformat()) for day in days)})"


class Journal:
    def __init__(self, db: Database, clock: Clock) -> None:
        self.db = db
        self._clock = clock

    def add(self, request: Request, *, today: date | None = None) -> None:
        """`today` may go before it has ended."""
        requests.add(self.db, request, self._clock.now(), today)

    def follow_up(self, kind: DataType, job: Job) -> None:
        """A job of its own sends a day again once it is over; the early one keeps its outcome."""
        request = automatic_request({kind: [job.day]}, "Sends the day again once it is over.")
        with self.db.writing(durable=True) as sql:
            sql.execute(
                "UPDATE jobs SET latest = 0, due = NULL WHERE id = ? AND state = 'partial'",
                [job.id],
            )
            self.add(replace(request, send_valid=job.send_valid))

    def refuse(self, request_id: str | None, reason: str) -> None:
        requests.refuse(self.db, request_id, reason, self._clock.now())

    def due(self, kind: DataType, busy: Collection[date], most: int) -> list[Job]:
        """Fresh work first, so that a day that always fails keeps no other waiting."""
        rows = self.db.rows(
            "SELECT id, revision, failures, path, approved, day, state = 'queued', send_valid,"
            " early, lacking, provisional, digest FROM jobs"
            f" WHERE kind = ? AND due <= ? AND {_not_on(busy)}"
            " ORDER BY state != 'queued', provisional != '', failures, day LIMIT ?",
            [kind, self._clock.now(), most],
        )
        with self.db.decoding():
            return [
                Job(job, revision, failures, path, approved, date.fromisoformat(day), *rest)
                for job, revision, failures, path, approved, day, *rest in rows
            ]

    def due_boundaries(self) -> list[Ticket]:
        rows = self.db.rows(
            "SELECT id, revision, failures, path, approved FROM jobs WHERE kind = ? AND due <= ?",
            [BOUNDARY, self._clock.now()],
        )
        return [Ticket(*row) for row in rows]

    def next_due(self, kind: str, after: float) -> float | None:
        due = self.db.value("SELECT min(due) FROM jobs WHERE kind = ? AND due > ?", [kind, after])
        return None if due is None else float(due)

    def stands(self, job: Ticket) -> bool:
        """Whether nobody has cancelled or changed the job since it was taken up."""
        revision = self.db.value("SELECT revision FROM jobs WHERE id = ?", [job.id])
        return bool(revision == job.revision)

    def settle(
        self, job: Ticket, outcome: Outcome, *, due: float | None = None, failed: bool = False
    ) -> None:
        with self.db.writing() as sql:
            sql.execute(
                "UPDATE jobs SET since = iif(:state = 'waiting' AND failures, since, :now),"
                " state = :state, cause = :cause, digest = :digest, outcome = :outcome, due = :due,"
                " failures = iif(:failed, failures + 1, 0), early = early AND :state = 'waiting',"
                " provisional = ''"
                " WHERE id = :job AND revision = :revision",
                {"job": job.id, "revision": job.revision, "due": due, "failed": failed}
                | self._columns(outcome),
            )

    def reopen(self, job: Job, stamp: str) -> None:
        """Keep a job that was settled on a provisional reading open, for a second look."""
        with self.db.writing() as sql:
            sql.execute(
                "UPDATE jobs SET state = 'queued', due = 0, provisional = ?"
                " WHERE id = ? AND revision = ? AND due IS NULL",
                [stamp, job.id, job.revision],
            )

    def confirm(self, job: Job) -> None:
        """The second look agreed, so the job gets back the outcome that it was settled with."""
        with self.db.writing() as sql:
            sql.execute(
                "UPDATE jobs SET state = json_extract(outcome, '$.state'), due = NULL,"
                " provisional = '' WHERE id = ? AND revision = ? AND provisional != ''",
                [job.id, job.revision],
            )

    def defer(self, kind: DataType, outcome: Outcome, busy: Collection[date]) -> None:
        """Mark queued jobs as waiting, untried, because the server is not taking their type."""
        with self.db.writing() as sql:
            sql.execute(
                "UPDATE jobs SET since = iif(failures, since, :now), state = :state,"
                " cause = :cause, digest = :digest, outcome = :outcome, provisional = ''"
                f" WHERE latest AND kind = :kind AND state = 'queued' AND {_not_on(busy)}",
                {"kind": kind} | self._columns(outcome),
            )

    def _columns(self, outcome: Outcome) -> dict[str, object]:
        kept = replace(outcome, bad=outcome.bad[:KEPT_BAD_LINES])
        return {
            "now": self._clock.now(),
            "state": outcome.state,
            "cause": outcome.problem and outcome.problem.cause,
            "digest": outcome.digest,
            "outcome": outcome_json().dump_json(kept, exclude_defaults=True).decode(),
        }

    def hurry(self) -> None:
        """Make everything that waits due now."""
        with self.db.writing() as sql:
            sql.execute("UPDATE jobs SET due = 0 WHERE due > 0")

    def reconsider(self, sources: Collection[DataType]) -> None:
        """Judge held work again, since the settings or the source may have changed."""
        with self.db.writing() as sql:
            sql.execute("UPDATE jobs SET due = 0 WHERE latest AND state = 'held'")
            sql.executemany(
                "UPDATE jobs SET state = 'queued', due = 0"
                " WHERE latest AND state = 'no_source' AND kind = ?",
                [(kind,) for kind in sources],
            )

    def requeue(self, jobs: Iterable[int], *, send_valid: bool = False) -> None:
        with self.db.writing(durable=True) as sql:
            sql.executemany(
                "UPDATE jobs SET state = 'queued', due = 0, revision = revision + 1,"
                " send_valid = send_valid OR ? WHERE id = ? AND latest AND state != 'sent'",
                [(send_valid, job) for job in jobs],
            )

    def approve(self, digests: Mapping[int, str]) -> None:
        """Lift each job's hold, for as long as its source gives that digest."""
        with self.db.writing(durable=True) as sql:
            approvals = [(digest, job) for job, digest in digests.items()]
            sql.executemany("UPDATE jobs SET approved = ? WHERE id = ?", approvals)
            self.requeue(digests)

    def retry(self, request_id: str) -> None:
        with self.db.writing(durable=True) as sql:
            request = self._row_of(request_id)
            sql.execute("UPDATE requests SET cancelled = 0 WHERE id = ?", [request])
            # Where a later request has taken a day over, this one follows that job.
            moves = sql.execute(
                "SELECT coalesce(new.id, old.id), links.request, old.id"
                " FROM links JOIN jobs old ON old.id = links.job"
                " LEFT JOIN jobs new ON new.latest AND new.kind = old.kind AND new.day = old.day"
                " WHERE links.request = ? AND old.state != 'sent'",
                [request],
            ).fetchall()
            sql.executemany("UPDATE links SET job = ? WHERE request = ? AND job = ?", moves)
            self.requeue(job for job, _, _ in moves)

    def cancel(self, request_id: str) -> None:
        """A day that another request still wants goes on."""
        with self.db.writing(durable=True) as sql:
            request = self._row_of(request_id)
            sql.execute("UPDATE requests SET cancelled = 1 WHERE id = ?", [request])
            unwanted = sql.execute(
                "SELECT job FROM links mine WHERE request = ? AND NOT EXISTS (SELECT 1 FROM links"
                " JOIN requests ON id = request WHERE job = mine.job AND NOT cancelled)",
                [request],
            ).fetchall()
            self.cancel_jobs(job for (job,) in unwanted)

    def cancel_jobs(self, jobs: Iterable[int]) -> None:
        with self.db.writing(durable=True) as sql:
            sql.executemany(
                "UPDATE jobs SET state = 'cancelled', due = NULL, cause = NULL, outcome = NULL,"
                f" provisional = '', revision = revision + 1 WHERE id = ? AND {among(UNFINISHED)}",
                [(job,) for job in jobs],
            )

    def _row_of(self, request_id: str) -> object:
        query = "SELECT id FROM requests WHERE request_id = ? AND refusal = ''"
        return self.db.value(query, [request_id])

    def watched(self, kind: DataType, since: float) -> list[tuple[int, date, State, str, float]]:
        """Resting jobs that a change in the source should restart, with their digests and ages."""
        rows = self.db.rows(
            "SELECT id, day, state, digest, since FROM jobs WHERE latest AND kind = ?"
            f" AND due IS NULL AND ({among(TROUBLED)} OR state = 'no_data' AND since > ?)",
            [kind, since],
        )
        return [(j, date.fromisoformat(d), State(s), digest, at) for j, d, s, digest, at in rows]

    def days_in_progress(self, kind: DataType) -> set[date]:
        """Days that an automatic request must leave alone: in hand, or cancelled by a person."""
        rows = self.db.rows(
            "SELECT day FROM jobs WHERE latest AND kind = ?"
            f" AND NOT {among({*COMPLETE, State.NO_SOURCE})}",
            [kind],
        )
        return {date.fromisoformat(day) for (day,) in rows}

    def prune(self) -> bool:
        """Forget a few of the oldest finished requests. True while there may be more."""
        newest = self.db.value("SELECT max(id) FROM requests") or 0
        old = self.db.rows(
            "SELECT id FROM requests WHERE (id <= ? OR received_at < ?) AND id NOT IN"
            " (SELECT request FROM jobs JOIN links ON job = jobs.id"
            f" WHERE latest AND {among(UNFINISHED)}) LIMIT 10",
            [newest - KEPT_REQUESTS, self._clock.now() - KEPT_SECONDS],
        )
        for request in old:
            with self.db.writing() as sql:
                jobs = sql.execute("SELECT job FROM links WHERE request = ?", request).fetchall()
                sql.execute("DELETE FROM links WHERE request = ?", request)
                sql.execute("DELETE FROM requests WHERE id = ?", request)
                sql.executemany(
                    "DELETE FROM jobs WHERE id = ?"
                    " AND NOT EXISTS (SELECT 1 FROM links WHERE job = jobs.id)",
                    jobs,
                )
        return bool(old)
