"""One source, read off the event loop, so that one that hangs or breaks stops no other."""

import asyncio
import contextlib
import logging
import sys
import threading
import traceback
from collections.abc import AsyncGenerator, Callable, Iterable
from datetime import date
from typing import TypeVar

from app.core.errors import Cause, Problem, SourceError
from app.engine.turns import in_turns
from app.sources.source import Source
from app.system.threads import stream

log = logging.getLogger(__name__)
_T = TypeVar("_T")

# Seconds after which a source that gives nothing is taken to hang.
LONGEST_SILENCE = 300.0
# Seconds for which a source keeps its files in memory: one read is often followed by another.
KEPT_OPEN = 2.0
# A thread that hangs cannot be ended. While one does, the source gets a new try only this often,
# and only up to this many threads.
SECONDS_BETWEEN_TRIES_WHILE_HUNG = 3600.0
MOST_HUNG_THREADS = 8
NO_ANSWER = Problem(
    Cause.UNREADABLE,
    "The store's data does not answer.",
    "Check that the PC or share that holds it is on and connected.",
)


class SourceReader:
    """Its methods raise SourceError. It frees the source's memory once nobody is reading."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._readers = 0
        self._release: asyncio.TimerHandle | None = None
        self._hung: list[threading.Thread] = []
        self._next_try = 0.0

    async def each(
        self, produce: Callable[[Source], Iterable[_T]], ahead: int = 2
    ) -> AsyncGenerator[_T, None]:
        """Iterates in a thread, a little ahead of the caller."""
        loop = asyncio.get_running_loop()
        self._refuse_while_hung(loop.time())
        if self._release:
            self._release.cancel()
        thread: list[threading.Thread] = []

        def start() -> Iterable[_T]:
            thread.append(threading.current_thread())
            return in_turns(produce(self._source))

        self._readers += 1
        try:
            async with contextlib.aclosing(stream(start, ahead)) as items:
                while found := await self._next(items):
                    # It answers again, whatever became of the threads that hung.
                    self._hung.clear()
                    yield found[0]
        except TimeoutError:
            self._hung += thread
            self._next_try = loop.time() + SECONDS_BETWEEN_TRIES_WHILE_HUNG
            raise SourceError(NO_ANSWER) from None
        finally:
            self._readers -= 1
            if not self._readers:
                self._release = loop.call_later(KEPT_OPEN, self._source.release)

    async def one(self, work: Callable[[Source], _T]) -> _T:
        async with contextlib.aclosing(self.each(lambda source: [work(source)])) as results:
            return await anext(results)

    async def by_day(
        self, produce: Callable[[Source], Iterable[tuple[date, _T]]]
    ) -> dict[date, _T]:
        """All of the results at once. Other readers still get their turns between the days."""
        async with contextlib.aclosing(self.each(produce, ahead=sys.maxsize)) as results:
            return {day: result async for day, result in results}

    def _refuse_while_hung(self, now: float) -> None:
        self._hung = [thread for thread in self._hung if thread.is_alive()]
        if not self._hung:
            return
        if now < self._next_try or len(self._hung) >= MOST_HUNG_THREADS:
            raise SourceError(NO_ANSWER)
        self._next_try = now + SECONDS_BETWEEN_TRIES_WHILE_HUNG

    async def _next(self, items: AsyncGenerator[_T, None]) -> tuple[_T] | None:
        try:
            async with asyncio.timeout(LONGEST_SILENCE):
                return (await anext(items),)
        except StopAsyncIteration:
            return None
        except (SourceError, TimeoutError):
            raise
        except Exception as error:
            # The error's own words are left out: they may quote a cell.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s while reading the store's data\n%s", type(error).__name__, where)
            title = f"The app met a fault of its own in reading ({type(error).__name__})."
            remedy = "Save a support bundle and send it to support."
            raise SourceError(Problem(Cause.INTERNAL, title, remedy)) from None
