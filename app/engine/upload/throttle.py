"""Pacing and quick tries, shared by every POST."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from app.core.backoff import LONGEST_QUICK_WAIT, QUICK_TRIES, ConcurrencyLimit, quick_delay
from app.core.clock import Clock
from app.core.errors import TransientError

_T = TypeVar("_T")

# Seconds in which a waiting POST gets under way, before the last one's result is recorded.
# Otherwise the connection stands idle meanwhile, and a year's upload takes longer.
NEXT_POST_FIRST = 0.004


class Throttle:
    def __init__(self, clock: Clock, rng: random.Random) -> None:
        self._clock = clock
        self._rng = rng
        self._limit = ConcurrencyLimit()
        self._in_flight = 0
        self._turn = asyncio.Lock()
        self._freed = asyncio.Event()
        # The server's Retry-After binds every call, not only the one that heard it.
        # This is when it ends, and the error that brought it.
        self._retry_after: tuple[float, TransientError] | None = None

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
            while self._in_flight >= self._limit.size or self._retry_after:
                await self._wait_for_room()
            self._in_flight += 1
        try:
            result = await post()
        except TransientError as error:
            if error.busy:
                self._limit.busy()
            until = self._clock.now() + error.retry_after
            if error.retry_after and until > (self._retry_after[0] if self._retry_after else 0):
                self._retry_after = until, error
            raise
        finally:
            self._in_flight -= 1
            self._freed.set()
        self._limit.accepted()
        if self._turn.locked():
            await asyncio.sleep(NEXT_POST_FIRST)
        return result

    async def _wait_for_room(self) -> None:
        if not self._retry_after:
            self._freed.clear()
            await self._freed.wait()
            return
        until, error = self._retry_after
        # The clock may have been set back.
        left = min(until - self._clock.now(), error.retry_after)
        if left > LONGEST_QUICK_WAIT:
            self._retry_after = self._clock.now() + left, error
            raise TransientError(error.problem, retry_after=left, may_have_arrived=False)
        self._retry_after = None
        await self._clock.sleep(max(left, 0))
