"""An event loop on a thread of its own, which ends with no task, timer or socket left."""

import asyncio
import concurrent.futures
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Self, TypeVar
from weakref import WeakSet

log = logging.getLogger(__name__)

# Only a blocked thread takes longer to end, and it is then left to finish by itself.
LONGEST_END = 1.0
_T = TypeVar("_T")


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        super().__init__()
        self.opened: WeakSet[asyncio.Transport] = WeakSet()

    async def create_connection(self, *args: Any, **options: Any) -> Any:
        transport, protocol = await super().create_connection(*args, **options)
        self.opened.add(transport)
        return transport, protocol

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        # The exception's own text may hold a key or a message.
        log.debug("Ably's SDK left a %s unhandled", type(context.get("exception")).__name__)


class SideLoop:
    def __init__(self) -> None:
        self._loop = _Loop()
        self._stop = asyncio.Event()
        self._final_work: Callable[[], Awaitable[None]] | None = None
        self._ended: concurrent.futures.Future[None] = concurrent.futures.Future()

    async def __aenter__(self) -> Self:
        self._ended.set_running_or_notify_cancel()
        threading.Thread(target=self._run, name="ably", daemon=True).start()
        return self

    async def __aexit__(self, *error: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        ended = asyncio.wrap_future(self._ended)
        try:
            await asyncio.wait([ended], timeout=LONGEST_END)
        finally:
            ended.cancel()

    async def call(self, work: Coroutine[object, object, _T]) -> _T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    def finish_with(self, work: Callable[[], Awaitable[None]]) -> None:
        """Runs this work briefly on exit, before every socket is closed and task canceled."""
        self._final_work = work

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self._serve())
            self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        finally:
            self._loop.close()
            self._ended.set_result(None)

    async def _serve(self) -> None:
        await self._stop.wait()
        if self._final_work:
            await asyncio.wait([asyncio.ensure_future(self._final_work())], timeout=LONGEST_END / 4)
        while True:
            for transport in list(self._loop.opened):
                if not transport.is_closing():
                    transport.abort()
            await asyncio.sleep(0)
            # A cancelled task may start another, or swallow its cancellation.
            if not (tasks := asyncio.all_tasks() - {asyncio.current_task()}):
                return
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=0.05)
