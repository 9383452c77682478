"""Time, behind one object that tests replace."""

import asyncio
import contextlib
import time
from datetime import date, datetime, timedelta, tzinfo


class Clock:
    def now(self) -> float:
        """Seconds since the epoch, by the wall clock: it jumps when the PC sleeps."""
        return time.time()

    async def wait(self, event: asyncio.Event, seconds: float | None) -> None:
        """Return when the event is set or the time is up."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await event.wait()

    async def sleep(self, seconds: float) -> None:
        await self.wait(asyncio.Event(), seconds)

    async def wait_until(self, event: asyncio.Event, when: float | None) -> None:
        await self.wait(event, None if when is None else when - self.now())

    def today(self, zone: tzinfo) -> date:
        return datetime.fromtimestamp(self.now(), zone).date()


def end_of(day: date, zone: tzinfo) -> float:
    return datetime.combine(day + timedelta(days=1), datetime.min.time(), zone).timestamp()


def days_between(first: date, last: date) -> list[date]:
    """Both ends included."""
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]
