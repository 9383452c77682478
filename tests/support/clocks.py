import asyncio
import time

from app.core.clock import Clock


class ManualClock(Clock):
    """Stands still until told. Waits of up to `skip` seconds pass at once, and move it on."""

    def __init__(self, now=None, skip=0.0):
        self.time = time.time() if now is None else now
        self.skip = skip
        self.asked = []
        self._sleepers = {}

    def now(self):
        return self.time

    async def wait(self, event, seconds):
        if seconds is None:
            await event.wait()
            return
        self.asked.append(seconds)
        if seconds <= self.skip:
            if not event.is_set():
                self.advance(max(seconds, 0))
            await asyncio.sleep(0)
            return
        alarm = asyncio.get_running_loop().create_future()
        self._sleepers[alarm] = self.time + seconds
        waiter = asyncio.ensure_future(event.wait())
        try:
            await asyncio.wait([alarm, waiter], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiter.cancel()
            del self._sleepers[alarm]

    def advance(self, seconds):
        self.time += seconds
        for alarm, due in self._sleepers.items():
            if due <= self.time and not alarm.done():
                alarm.set_result(None)


async def until(condition, clock=None, step=1.0, timeout=30):
    """Wait for real I/O to make a condition true, moving the clock on meanwhile if one is given."""
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.01)
            if clock:
                clock.advance(step)
    return result
