"""Blocking work, off the event loop.

The threads are daemons, unlike an executor's, so one that hangs on a dead share cannot stop Quit.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from typing import TypeVar

from app.system.memory import rare_collections

_T = TypeVar("_T")
LONGEST_TURN = 0.4
_GLANCE = 0.03


class _Turns:
    """Threads that compute at once are no faster, and keep the GIL from the loop between them.

    A turn ends early when the process falls idle, since its holder is then waiting on a share.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ends = 0.0

    def __call__(self, items: Iterable[_T]) -> Iterator[_T]:
        each = iter(items)
        while True:
            if mine := self._take():
                self._ends = time.monotonic() + LONGEST_TURN
            try:
                item = next(each)
            except StopIteration:
                return
            finally:
                if mine:
                    self._lock.release()
            yield item

    def _take(self) -> bool:
        while time.monotonic() < self._ends:
            used = time.process_time()
            if self._lock.acquire(timeout=_GLANCE):
                return True
            if time.process_time() - used < _GLANCE / 3:
                self._ends = 0
        return self._lock.acquire(blocking=False)


_in_turns = _Turns()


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
            with rare_collections():
                for item in _in_turns(produce()):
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
