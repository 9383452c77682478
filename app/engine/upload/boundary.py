"""Reporting the boundary, once for each request that asks."""

import logging
import random
from dataclasses import dataclass
from datetime import date

from app.buyerkiosk.client import Client
from app.core.backoff import next_pass
from app.core.boundary import chosen_boundary, decide_boundary
from app.core.errors import RejectedError, ServerError
from app.core.job_states import Job
from app.core.outcomes import Outcome, State
from app.core.request import BOUNDARY, default_path
from app.core.text import day_text
from app.engine.journal.jobs import Jobs
from app.engine.status.live import LiveStatus
from app.engine.store_clock import StoreClock
from app.engine.store_data import StoreData
from app.engine.upload.throttle import Throttle

log = logging.getLogger(__name__)


@dataclass
class BoundaryWorker:
    data: StoreData
    jobs: Jobs
    client: Client
    throttle: Throttle
    status: LiveStatus
    store_clock: StoreClock
    rng: random.Random

    async def run(self) -> None:
        clock = self.store_clock.clock
        alarm = self.jobs.alarm(lambda job: job.kind == BOUNDARY)
        while True:
            alarm.clear()
            now = clock.now()
            if not self.status.paused and (jobs := self.jobs.due_boundaries()):
                await self._work_on(jobs)
            else:
                await clock.wait_until(alarm, self.jobs.next_due(BOUNDARY, now))

    async def _work_on(self, jobs: list[Job]) -> None:
        chosen = self.data.settings.earliest_date
        surveys = {} if chosen else await self.data.surveys()
        for job in jobs:
            today = self.store_clock.today
            decision = (
                chosen_boundary(chosen, today)
                if chosen
                else decide_boundary(surveys, today, job.approved)
            )
            if isinstance(decision, Outcome):
                self._settle(job, decision)
            elif self.jobs.is_unchanged(job):
                await self._send(job, decision)

    async def _send(self, job: Job, earliest: date) -> None:
        path = job.terms.path or default_path(self.data.settings.store, BOUNDARY)
        try:
            await self.throttle.send(lambda: self.client.send_boundary(path, earliest))
        except ServerError as error:
            state = State.FAILED if isinstance(error, RejectedError) else State.WAITING
            self._settle(job, Outcome(state, error.problem), error)
        else:
            note = f"Told BuyerKiosk that the store's records begin on {day_text(earliest)}."
            self._settle(job, Outcome(State.SENT, notes=(note,)))

    def _settle(self, job: Job, outcome: Outcome, error: ServerError | None = None) -> None:
        due = None
        if outcome.state is State.WAITING:
            due = next_pass(self.store_clock.clock.now(), job.failures + 1, self.rng, error)
        self.jobs.settle(job, outcome, due)
        remarks = outcome.problem or " ".join(outcome.notes)
        log.info("Boundary: %s. %s", outcome.state.label, remarks)
