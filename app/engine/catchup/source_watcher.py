"""Restarts held, partial and empty days when their source changes."""

import asyncio
import contextlib
from collections.abc import Mapping
from datetime import date

from app.core.errors import SourceError
from app.core.job_states import Job
from app.core.outcomes import TROUBLED, WATCHED_DAYS, Outcome, State
from app.core.readings import DataType
from app.core.resending import SentDay
from app.engine import day_options
from app.engine.journal.journal import Journal
from app.engine.store_clock import StoreClock
from app.engine.store_data import StoreData

# Seconds between looks. A look lists the source's files, so it is frequent only while someone may
# be fixing one: for half an hour after a day is held.
FRESH_LOOK = 5
TROUBLE_LOOK = 60
IDLE_LOOK = 600
FRESH_FOR = 1800


class SourceWatcher:
    def __init__(
        self, kind: DataType, data: StoreData, journal: Journal, store_clock: StoreClock
    ) -> None:
        self._kind = kind
        self._data = data
        self._journal = journal
        self._jobs = journal.jobs
        self._store_clock = store_clock
        self._clock = store_clock.clock
        self._stamps: Mapping[date, str] = {}
        watched = {*TROUBLED, State.NO_DATA}
        self._alarm = journal.jobs.alarm(lambda job: job.kind == kind and job.state in watched)
        self._asked = asyncio.Event()

    def look_now(self) -> None:
        self._stamps = {}
        self._asked.set()
        self._alarm.set()

    async def run(self) -> None:
        while True:
            self._asked.clear()
            looked = self._clock.now()
            with contextlib.suppress(SourceError):
                await self._look()
            await self._wait_for_next_look(looked)

    async def _wait_for_next_look(self, looked: float) -> None:
        # A newly held day calls for a closer watch, so each alarm has the interval worked out anew.
        while not self._asked.is_set():
            self._alarm.clear()
            interval = self._interval()
            if interval and not 0 <= self._clock.now() - looked < interval:
                return
            await self._clock.wait_until(self._alarm, interval and looked + interval)
            # A backfill can sound the alarm hundreds of times a second.
            await self._clock.wait(self._asked, 1)

    def _watched(self) -> dict[date, Job]:
        return self._jobs.watched(self._kind, self._clock.now() - WATCHED_DAYS * 86400)

    def _interval(self) -> float | None:
        watched = self._watched().values()
        troubled = [job.since for job in watched if job.state is not State.NO_DATA]
        if not troubled:
            return IDLE_LOOK if watched else None
        return FRESH_LOOK if self._clock.now() - max(troubled) < FRESH_FOR else TROUBLE_LOOK

    async def _look(self) -> None:
        jobs = self._watched()
        if not jobs:
            return
        # Taken before the read, so that a change during the read is seen at the next look.
        stamps = dict(await self._data.stamps(self._kind, jobs))
        stale = {day: job for day, job in jobs.items() if stamps[day] != self._stamps.get(day)}
        options = day_options.for_jobs(
            self._kind, stale, self._journal, self._data.settings, self._store_clock.today
        )
        changed = set()
        for day, outcome in (await self._data.outcomes(self._kind, stale, options)).items():
            if outcome.state is State.WAITING:
                del stamps[day]
            elif outcome.state is State.PARTIAL and self._is_read_another_way(options(day).sent):
                # New settings may make a partly sent day whole. Any other change needs a person.
                continue
            elif _is_worth_a_new_try(jobs[day], outcome):
                changed.add(jobs[day].id)
        self._stamps = stamps
        # A person may have canceled one during the read.
        if changed and (changed := changed & {job.id for job in self._watched().values()}):
            self._jobs.requeue(changed)

    def _is_read_another_way(self, sent: SentDay) -> bool:
        return sent.outcome is not None and sent.reading_id != self._data.reading_id(self._kind)


def _is_worth_a_new_try(job: Job, now: Outcome) -> bool:
    """A hold can also end with the lines as they were, as when a close comes that agrees."""
    cause = now.problem and now.problem.cause
    if job.state is State.HELD and (now.state, cause) != (job.state, job.cause):
        return True
    return now.digest not in ("", job.digest)
