"""The store's own data, read and made ready to send. Methods that are not async block."""

import asyncio
import contextlib
import logging
import traceback
from collections.abc import AsyncGenerator, Callable, Collection, Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import TypeVar

from app.core.clock import Clock
from app.core.errors import Cause, Problem, SourceError
from app.core.outcomes import Outcome
from app.core.prepare import outcome_of, prepare
from app.core.readings import DataType, Survey
from app.core.settings import Settings
from app.engine.journal.sent_days import unpack
from app.sources.opening import open_source
from app.system.config import zone_of
from app.system.keys import Key, Keys
from app.system.threads import stream

log = logging.getLogger(__name__)
_T = TypeVar("_T")
SILENCE = 300.0
HEAD_START = 10.0


class StoreData:
    def __init__(self, settings: Settings, keys: Keys, cache: Path | None, clock: Clock) -> None:
        self.settings = settings
        self.zone = zone_of(settings)
        self._surveying = asyncio.Lock()
        self.sources = {
            kind: open_source(
                kind,
                source,
                zone=self.zone,
                cache=cache,
                password=lambda: keys.get(Key.ODBC),
                clock=clock,
            )
            for kind, source in settings.sources.items()
        }

    def outcomes(
        self,
        kind: DataType,
        days: Collection[date],
        sent: Mapping[date, bytes] | None = None,
        *,
        send_valid: bool = False,
    ) -> Iterator[tuple[date, Outcome]]:
        """What would come of each day. `sent` is from the ledger; without it, each day is new."""
        settings = self.settings.sources[kind]
        for day, found in self.sources[kind].read(days) if days else ():
            before = unpack(sent.get(day)) if sent else ()
            ready = prepare(kind, day, found, settings, sent_before=before, send_valid=send_valid)
            yield day, outcome_of(ready)

    def records(self, kind: DataType, days: Collection[date]) -> int:
        return sum(o.totals.records for _, o in self.outcomes(kind, days) if o.totals)

    async def judge(self, kind: DataType, days: Collection[date]) -> list[tuple[date, Outcome]]:
        return await ask(lambda: list(self.outcomes(kind, days)))

    async def survey(self, kind: DataType) -> Survey:
        """One at a time, since several at once stall the window. One that hangs is passed."""
        async with contextlib.AsyncExitStack() as turn:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEAD_START):
                    await turn.enter_async_context(self._surveying)
            try:
                return await ask(self.sources[kind].survey)
            except SourceError as error:
                return Survey(problems=[error.problem])

    async def surveys(self) -> dict[DataType, Survey]:
        surveys = await asyncio.gather(*map(self.survey, self.sources))
        return dict(zip(self.sources, surveys, strict=True))

    def release(self) -> None:
        for source in self.sources.values():
            source.release()


async def reading(produce: Callable[[], Iterable[_T]]) -> AsyncGenerator[_T, None]:
    """Iterate in a thread. A source that hangs or breaks raises SourceError, and stops no other."""
    async with contextlib.aclosing(stream(produce, ahead=2)) as items:
        while True:
            try:
                async with asyncio.timeout(SILENCE):
                    item = await anext(items)
            except StopAsyncIteration:
                return
            except TimeoutError:
                title = "The store's data does not answer."
                remedy = "Check that the PC or share that holds it is on and connected."
                raise SourceError(Problem(Cause.UNREADABLE, title, remedy)) from None
            except Exception as error:
                # The error's own words are left out: they may quote a cell.
                where = "".join(traceback.format_tb(error.__traceback__))
                log.error("%s while reading the store's data\n%s", type(error).__name__, where)
                title = f"The app met a fault of its own in reading ({type(error).__name__})."
                remedy = "Save a support bundle and send it to support."
                raise SourceError(Problem(Cause.INTERNAL, title, remedy)) from None
            yield item


async def ask(work: Callable[[], _T]) -> _T:
    """`reading`, for one result."""
    async with contextlib.aclosing(reading(lambda: [work()])) as results:
        return await anext(results)
