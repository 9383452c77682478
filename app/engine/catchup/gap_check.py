"""Catching up without a request: at start, on wake, after a break in the link, and daily."""

import asyncio
import contextlib
import random
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from app.buyerkiosk.client import Client
from app.core.backoff import next_pass
from app.core.catchup import Suspicion
from app.core.clock import days_between
from app.core.errors import Cause, Problem, ServerError
from app.core.evidence import LOOKBACK, Check
from app.core.job_states import Job
from app.core.outcomes import State
from app.core.readings import DataType, Survey
from app.core.text import day_text
from app.engine.catchup.automatic_requests import request_days
from app.engine.catchup.forecast import CHECKS, UNJUDGED_AFTER, forecast, with_check
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved
from app.engine.status.live import LiveStatus
from app.engine.store_clock import StoreClock
from app.engine.store_data import StoreData
from app.engine.upload.throttle import Throttle

# Seconds: the longest random delay before a check, and the longest wait for uploads to finish.
SPREAD = 20.0
LONGEST_WAIT_FOR_UPLOADS = 60
# Longer than a holiday weekend.
SILENT_DAYS = 5
SUSPICIONS = Saved[tuple[Suspicion, ...]]("suspicions", tuple[Suspicion, ...], ())
DAILY_THROUGH = Saved[date | None]("daily_through", date | None, None)
_DAY = timedelta(days=1)


@dataclass
class GapCheck:
    data: StoreData
    journal: Journal
    client: Client
    throttle: Throttle
    status: LiveStatus
    store_clock: StoreClock
    rng: random.Random

    def __post_init__(self) -> None:
        self._clock = self.store_clock.clock
        self._wanted = asyncio.Event()
        self._asked = asyncio.Event()
        self._wanted.set()

    def soon(self) -> None:
        self._wanted.set()

    def now(self) -> None:
        """A person asked, so there is no delay, and `auto_catchup = false` does not apply."""
        self._asked.set()
        self._wanted.set()

    async def run(self) -> None:
        failures, asked = 0, False
        while True:
            retry = next_pass(self._clock.now(), failures, self.rng) if failures else None
            await self._clock.wait_until(self._wanted, retry)
            if self._wanted.is_set():
                await self._clock.wait(self._asked, self.rng.uniform(0, SPREAD))
            await self._wait_for_uploads()
            asked = self._asked.is_set() or (asked and failures > 0)
            self._wanted.clear()
            self._asked.clear()
            failures = 0 if await self.check(asked=asked) else failures + 1

    async def check(self, *, asked: bool) -> bool:
        """False if something was out of reach, so that the check is worth making again."""
        settings = self.data.settings
        if not settings.send_every_day:
            self.journal.saved.set(DAILY_THROUGH, None)
        surveys = await self.data.surveys()
        for kind, survey in surveys.items():
            self.status.report(kind, _source_problem(kind, survey, self.store_clock.today))
        catching_up = asked or settings.auto_catchup
        if catching_up or settings.send_every_day:
            try:
                check = await self._ask_server()
            except ServerError as error:
                self.status.report("server", error.problem)
                return False
            self.status.report("server", None)
            if self.store_clock.date_may_be_wrong:
                return False
            self.journal.saved.set(CHECKS, with_check(self.journal.saved.get(CHECKS), check))
            if settings.send_every_day:
                self._send_every_day()
            if catching_up:
                await self._fill(check, surveys)
        return not any(survey.problems for survey in surveys.values())

    async def before_upload(self, kind: DataType, jobs: Mapping[date, Job]) -> set[date]:
        """A close sent from here moves the server's newest one, and would hide the days before."""
        lacking = any(job.terms.lacking for job in jobs.values())
        if kind is DataType.DAILY_CLOSE and not lacking and not self.journal.saved.get(CHECKS):
            with contextlib.suppress(ServerError):
                self.journal.saved.set(CHECKS, (await self._ask_server(tries=1),))
        return set()

    async def _wait_for_uploads(self) -> None:
        """Uploads under way would blur the server's counts, and be slowed by the reading."""
        for _ in range(LONGEST_WAIT_FOR_UPLOADS // 2):
            if self._asked.is_set() or State.QUEUED not in self.journal.views.unfinished():
                return
            await self._clock.wait(self._asked, 2)

    async def _ask_server(self, tries: int = 2) -> Check:
        at = self._clock.now()
        coverage = {
            kind: await self.throttle.send(partial(self.client.coverage, kind), tries)
            for kind in DataType
        }
        return Check(at, self.store_clock.today, coverage)

    def _send_every_day(self) -> None:
        yesterday = self.store_clock.today - _DAY
        done = self.journal.saved.get(DAILY_THROUGH) or yesterday - _DAY
        days = days_between(max(done + _DAY, yesterday - LOOKBACK), yesterday)

        def write() -> None:
            why = "Sends each day once it has ended."
            request_days(self.journal, dict.fromkeys(self.data.sources, days), why, lacking=True)
            self.journal.saved.set(DAILY_THROUGH, max(done, yesterday))

        self.journal.together(write, durable=True)

    async def _fill(self, check: Check, surveys: Mapping[DataType, Survey]) -> None:
        plan, evidence = await forecast(self.data, self.journal, check, surveys)
        unjudged: dict[DataType, date] = {
            kind: newest
            for kind, survey in surveys.items()
            if survey.problems and kind is not DataType.DAILY_CLOSE
            if (newest := evidence.newest_close(kind))
        }

        def write() -> None:
            request_days(self.journal, plan.send, "BuyerKiosk lacks these days.", lacking=True)
            self.journal.saved.set(SUSPICIONS, tuple(plan.suspicions))
            self.journal.saved.set(UNJUDGED_AFTER, unjudged)

        self.journal.together(write, durable=True)


def _source_problem(kind: DataType, survey: Survey, today: date) -> Problem | None:
    if survey.problems:
        return survey.problems[0]
    newest = max((day for day in survey.days if day <= today), default=None)
    # A store can go a long while without buying.
    if kind is DataType.BUYS or (newest and (today - newest).days <= SILENT_DAYS):
        return None
    since = f"since {day_text(newest)}" if newest else "at all"
    title = f"The store's data has no {kind.label.lower()} {since}."
    return Problem(Cause.EXPORTS_STOPPED, title, "Check that the till is still exporting.")
