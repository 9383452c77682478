"""Where each day stands, from the jobs, the sent days and what the server's counts have shown."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from app.core.clock import days_between
from app.core.day_status import DayStatus, Evidence, TypeStatus, Upload
from app.core.gaps.evidence import Standing
from app.core.outcomes import OPEN, TROUBLED, Outcome, State
from app.core.readings import DataType
from app.engine.journal.jobs import state_in
from app.engine.journal.journal_file import JournalFile
from app.engine.journal.outcome_json import load_outcome
from app.engine.journal.queries import outcome_of_job

_IN_SPAN = " UNION ".join(
    f"SELECT kind, day FROM {table} kind IN ('sales', 'buys', 'dailyClose')"
    " AND day BETWEEN ?1 AND ?2"
    for table in ("jobs WHERE latest AND", "sent WHERE", "standings WHERE")
)
# Every day that can have trouble, found without reading the years of days that went well.
_UNSETTLED = (
    "SELECT kind, day FROM jobs WHERE latest AND day NOT NULL"
    f" AND {state_in({*TROUBLED, State.CANCELLED})}"
    " UNION SELECT kind, day FROM standings AS s WHERE standing != 'there' AND NOT EXISTS"
    " (SELECT 1 FROM jobs WHERE latest AND kind = s.kind AND day = s.day"
    f" AND {state_in({*OPEN, State.SENT})})"
)
# A job that was held or failed, and then set aside, keeps its last outcome.
_WAS_TROUBLED = (
    "iif(jobs.state = 'cancelled', json_extract(jobs.outcome, '$.state'), jobs.state)"
    f" IN ({', '.join(repr(state.value) for state in sorted(TROUBLED))})"
)

_Row = tuple[date, DataType, TypeStatus]


class DayViews:
    def __init__(self, file: JournalFile) -> None:
        self._file = file

    def between(self, first: date, last: date, types: Collection[DataType]) -> list[DayStatus]:
        """Every day of the span, with its amounts and notes."""
        rows = self._read(_IN_SPAN, [first.isoformat(), last.isoformat()], with_details=True)
        return _by_day(rows, days_between(first, last), types)

    def troubled(self, types: Collection[DataType]) -> list[DayStatus]:
        """Without amounts or notes, and with only the types that have trouble."""
        rows = self._read(_UNSETTLED, [], with_details=False)
        found: dict[date, dict[DataType, TypeStatus]] = defaultdict(dict)
        for day, kind, status in rows:
            if kind in types and status.is_troubled:
                found[day][kind] = status
        return [DayStatus(day, found[day]) for day in sorted(found)]

    def set_aside(self, first: date, last: date) -> set[tuple[date, DataType]]:
        """The days that could not go, and that a person chose to leave unsent."""
        return set(
            self._file.read(
                "SELECT day, kind FROM jobs WHERE latest AND state = 'cancelled'"
                f" AND {_WAS_TROUBLED} AND day BETWEEN ? AND ?",
                [first.isoformat(), last.isoformat()],
                lambda day, kind: (date.fromisoformat(day), DataType(kind)),
            )
        )

    def oldest_sent(self) -> date | None:
        # Asked type by type, the answer comes straight from the table's key.
        query = "SELECT min(day) FROM sent WHERE kind = ? AND state NOT NULL"
        days = (self._file.value(query, [kind]) for kind in DataType)
        return min((date.fromisoformat(day) for day in days if day), default=None)

    def count_to_go(self) -> int:
        query = "SELECT count(DISTINCT day) FROM jobs WHERE latest AND "
        return int(self._file.value(query + state_in({State.QUEUED, State.WAITING})))

    def _read(self, days: str, values: Sequence[object], *, with_details: bool) -> list[_Row]:
        """`days` is a query for the (kind, day) pairs that are wanted."""
        details = "jobs.outcome, sent.outcome" if with_details else "NULL, NULL"
        query = f"""
            SELECT d.day, d.kind, jobs.state, jobs.lacking, {_WAS_TROUBLED}, standing,
                sent.state, sent.last_at, {details}
            FROM ({days}) AS d
            LEFT JOIN jobs ON jobs.latest AND jobs.kind = d.kind AND jobs.day = d.day
            LEFT JOIN sent ON sent.kind = d.kind AND sent.day = d.day
            LEFT JOIN standings ON standings.kind = d.kind AND standings.day = d.day"""
        return self._file.read(query, values, _decode)


def _decode(*row: Any) -> _Row:
    day, kind, state, lacking, was_troubled, standing, sent_state, sent_at, tried, sent = row
    outcome = outcome_of_job(state, tried) if state else None
    upload = None
    if sent_state:
        accepted = load_outcome(sent) if sent else Outcome(State(sent_state))
        whole = sent_state == State.SENT
        upload = Upload(whole, float(sent_at), accepted.totals, accepted.comparison)
    # `lacking` says that the server lacked the day when it was asked for.
    lacked = bool(lacking) and state != State.WITHDRAWN
    evidence = _evidence(Standing(standing) if standing else None, lacked, bool(was_troubled))
    return date.fromisoformat(day), DataType(kind), TypeStatus(outcome, upload, evidence)


def _evidence(standing: Standing | None, lacked: bool, was_troubled: bool) -> Evidence:
    if standing is Standing.THERE:
        return Evidence.PRESENT
    if standing is Standing.MISSING or lacked:
        return Evidence.MISSING
    return Evidence.SUSPECTED if standing is Standing.MAYBE or was_troubled else Evidence.NONE


def _by_day(rows: list[_Row], days: Iterable[date], types: Collection[DataType]) -> list[DayStatus]:
    found = {(day, kind): status for day, kind, status in rows}
    kinds = [kind for kind in DataType if kind in types]
    return [
        DayStatus(day, {kind: found.get((day, kind), TypeStatus()) for kind in kinds})
        for day in days
    ]
