"""One client of the Ably SDK, discarded at its first failure. It runs on a SideLoop.

The SDK has no options for certificates, proxies or redirects, so its socket is opened here. That
uses its private parts, which is why pyproject.toml holds it to one minor version.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

import ably
from ably.types.tokendetails import TokenDetails
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidProxyStatus, InvalidStatus

from app.buyerkiosk import network
from app.buyerkiosk.ably.errors import LOST, WRONG_KEY, LinkError, from_code, from_status
from app.buyerkiosk.ably.tokens import fetch_token
from app.core.errors import Problem
from app.core.settings import Settings

EVENT = "drs:catchup:request"
# For each step: a token, a connection, an attach, a ping.
TIMEOUT = 10.0
# The 72 hours that Ably keeps at most, in minutes, since it takes no larger unit. It gives only the
# last two minutes unless BuyerKiosk has turned on persistence.
REWIND = f"{72 * 60}m"
# A whole rewind: 100 messages, each of the largest size that Ably allows.
MAX_FRAME_BYTES = 32 * 1024 * 1024
# The SDK reconnects and re-attaches with no pause, so a server that keeps dropping it would spin.
MOST_TRIES_BETWEEN_PINGS = 6


class _NoHttp:
    """In place of the SDK's HTTP client, which is slow to make and fails on some proxy settings."""

    def __init__(self, *arguments: object) -> None:
        pass

    async def close(self) -> None:
        pass


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


ably.rest.rest.Http = _NoHttp
# Both libraries log the key, and every message on the channel.
_SILENT = logging.Logger("websockets")
_SILENT.disabled = True
for _name in list(logging.root.manager.loggerDict):
    if _name.partition(".")[0] == "ably":
        logging.getLogger(_name).disabled = True


class AblyClient:
    def __init__(
        self,
        settings: Settings,
        endpoint: str,
        ably_key: str | None,
        api_key: str | None,
        on_request: Callable[[object], None],
        on_end: Callable[[], object],
    ) -> None:
        self._settings = settings
        self._endpoint = urlsplit(endpoint)
        self._ably_key = ably_key
        self._api_key = api_key
        self._on_request = on_request
        self._on_end = on_end
        self._end: asyncio.Future[Problem] = asyncio.get_running_loop().create_future()
        self._tries = 0
        self._was_attached = False
        self._sdk: Any = None
        self._channel: Any = None

    async def open(self) -> None:
        auth: dict[str, object]
        if self._settings.ably.auth_url:
            auth = {"token_details": await self._token({}), "auth_callback": self._token}
        elif (self._ably_key or "").count(":") == 1:
            auth = {"key": self._ably_key}
        else:
            raise LinkError(WRONG_KEY)
        self._sdk = ably.AblyRealtime(
            **auth,
            endpoint=self._endpoint.netloc,
            tls=self._endpoint.scheme == "wss",
            # With none, the SDK never makes its blocking check of an outside host.
            fallback_hosts=[],
            realtime_request_timeout=TIMEOUT * 1000,
            auto_connect=False,
        )
        self._sdk.connection.connection_manager.on("transport.pending", self._take_over_transport)
        self._sdk.connection.on(self._connection_changed)
        options = ably.ChannelOptions(params={"rewind": REWIND})
        self._channel = self._sdk.channels.get(self._settings.store, options)
        self._channel.on(self._channel_changed)
        self._sdk.connect()
        await self._await_or_fail(self._channel.subscribe(EVENT, self._on_message), 2 * TIMEOUT)
        await self.check()

    async def check(self) -> None:
        """Raises LinkError unless Ably answers a ping and the channel is attached."""
        self._tries = 0
        await self._await_or_fail(self._ping(), TIMEOUT)

    async def close(self) -> None:
        """Tells Ably, which would otherwise count this connection for two more minutes."""
        if not self._end.done():
            self._end.set_result(LOST)
        if self._sdk and self._sdk.connection.state == "connected":
            await self._sdk.close()

    async def _ping(self) -> None:
        await self._sdk.connection.ping()
        # This returns at once on an attached channel, and otherwise waits out a resume.
        await self._channel.attach()

    async def _await_or_fail(self, work: Awaitable[object], timeout: float) -> None:
        """Also ends when the connection fails, after which some of the SDK's calls never return."""
        task: asyncio.Future[Any] = asyncio.ensure_future(work)
        await asyncio.wait([task, self._end], timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            self._give_up(network.diagnose(TimeoutError(), "Ably"))
        elif task.cancelled():
            self._give_up(LOST)
        elif error := task.exception():
            self._give_up(self._explain(error))
        if self._end.done():
            raise LinkError(self._end.result())

    def _give_up(self, problem: Problem) -> None:
        """The first problem is the cause; the rest follow from it."""
        if not self._end.done():
            self._end.set_result(problem)
            self._on_end()

    def _explain(self, error: object) -> Problem:
        return from_code(getattr(error, "code", None), token=bool(self._settings.ably.auth_url))

    def _on_message(self, message: Any) -> None:
        self._on_request(message.data)

    def _connection_changed(self, change: Any) -> None:
        # After a dropped socket the SDK has one try at resuming.
        resuming = change.current == "disconnected" and change.previous == "connected"
        if change.current == "connecting":
            self._count_try()
        elif change.current != "connected" and not resuming:
            self._give_up(self._explain(change.reason))

    def _count_try(self) -> None:
        self._tries += 1
        if self._tries > MOST_TRIES_BETWEEN_PINGS:
            self._give_up(LOST)

    def _channel_changed(self, change: Any) -> None:
        if change.current == "attached":
            # Only a new client's attach is rewound, so a break in the messages needs one.
            if self._was_attached and not change.resumed:
                self._give_up(LOST)
            self._was_attached = True
        elif change.current == "attaching":
            self._count_try()
        else:
            self._give_up(self._explain(change.reason))

    async def _token(self, params: dict[str, str]) -> Any:
        settings, endpoint = self._settings, self._endpoint.geturl()
        try:
            token = await fetch_token(
                settings.ably.auth_url or "", settings.base_url, self._api_key, endpoint, TIMEOUT
            )
        except LinkError as error:
            self._give_up(error.problem)
            raise
        # The SDK refuses a renewed token unless it repeats the client ID that Ably gave.
        return TokenDetails(token=token, client_id=params.get("client_id"))

    def _take_over_transport(self, transport: Any) -> None:
        """Has the SDK's new transport use our socket, and drop all events but requests."""
        decode = transport.decode_raw_websocket_frame
        transport.decode_raw_websocket_frame = lambda raw: _requests_only(decode(raw))
        transport.ws_connect = partial(self._run_socket, transport)

    async def _run_socket(self, transport: Any, _sdk_url: str, headers: dict[str, str]) -> None:
        if self._end.done():
            return
        url = self._endpoint._replace(query=urlencode(transport.params), fragment="").geturl()
        try:
            proxy, tls = network.proxy_for(url), network.tls_context()
            options: dict[str, Any] = {"ssl": tls} if self._endpoint.scheme == "wss" else {}
            if proxy and proxy.startswith("https:"):
                options["proxy_ssl"] = tls
            socket = await _Connect(
                url,
                additional_headers=headers,
                proxy=proxy,
                compression=None,
                open_timeout=None,
                ping_interval=None,
                max_size=MAX_FRAME_BYTES,
                logger=_SILENT,
                **options,
            )
        except Exception as error:
            self._give_up(self._explain_failed_open(error, url))
            return
        try:
            await transport._handle_websocket_connection(url, socket)
        finally:
            # A closing handshake would wait forever on a half-open socket.
            socket.transport.abort()

    def _explain_failed_open(self, error: Exception, url: str) -> Problem:
        if isinstance(error, InvalidProxyStatus):
            return network.proxy_refusal(error.response.status_code == 407, "Ably")
        if not isinstance(error, InvalidStatus):
            return network.diagnose(error, "Ably", url)
        for code in error.response.headers.get_all("X-Ably-ErrorCode"):
            if code.isdecimal():
                return from_code(int(code), token=bool(self._settings.ably.auth_url))
        return from_status(error.response.status_code, "Ably")


def _requests_only(frame: dict[str, Any]) -> dict[str, Any]:
    """The SDK keeps the last message that it decoded, and drops a batch for one bad message."""
    if "messages" in frame:
        frame["messages"] = [each for each in frame["messages"] if each.get("name") == EVENT]
    frame.pop("presence", None)
    return frame
