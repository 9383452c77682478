"""The asyncio loop that runs inside Qt's.

qasync makes a Qt timer for every callback and keeps a cancelled one until it is due, and Windows
has only so many. Here all callbacks share two.
"""

import asyncio
import heapq
import math
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import Any

# qasync takes whichever Qt binding was imported before it.
from PySide6.QtCore import QCoreApplication, Qt, QTimer

# isort: split
import qasync

# Qt gets a turn, to paint and to poll sockets, at least this often.
SLICE = 0.002
# Qt counts a timer's milliseconds in 32 bits.
LONGEST_WAIT = 86_400.0
IDLE_POLL = 0.25


class _Loop(qasync.QEventLoop):  # type: ignore[misc]
    def __init__(self, app: QCoreApplication) -> None:
        self._due: deque[asyncio.Handle] = deque()
        self._later: list[asyncio.TimerHandle] = []
        self._cancelled_timers = 0
        self._run_is_scheduled = False
        self._soon, self._alarm = QTimer(), QTimer()
        for timer in (self._soon, self._alarm):
            timer.setSingleShot(True)
            timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self._run_due)
        self._alarm.timeout.connect(self._queue_due_timers)
        super().__init__(app)
        # qasync's own starts ten threads at once, and they abort the process if left running.
        self.set_default_executor(ThreadPoolExecutor())
        if sys.platform == "win32":
            # qasync's thread wakes 100 times a second, only to see whether it should stop.
            select = self._proactor.select
            self._proactor.select = lambda timeout=None: select(IDLE_POLL)

    def call_soon(
        self, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        return self._add_callback(asyncio.Handle(callback, args, self, context))

    def call_later(
        self,
        delay: float,
        callback: Callable[..., object],
        *args: Any,
        context: Context | None = None,
    ) -> asyncio.TimerHandle:
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def call_at(
        self,
        when: float,
        callback: Callable[..., object],
        *args: Any,
        context: Context | None = None,
    ) -> asyncio.TimerHandle:
        handle = asyncio.TimerHandle(when, callback, args, self, context)
        heapq.heappush(self._later, handle)
        if self._later[0] is handle:
            self._set_alarm()
        return handle

    def run_forever(self) -> None:
        self._soon.start(0)
        super().run_forever()

    def close(self) -> None:
        super().close()
        self._due.clear()
        self._later.clear()
        self._soon.stop()
        self._alarm.stop()

    def _add_callback(self, handle: asyncio.Handle) -> asyncio.Handle:
        self._due.append(handle)
        if not self._run_is_scheduled and not self.is_closed():
            self._run_is_scheduled = True
            self._soon.start(0)
        return handle

    def _timer_handle_cancelled(self, handle: asyncio.TimerHandle) -> None:
        self._cancelled_timers += 1
        if self._cancelled_timers > max(64, len(self._later) // 2):
            self._later = [each for each in self._later if not each.cancelled()]
            heapq.heapify(self._later)
            self._cancelled_timers = 0

    def _set_alarm(self) -> None:
        while self._later and self._later[0].cancelled():
            heapq.heappop(self._later)
        if self._later and not self.is_closed():
            wait = min(max(self._later[0].when() - self.time(), 0), LONGEST_WAIT)
            self._alarm.start(math.ceil(wait * 1000))

    def _queue_due_timers(self) -> None:
        now = self.time()
        while self._later and self._later[0].when() <= now:
            self._add_callback(heapq.heappop(self._later))
        self._set_alarm()

    def _run_due(self) -> None:
        # Qt also fires timers while this loop is stopped, and inside a task that called a
        # dialog's exec(). asyncio cannot run a task in either case, so the callbacks wait.
        if not self.is_running() or asyncio.current_task(self) is not None:
            return
        # Started first, so that the other callbacks still run if one opens a nested Qt loop.
        self._soon.start(0)
        due, end = self._due, self.time() + SLICE
        try:
            while due and self.time() < end:
                handle = due.popleft()
                if not handle.cancelled():
                    handle._run()
        finally:
            self._run_is_scheduled = bool(due)
            if due:
                self._soon.start(0)
            else:
                self._soon.stop()


def make_loop(app: QCoreApplication) -> asyncio.AbstractEventLoop:
    """The caller sets it as the current loop, runs it and closes it."""
    return _Loop(app)
