"""What this app has put on the server, for each day and type. The server cannot be asked."""

import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, time
from typing import Any, NamedTuple

from app.core.clock import Clock
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.resending import Extent, SentDay
from app.engine.journal.journal_file import JournalFile
from app.engine.journal.outcome_json import dump_outcome, load_outcome, outcome_json

_ON_DAYS = "kind = ? AND day IN (SELECT value FROM json_each(?))"


class Flag(NamedTuple):
    """A sent day that needs a person: as it was sent, and as it reads now."""

    kind: DataType
    day: date
    sent: Outcome
    now: Outcome


class SentDays:
    def __init__(self, file: JournalFile, clock: Clock) -> None:
        self._file = file
        self._clock = clock

    def known(self, kind: DataType, days: Collection[date]) -> Mapping[date, SentDay]:
        """The result may be used in any thread, and unpacks a day only when it is asked for."""

        def decode(day: str, names: bytes, extent: bytes | None, *rest: Any) -> tuple[date, _Row]:
            outcome, hold, reading_id = rest
            # Damage must show here, where the journal can be set aside.
            for packed in filter(None, (names, extent)):
                zlib.decompress(packed)
            sent = load_outcome(outcome) if outcome else None
            held = _last_hold(hold)
            unpacked = SentDay(
                outcome=sent,
                zero_codes=held.zero_codes,
                comparison=held.comparison or (sent.comparison if sent else None),
                reading_id=reading_id,
            )
            return date.fromisoformat(day), _Row(names, extent, unpacked)

        query = f"SELECT day, names, extent, outcome, held, reading_id FROM sent WHERE {_ON_DAYS}"
        return _PackedDays(dict(self._file.read(query, [kind, _json(days)], decode)))

    def outcomes(self, kind: DataType, first: date, last: date) -> dict[date, Outcome]:
        """Each accepted day's totals, notes and comparison with its close."""
        return dict(
            self._file.read(
                "SELECT day, outcome FROM sent"
                " WHERE kind = ? AND day BETWEEN ? AND ? AND state NOT NULL",
                [kind, first.isoformat(), last.isoformat()],
                lambda day, outcome: (date.fromisoformat(day), load_outcome(outcome)),
            )
        )

    def set_names(self, kind: DataType, day: date, names: Iterable[str]) -> None:
        """Called before the POST, because the server may store what it never confirms."""
        self._set(kind, day, names=_pack(list(names)))

    def remember_hold(self, kind: DataType, day: date, outcome: Outcome) -> None:
        """Keeps what a later reading may no longer show, until the day is accepted."""
        if not (outcome.zero_codes or outcome.comparison):
            return
        query = f"SELECT held FROM sent WHERE {_ON_DAYS}"
        [before] = self._file.read(query, [kind, _json([day])], _last_hold) or [_last_hold(None)]
        kept = replace(
            before,
            zero_codes=outcome.zero_codes or before.zero_codes,
            comparison=outcome.comparison or before.comparison,
        )
        self._set(kind, day, held=outcome_json().dump_json(kept, exclude_defaults=True).decode())

    def accept(
        self,
        kind: DataType,
        day: date,
        outcome: Outcome,
        *,
        names: Iterable[str],
        extent: Extent,
        reading_id: str,
        lacking: bool,
    ) -> None:
        now = self._clock.now()
        with self._file.writing() as sql:
            self._set(
                kind,
                day,
                **_content(outcome, extent, reading_id),
                state=outcome.state,
                records=outcome.totals.records if outcome.totals else 0,
                names=_pack(list(names)),
                last_at=now,
                held=None,
                review_stamp="",
                flag=None,
            )
            sql.execute(
                "UPDATE sent SET first_at = ?, lacking = ?"
                " WHERE kind = ? AND day = ? AND first_at IS NULL",
                [now, lacking, kind, day.isoformat()],
            )

    def review_stamps(self, kind: DataType, first: date, last: date) -> dict[date, str]:
        """Each stands for an accepted day's source and settings when it was last looked over."""
        return dict(
            self._file.read(
                "SELECT day, review_stamp FROM sent"
                " WHERE kind = ? AND day BETWEEN ? AND ? AND state NOT NULL",
                [kind, first.isoformat(), last.isoformat()],
                lambda day, stamp: (date.fromisoformat(day), stamp),
            )
        )

    def confirm(
        self, kind: DataType, day: date, outcome: Outcome, extent: Extent, reading_id: str
    ) -> None:
        """The source, as it is read now, still says what was sent."""
        self._set(kind, day, **_content(outcome, extent, reading_id))

    def set_reviewed(self, kind: DataType, day: date, stamp: str, flag: Outcome | None) -> None:
        """A flag that a person has dismissed stays dismissed for as long as it is the same."""
        text = flag and dump_outcome(flag)
        with self._file.writing() as sql:
            sql.execute(
                "UPDATE sent SET review_stamp = ?, dismissed = dismissed AND flag IS ?2, flag = ?2"
                " WHERE kind = ? AND day = ?",
                [stamp, text, kind, day.isoformat()],
            )

    def flags(self) -> list[Flag]:
        """Those that nobody has dismissed, by type and day."""
        return self._file.read(
            "SELECT kind, day, outcome, flag FROM sent"
            " WHERE flag NOT NULL AND NOT dismissed ORDER BY kind, day",
            [],
            lambda kind, day, sent, now: Flag(
                DataType(kind), date.fromisoformat(day), load_outcome(sent), load_outcome(now)
            ),
        )

    def dismiss_flags(self, kind: DataType, days: Collection[date]) -> None:
        with self._file.writing(durable=True) as sql:
            sql.execute(f"UPDATE sent SET dismissed = 1 WHERE {_ON_DAYS}", [kind, _json(days)])

    def _set(self, kind: DataType, day: date, **columns: object) -> None:
        changes = ", ".join(f"{name} = excluded.{name}" for name in columns)
        row = {"kind": kind, "day": day.isoformat(), "names": _NO_NAMES, **columns}
        with self._file.writing() as sql:
            sql.execute(
                f"INSERT INTO sent ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
                f" ON CONFLICT (kind, day) DO UPDATE SET {changes}",
                list(row.values()),
            )


def _json(days: Collection[date]) -> str:
    return json.dumps([day.isoformat() for day in days])


def _pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, default=str).encode(), 1)


_NO_NAMES = _pack([])


def _content(outcome: Outcome, extent: Extent, reading_id: str) -> dict[str, object]:
    packed = _pack([extent.codes, extent.first_time, extent.last_time])
    return {"outcome": dump_outcome(outcome), "extent": packed, "reading_id": reading_id}


def _last_hold(text: str | None) -> Outcome:
    return load_outcome(text) if text else Outcome(State.HELD)


class _Row(NamedTuple):
    names: bytes
    extent: bytes | None
    rest: SentDay


class _PackedDays(Mapping[date, SentDay]):
    def __init__(self, rows: Mapping[date, _Row]) -> None:
        self._rows = rows

    def __getitem__(self, day: date) -> SentDay:
        row, extent = self._rows[day], Extent()
        if row.extent:
            codes, *times = json.loads(zlib.decompress(row.extent))
            extent = Extent(codes, *(text and time.fromisoformat(text) for text in times))
        return replace(row.rest, names=json.loads(zlib.decompress(row.names)), extent=extent)

    def __iter__(self) -> Iterator[date]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
