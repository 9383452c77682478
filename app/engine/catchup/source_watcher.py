"""Restarts held, partial and empty days when their source changes."""

import asyncio
import contextlib
from collections.abc import Mapping
from datetime import date

from app.core.errors import SourceError
from app.core.outcomes import WATCHED_DAYS, State
from app.core.readings import DataType
from app.engine.context import Context
from app.engine.store_data import ask

# Seconds between looks. A look lists the source's files, so it is frequent only while someone may
# be mending one.
FRESH_LOOK = 5
TROUBLE_LOOK = 60
IDLE_LOOK = 600
FRESH_FOR = 1800


class SourceWatcher:
    def __init__(self, context: Context, kind: DataType) -> None:
        self._context = context
        self._kind = kind
        self._stamps: Mapping[date, str] = {}
        self._alarm = context.alarm()
        self._hurried = asyncio.Event()

    def hurry(self) -> None:
        self._stamps = {}
        self._hurried.set()
        self._alarm.set()

    async def run(self) -> None:
        clock = self._context.clock
        while True:
            self._hurried.clear()
            looked = clock.now()
            with contextlib.suppress(SourceError):
                await self._look()
            # New work may call for a closer watch, so the interval is worked out anew on each wake.
            while not self._hurried.is_set():
                self._alarm.clear()
                interval = self._interval()
                if interval and not 0 <= clock.now() - looked < interval:
                    break
                await self._context.rest(self._alarm, interval and looked + interval)
                await clock.wait(self._hurried, 1)

    def _watched(self) -> list[tuple[int, date, State, str, float]]:
        since = self._context.clock.now() - WATCHED_DAYS * 86400
        return self._context.journal.watched(self._kind, since)

    def _interval(self) -> float | None:
        watched = self._watched()
        troubled = [since for _, _, state, _, since in watched if state is not State.NO_DATA]
        if not troubled:
            return IDLE_LOOK if watched else None
        return FRESH_LOOK if self._context.clock.now() - max(troubled) < FRESH_FOR else TROUBLE_LOOK

    async def _look(self) -> None:
        data, kind = self._context.data, self._kind
        jobs = {day: (job, digest) for job, day, _, digest, _ in self._watched()}
        if not jobs:
            return
        # Taken before the read, so that a change during the read is seen at the next look.
        stamps = dict(await ask(lambda: data.sources[kind].stamps(jobs)))
        stale = [day for day in jobs if stamps[day] != self._stamps.get(day)]
        changed = []
        if stale:
            for day, outcome in await data.judge(kind, stale):
                job, digest = jobs[day]
                if outcome.state is State.WAITING:
                    del stamps[day]
                elif outcome.digest != digest and outcome.digest:
                    changed.append(job)
            data.sources[kind].release()
        self._stamps = stamps
        if changed := list(set(changed) & {job for job, *_ in self._watched()}):
            self._context.journal.requeue(changed)
            self._context.wake()
