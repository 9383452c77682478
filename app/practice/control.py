"""The /practice/ routes, by which another process drives the server. BuyerKiosk has none."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from typing import Any

from aiohttp import web
from pydantic import ConfigDict, NonNegativeFloat, PositiveInt, ValidationError, validate_call

from app.practice.contract import BUYS, DAILY_CLOSE, SALES, TYPES
from app.practice.daily_job import Message
from app.practice.server import PracticeServer

_Action = Callable[..., Awaitable[object]]


class Control:
    """Each action's arguments are the members of the JSON body, or of the query."""

    def __init__(self, server: PracticeServer) -> None:
        self._server = server
        self._published: float | None = None
        self.stopped = asyncio.Event()

    def routes(self) -> list[web.RouteDef]:
        reads: list[_Action] = [self.listener, self.stats, self.totals, self.gaps, self.pings]
        writes: list[_Action] = [self.request, self.job, self.settings, self.reset, self.stop]
        return [
            web.post("/practice/publish", self._publish),
            *(web.get(f"/practice/{action.__name__}", _handler(action)) for action in reads),
            *(web.post(f"/practice/{action.__name__}", _handler(action)) for action in writes),
        ]

    async def listener(self, timeout: NonNegativeFloat = 30) -> object:
        try:
            async with asyncio.timeout(timeout):
                await self._server.ably.wait_attached(self._server.store)
        except TimeoutError:
            raise web.HTTPGatewayTimeout(text="Nothing is listening on the channel.") from None
        return {"attached": True}

    async def stats(self) -> object:
        posts = self._server.posts
        records: Counter[str] = Counter()
        for post in posts:
            if post.committed:
                records[post.kind] += post.records
        return {
            "posts": len(posts),
            "kinds": Counter(post.kind for post in posts),
            "statuses": Counter(post.status for post in posts if post.status),
            "faults": Counter(post.fault for post in posts if post.fault),
            "records": records,
            "bytes": sum(post.size for post in posts),
            "in_flight": self._server.in_flight,
            "peak_in_flight": self._server.peak_in_flight,
            "published": self._published,
            "first_post": posts[0].time if posts else None,
            "last_post": posts[-1].time if posts else None,
            "last_reply": max((post.ended for post in posts if post.ended), default=None),
        }

    async def totals(self, day: date | None = None) -> object:
        db = self._server.db
        closes = len(db.rows(DAILY_CLOSE, day)) if day else db.count(DAILY_CLOSE)
        lines = {kind: db.totals(kind, day)._asdict() for kind in (SALES, BUYS)}
        return {**lines, DAILY_CLOSE: {"records": closes}}

    async def gaps(self) -> object:
        db = self._server.db
        return {
            "boundary": db.boundary,
            "gaps": {str(day): status for day, status in db.gaps().items()},
            "resyncs": {str(day): status for day, status in db.resyncs().items()},
        }

    async def pings(self) -> object:
        check = self._server.healthchecks
        pings = [{"kind": ping.kind, "body": ping.body} for ping in check.pings]
        return {"status": check.status, "pings": pings}

    async def request(
        self, start: date, end: date, types: tuple[str, ...] = TYPES, report_boundary: bool = False
    ) -> Message:
        message = self._server.request_message(start, end, types, report_boundary=report_boundary)
        await self._send(message)
        return message

    async def job(self, today: date) -> list[Message]:
        messages = self._server.job.run(today)
        for message in messages:
            await self._send(message)
        return messages

    async def settings(
        self,
        delay: NonNegativeFloat | None = None,
        fault_rate: NonNegativeFloat | None = None,
        seed: int = 0,
        max_body: PositiveInt | None = None,
    ) -> None:
        if delay is not None:
            self._server.delay = delay
        if fault_rate is not None:
            self._server.faults.random(fault_rate, seed=seed)
        if max_body is not None:
            self._server.max_body = max_body

    async def reset(self, rows: bool = True) -> None:
        """Settings stay as they are."""
        self._server.posts.clear()
        self._server.peak_in_flight = self._server.in_flight
        self._published = None
        self._server.ably.drop_history()
        if rows:
            self._server.db.clear()

    async def stop(self) -> None:
        # The handler's task also writes the reply, which stopping any sooner would cut off.
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: self.stopped.set())

    async def _publish(self, request: web.Request) -> web.Response:
        await self._send(await _body(request))
        return web.json_response({})

    async def _send(self, message: object) -> None:
        self._published = self._published or time.time()
        await self._server.publish(message)


async def _body(request: web.Request) -> Any:
    try:
        return json.loads(await request.read() or b"{}")
    except ValueError:
        raise web.HTTPBadRequest(text="The body is not JSON.") from None


def _handler(action: _Action) -> Callable[[web.Request], Awaitable[web.Response]]:
    checked = validate_call(config=ConfigDict(allow_inf_nan=False))(action)

    async def handle(request: web.Request) -> web.Response:
        if not isinstance(body := await _body(request), dict):
            raise web.HTTPBadRequest(text="The body must be a JSON object.")
        try:
            reply = await checked(**{**request.query, **body})
        except ValidationError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        # Amounts go as strings, which keeps them exact.
        dumps = partial(json.dumps, default=str)
        return web.json_response({} if reply is None else reply, dumps=dumps)

    return handle
