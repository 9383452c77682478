"""Restarts held, partial and empty days when their source changes."""

import asyncio
import contextlib
from collections.abc import Mapping
from datetime import date

from app.core.clock import Clock
from app.core.errors import SourceError
from app.core.job_states import Job
from app.core.outcomes import TROUBLED, WATCHED_DAYS, State
from app.core.readings import DataType
from app.engine.journal.jobs import Jobs
from app.engine.store_data import StoreData

# Seconds between looks. A look lists the source's files, so it is frequent only while someone may
# be fixing one: for half an hour after a day is held.
FRESH_LOOK = 5
TROUBLE_LOOK = 60
IDLE_LOOK = 600
FRESH_FOR = 1800


class SourceWatcher:
    def __init__(self, kind: DataType, data: StoreData, jobs: Jobs, clock: Clock) -> None:
        self._kind = kind
        self._data = data
        self._jobs = jobs
        self._clock = clock
        self._stamps: Mapping[date, str] = {}
        watched = {*TROUBLED, State.NO_DATA}
        self._alarm = jobs.alarm(lambda job: job.kind == kind and job.state in watched)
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
        stale = [day for day in jobs if stamps[day] != self._stamps.get(day)]
        changed = set()
        for day, outcome in (await self._data.outcomes(self._kind, stale)).items():
            if outcome.state is State.WAITING:
                del stamps[day]
            elif outcome.digest and outcome.digest != jobs[day].digest:
                changed.add(jobs[day].id)
        self._stamps = stamps
        # A person may have cancelled one during the read.
        if changed and (changed := changed & {job.id for job in self._watched().values()}):
            self._jobs.requeue(changed)
