"""A stand-in for BuyerKiosk on this PC, written from its integration guide."""

from collections.abc import Iterable
from contextlib import AsyncExitStack
from datetime import date
from typing import Any, Self

from aiohttp import web

from app.practice.ably import PracticeAbly
from app.practice.api import Api, Post, new_api_key
from app.practice.contract import EVENT, INVENTED_CLOSE_FIELDS, TYPES
from app.practice.daily_job import DailyJob, Message, new_request_id, request_message
from app.practice.faults import Fault
from app.practice.healthchecks import PracticeHealthchecks
from app.practice.server_data import CATCHUP, ServerData

__all__ = ["Fault", "Post", "PracticeServer"]

_HOST = "127.0.0.1"


class PracticeServer(Api):
    """Its coroutines belong to the loop that entered it. `db` and `faults` serve any thread."""

    def __init__(
        self,
        store: str = "pc80586",
        *,
        api_key: str | None = None,
        delay: float = 0.0,
        extra_close_fields: Iterable[str] = INVENTED_CLOSE_FIELDS,
    ) -> None:
        super().__init__(store, ServerData(extra_close_fields), api_key or new_api_key(), delay)
        self.ably = PracticeAbly()
        self.job = DailyJob(store, self.db)
        self.healthchecks = PracticeHealthchecks(store)
        # Read by `listen`.
        self.routes = [*self.api_routes(), *self.healthchecks.routes()]
        self._port = 0
        self._runner: web.AppRunner | None = None

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(self.ably)
            stack.push_async_callback(self.stop_listening)
            await self.listen()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    @property
    def base_url(self) -> str:
        return f"http://{_HOST}:{self._port}"

    @property
    def ping_url(self) -> str:
        return f"{self.base_url}/ping/{self.healthchecks.uuid}"

    async def listen(self) -> None:
        """On a free port at first, and on the same one after an outage."""
        if self._runner:
            return
        app = web.Application()
        app.add_routes(self.routes)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)
        await runner.setup()
        await web.TCPSite(runner, _HOST, self._port).start()
        self._runner, self._port = runner, runner.addresses[0][1]

    async def stop_listening(self) -> None:
        """Cuts every HTTP connection and refuses new ones. Ably stays up."""
        runner, self._runner = self._runner, None
        if runner is None or runner.server is None:
            return
        for site in runner.sites:
            await site.stop()
        for connection in runner.server.connections:
            if connection.transport:
                connection.transport.abort()
        await runner.cleanup()

    def request_message(
        self,
        start: date,
        end: date,
        types: Iterable[str] = TYPES,
        *,
        report_boundary: bool = False,
        request_id: str | None = None,
    ) -> Message:
        request_id = request_id or new_request_id(self.store, CATCHUP)
        return request_message(self.store, start, end, types, report_boundary, request_id)

    async def publish(self, message: Any) -> None:
        """Any payload at all goes out as a catch-up request on the store's channel."""
        await self.ably.publish(self.store, EVENT, message)

    async def run_job(self, today: date) -> list[Message]:
        messages = self.job.run(today)
        for message in messages:
            await self.publish(message)
        return messages
