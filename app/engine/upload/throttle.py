"""Pacing and quick tries, shared by every POST."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from app.core.backoff import LONGEST_QUICK_WAIT, QUICK_TRIES, Window, quick_delay
from app.core.clock import Clock
from app.core.errors import TransientError

_T = TypeVar("_T")
# The next POST gets this long to leave, before the caller takes the loop to record its result.
HANDOVER = 0.004


class Throttle:
    def __init__(self, clock: Clock, rng: random.Random) -> None:
        self._clock = clock
        self._rng = rng
        self._window = Window()
        self._in_flight = 0
        self._turn = asyncio.Lock()
        self._freed = asyncio.Event()
        # The server's Retry-After binds every call, not only the one that heard it.
        self._hush: tuple[float, TransientError] | None = None

    async def send(self, post: Callable[[], Awaitable[_T]], tries: int = QUICK_TRIES) -> _T:
        for failures in range(1, tries):
            try:
                return await self._once(post)
            except TransientError as error:
                if error.retry_after > LONGEST_QUICK_WAIT:
                    raise
                await self._clock.sleep(error.retry_after + quick_delay(failures, self._rng))
        return await self._once(post)

    async def _once(self, post: Callable[[], Awaitable[_T]]) -> _T:
        async with self._turn:
            while self._in_flight >= self._window.size or self._hush:
                await self._make_way()
            self._in_flight += 1
        try:
            result = await post()
        except TransientError as error:
            if error.busy:
                self._window.busy()
            until = self._clock.now() + error.retry_after
            if error.retry_after and until > (self._hush[0] if self._hush else 0):
                self._hush = until, error
            raise
        finally:
            self._in_flight -= 1
            self._freed.set()
        self._window.accepted()
        if self._turn.locked():
            await asyncio.sleep(HANDOVER)
        return result

    async def _make_way(self) -> None:
        if not self._hush:
            self._freed.clear()
            await self._freed.wait()
            return
        until, error = self._hush
        # The clock may have been set back.
        left = min(until - self._clock.now(), error.retry_after)
        if left > LONGEST_QUICK_WAIT:
            self._hush = self._clock.now() + left, error
            raise TransientError(error.problem, retry_after=left, in_doubt=False)
        self._hush = None
        await self._clock.sleep(max(left, 0))
