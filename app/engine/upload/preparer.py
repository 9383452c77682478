"""From due jobs to days that can be posted. A job whose day cannot is settled here."""

import contextlib
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from datetime import date

from app.core.job_states import Job
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.request import Purpose, default_path
from app.core.wire import Records
from app.engine.catchup.gap_check import GapCheck
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved
from app.engine.store_clock import StoreClock
from app.engine.store_data import DayOptions, StoreData
from app.engine.upload.prepared_day import PreparedDay
from app.engine.upload.results import Results

# The mappings of a close under which a person has agreed to replace another program's rows.
CONFIRMED_MAPPINGS = Saved[frozenset[str]]("confirmed_mappings", frozenset[str], frozenset())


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
        jobs = self._without_open_days(jobs, today)
        if not jobs:
            return
        await self.gap_check.before_upload(self.kind, jobs)
        names = self.journal.sent_days.names(self.kind, jobs)
        digests = self.journal.sent_days.digests(self.kind, min(jobs), max(jobs))
        may_replace = self._may_replace_closes()

        def options(day: date) -> DayOptions:
            job = jobs[day]
            replaces = job.terms.purpose is Purpose.REPLACEMENT and not may_replace
            return DayOptions(names.get(day, ()), job.terms.send_valid, job.approved, replaces)

        async with contextlib.aclosing(self.data.prepare(self.kind, jobs, options)) as days:
            async for day, ready in days:
                job = jobs[day]
                if isinstance(ready, Outcome):
                    waits = ready.state is State.WAITING
                    self.results.record(
                        day, job, ready, self.results.next_pass(job) if waits else None
                    )
                elif (
                    job.terms.purpose is Purpose.CORRECTION
                    and ready.outcome.digest == digests.get(day)
                ):
                    self.results.record(day, job, ready.outcome)
                else:
                    path = job.terms.path or default_path(self.data.settings.store, self.kind)
                    yield PreparedDay(
                        day,
                        job,
                        path.replace("{date}", day.isoformat()),
                        Records.of(ready.records),
                        ready.outcome,
                        names_before=names.get(day, ()),
                        names=ready.names,
                        read_early=day >= today,
                    )

    def _may_replace_closes(self) -> bool:
        settings = self.data.settings
        mapping = settings.daily_close and settings.daily_close.mapping_id
        return settings.replace_existing or mapping in self.journal.saved.get(CONFIRMED_MAPPINGS)

    def _without_open_days(self, jobs: Mapping[date, Job], today: date) -> Mapping[date, Job]:
        """A day that has not ended waits until it has, unless a person asked for it."""
        open_days = [day for day, job in jobs.items() if day >= today and not job.terms.early]
        if not open_days or self.kind not in self.data.sources:
            return jobs

        def write() -> None:
            for day in open_days:
                ends = self.store_clock.end_of(day)
                self.results.record(day, jobs[day], Outcome(State.DAY_OPEN), ends)

        self.journal.together(write)
        return {day: job for day, job in jobs.items() if day not in open_days}
