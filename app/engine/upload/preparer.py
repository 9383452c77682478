"""From due jobs to days that can be posted. A job whose day cannot is settled here."""

import contextlib
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass, replace
from datetime import date

from app.core import review
from app.core.errors import Cause, Problem, ServerError
from app.core.job_states import Job
from app.core.outcomes import Outcome, State
from app.core.prepare import Upload
from app.core.readings import DataType
from app.core.request import Purpose, default_path
from app.core.resending import SentDay
from app.core.review import Finding
from app.core.wire import Records
from app.engine import day_options
from app.engine.catchup.gap_check import GapCheck
from app.engine.journal.journal import Journal
from app.engine.store_clock import StoreClock
from app.engine.store_data import StoreData
from app.engine.upload.prepared_day import PreparedDay
from app.engine.upload.results import Results

# Seconds for which a day waits for a close that is locked or out of reach. It then goes unchecked,
# so that trouble with the closes does not stop the sales.
LONGEST_WAIT_FOR_A_CLOSE = 900.0


@dataclass
class Preparer:
    kind: DataType
    data: StoreData
    journal: Journal
    results: Results
    store_clock: StoreClock
    gap_check: GapCheck

    async def prepare(self, jobs: Mapping[date, Job]) -> AsyncGenerator[PreparedDay, None]:
        today = self.store_clock.today
        jobs = await self._without_lapsed_proofs(self._without_open_days(jobs, today))
        if not jobs:
            return
        options = day_options.for_jobs(self.kind, jobs, self.journal, self.data.settings, today)
        async with contextlib.aclosing(self.data.prepare(self.kind, jobs, options)) as days:
            async for day, ready in days:
                job = jobs[day]
                if isinstance(ready, Outcome):
                    waits = ready.state is State.WAITING
                    due = self.results.next_pass(job) if waits else None
                    self.results.record(day, job, ready, due)
                elif problem := self._reason_to_wait_for_close(job, ready):
                    waiting = Outcome(State.WAITING, problem)
                    self.results.record(day, job, waiting, self.results.next_pass(job))
                elif not self._drops_correction(day, job, ready.outcome, sent := options(day).sent):
                    path = job.terms.path or default_path(self.data.settings.store, self.kind)
                    yield PreparedDay(
                        day,
                        job,
                        path.replace("{date}", day.isoformat()),
                        Records.of(ready.records),
                        ready.outcome,
                        names_before=sent.names,
                        names=ready.names,
                        extent=ready.extent,
                        reading_id=self.data.reading_id(self.kind),
                        read_early=day >= today,
                    )

    def _reason_to_wait_for_close(self, job: Job, ready: Upload) -> Problem | None:
        problem = ready.close_unreadable
        if not problem or problem.cause not in (Cause.UNREADABLE, Cause.STILL_WRITING):
            return None
        if job.failures and self.store_clock.clock.now() - job.since >= LONGEST_WAIT_FOR_A_CLOSE:
            return None
        title = f"The day waits a little, to be checked against its close. {problem.title}"
        return replace(problem, title=title)

    def _drops_correction(self, day: date, job: Job, now: Outcome, sent: SentDay) -> bool:
        """Before a correction's turn comes, it may be undone, or the settings may be changed."""
        if job.terms.purpose is not Purpose.CORRECTION or now.approved:
            return False
        if sent.outcome is None or sent.outcome.state is not State.SENT:
            return False
        # A provisional day of journal format 1 has no reading ID.
        same_way = sent.reading_id in (self.data.reading_id(self.kind), "")
        finding = review.review(sent.outcome, now, read_the_same_way=same_way)
        # A try that failed may have been stored, and must then be overwritten.
        if finding is Finding.CORRECTED or (same_way and job.failures):
            return False
        self.journal.sent_days.set_reviewed(self.kind, day, "", review.flag(finding, now))
        self.results.record(day, job, sent.outcome)
        return True

    def _without_open_days(self, jobs: Mapping[date, Job], today: date) -> Mapping[date, Job]:
        """A day that has not ended waits until it has, unless a person asked for it."""
        if self.kind not in self.data.sources:
            return jobs
        ends = {
            day: self.store_clock.end_of(day)
            for day, job in jobs.items()
            if day >= today and not job.terms.early
        }
        return self._settle(jobs, Outcome(State.DAY_OPEN), ends)

    async def _without_lapsed_proofs(self, jobs: Mapping[date, Job]) -> Mapping[date, Job]:
        """Another program may have sent a day since it was proved missing."""
        try:
            lapsed = await self.gap_check.before_upload(self.kind, jobs) if jobs else set()
        except ServerError as error:
            retries = {
                day: self.results.next_pass(job, error)
                for day, job in jobs.items()
                if job.terms.purpose is Purpose.PROVED_MISSING
            }
            return self._settle(jobs, Outcome(State.WAITING, error.problem), retries)
        return self._settle(jobs, Outcome(State.WITHDRAWN), dict.fromkeys(lapsed))

    def _settle(
        self, jobs: Mapping[date, Job], outcome: Outcome, dues: Mapping[date, float | None]
    ) -> Mapping[date, Job]:
        """Gives the days in `dues` the outcome, and returns the other jobs."""

        def write() -> None:
            for day, due in dues.items():
                self.results.record(day, jobs[day], outcome, due)

        if dues:
            self.journal.together(write)
        return {day: job for day, job in jobs.items() if day not in dues}
