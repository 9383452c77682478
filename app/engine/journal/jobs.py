"""The table of jobs. It stores what `core.job_states` decides, and decides nothing itself."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from app.core import job_states
from app.core.clock import Clock
from app.core.errors import Cause
from app.core.job_states import Job, Terms
from app.core.outcomes import TROUBLED, UNFINISHED, Outcome, State
from app.core.readings import DataType
from app.core.request import BOUNDARY, Purpose
from app.engine.journal.journal_file import JournalFile
from app.engine.journal.outcome_json import dump_outcome

# In the order of `_values`.
_COLUMNS = (
    "state, due, since, purpose, path, send_valid, early, lacking, revision, failures, cause,"
    " digest, approved, latest"
)
_PLACEHOLDERS = ", ".join("?" for _ in _COLUMNS.split(","))


def state_in(states: Iterable[State]) -> str:
    return f"state IN ({', '.join(repr(state.value) for state in sorted(states))})"


class Jobs:
    def __init__(self, file: JournalFile, clock: Clock) -> None:
        self._file = file
        self._clock = clock
        self._alarms: WeakKeyDictionary[asyncio.Event, Callable[[Job], bool]] = WeakKeyDictionary()

    def alarm(self, concerns: Callable[[Job], bool]) -> asyncio.Event:
        """An event that is set whenever a job that `concerns` its holder is made or changed."""
        self._alarms[event := asyncio.Event()] = concerns
        return event

    def sound_alarms(self) -> None:
        for event in self._alarms:
            event.set()

    def due(self, kind: DataType, but_not: Collection[date], most: int) -> dict[date, Job]:
        """Fresh work first, so that a day that always fails keeps no other waiting.

        Days that are proved missing go newest first: those older than the server's oldest day
        then stay so, and so stay proved, while the others are sent.
        """
        return self._by_day(
            f"kind = ? AND due <= ? AND {_not_on(but_not)}"
            " ORDER BY state != 'queued', failures,"
            f" iif(purpose = {Purpose.PROVED_MISSING}, day, NULL) DESC, day LIMIT ?",
            [kind, self._clock.now(), most],
        )

    def due_boundaries(self) -> list[Job]:
        return self._select("kind = ? AND due <= ?", [BOUNDARY, self._clock.now()])

    def next_due(self, kind: str, after: float) -> float | None:
        query = "SELECT due FROM jobs WHERE kind = ? AND due > ? ORDER BY due LIMIT 1"
        return next(iter(self._file.read(query, [kind, after], float)), None)

    def latest(self, kind: DataType, first: date, last: date) -> dict[date, Job]:
        span = [kind, first.isoformat(), last.isoformat()]
        return self._by_day("latest AND kind = ? AND day BETWEEN ? AND ?", span)

    def watched(self, kind: DataType, empty_since: float) -> dict[date, Job]:
        """Resting jobs that a change in the source should restart."""
        return self._by_day(
            "latest AND kind = ? AND due IS NULL"
            f" AND ({state_in(TROUBLED)} OR state = 'no_data' AND since > ?)",
            [kind, empty_since],
        )

    def unfinished_days(self, kind: DataType) -> set[date]:
        return self._days(kind, UNFINISHED)

    def days_in_progress(self, kind: DataType) -> set[date]:
        """Days that an automatic request must leave alone: unfinished, or canceled by a person."""
        return self._days(kind, {*UNFINISHED, State.CANCELLED})

    def _days(self, kind: DataType, states: Iterable[State]) -> set[date]:
        query = f"SELECT day FROM jobs WHERE latest AND kind = ? AND {state_in(states)}"
        return set(self._file.read(query, [kind], date.fromisoformat))

    def is_unchanged(self, job: Job) -> bool:
        """Whether nobody has canceled or changed the job since it was taken up."""
        revision = self._file.value("SELECT revision FROM jobs WHERE id = ?", [job.id])
        return bool(revision == job.revision)

    def settle(self, job: Job, outcome: Outcome, due: float | None = None) -> None:
        now = self._clock.now()
        self._change_each(
            [job.id],
            lambda now_is: job_states.settle(now_is, job.revision, outcome, due, now),
            outcome,
        )

    def defer(self, kind: DataType, outcome: Outcome, but_not: Collection[date]) -> None:
        where = f"latest AND kind = ? AND state = 'queued' AND {_not_on(but_not)}"
        defer = partial(job_states.defer, outcome=outcome, now=self._clock.now())
        self._change(where, [kind], defer, outcome)

    def make_due(self) -> None:
        self._change("due > 0", [], job_states.make_due)

    def reconsider(self, sources: Collection[DataType]) -> None:
        self._change(
            f"latest AND {state_in({State.HELD, State.NO_SOURCE})}",
            [],
            lambda job: job_states.reconsider(job, has_source=job.kind in sources),
        )

    def requeue(self, ids: Iterable[int], *, send_valid: bool = False) -> None:
        with self._file.writing(durable=True):
            self._change_each(ids, partial(job_states.requeue, send_valid=send_valid))

    def approve(self, digests: Mapping[int, str]) -> None:
        with self._file.writing(durable=True):
            self._change_each(digests, lambda job: job_states.approve(job, digests[job.id]))

    def cancel(self, ids: Iterable[int]) -> None:
        with self._file.writing(durable=True):
            self._change_each(ids, job_states.cancel)

    def supersede(self, ids: Iterable[int]) -> None:
        self._change_each(ids, job_states.supersede)

    def insert(self, jobs: Sequence[tuple[date | None, Job]]) -> list[int]:
        """Returns their IDs."""
        with self._file.writing() as sql:
            [[before]] = sql.execute("SELECT coalesce(max(id), 0) FROM jobs")
            sql.executemany(
                f"INSERT INTO jobs (kind, day, {_COLUMNS}) VALUES (?, ?, {_PLACEHOLDERS})",
                [(str(job.kind), day and day.isoformat(), *_values(job)) for day, job in jobs],
            )
            self._announce([job for _, job in jobs])
            return [job for (job,) in sql.execute("SELECT id FROM jobs WHERE id > ?", [before])]

    def update(self, jobs: Sequence[Job], outcome: Outcome | None = None) -> None:
        """With no `outcome`, each keeps its last."""
        text = outcome and dump_outcome(outcome)
        with self._file.writing() as sql:
            sql.executemany(
                f"UPDATE jobs SET ({_COLUMNS}) = ({_PLACEHOLDERS}),"
                " outcome = coalesce(?, outcome) WHERE id = ?",
                [(*_values(job), text, job.id) for job in jobs],
            )
        self._announce(jobs)

    def _change_each(
        self, ids: Iterable[int], change: Callable[[Job], Job], outcome: Outcome | None = None
    ) -> None:
        self._change("id IN (SELECT value FROM json_each(?))", [str([*ids])], change, outcome)

    def _change(
        self,
        where: str,
        values: Sequence[object],
        change: Callable[[Job], Job],
        outcome: Outcome | None = None,
    ) -> None:
        with self._file.writing():
            jobs = self._select(where, values)
            self.update([new for job in jobs if (new := change(job)) is not job], outcome)

    def _announce(self, jobs: Sequence[Job]) -> None:
        # Whoever waits runs only after this transaction, since nothing here gives up the loop.
        for event, concerns in self._alarms.items():
            if any(map(concerns, jobs)):
                event.set()

    def _select(self, where: str, values: Sequence[object]) -> list[Job]:
        return self._file.read(f"SELECT id, kind, {_COLUMNS} FROM jobs WHERE {where}", values, _job)

    def _by_day(self, where: str, values: Sequence[object]) -> dict[date, Job]:
        query = f"SELECT day, id, kind, {_COLUMNS} FROM jobs WHERE {where}"
        return dict(
            self._file.read(query, values, lambda day, *row: (date.fromisoformat(day), _job(*row)))
        )


def _not_on(days: Iterable[date]) -> str:
    return f"day NOT IN ({', '.join(repr(day.isoformat()) for day in days)})"


def _values(job: Job) -> tuple[object, ...]:
    purpose, path, *flags = job.terms
    progress = job.revision, job.failures, job.cause, job.digest, job.approved, int(job.latest)
    return str(job.state), job.due, job.since, int(purpose), path, *flags, *progress


def _job(*row: Any) -> Job:
    job, kind, state, due, since, purpose, path, send_valid, early, lacking, *progress = row
    revision, failures, cause, digest, approved, latest = progress
    return Job(
        job,
        kind if kind == BOUNDARY else DataType(kind),
        State(state),
        None if due is None else float(due),
        float(since),
        Terms(Purpose(purpose), path, bool(send_valid), bool(early), bool(lacking)),
        int(revision),
        int(failures),
        Cause(cause) if cause else None,
        digest,
        approved,
        bool(latest),
    )
