"""Looks once a day at the year's sent days, and sends corrections. `core.review` has the rules."""

import asyncio
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from app.core import review
from app.core.errors import SourceError
from app.core.outcomes import UNFINISHED, Outcome, State
from app.core.prepare import DayOptions, Upload, outcome_of
from app.core.readings import DataType
from app.core.request import Purpose, automatic_request
from app.core.review import Finding
from app.engine import day_options
from app.engine.journal.journal import Journal
from app.engine.store_clock import StoreClock
from app.engine.store_data import StoreData

REVIEWED_DAYS = 365
# Seconds between looks at whether uploads have finished, and before a look that failed is repeated.
GLANCE = 2
RETRY = 900


@dataclass
class SentDayReview:
    data: StoreData
    journal: Journal
    store_clock: StoreClock

    def __post_init__(self) -> None:
        self._wanted = asyncio.Event()
        self._asked = False

    def soon(self, *, asked: bool = False) -> None:
        """When a person asks, corrections are sent even if nothing else is sent unasked."""
        self._asked |= asked
        self._wanted.set()

    async def run(self) -> None:
        """The first look is at the start, which is also when changed settings take effect."""
        clock = self.store_clock.clock
        while True:
            # Reading a year would slow the uploads.
            while State.QUEUED in self.journal.views.unfinished() and not self._asked:
                await clock.sleep(GLANCE)
            asked, self._asked = self._asked, False
            self._wanted.clear()
            whole = [await self.review(kind, asked=asked) for kind in self.data.sources]
            await clock.wait(self._wanted, None if all(whole) else RETRY)

    async def review(self, kind: DataType, *, asked: bool) -> bool:
        """False if some day could not be read."""
        try:
            stamps = await self._changed_stamps(kind)
        except SourceError:
            return False
        sent_days, reading_id = self.journal.sent_days, self.data.reading_id(kind)
        known = await day_options.sent_days(self.journal, kind, stamps)
        corrected, flagged, whole = {}, {}, True
        results = self.data.prepare(kind, stamps, lambda day: DayOptions(known[day]))
        async with contextlib.aclosing(results):
            async for day, result in results:
                before, sent = known[day], sent_days.outcomes(kind, day, day).get(day)
                if sent is None or sent != before.outcome:
                    # It was sent again meanwhile.
                    continue
                same_way = before.reading_id == reading_id
                finding = review.review(sent, outcome_of(result), read_the_same_way=same_way)
                if finding is Finding.UNKNOWN:
                    whole = False
                elif finding is Finding.CORRECTED:
                    corrected[day] = outcome_of(result).digest
                elif flag := review.flag(finding, outcome_of(result)):
                    flagged[day] = flag
                else:
                    self._let_stand(kind, day, sent, result, stamps[day])

        def write_flags() -> None:
            for day, flag in flagged.items():
                sent_days.set_reviewed(kind, day, stamps[day], flag)

        # All at once, so that a person never decides on a total that is still growing.
        if flagged:
            self.journal.together(write_flags)
        settings = self.data.settings
        if corrected and (asked or settings.auto_catchup or settings.send_every_day):
            self.journal.together(lambda: self._request(kind, corrected, stamps))
        return whole

    def _request(
        self, kind: DataType, digests: Mapping[date, str], stamps: Mapping[date, str]
    ) -> None:
        """A person who has set a day aside is not asked again until its data changes."""
        jobs, days = self.journal.jobs.latest(kind, min(digests), max(digests)), []
        for day, digest in sorted(digests.items()):
            job = jobs.get(day)
            if job and job.state in UNFINISHED:
                continue
            self.journal.sent_days.set_reviewed(kind, day, stamps[day], None)
            if not (job and job.state is State.CANCELLED and job.digest == digest):
                days.append(day)
        if days:
            why = "The store's data changed after these days were sent."
            request = automatic_request({kind: days}, why, purpose=Purpose.CORRECTION)
            self.journal.requests.add(request)

    def _span(self) -> tuple[date, date]:
        today = self.store_clock.today
        return today - timedelta(REVIEWED_DAYS), today - timedelta(1)

    async def _changed_stamps(self, kind: DataType) -> dict[date, str]:
        """Of the days whose source, close or settings may have changed since the last look."""
        before = self.journal.sent_days.review_stamps(kind, *self._span())
        days = before.keys() - self.journal.jobs.unfinished_days(kind)
        stamps = await self.data.stamps(kind, days) if days else {}
        source = self.data.settings.sources[kind]
        settings = f"{self.data.reading_id(kind)} {getattr(source, 'check_against', None)}"
        whole = {day: f"{settings} {stamps[day]}" for day in days}
        return {day: stamp for day, stamp in whole.items() if stamp != before[day]}

    def _let_stand(
        self, kind: DataType, day: date, sent: Outcome, result: Upload | Outcome, stamp: str
    ) -> None:
        sent_days, now = self.journal.sent_days, outcome_of(result)

        def write() -> None:
            sent_days.set_reviewed(kind, day, stamp, None)
            if isinstance(result, Upload) and review.says_the_same(sent, now):
                # From now on the day counts as read under the present settings.
                same = replace(
                    sent,
                    totals=now.totals,
                    figures_digest=now.figures_digest,
                    comparison=now.comparison or sent.comparison,
                )
                sent_days.confirm(kind, day, same, result.extent, self.data.reading_id(kind))

        self.journal.together(write)
