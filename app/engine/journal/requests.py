"""The table of requests, and the links from each request to the jobs that serve it."""

import logging
from datetime import date

from app.core import job_states
from app.core.clock import Clock
from app.core.job_states import Terms
from app.core.outcomes import UNFINISHED
from app.core.readings import DataType
from app.core.request import BOUNDARY, Origin, Request, new_id
from app.core.text import span_text
from app.engine.journal.jobs import Jobs, state_in
from app.engine.journal.journal_file import JournalFile

log = logging.getLogger(__name__)

KEPT_REQUESTS = 10_000
KEPT_SECONDS = 400 * 86400


class Requests:
    def __init__(self, file: JournalFile, jobs: Jobs, clock: Clock) -> None:
        self._file = file
        self._jobs = jobs
        self._clock = clock

    def add(self, request: Request, *, today: date | None = None) -> None:
        """A request that is already here is passed over. `today` may go before it has ended."""
        now = self._clock.now()
        span = request.start.isoformat(), request.end.isoformat()
        types, notes = ",".join(request.days), "\n".join(request.notes)
        with self._file.writing(durable=True) as sql:
            added = sql.execute(
                "INSERT OR IGNORE INTO requests"
                " (request_id, origin, received_at, first_day, last_day, types, notes)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                [request.request_id, request.origin, now, *span, types, notes],
            )
            if not added.rowcount:
                return
            jobs = [job for kind in request.days for job in self._jobs_for(request, kind, today)]
            if request.report_boundary:
                terms = _terms(request, BOUNDARY)
                boundary = job_states.create(BOUNDARY, terms, job_states.AT_ONCE, now)
                jobs += self._jobs.insert([(None, boundary)])
            sql.executemany("INSERT INTO links VALUES (?, ?)", [(added.lastrowid, j) for j in jobs])
        days = span_text(request.start, request.end)
        log.info("Request %s: %s, %s", request.request_id, types, days)

    def refuse(self, request_id: str | None, reason: str) -> None:
        request_id = request_id or new_id("unnamed")
        with self._file.writing() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO requests (request_id, origin, received_at, refusal)"
                " VALUES (?, ?, ?, ?)",
                [request_id, Origin.SERVER, self._clock.now(), reason],
            )
        log.warning("Request %s was refused: %s", request_id, reason)

    def retry(self, request_id: str) -> None:
        with self._file.writing(durable=True) as sql:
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
            self._jobs.requeue(job for job, _, _ in moves)

    def cancel(self, request_id: str) -> None:
        """A day that another request still wants goes on."""
        with self._file.writing(durable=True) as sql:
            request = self._row_of(request_id)
            sql.execute("UPDATE requests SET cancelled = 1 WHERE id = ?", [request])
            unwanted = sql.execute(
                "SELECT job FROM links mine WHERE request = ? AND NOT EXISTS (SELECT 1 FROM links"
                " JOIN requests ON id = request WHERE job = mine.job AND NOT cancelled)",
                [request],
            ).fetchall()
            self._jobs.cancel(job for (job,) in unwanted)

    def prune(self) -> bool:
        """Forget a few of the oldest finished requests. True while there may be more."""
        newest = self._file.value("SELECT max(id) FROM requests") or 0
        old = self._file.rows(
            "SELECT id FROM requests WHERE (id <= ? OR received_at < ?) AND id NOT IN"
            " (SELECT request FROM jobs JOIN links ON job = jobs.id"
            f" WHERE latest AND {state_in(UNFINISHED)}) LIMIT 10",
            [newest - KEPT_REQUESTS, self._clock.now() - KEPT_SECONDS],
        )
        for request in old:
            with self._file.writing() as sql:
                jobs = sql.execute("SELECT job FROM links WHERE request = ?", request).fetchall()
                sql.execute("DELETE FROM links WHERE request = ?", request)
                sql.execute("DELETE FROM requests WHERE id = ?", request)
                sql.executemany(
                    "DELETE FROM jobs WHERE id = ?"
                    " AND NOT EXISTS (SELECT 1 FROM links WHERE job = jobs.id)",
                    jobs,
                )
        return bool(old)

    def _jobs_for(self, request: Request, kind: DataType, today: date | None) -> list[int]:
        """Shares each day's unfinished job or makes a new one, and returns their IDs."""
        now, from_server = self._clock.now(), request.origin is Origin.SERVER
        latest = self._jobs.latest(kind, request.start, request.end)
        usual_terms = _terms(request, kind)
        shared, superseded, new = [], [], []
        for day in request.days[kind]:
            job = latest.get(day)
            terms = usual_terms._replace(early=True) if day == today else usual_terms
            due = job_states.first_due(job, now, from_server=from_server)
            if job and job_states.can_share(job):
                shared.append(job_states.share(job, terms, due))
                continue
            if job:
                superseded.append(job_states.supersede(job))
            new.append((day, job_states.create(kind, terms, due, now)))
        self._jobs.update([*shared, *superseded])
        return [*(job.id for job in shared), *self._jobs.insert(new)]

    def _row_of(self, request_id: str) -> object:
        query = "SELECT id FROM requests WHERE request_id = ? AND refusal = ''"
        return self._file.value(query, [request_id])


def _terms(request: Request, kind: str) -> Terms:
    path = request.paths.get(kind)
    return Terms(request.purpose, path, request.send_valid, early=False, lacking=request.lacking)
