"""The store's own data, read and made ready to send. Uploads and previews both use it."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable, Collection, Iterator, Mapping
from datetime import date
from hashlib import sha256
from itertools import starmap
from pathlib import Path

from app.core.clock import Clock
from app.core.errors import Problem, SourceError
from app.core.outcomes import Outcome, State
from app.core.prepare import NEW_DAY, READING_VERSION, DayOptions, Upload, outcome_of, prepare
from app.core.readings import Close, DataType, Reading, Sample, Survey
from app.core.reconcile import Agreement
from app.core.settings import LineSettings, Settings
from app.engine.close_checks import CloseChecks
from app.engine.source_reader import SourceReader
from app.sources.closes.absent import RECENT_CLOSES, absent_figures
from app.sources.opening import open_source
from app.sources.source import Source
from app.system.config import zone_of
from app.system.keys import Key, Keys

# Seconds after which a survey no longer waits for the one before it, which may hang.
LONGEST_WAIT_FOR_A_TURN = 10.0


def _as_new(_day: date) -> DayOptions:
    return NEW_DAY


class StoreData:
    def __init__(
        self, settings: Settings, sources: Mapping[DataType, Source], clock: Clock
    ) -> None:
        self.settings = settings
        self.zone = zone_of(settings)
        self.sources = sources
        self._readers = {kind: SourceReader(source) for kind, source in sources.items()}
        self._surveying = asyncio.Lock()
        self._close_checks: dict[DataType, CloseChecks] = {}
        if closes := self._readers.get(DataType.DAILY_CLOSE):
            for kind, source in settings.sources.items():
                # Buys have no figure that they are checked against by default.
                if isinstance(source, LineSettings) and (
                    kind is DataType.SALES or source.check_against
                ):
                    self._close_checks[kind] = CloseChecks(
                        kind, source, self._readers[kind], closes, self.survey, clock
                    )

    @classmethod
    def open(cls, settings: Settings, keys: Keys, cache: Path | None, clock: Clock) -> "StoreData":
        """Reads nothing yet."""
        sources = {
            kind: open_source(
                kind,
                source,
                zone=zone_of(settings),
                cache=cache,
                password=lambda: keys.get(Key.ODBC),
                clock=clock,
            )
            for kind, source in settings.sources.items()
        }
        return cls(settings, sources, clock)

    async def prepare(
        self,
        kind: DataType,
        days: Collection[date],
        options: Callable[[date], DayOptions] = _as_new,
        *,
        against_close: bool = True,
    ) -> AsyncGenerator[tuple[date, Upload | Outcome], None]:
        """Each day, ready to send or with the reason why not. `options` is called in a thread."""
        left = set(days)
        rest = Outcome(State.NO_SOURCE)
        close_checks = self._close_checks.get(kind) if against_close else None
        checks = await close_checks.of(days) if close_checks else {}

        def prepared(day: date, reading: Reading) -> tuple[date, Upload | Outcome]:
            settings = self.settings.sources[kind]
            return day, prepare(kind, day, reading, settings, options(day), checks.get(day))

        def read(source: Source) -> Iterator[tuple[date, Upload | Outcome]]:
            # Unlike a generator's loop, starmap keeps no day's lines while it waits.
            return starmap(prepared, source.read(sorted(days)))

        if left and kind in self._readers:
            try:
                async with contextlib.aclosing(self._readers[kind].each(read)) as results:
                    async for day, result in results:
                        left.remove(day)
                        yield day, result
            except SourceError as error:
                rest = Outcome(State.WAITING, error.problem)
        for day in sorted(left):
            yield day, rest

    async def outcomes(
        self,
        kind: DataType,
        days: Collection[date],
        options: Callable[[date], DayOptions] = _as_new,
    ) -> dict[date, Outcome]:
        """What would come of each day, were the server to accept it."""
        async with contextlib.aclosing(self.prepare(kind, days, options)) as results:
            return {day: outcome_of(result) async for day, result in results}

    async def unchecked(self, kind: DataType, days: Collection[date]) -> dict[date, Outcome]:
        """For counting. It skips the comparison with the close, which reads two months of days."""
        async with contextlib.aclosing(self.prepare(kind, days, against_close=False)) as results:
            return {day: outcome_of(result) async for day, result in results}

    async def stamps(self, kind: DataType, days: Collection[date]) -> Mapping[date, str]:
        """A token for each day, which changes if its outcome may have. Raises SourceError."""
        own = await self._readers[kind].one(lambda source: source.stamps(days))
        if kind not in self._close_checks:
            return own
        closes = await self._close_checks[kind].stamps(days)
        return {day: f"{stamp} {closes.get(day)}" for day, stamp in own.items()}

    async def agreement(self, kind: DataType) -> Agreement | None:
        """How the type's recent days compare with their closes. None if they are not compared."""
        return await self._close_checks[kind].agreement() if kind in self._close_checks else None

    def reading_id(self, kind: DataType) -> str:
        """Changes with any setting, or release, that may read the type's data another way."""
        source = self.settings.sources[kind]
        chosen = source.model_dump_json(exclude={"check_against"}, exclude_defaults=True)
        return sha256(f"{READING_VERSION} {self.zone} {chosen}".encode()).hexdigest()[:16]

    async def sample(self, kind: DataType) -> Sample:
        try:
            return await self._readers[kind].one(lambda source: source.sample())
        except SourceError as error:
            return Sample(problem=error.problem)

    async def absent_close_figures(self, days: Collection[date]) -> list[Problem]:
        """Those that the settings name and the newest closes lack. `days` are those with one."""
        if not (settings := self.settings.daily_close):
            return []

        def find(source: Source) -> list[Problem]:
            readings = source.read(sorted(days)[-RECENT_CLOSES:])
            return absent_figures(settings, (r for _, r in readings if isinstance(r, Close)))

        try:
            return await self._readers[DataType.DAILY_CLOSE].one(find)
        except SourceError as error:
            return [error.problem]

    async def survey(self, kind: DataType) -> Survey:
        """One at a time, since several at once stall the window."""
        async with contextlib.AsyncExitStack() as turn:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_WAIT_FOR_A_TURN):
                    await turn.enter_async_context(self._surveying)
            try:
                return await self._readers[kind].one(lambda source: source.survey())
            except SourceError as error:
                return Survey(problems=[error.problem])

    async def surveys(self) -> dict[DataType, Survey]:
        surveys = await asyncio.gather(*map(self.survey, self.sources))
        return dict(zip(self.sources, surveys, strict=True))
