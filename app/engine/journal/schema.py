"""The journal's tables, and the steps from each released format to the next."""

import contextlib
import re
import sqlite3
import time

from app.core.errors import Cause, JournalError, Problem

# MIGRATIONS[n] takes a journal from format n to n + 1. A released entry never changes.
MIGRATIONS = [
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE requests (
        id INTEGER PRIMARY KEY,
        request_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        received_at REAL NOT NULL,
        first_day TEXT,
        last_day TEXT,
        types TEXT NOT NULL DEFAULT '',
        notes TEXT NOT NULL DEFAULT '',
        refusal TEXT NOT NULL DEFAULT '',
        cancelled INTEGER NOT NULL DEFAULT 0,
        UNIQUE (request_id, refusal)
    );
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        day TEXT,
        latest INTEGER NOT NULL DEFAULT 1,
        state TEXT NOT NULL DEFAULT 'queued',
        due REAL,
        revision INTEGER NOT NULL DEFAULT 0,
        failures INTEGER NOT NULL DEFAULT 0,
        path TEXT,
        send_valid INTEGER NOT NULL DEFAULT 0,
        early INTEGER NOT NULL DEFAULT 0,
        lacking INTEGER NOT NULL DEFAULT 0,
        approved TEXT NOT NULL DEFAULT '',
        provisional TEXT NOT NULL DEFAULT '',
        since REAL NOT NULL,
        cause TEXT,
        digest TEXT NOT NULL DEFAULT '',
        outcome TEXT
    );
    CREATE UNIQUE INDEX jobs_by_day ON jobs (kind, day) WHERE latest;
    CREATE INDEX jobs_by_due ON jobs (kind, due) WHERE due IS NOT NULL;
    CREATE INDEX jobs_by_state ON jobs (state) WHERE latest;
    CREATE TABLE links (
        request INTEGER NOT NULL,
        job INTEGER NOT NULL,
        PRIMARY KEY (request, job)
    ) WITHOUT ROWID;
    CREATE INDEX links_by_job ON links (job);
    CREATE TABLE sent (
        kind TEXT NOT NULL,
        day TEXT NOT NULL,
        state TEXT,
        first_at REAL,
        last_at REAL,
        records INTEGER NOT NULL DEFAULT 0,
        lacking INTEGER NOT NULL DEFAULT 0,
        digest TEXT NOT NULL DEFAULT '',
        names BLOB NOT NULL,
        PRIMARY KEY (kind, day)
    );
    CREATE INDEX sent_by_time ON sent (last_at);
    """,
    # Format 1 could send a day before all files were read, and kept its job open as "provisional"
    # for a second look. That is now a correction (2): it goes again only if the day has changed.
    # Its checks did not count this app's own rows, so they can prove nothing, and only the days
    # that they put in doubt are kept.
    # A person's close that was held for confirmation becomes a replacement (3), and so still is.
    """
    ALTER TABLE facts RENAME TO saved_values;
    CREATE TABLE checks (
        kind TEXT NOT NULL,
        at TEXT NOT NULL,
        count INTEGER,
        oldest TEXT,
        newest TEXT,
        others INTEGER,
        quiet INTEGER NOT NULL,
        PRIMARY KEY (kind, at)
    ) WITHOUT ROWID;
    CREATE TABLE day_sizes (
        kind TEXT NOT NULL,
        day TEXT NOT NULL,
        records INTEGER NOT NULL,
        lines INTEGER NOT NULL,
        PRIMARY KEY (kind, day)
    ) WITHOUT ROWID;
    CREATE TABLE standings (
        kind TEXT NOT NULL,
        day TEXT NOT NULL,
        standing TEXT NOT NULL,
        PRIMARY KEY (kind, day)
    ) WITHOUT ROWID;
    CREATE INDEX maybe_missing ON standings (kind, standing) WHERE standing = 'maybe';
    INSERT OR IGNORE INTO standings
        SELECT json_extract(gap.value, '$.kind'), day.value, 'maybe'
        FROM saved_values AS saved, json_each(saved.value) AS gap,
            json_each(gap.value, '$.days') AS day
        WHERE saved.name = 'suspicions' AND json_valid(saved.value);
    DELETE FROM saved_values WHERE name IN ('checks', 'suspicions', 'unjudged_after');
    ALTER TABLE jobs ADD purpose INTEGER NOT NULL DEFAULT 4;
    UPDATE jobs SET purpose = 3 WHERE id IN
        (SELECT job FROM links JOIN requests ON id = request WHERE instr(request_id, '_resync_'));
    UPDATE jobs SET purpose = 5 WHERE id IN
        (SELECT job FROM links JOIN requests ON id = request WHERE origin = 'person');
    UPDATE jobs SET purpose = 3
        WHERE purpose = 5 AND state = 'held' AND cause = 'unconfirmed_mapping' AND NOT lacking;
    UPDATE jobs SET purpose = 2 WHERE provisional != '';
    ALTER TABLE jobs DROP provisional;
    ALTER TABLE sent ADD outcome TEXT;
    ALTER TABLE sent ADD extent BLOB;
    ALTER TABLE sent ADD held TEXT;
    ALTER TABLE sent ADD reading_id TEXT NOT NULL DEFAULT '';
    ALTER TABLE sent ADD review_stamp TEXT NOT NULL DEFAULT '';
    ALTER TABLE sent ADD flag TEXT;
    ALTER TABLE sent ADD dismissed INTEGER NOT NULL DEFAULT 0;
    UPDATE sent SET outcome = json_object('state', state, 'digest', digest) WHERE state NOT NULL;
    UPDATE sent SET outcome = jobs.outcome FROM jobs
        WHERE jobs.kind = sent.kind AND jobs.day = sent.day AND jobs.digest = sent.digest
        AND json_extract(jobs.outcome, '$.state') = sent.state;
    ALTER TABLE sent DROP digest;
    CREATE INDEX sent_with_flag ON sent (kind, day) WHERE flag NOT NULL
    """,
]


def is_sound(connection: sqlite3.Connection) -> bool:
    """Whether it has the app's tables, indexes that match them, and values of the declared types.

    It reads the whole file, so it is for finding out why something else has failed.
    """
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as new:
        migrate(new)
        if not _definitions(new) <= _definitions(connection):
            return False
        columns = new.execute(
            "SELECT tables.name, columns.name, lower(columns.type) FROM sqlite_master tables,"
            " pragma_table_info(tables.name) columns WHERE columns.type != ''"
        ).fetchall()
    return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)] and not any(
        connection.execute(
            f"SELECT 1 FROM {table} WHERE typeof({column}) NOT IN (?, 'null')", [declared]
        ).fetchone()
        for table, column, declared in columns
    )


def _definitions(connection: sqlite3.Connection) -> set[str]:
    # Versions of SQLite differ in the spaces and quotes that ALTER TABLE leaves.
    rows = connection.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL")
    return {re.sub(r'[\s"]', "", sql) for (sql,) in rows}


def migrate(connection: sqlite3.Connection) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if version() > len(MIGRATIONS):
        title = "The journal was written by a newer POS Catchup."
        raise JournalError(Problem(Cause.JOURNAL, title, "Install the newer version again."))
    if version() == len(MIGRATIONS):
        return
    # When two processes make a new journal at once, this fails for one without waiting.
    for _ in range(100):
        with contextlib.suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = WAL")
            break
        time.sleep(0.005)
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        # Read again under the lock: another process may have just done this.
        for script in MIGRATIONS[version() :]:
            for statement in script.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
