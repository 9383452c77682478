"""A new request, as rows of the journal.

It shares each day's latest job while that is unfinished, and otherwise gets a new one, so a new
request always sends again.
"""

import logging
import sqlite3
from datetime import date

from app.core.outcomes import UNFINISHED, State
from app.core.readings import DataType
from app.core.request import BOUNDARY, Origin, Request, new_id
from app.core.text import span_text
from app.engine.journal.database import Database

log = logging.getLogger(__name__)

# A day that was sent a moment ago waits for a burst of requests to end, and then goes once more.
BURST_LULL = 2.0
LONGEST_BURST = 30.0


def add(db: Database, request: Request, now: float, today: date | None) -> None:
    """A request that is already here is passed over."""
    with db.writing(durable=True) as sql:
        span = request.start.isoformat(), request.end.isoformat()
        types, notes = ",".join(request.days), "\n".join(request.notes)
        added = sql.execute(
            "INSERT OR IGNORE INTO requests"
            " (request_id, origin, received_at, first_day, last_day, types, notes)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [request.request_id, request.origin, now, *span, types, notes],
        )
        if not added.rowcount:
            return
        [[before]] = sql.execute("SELECT coalesce(max(id), 0) FROM jobs")
        shared = [job for kind in request.days for job in _jobs(sql, request, kind, now, today)]
        if request.report_boundary:
            sql.execute(
                "INSERT INTO jobs (kind, due, path, since) VALUES (?, 0, ?, ?)",
                [BOUNDARY, request.paths.get(BOUNDARY), now],
            )
        row = added.lastrowid
        sql.execute("INSERT INTO links SELECT ?, id FROM jobs WHERE id > ?", [row, before])
        sql.executemany("INSERT INTO links VALUES (?, ?)", [(row, job) for job in shared])
    log.info("Request %s: %s, %s", request.request_id, types, span_text(request.start, request.end))


def refuse(db: Database, request_id: str | None, reason: str, now: float) -> None:
    request_id = request_id or new_id("unnamed")
    with db.writing() as sql:
        sql.execute(
            "INSERT OR IGNORE INTO requests (request_id, origin, received_at, refusal)"
            " VALUES (?, ?, ?, ?)",
            [request_id, Origin.SERVER, now, reason],
        )
    log.warning("Request %s was refused: %s", request_id, reason)


def _jobs(
    sql: sqlite3.Connection, request: Request, kind: DataType, now: float, today: date | None
) -> list[int]:
    """Makes the type's new jobs, and returns those that it shares."""
    rows = sql.execute(
        "SELECT day, id, state, since, due FROM jobs"
        " WHERE latest AND kind = ? AND day BETWEEN ? AND ?",
        [kind, request.start.isoformat(), request.end.isoformat()],
    )
    latest = {row[0]: row[1:] for row in rows}
    # A person may have just mended the export, so for them an upload under way does not count.
    by_hand, published = int(request.origin is Origin.PERSON), request.origin is Origin.SERVER
    common = request.paths.get(kind), int(request.send_valid), int(request.lacking)
    replaced, new, shared = [], [], []
    for day in request.days[kind]:
        text = day.isoformat()
        job, state, since, due = latest.get(text, (0, None, 0, 0))
        in_burst = published and 0 <= now - since < LONGEST_BURST
        lull = in_burst and (state == State.SENT or (state == State.QUEUED and due > now))
        terms = now + BURST_LULL if lull else 0, int(day == today), *common
        if state in UNFINISHED:
            shared.append((*terms, by_hand, job))
        else:
            replaced += [(job,)] if job else []
            new.append((*terms, str(kind), text, now))
    sql.executemany("UPDATE jobs SET latest = 0 WHERE id = ?", replaced)
    sql.executemany(
        "INSERT INTO jobs (due, early, path, send_valid, lacking, kind, day, since)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        new,
    )
    sql.executemany(
        "UPDATE jobs SET state = 'queued', provisional = '', due = ?, early = early OR ?, path = ?,"
        " send_valid = send_valid OR ?, lacking = lacking OR ?, revision = revision + ?"
        " WHERE id = ?",
        shared,
    )
    return [job for *_, job in shared]
