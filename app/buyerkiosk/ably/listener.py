"""Listens on the store's Ably channel, and reconnects for as long as the app runs.

The SDK can stop receiving while it still reports that it is connected. So the client is pinged,
and replaced with a new one after any failure. Each client has its own thread and event loop, so
that a blocking call in the SDK cannot stall the window, and its tasks and sockets end with it.
"""

import asyncio
import contextlib
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from app.buyerkiosk.ably.errors import LinkError
from app.buyerkiosk.ably.side_loop import SideLoop
from app.core.clock import Clock
from app.core.errors import Cause, Problem
from app.core.link import Link, LinkState
from app.core.settings import Settings

if TYPE_CHECKING:
    from app.buyerkiosk.ably.sdk import AblyClient

PING_EVERY = 20.0
# With two hosts that each take 10 s to time out, a cleared fault is still noticed within 45 s.
LONGEST_RETRY = 20.0
MAIN_HOST = "main.realtime.ably.net"
FALLBACK_HOSTS = [f"main.{letter}.fallback.ably-realtime.com" for letter in "abcde"]
_Check = Callable[[], Awaitable[None]]


class Listener:
    def __init__(
        self,
        settings: Settings,
        *,
        ably_key: str | None,
        api_key: str | None,
        clock: Clock,
        on_request: Callable[[object], None],
        on_link: Callable[[Link], None],
        on_gap: Callable[[], None],
    ) -> None:
        self._enabled = bool(ably_key or settings.ably.auth_url)
        self._wake = asyncio.Event()
        self._connector = _Connector(settings, ably_key, api_key, on_request, self._wake.set)
        self._clock = clock
        self._on_link = on_link
        self._on_gap = on_gap
        self._link: Link | None = None
        self._failures = 0
        self._check_requested = False

    def check_now(self) -> None:
        """Ping now or, if the link is down, try again now."""
        self._check_requested = True
        self._wake.set()

    async def run(self) -> None:
        if not self._enabled:
            self._report(Link(LinkState.OFF))
            await asyncio.Event().wait()
        self._report(Link(LinkState.CONNECTING))
        while True:
            self._wake.clear()
            self._check_requested = False
            try:
                await self._listen()
            except Exception as error:
                self._report(Link(LinkState.DOWN, _explain(error)))
            # The failed client also sets `_wake` as it ends, which must not cut the backoff short.
            if not self._check_requested:
                self._wake.clear()
            self._failures += 1
            longest = min(LONGEST_RETRY, 1 << min(self._failures, 10))
            await self._clock.wait(self._wake, random.uniform(longest / 2, longest))

    async def _listen(self) -> None:
        async with self._connector.connect() as check:
            # After any outage, requests published meanwhile may have been lost.
            missed = self._link != Link(LinkState.CONNECTING)
            self._report(Link(LinkState.CONNECTED))
            if missed:
                self._on_gap()
            while True:
                await self._clock.wait(self._wake, PING_EVERY)
                self._wake.clear()
                self._check_requested = False
                await check()
                self._failures = 0

    def _report(self, link: Link) -> None:
        if link != self._link:
            self._link = link
            self._on_link(link)


async def try_ably(
    settings: Settings, *, ably_key: str | None, api_key: str | None
) -> Problem | None:
    try:
        async with _Connector(
            settings, ably_key, api_key, lambda data: None, lambda: None
        ).connect():
            return None
    except Exception as error:
        return _explain(error)


def endpoints(settings: Settings) -> list[str]:
    """Where one try connects: the second only if the first is out of reach."""
    if settings.ably.endpoint:
        return [settings.ably.endpoint]
    return [f"wss://{MAIN_HOST}", f"wss://{random.choice(FALLBACK_HOSTS)}"]


def _explain(error: Exception) -> Problem:
    """An unexpected error is named by its type alone, since its text may hold the key."""
    if isinstance(error, LinkError):
        return error.problem
    title = f"The connection to Ably failed unexpectedly ({type(error).__name__})."
    return Problem(Cause.INTERNAL, title, "If this lasts, tell support.")


class _Connector:
    """Makes a new client for each try, and relays its callbacks to the caller's event loop."""

    def __init__(
        self,
        settings: Settings,
        ably_key: str | None,
        api_key: str | None,
        on_request: Callable[[object], None],
        on_end: Callable[[], None],
    ) -> None:
        self._settings = settings
        self._keys = ably_key, api_key
        self._on_request = on_request
        self._on_end = on_end

    @contextlib.asynccontextmanager
    async def connect(self) -> AsyncIterator[_Check]:
        """Attaches a client, and gives the call that checks it."""
        problems: list[Problem] = []
        for endpoint in endpoints(self._settings):
            async with SideLoop() as side:
                client = await side.call(self._make(endpoint, asyncio.get_running_loop()))
                side.finish_with(client.close)
                try:
                    await side.call(client.open())
                except LinkError as error:
                    problems.append(error.problem)
                    if error.problem.cause in (Cause.NETWORK, Cause.SERVER):
                        continue
                    raise
                yield partial(_check, side, client)
                return
        raise LinkError(problems[0])

    async def _make(self, endpoint: str, main_loop: asyncio.AbstractEventLoop) -> "AblyClient":
        # Imported on the side loop, since it takes long enough to be felt in the window.
        from app.buyerkiosk.ably.sdk import AblyClient

        def on_request(data: object) -> None:
            main_loop.call_soon_threadsafe(self._on_request, data)

        on_end = partial(main_loop.call_soon_threadsafe, self._on_end)
        return AblyClient(self._settings, endpoint, *self._keys, on_request, on_end)


async def _check(side: SideLoop, client: "AblyClient") -> None:
    await side.call(client.check())
