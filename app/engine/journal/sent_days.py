"""What this app has put on the server, for each day and type. The server cannot be asked."""

import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date

from app.core.clock import Clock
from app.core.evidence import Accepted
from app.core.outcomes import Outcome
from app.core.readings import DataType
from app.engine.journal.journal_file import JournalFile


class SentDays:
    def __init__(self, file: JournalFile, clock: Clock) -> None:
        self._file = file
        self._clock = clock

    def names(self, kind: DataType, days: Collection[date]) -> Mapping[date, list[str]]:
        """The codes, or close fields, that the server may hold from this app.

        The result may be used in any thread, and unpacks a day only when it is asked for.
        """

        def checked(day: str, packed: bytes) -> tuple[date, bytes]:
            # Damage must show here, where the journal can be set aside.
            zlib.decompress(packed)
            return date.fromisoformat(day), packed

        query = (
            "SELECT day, names FROM sent WHERE kind = ? AND day IN (SELECT value FROM json_each(?))"
        )
        wanted = json.dumps([day.isoformat() for day in days])
        return _PackedNames(dict(self._file.read(query, [kind, wanted], checked)))

    def set_names(self, kind: DataType, day: date, names: Iterable[str]) -> None:
        """Called before the POST, because the server may store what it never confirms."""
        with self._file.writing() as sql:
            sql.execute(
                "INSERT INTO sent (kind, day, names) VALUES (?, ?, ?)"
                " ON CONFLICT (kind, day) DO UPDATE SET names = excluded.names",
                [kind, day.isoformat(), _pack(names)],
            )

    def accept(
        self, kind: DataType, day: date, outcome: Outcome, *, names: Iterable[str], lacking: bool
    ) -> None:
        records, now = outcome.totals.records if outcome.totals else 0, self._clock.now()
        with self._file.writing() as sql:
            sql.execute(
                "UPDATE sent SET state = ?, digest = ?, records = ?, names = ?,"
                " lacking = iif(first_at IS NULL, ?, lacking), first_at = coalesce(first_at, ?),"
                " last_at = ? WHERE kind = ? AND day = ?",
                [
                    outcome.state,
                    outcome.digest,
                    records,
                    _pack(names),
                    lacking,
                    now,
                    now,
                    kind,
                    str(day),
                ],
            )

    def accepted(self, kind: DataType) -> dict[date, Accepted]:
        def decode(day: str, at: float, records: int, lacking: int) -> tuple[date, Accepted]:
            return date.fromisoformat(day), Accepted(float(at), int(records), bool(lacking))

        query = "SELECT day, first_at, records, lacking FROM sent WHERE kind = ? AND state NOT NULL"
        return dict(self._file.read(query, [kind], decode))

    def digests(self, kind: DataType, first: date, last: date) -> dict[date, str]:
        return dict(
            self._file.read(
                "SELECT day, digest FROM sent"
                " WHERE kind = ? AND day BETWEEN ? AND ? AND state NOT NULL",
                [kind, first.isoformat(), last.isoformat()],
                lambda day, digest: (date.fromisoformat(day), digest),
            )
        )


def _pack(names: Iterable[str]) -> bytes:
    return zlib.compress(json.dumps(list(names)).encode(), 1)


class _PackedNames(Mapping[date, list[str]]):
    def __init__(self, packed: Mapping[date, bytes]) -> None:
        self._packed = packed

    def __getitem__(self, day: date) -> list[str]:
        return list(json.loads(zlib.decompress(self._packed[day])))

    def __iter__(self) -> Iterator[date]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)
