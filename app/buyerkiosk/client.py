"""BuyerKiosk's HTTP endpoints. Each call is one try, and raises a ServerError unless accepted."""

import asyncio
import time
from collections.abc import Callable
from datetime import date
from email.utils import parsedate_to_datetime
from typing import TypeVar

import anyio
import httpx
from pydantic import ValidationError

from app import __version__
from app.buyerkiosk import network, php, replies
from app.core.backoff import LONGEST_RETRY_AFTER
from app.core.errors import (
    BlockedError,
    Cause,
    Problem,
    RejectedError,
    ServerError,
    Setting,
    TooLargeError,
    TransientError,
)
from app.core.gaps.checks import Coverage
from app.core.readings import DataType
from app.core.text import plain

TIMEOUT = 60.0
# An upload gets more time in step with its size: this is 8 of them on a 512 kbit/s line.
SLOWEST_BYTES_PER_SECOND = 8000
# Room for a few PHP notices about each record of the largest upload.
MAX_REPLY_BYTES = 8 * 1024 * 1024
_Reply = TypeVar("_Reply", bound=replies.Reply)
_AGAIN = "The app will try again by itself."
NO_KEY = Problem(
    Cause.API_KEY,
    "No API key is stored for this user.",
    "Enter the store's API key in Settings, or run `pos-catchup set-key api`.",
    setting=Setting.API_KEY,
)


def warm_up() -> None:
    """Does the slow part of a first call, which would stall the window. It connects to nothing."""
    httpx.AsyncHTTPTransport(verify=network.tls_context())
    anyio.run(anyio.sleep, 0)
    for reply_type in (replies.LinesReply, replies.CloseReply):
        reply_type.model_rebuild()


class Client:
    def __init__(
        self,
        base_url: str,
        store: str,
        api_key: str | None,
        on_skew: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        self._base_url = base_url
        self._store = store
        self._api_key = api_key
        # Hears how many seconds this PC's clock is ahead of the server's.
        self.on_skew = on_skew
        # One transport for each connection: httpx's pool takes time in the square of its size.
        self._idle: list[httpx.AsyncHTTPTransport] = []

    @property
    def has_key(self) -> bool:
        return bool(self._api_key)

    async def aclose(self) -> None:
        """Closes idle connections. The next call opens a new one, and looks up the proxy anew."""
        while self._idle:
            await self._idle.pop().aclose()

    async def send_lines(self, path: str, body: bytes, count: int) -> int:
        """How many of the records the server could not store."""
        reply = await self._post(path, body, replies.LinesReply)
        if reply.failed == 0 and reply.success != count:
            title = f"BuyerKiosk confirmed {reply.success:,} of {count:,} records."
            raise TransientError(Problem(Cause.SERVER, title, _AGAIN))
        return reply.failed

    async def send_close(self, path: str, body: bytes) -> replies.CloseReply:
        reply = await self._post(path, body, replies.CloseReply)
        return reply.model_copy(update={"warnings": [self._quote(w) for w in reply.warnings[:20]]})

    async def send_boundary(self, path: str, earliest: date) -> None:
        await self._post(path, f'{{"earliestDate":"{earliest}"}}'.encode(), replies.Confirmed)

    async def coverage(self, kind: DataType) -> Coverage:
        name = "daily-close" if kind is DataType.DAILY_CLOSE else kind
        reply = await self._post(f"/api/{self._store}/{name}/oldestDate", b"", replies.OldestReply)
        return Coverage(reply.count, reply.oldest_sale or reply.oldest, reply.newest)

    async def _post(self, path: str, body: bytes, reply_type: type[_Reply]) -> _Reply:
        if not self._api_key:
            raise BlockedError(NO_KEY)
        headers = {
            "X-API-Key": self._api_key,
            "Content-Type": "application/json",
            "Accept": "application/json",
            "User-Agent": f"pos-catchup/{__version__}",
        }
        try:
            request = httpx.Request("POST", self._base_url + path, headers=headers, content=body)
            async with asyncio.timeout(TIMEOUT + len(body) / SLOWEST_BYTES_PER_SECOND):
                response, content = await self._exchange(request)
        except network.CALL_ERRORS as error:
            problem = network.diagnose(error, "BuyerKiosk", self._base_url)
            unsent = isinstance(error, httpx.ConnectError | httpx.ProxyError)
            raise TransientError(problem, may_have_arrived=not unsent) from None
        content = php.without_notices(content)
        if not response.is_success:
            raise self._refusal(response, content)
        try:
            reply = reply_type.model_validate_json(content)
        except ValidationError:
            if content.startswith(b"<") and not php.has_crashed(content):
                raise TransientError(_intercepted("A web page came")) from None
            title = "BuyerKiosk's reply did not confirm the upload."
            raise TransientError(Problem(Cause.SERVER, title, _AGAIN)) from None
        if (server_time := _http_date(response.headers.get("Date", ""))) is not None:
            self.on_skew(time.time() - server_time)
        return reply

    async def _exchange(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        """Through a bare transport, which follows no redirect and keeps no cookie."""
        transport = self._idle.pop() if self._idle else network.transport(self._base_url)
        try:
            response = await transport.handle_async_request(request)
            content = await network.read_reply(response, MAX_REPLY_BYTES)
        except BaseException:
            await transport.aclose()
            raise
        self._idle.append(transport)
        return response, content

    def _refusal(self, response: httpx.Response, content: bytes) -> ServerError:
        status = response.status_code
        if status == 401:
            title = "BuyerKiosk does not accept the API key: it is wrong or has expired."
            return BlockedError(Problem(Cause.API_KEY, title, "Enter a new key. Nothing is lost."))
        if status == 403:
            title = "BuyerKiosk, or a firewall on the way, does not let this store in (403)."
            remedy = "Check the API key, and ask BuyerKiosk whether the store is active."
            return BlockedError(Problem(Cause.API_KEY, title, remedy))
        if status == 404:
            title = "BuyerKiosk does not know this store or address (404)."
            remedy = "Check the store ID and the server address in Settings."
            return BlockedError(Problem(Cause.NOT_FOUND, title, remedy))
        if status == 407:
            title = "The network's proxy asks for a password."
            remedy = "Ask whoever runs the network to let BuyerKiosk through."
            return TransientError(Problem(Cause.NETWORK, title, remedy), may_have_arrived=False)
        if status < 400 or status == 511:
            return TransientError(_intercepted("A redirect came"), may_have_arrived=False)
        if status in (408, 429) or status >= 500:
            busy = status in (429, 503)
            title = f"BuyerKiosk {'is busy' if busy else 'has a fault'} ({status})."
            return TransientError(
                Problem(Cause.SERVER, title, _AGAIN),
                retry_after=_retry_after(response.headers),
                busy=busy,
                may_have_arrived=status >= 500,
            )
        try:
            reason = f": {self._quote(replies.ErrorReply.model_validate_json(content).error)}"
        except ValidationError:
            reason = ""
        title = f"BuyerKiosk refused the upload ({status}{reason})."
        problem = Problem(Cause.REJECTED, title, "Try again. If it fails again, tell support.")
        return TooLargeError(problem) if status == 413 else RejectedError(problem)

    def _quote(self, reason: object) -> str:
        return plain(str(reason).replace(self._api_key or "\0", "[hidden]"))


def _intercepted(what: str) -> Problem:
    return Problem(
        Cause.PORTAL,
        f"{what} in place of BuyerKiosk's reply; the network may want a sign-in.",
        "Open any site in a browser and sign in. If none asks, check the server address.",
    )


def _http_date(text: str) -> float | None:
    try:
        return parsedate_to_datetime(text).timestamp()
    except (ValueError, OverflowError):
        return None


def _retry_after(headers: httpx.Headers) -> float:
    text = headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return min(float(text), LONGEST_RETRY_AFTER)
    # A date is measured from the server's own clock, since this PC's may be wrong.
    now = _http_date(headers.get("Date", "")) or time.time()
    return min(max((_http_date(text) or now) - now, 0), LONGEST_RETRY_AFTER)
