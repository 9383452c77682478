"""What this app has put on the server, for each day and type. The server cannot be asked."""

import json
import zlib
from collections.abc import Collection, Iterable
from datetime import date

from app.core.evidence import Accepted
from app.core.outcomes import Outcome
from app.core.readings import DataType
from app.engine.journal.database import Database


def pack(names: Iterable[str]) -> bytes:
    return zlib.compress(json.dumps(list(names)).encode(), 1)


def unpack(packed: bytes | None) -> list[str]:
    return json.loads(zlib.decompress(packed)) if packed else []


class SentDays:
    def __init__(self, db: Database) -> None:
        self._db = db

    def names(self, kind: DataType, days: Collection[date]) -> dict[date, bytes]:
        """The packed codes, or close fields, that the server may hold from this app."""
        rows = self._db.rows(
            "SELECT day, names FROM sent WHERE kind = ? AND day BETWEEN ? AND ?",
            [kind, min(days).isoformat(), max(days).isoformat()],
        )
        with self._db.decoding():
            packed = {date.fromisoformat(day): names for day, names in rows}
            # Unpacked only so that damage shows here, and not in a reader's thread.
            return {d: packed[d] for d in packed.keys() & days if zlib.decompress(packed[d])}

    def intend(self, kind: DataType, day: date, names: bytes) -> None:
        """Called before the POST, because the server may store what it never confirms."""
        with self._db.writing() as sql:
            sql.execute(
                "INSERT INTO sent (kind, day, names) VALUES (?, ?, ?)"
                " ON CONFLICT (kind, day) DO UPDATE SET names = excluded.names",
                [kind, day.isoformat(), names],
            )

    def accept(
        self,
        kind: DataType,
        day: date,
        outcome: Outcome,
        *,
        names: bytes,
        lacking: bool,
        now: float,
    ) -> None:
        records = outcome.totals.records if outcome.totals else 0
        with self._db.writing() as sql:
            sql.execute(
                "UPDATE sent SET state = ?, digest = ?, records = ?, names = ?,"
                " lacking = iif(first_at IS NULL, ?, lacking), first_at = coalesce(first_at, ?),"
                " last_at = ? WHERE kind = ? AND day = ?",
                [outcome.state, outcome.digest, records, names, lacking, now, now, kind, str(day)],
            )

    def accepted(self, kind: DataType) -> dict[date, Accepted]:
        rows = self._db.rows(
            "SELECT day, first_at, records, lacking FROM sent WHERE kind = ? AND state NOT NULL",
            [kind],
        )
        return {date.fromisoformat(d): Accepted(at, n, bool(lacked)) for d, at, n, lacked in rows}

    def digests(self, kind: DataType, first: date, last: date) -> dict[date, str]:
        rows = self._db.rows(
            "SELECT day, digest FROM sent"
            " WHERE kind = ? AND day BETWEEN ? AND ? AND state NOT NULL",
            [kind, first.isoformat(), last.isoformat()],
        )
        return {date.fromisoformat(day): digest for day, digest in rows}
