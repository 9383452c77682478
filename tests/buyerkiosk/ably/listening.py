"""A running listener, with all that it said."""

import asyncio
import contextlib

from app.buyerkiosk.ably.listener import Listener, try_ably
from app.core.link import LinkState
from app.core.settings import Settings
from tests.support.clocks import ManualClock, until

STORE = "pc80586"
EVENT = "drs:catchup:request"
API_KEY = "api-key-for-tests"


def settings_for(ably, *, token=False, base_url="http://127.0.0.1:9", **table):
    table = {"endpoint": ably.endpoint, "auth_url": ably.auth_url if token else None, **table}
    return Settings(store=STORE, base_url=base_url, ably=table)


async def problem_of(ably, *, key=None, api_key=API_KEY, **options):
    return await try_ably(settings_for(ably, **options), ably_key=key or ably.key, api_key=api_key)


class Heard:
    def __init__(self, ably, key, **options):
        self.ably, self.clock = ably, ManualClock()
        self.requests, self.links, self.gaps = [], [], []
        self.listener = Listener(
            settings_for(ably, **options),
            ably_key=key,
            api_key=API_KEY,
            clock=self.clock,
            on_request=self.requests.append,
            on_link=self.links.append,
            on_gap=lambda: self.gaps.append(self.clock.now()),
        )

    @property
    def states(self):
        return [link.state for link in self.links]

    async def waiting(self):
        """Until the listener has nothing to do but wait for its clock."""
        await until(lambda: any(due > self.clock.now() for due in self.clock._sleepers.values()))

    async def next_wait(self):
        """Lets the wait that it is in run out."""
        await self.waiting()
        waits = len(self.clock.asked)
        self.clock.advance(max(self.clock._sleepers.values()) - self.clock.now())
        await until(lambda: len(self.clock.asked) > waits)

    async def reach(self, state):
        """The clock moves only while the listener waits on it. Gives the seconds that passed."""
        start = self.clock.now()
        await self.waiting()
        while self.states[-1] is not state:
            assert self.clock.now() - start < 600
            await self.next_wait()
        return self.clock.now() - start

    async def down(self):
        """With the clock standing still."""
        await until(lambda: self.states[-1] is LinkState.DOWN)
        return self.links[-1].problem

    async def hears(self):
        request = {"requestId": f"probe{len(self.requests)}"}
        await self.ably.publish(STORE, EVENT, request)
        await until(lambda: request in self.requests)


@contextlib.asynccontextmanager
async def listening(ably, *, key=..., **options):
    heard = Heard(ably, ably.key if key is ... else key, **options)
    task = asyncio.create_task(heard.listener.run())
    try:
        await until(lambda: heard.links)
        yield heard
        assert not task.done()
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


@contextlib.asynccontextmanager
async def connected(ably, **options):
    async with listening(ably, **options) as heard:
        await heard.waiting()
        assert heard.states == [LinkState.CONNECTING, LinkState.CONNECTED]
        yield heard
