"""Writing what came of a day to the journal and the log."""

import logging
import random
from dataclasses import replace
from datetime import date

from app.core.backoff import next_pass
from app.core.errors import ServerError
from app.core.job_states import Job
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.request import automatic_request
from app.core.text import count, money
from app.engine.journal.journal import Journal
from app.engine.store_clock import StoreClock
from app.engine.upload.prepared_day import PreparedDay

log = logging.getLogger(__name__)


class Results:
    def __init__(
        self, kind: DataType, journal: Journal, store_clock: StoreClock, rng: random.Random
    ) -> None:
        self._kind = kind
        self._journal = journal
        self._store_clock = store_clock
        self._rng = rng

    def next_pass(self, job: Job, error: ServerError | None = None) -> float:
        """When a job that has just failed is to be tried again."""
        return next_pass(self._store_clock.clock.now(), job.failures + 1, self._rng, error)

    def record(self, day: date, job: Job, outcome: Outcome, due: float | None = None) -> None:
        self._journal.jobs.settle(job, outcome, due)
        if outcome.state is State.HELD:
            self._journal.sent_days.remember_hold(self._kind, day, outcome)
        fails_again = job.failures and due is not None
        level = logging.DEBUG if fails_again else logging.INFO
        totals = outcome.totals
        noun = "field" if self._kind is DataType.DAILY_CLOSE else "record"
        figures = totals and f"{count(totals.records, noun)}, value {money(totals.value)}."
        parts = figures, outcome.problem or outcome.comparison, *outcome.notes
        remarks = " ".join(str(part) for part in parts if part)
        log.log(level, "%s %s: %s. %s", day, self._kind, outcome.state.label, remarks)
        for line in outcome.bad[:10]:
            log.log(level, "  %s", line)

    def rejected(self, prepared: PreparedDay, error: ServerError) -> None:
        failed = replace(prepared.outcome, state=State.FAILED, problem=error.problem)
        self.record(prepared.day, prepared.job, failed)
        prepared.settled = True

    def accepted(self, *days: PreparedDay, due: float | None = None) -> None:
        """The server has stored these days, as far as each one's outcome says."""

        def write() -> None:
            for prepared in days:
                day, job, outcome = prepared.day, prepared.job, prepared.outcome
                self._journal.sent_days.accept(
                    self._kind,
                    day,
                    outcome,
                    names=prepared.names,
                    extent=prepared.extent,
                    reading_id=prepared.reading_id,
                    lacking=job.terms.lacking,
                )
                self.record(day, job, outcome, due)
                # The reply may have shown that this PC's clock is ahead.
                if prepared.read_early or day >= self._store_clock.today:
                    self._send_again_when_over(day, job)

        self._journal.together(write)
        for prepared in days:
            prepared.settled = True

    def _send_again_when_over(self, day: date, job: Job) -> None:
        """That is a job of its own, so that the early one keeps its outcome."""
        request = automatic_request({self._kind: [day]}, "Sends the day again once it is over.")
        self._journal.jobs.supersede([job.id])
        self._journal.requests.add(replace(request, send_valid=job.terms.send_valid))
