"""Settings being tried out: what would be read and sent under them. Nothing is saved or sent."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Collection
from datetime import date, timedelta
from typing import NamedTuple

from app.buyerkiosk.client import Client
from app.core.clock import Clock
from app.core.gaps.checks import OwnRows, with_answer
from app.core.outcomes import Outcome
from app.core.prepare import outcome_of
from app.core.readings import DataType, Sample, Survey
from app.core.reconcile import Agreement
from app.core.review import Finding, review
from app.core.suggestions import Progress, Suggestions
from app.core.totals import Totals
from app.engine import day_options
from app.engine.catchup.forecast import Forecast, forecast
from app.engine.catchup.sent_day_review import REVIEWED_DAYS
from app.engine.catchup.server_counts import store_time
from app.engine.journal.journal import Journal
from app.engine.source_reader import SourceReader
from app.engine.store_data import StoreData


class ChangedDay(NamedTuple):
    day: date
    sent: Totals
    now: Totals


class Trial:
    def __init__(self, data: StoreData, journal: Journal | None, clock: Clock) -> None:
        """`journal` is the store's, if it has one yet."""
        self.settings = data.settings
        self._data = data
        self._journal = journal
        self._clock = clock

    @property
    def today(self) -> date:
        return self._clock.today(self._data.zone)

    async def sample(self, kind: DataType) -> Sample:
        return await self._data.sample(kind)

    async def suggest(self, progress: Progress = lambda done, steps, doing: None) -> Suggestions:
        """What the recent data shows that the settings lack. Raises SourceError if a read hangs.

        There must be a source. `progress` is called on the event loop.
        """
        sources, zone = self._data.sources, self._data.zone
        loop = asyncio.get_running_loop()

        def report(done: int, steps: int, doing: str) -> None:
            loop.call_soon_threadsafe(progress, done, steps, doing)

        def work(_: object) -> Suggestions:
            # Imported here: the tray app does not carry it in memory, nor the window wait for it.
            from app.sources.suggest.suggester import suggest

            return suggest(self.settings.sources, sources, zone, report)

        return await SourceReader(next(iter(sources.values()))).one(work)

    async def survey(self, kind: DataType) -> Survey:
        return await self._data.survey(kind)

    async def surveys(self) -> dict[DataType, Survey]:
        return await self._data.surveys()

    async def agreement(self, kind: DataType) -> Agreement | None:
        return await self._data.agreement(kind)

    async def outcomes(self, kind: DataType, days: Collection[date]) -> dict[date, Outcome]:
        return {day: outcome async for day, _, outcome in self.preview(days, [kind])}

    async def changed_days(self, kind: DataType) -> list[ChangedDay]:
        """The sent days that these settings read differently, as the daily review would find."""
        if not self._journal:
            return []
        first = self.today - timedelta(REVIEWED_DAYS)
        sent = self._journal.sent_days.outcomes(kind, first, self.today - timedelta(1))
        return [
            ChangedDay(day, sent[day].totals or Totals(), now.totals or Totals())
            for day, now in sorted((await self.outcomes(kind, sent)).items())
            if review(sent[day], now, read_the_same_way=False) is Finding.READ_DIFFERENTLY
        ]

    async def preview(
        self, days: Collection[date], types: Collection[DataType], *, send_valid: bool = False
    ) -> AsyncGenerator[tuple[date, DataType, Outcome], None]:
        """Each day's outcome, were the server to accept it: SENT stands for "would be sent"."""
        for kind in types:
            options = await day_options.for_preview(
                kind, days, self._journal, self.today, send_valid=send_valid
            )
            async with contextlib.aclosing(self._data.prepare(kind, days, options)) as results:
                async for day, result in results:
                    yield day, kind, outcome_of(result)

    async def forecast(self, api_key: str | None) -> Forecast:
        """What the next automatic check would send. Raises ServerError."""
        client = Client(self.settings.base_url, self.settings.store, api_key)
        gaps, histories = self._journal and self._journal.gaps, {}
        async with contextlib.aclosing(client):
            for kind in self._data.sources:
                answer = await client.coverage(kind)
                kept, own = (gaps.checks(kind), gaps.own_rows(kind)) if gaps else ([], OwnRows())
                now = store_time(self._clock, self._data.zone)
                histories[kind] = with_answer(kept, now, answer, own)
        return await forecast(self._data, self._journal, histories, await self.surveys())
