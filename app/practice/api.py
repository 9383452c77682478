"""The guide's HTTP routes: the key, the size limit, the delay, faults and a record of each POST."""

import asyncio
import secrets
import string
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from http import HTTPStatus

from aiohttp import web

from app.practice import endpoints
from app.practice.contract import BOUNDARY, BUYS, DAILY_CLOSE, OLDEST_DATE, SALES
from app.practice.endpoints import Call, RefusalError
from app.practice.faults import Fault, Faults
from app.practice.server_data import ServerData

KEY_LENGTH = 60
MAX_BODY = 64 * 1024 * 1024
_SIGN_IN_PAGE = "<!doctype html><title>Guest Wi-Fi</title><p>Sign in to continue."
_Reader = Callable[[web.Request, bytes], Call]


def new_api_key() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(KEY_LENGTH))


@dataclass(slots=True)
class Post:
    """Recorded on arrival and filled in as it goes. Times are seconds since the epoch."""

    kind: str
    path: str
    time: float
    size: int = 0
    days: tuple[date, ...] = ()
    records: int = 0
    fault: Fault | None = None
    committed: bool = False
    # None while no reply has been sent.
    status: int | None = None
    ended: float | None = None


class Api:
    def __init__(self, store: str, db: ServerData, api_key: str, delay: float) -> None:
        self.store = store
        self.db = db
        self.api_key = api_key
        # The least time that a POST takes, the server's own work included.
        self.delay = delay
        self.max_body = MAX_BODY
        self.faults = Faults()
        self.posts: list[Post] = []
        self.in_flight = 0
        self.peak_in_flight = 0

    def api_routes(self) -> list[web.RouteDef]:
        db = self.db

        def route(path: str, kind: str, read: _Reader) -> web.RouteDef:
            return web.post(f"/api/{{store}}/{path}", partial(self._serve, kind, read))

        def oldest(path: str, kind: str) -> web.RouteDef:
            return route(
                f"{path}/oldestDate", OLDEST_DATE, lambda *_: endpoints.oldest_date(db, kind)
            )

        def sales(request: web.Request, body: bytes) -> Call:
            return endpoints.sales(db, body, request.match_info["day"])

        return [
            route("sales/salesDay/{day}", SALES, sales),
            route("buys/buysDay", BUYS, lambda _, body: endpoints.buys(db, body)),
            route("daily-close", DAILY_CLOSE, lambda _, body: endpoints.daily_close(db, body)),
            route("drs/catchup/boundary", BOUNDARY, lambda _, body: endpoints.boundary(db, body)),
            oldest("sales", SALES),
            oldest("buys", BUYS),
            oldest("daily-close", DAILY_CLOSE),
        ]

    async def _serve(self, kind: str, read: _Reader, request: web.Request) -> web.Response:
        began = time.perf_counter()
        post = Post(kind, request.path, time.time())
        self.posts.append(post)
        self.in_flight += 1
        self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            try:
                response = await self._answer(post, read, request)
            except RefusalError as refusal:
                response = web.json_response(refusal.reply, status=refusal.status)
            if post.fault is Fault.TOO_MANY:
                response.headers["Retry-After"] = str(self.faults.retry_after)
            if (rest := self.delay - (time.perf_counter() - began)) > 0:
                await asyncio.sleep(rest)
            if post.fault in (Fault.RESET, Fault.LOST_REPLY) and request.transport:
                request.transport.abort()
            else:
                post.status = response.status
            return response
        finally:
            self.in_flight -= 1
            post.ended = time.time()

    async def _answer(self, post: Post, read: _Reader, request: web.Request) -> web.Response:
        body = await self._body(post, request)
        key = request.headers.get("X-API-Key", "")
        if request.match_info["store"] != self.store or key != self.api_key:
            raise RefusalError(401, "UNAUTHORIZED", "Invalid or missing API key")
        call = read(request, body)
        post.days, post.records = call.days, call.sent
        await self.faults.pass_gate(post.kind)
        post.fault = fault = self.faults.draw(post.kind)
        if fault is not None and fault.isdecimal():
            status = HTTPStatus(int(fault))
            raise RefusalError(status.value, status.name, status.phrase)
        if fault is Fault.HANG:
            await asyncio.Event().wait()
        if fault is Fault.REDIRECT:
            # A 307 keeps the POST, so a client that follows it shows up in `posts`.
            elsewhere = request.raw_path.replace(f"/{self.store}/", "/redirected/", 1)
            return web.Response(status=307, headers={"Location": elsewhere})
        if fault in (Fault.HTML, Fault.RESET):
            return web.Response(text=_SIGN_IN_PAGE, content_type="text/html")
        reply = call.store(self.faults.records_to_store(call.records, fault))
        post.committed = post.kind != OLDEST_DATE and bool(reply["success"])
        return web.json_response(reply, status=call.status)

    async def _body(self, post: Post, request: web.Request) -> bytes:
        """Read to its end even when too large, so that the client gets the 413 and not a reset."""
        chunks = []
        async for chunk in request.content.iter_any():
            post.size += len(chunk)
            if post.size <= self.max_body:
                chunks.append(chunk)
        if post.size > self.max_body:
            raise RefusalError(413, "TOO_LARGE", "The request is too large")
        return b"".join(chunks)
