"""Enough of Ably, on loopback, for its real SDK to subscribe, and faults to try on it."""

import asyncio
import secrets
import ssl
from collections import deque
from typing import Literal, Self

from aiohttp import WSMsgType, web

from app.core.clock import Clock
from app.practice.ably_channels import (
    ATTACH_RESUME,
    KEPT_SECONDS,
    MOST_REWOUND,
    RESUMED,
    Action,
    ClientSocket,
    Frame,
    History,
    error_info,
)

HEARTBEAT_SECONDS = 15
MOST_REMEMBERED = 100
WRONG_KEY, TOKEN_EXPIRED, DENIED = 40101, 40142, 40160

_REWIND_CUT = {"code": 80000, "statusCode": 400, "message": "The rewind was cut short"}


class PracticeAbly:
    def __init__(self, *, clock: Clock | None = None, tls: ssl.SSLContext | None = None) -> None:
        self.key = f"practice.listen:{secrets.token_urlsafe(18)}"
        # What auth_url hands out: a bare token, a token's details, or a request to exchange.
        self.token_form: Literal["text", "details", "request"] = "details"
        # Given in place of a token's details, when set.
        self.token_reply: Frame | None = None
        # Faults that last until they are unset.
        self.refuse_with: int | None = None  # an Ably error code for each new connection
        self.http_status: int | None = None  # a web page for every call, as a portal gives
        self.denied: set[str] = set()  # channels
        self.drop_on_attach = False
        # What was seen.
        self.connections = 0
        self.tokens_issued = 0
        self.tokens: deque[str] = deque(maxlen=MOST_REMEMBERED)
        self.auth_api_key: str | None = None
        self.peers: set[ClientSocket] = set()

        self._clock = clock or Clock()
        self._tls = tls
        self._port = 0
        self._history = History(self._clock)
        # When each connection ended, by its key.
        self._ended: dict[str, float] = {}
        self._open: dict[str, ClientSocket] = {}
        # Held while messages go out, so that a replay and a new message keep their order.
        self._sending = asyncio.Condition()
        self._runner: web.AppRunner | None = None

    @property
    def endpoint(self) -> str:
        return f"ws{'s' if self._tls else ''}://127.0.0.1:{self._port}"

    @property
    def auth_url(self) -> str:
        return f"http{self.endpoint.removeprefix('ws')}/auth"

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.stop()

    async def start(self) -> None:
        """After `stop`, this listens on the same port again."""
        app = web.Application()
        app.router.add_get("/", self._connect)
        app.router.add_get("/auth", self._auth)
        app.router.add_post("/keys/{name}/requestToken", self._exchange)
        # No access log: the key is in the address.
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, ssl_context=self._tls).start()
        self._port = self._runner.addresses[0][1]

    async def stop(self) -> None:
        if runner := self._runner:
            self._runner = None
            for site in runner.sites:
                await site.stop()
            self.drop()
            await runner.cleanup()

    def turn_on_persistence(self) -> None:
        self._history.persisted = True

    async def publish(self, channel: str, name: str, data: object) -> None:
        async with self._sending:
            kept = self._history.add(channel, name, data)
            for peer in self._attached(channel):
                await kept.send(peer)

    async def wait_attached(self, channel: str) -> None:
        async with self._sending:
            await self._sending.wait_for(lambda: self._attached(channel))

    def drop(self) -> None:
        """Cuts every socket."""
        for peer in self.peers:
            peer.abort()

    def go_silent(self) -> None:
        """Leaves every socket half open: nothing more comes from it, not even its closing."""
        for peer in self.peers:
            peer.silent = True

    def drop_history(self) -> None:
        """As if two minutes had passed: nothing published so far is rewound."""
        self._history.clear()

    def forget(self) -> None:
        """No connection made so far can be resumed."""
        self._ended.clear()
        self._open.clear()

    async def disconnect(self, code: int | None = None) -> None:
        await self._end(Action.DISCONNECTED, {"error": error_info(code)} if code else {})

    async def fail(self, code: int) -> None:
        await self._end(Action.ERROR, {"error": error_info(code)})

    async def expire_tokens(self) -> None:
        self.tokens.clear()
        await self.disconnect(TOKEN_EXPIRED)

    async def send(self, action: Action, **fields: object) -> None:
        """Any frame, to every client."""
        for peer in list(self.peers):
            await peer.send(action, **fields)

    async def _end(self, action: Action, fields: Frame) -> None:
        for peer in self.peers:
            peer.channels.clear()
        await self.send(action, **fields)

    def _attached(self, channel: str) -> list[ClientSocket]:
        return [peer for peer in self.peers if channel in peer.channels and not peer.silent]

    def _page(self) -> web.Response:
        return web.Response(
            status=self.http_status or 200,
            text="<html>Sign in to use this network</html>",
            content_type="text/html",
            headers={"Location": "/"},
        )

    async def _auth(self, request: web.Request) -> web.Response:
        self.auth_api_key = request.headers.get("X-API-Key")
        if self.http_status:
            return self._page()
        if self.token_form == "request":
            return web.json_response({"keyName": self.key.partition(":")[0], "mac": "practice"})
        details = self._issue() if self.token_reply is None else self.token_reply
        if self.token_form == "text":
            return web.Response(text=details["token"])
        return web.json_response(details)

    async def _exchange(self, request: web.Request) -> web.Response:
        if not self.key.startswith(f"{request.match_info['name']}:") or self.refuse_with:
            error = error_info(self.refuse_with or WRONG_KEY)
            return web.json_response({"error": error}, status=error["statusCode"])
        return web.json_response(self._issue())

    def _issue(self) -> Frame:
        self.tokens_issued += 1
        self.tokens.append(f"practice.{secrets.token_urlsafe(18)}")
        now = int(self._clock.now() * 1000)
        return {"token": self.tokens[-1], "issued": now, "expires": now + 3_600_000}

    def _refusal(self, key: str | None, token: str | None) -> int | None:
        if self.refuse_with:
            return self.refuse_with
        if token:
            return None if token in self.tokens else TOKEN_EXPIRED
        return None if key == self.key else WRONG_KEY

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        self.connections += 1
        if self.http_status:
            return self._page()
        peer = ClientSocket(request, web.WebSocketResponse(autoclose=False, compress=False))
        await peer.socket.prepare(request)
        self.peers.add(peer)
        key = request.query.get("resume", "")
        ended = self._ended.pop(key, None)
        recent = ended is not None and self._clock.now() - ended <= KEPT_SECONDS
        peer.resumed = recent or key in self._open
        key = key if peer.resumed else secrets.token_hex(8)
        self._open[key] = peer
        try:
            await self._admit(peer, key, request.query.get("key"), request.query.get("accessToken"))
            while peer.admitted and (frame := await self._next(peer)) is not None:
                await self._answer(peer, key, frame)
        finally:
            self.peers.discard(peer)
            if request.transport:
                request.transport.close()
            if self._open.get(key) is peer:
                del self._open[key]
                self._ended[key] = self._clock.now()
                if len(self._ended) > MOST_REMEMBERED:
                    del self._ended[next(iter(self._ended))]
        return peer.socket

    async def _admit(
        self, peer: ClientSocket, name: str, key: str | None, token: str | None
    ) -> None:
        peer.admitted = not (code := self._refusal(key, token))
        if code:
            await peer.send(Action.ERROR, error=error_info(code))
            return
        details = {
            "connectionKey": name,
            "connectionStateTtl": KEPT_SECONDS * 1000,
            "maxIdleInterval": HEARTBEAT_SECONDS * 1000,
            "clientId": "practice" if token else None,
        }
        await peer.send(Action.CONNECTED, connectionId=name, connectionDetails=details)

    async def _next(self, peer: ClientSocket) -> Frame | None:
        while True:
            try:
                message = await peer.socket.receive(HEARTBEAT_SECONDS)
            except TimeoutError:
                await peer.send(Action.HEARTBEAT)
                continue
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                if not peer.silent:
                    return peer.decode(message.data)
            elif not (peer.silent and message.type is WSMsgType.CLOSE):
                return None

    async def _answer(self, peer: ClientSocket, name: str, frame: Frame) -> None:
        match frame.get("action"):
            case Action.HEARTBEAT:
                await peer.send(Action.HEARTBEAT, id=frame.get("id"))
            case Action.AUTH:
                await self._admit(peer, name, None, frame["auth"]["accessToken"])
            case Action.ATTACH if self.drop_on_attach:
                peer.abort()
            case Action.ATTACH if frame["channel"] in self.denied:
                await peer.send(Action.ERROR, channel=frame["channel"], error=error_info(DENIED))
            case Action.ATTACH:
                async with self._sending:
                    await self._attach(peer, frame["channel"], frame)
                    self._sending.notify_all()
            case Action.CLOSE:
                self._open.pop(name, None)
                peer.channels.clear()
                await peer.send(Action.CLOSED)

    async def _attach(self, peer: ClientSocket, channel: str, frame: Frame) -> None:
        history, backlog, flags, more = self._history, None, 0, {}
        if frame.get("flags", 0) & ATTACH_RESUME:
            if (peer.resumed or channel in peer.channels) and "channelSerial" in frame:
                backlog = history.since(channel, int(frame["channelSerial"]))
            flags = 0 if backlog is None else RESUMED
        elif rewind := (frame.get("params") or {}).get("rewind"):
            backlog = history.rewind(channel, str(rewind))
            if len(backlog) > MOST_REWOUND:
                # Ably attaches all the same, and reports the cut as an error that is not fatal.
                backlog, more = backlog[-MOST_REWOUND:], {"error": _REWIND_CUT}
        serial = backlog[0].serial - 1 if backlog else history.serial
        await peer.send(
            Action.ATTACHED, channel=channel, channelSerial=str(serial), flags=flags, **more
        )
        for kept in backlog or ():
            await kept.send(peer)
        peer.channels.add(channel)
