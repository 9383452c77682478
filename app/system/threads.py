"""Blocking work, off the event loop.

The threads are daemons, unlike an executor's, so one that hangs on a dead share cannot stop Quit.
"""

import asyncio
import contextlib
import threading
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import TypeVar

_T = TypeVar("_T")


async def stream(produce: Callable[[], Iterable[_T]], ahead: int = 4) -> AsyncGenerator[_T, None]:
    """Iterate in a thread that stays a few items ahead, and stops when the generator is closed."""
    loop = asyncio.get_running_loop()
    queue: asyncio.Queue[tuple[_T] | Exception | None] = asyncio.Queue()
    room = threading.Semaphore(ahead)
    closed = threading.Event()

    def put(item: tuple[_T] | Exception | None) -> None:
        if not closed.is_set():
            with contextlib.suppress(RuntimeError):  # the loop has ended
                loop.call_soon_threadsafe(queue.put_nowait, item)

    def work() -> None:
        try:
            for item in produce():
                put((item,))
                room.acquire()
                if closed.is_set():
                    return
            put(None)
        except Exception as error:
            put(error)

    threading.Thread(target=work, daemon=True, name="reader").start()
    try:
        while (item := await queue.get()) is not None:
            if isinstance(item, Exception):
                raise item
            room.release()
            yield item[0]
    finally:
        closed.set()
        room.release()


async def in_thread(work: Callable[[], _T]) -> _T:
    async with contextlib.aclosing(stream(lambda: [work()])) as results:
        return await anext(results)
