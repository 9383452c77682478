"""Reading the closes against which one type's days are checked."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from app.core import reconcile
from app.core.clock import Clock
from app.core.errors import SourceError
from app.core.prepare import combined
from app.core.readings import Close, DataType, Lines, Reading, Survey, Unreadable
from app.core.reconcile import Agreement, CloseCheck, History, Standard
from app.core.settings import LineSettings
from app.core.totals import Totals
from app.engine.source_reader import SourceReader
from app.sources.source import Source

# Seconds for which what was learned from recent days is used again. Learning it reads 60 days.
KEPT_IF_RELIABLE = 24 * 3600
KEPT_OTHERWISE = 600


@dataclass(frozen=True, slots=True)
class _Learned:
    standard: Standard | None
    first_day: date | None
    at: float
    kept_for: float


@dataclass
class CloseChecks:
    kind: DataType
    settings: LineSettings
    lines: SourceReader
    closes: SourceReader
    survey: Callable[[DataType], Awaitable[Survey]]
    clock: Clock

    def __post_init__(self) -> None:
        self._learned: _Learned | None = None
        self._learning = asyncio.Lock()

    async def of(self, days: Collection[date]) -> dict[date, CloseCheck]:
        checks: dict[date, CloseCheck] = {}
        learned = None
        for day, reading in (await self._read_closes(days)).items():
            if isinstance(reading, Close):
                learned = learned or await self._learn()
                checks[day] = CloseCheck(reading, learned.standard, learned.first_day)
            elif isinstance(reading, Unreadable):
                checks[day] = CloseCheck(unreadable=reading.problem)
            else:
                checks[day] = CloseCheck()
        return checks

    async def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        with contextlib.suppress(SourceError):
            return await self.closes.one(lambda source: source.stamps(days))
        return {}

    async def agreement(self) -> Agreement | None:
        """How recent days compare with the figure in the settings, or else with gross sales."""
        if self.settings.check_against == "":
            return None
        history = await self._history(await self.survey(self.kind))
        figure = self.settings.check_against or reconcile.GROSS_SALES
        return reconcile.best_agreement(self.kind, figure, history)

    async def _learn(self) -> _Learned:
        async with self._learning:
            now, old = self.clock.now(), self._learned
            if old and 0 <= now - old.at < old.kept_for:
                return old
            survey = await self.survey(self.kind)
            history = {} if self.settings.check_against == "" else await self._history(survey)
            standard = reconcile.find_standard(self.kind, self.settings.check_against, history)
            kept_for = KEPT_OTHERWISE if len(history) >= reconcile.FEWEST_DAYS else 0
            if standard and not standard.usual_share:
                reliable = reconcile.agreement(standard, history).is_reliable
                kept_for = KEPT_IF_RELIABLE if reliable else kept_for
            self._learned = _Learned(standard, min(survey.days, default=None), now, kept_for)
            return self._learned

    async def _history(self, survey: Survey) -> History:
        both = survey.days & (await self.survey(DataType.DAILY_CLOSE)).days
        readings = await self._read_closes(sorted(both)[-reconcile.RECENT_DAYS :])
        closes = {day: close for day, close in readings.items() if isinstance(close, Close)}

        def totals(source: Source) -> Iterator[tuple[date, Totals]]:
            for day, reading in source.read(closes):
                if isinstance(reading, Lines):
                    result = combined(self.kind, day, reading, self.settings)
                    if not result.bad:
                        yield day, result.totals

        with contextlib.suppress(SourceError):
            found = await self.lines.by_day(totals) if closes else {}
            return {day: (found[day], closes[day]) for day in found}
        return {}

    async def _read_closes(self, days: Collection[date]) -> dict[date, Reading]:
        try:
            return await self.closes.by_day(lambda source: source.read(days)) if days else {}
        except SourceError as error:
            return dict.fromkeys(days, Unreadable(error.problem))
