"""The ways in which the practice server can be told to go wrong."""

import asyncio
import random
import threading
from collections.abc import Collection, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from app.practice.contract import BUYS, SALES, Row, code_key


class Fault(StrEnum):
    """Wherever one is wanted, its value will do, and so will a status as a number."""

    SERVER_ERROR = "500"
    UNAVAILABLE = "503"
    TOO_MANY = "429"
    BAD_REQUEST = "400"
    UNAUTHORIZED = "401"
    FORBIDDEN = "403"
    NOT_FOUND = "404"
    REDIRECT = "redirect"
    # No reply, until the client gives up or the server stops.
    HANG = "hang"
    # The connection is cut before anything is stored.
    RESET = "reset"
    # The connection is cut after everything is stored.
    LOST_REPLY = "lost_reply"
    HTML = "html"
    # One record, picked at random, is not stored and is counted in `failed`.
    FAILED = "failed"


# Those that a client gets past by trying again, with no timeout to wait for.
TRANSIENT_FAULTS = (
    Fault.SERVER_ERROR,
    Fault.UNAVAILABLE,
    Fault.TOO_MANY,
    Fault.RESET,
    Fault.LOST_REPLY,
    Fault.HTML,
    Fault.FAILED,
)


@dataclass(slots=True)
class _Planned:
    fault: Fault
    kind: str | None
    times: float


class Gate:
    """Holds POSTs, read but not stored, until released. Usable from any thread or loop."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._closed = False
        self._kind: str | None = None
        self._passes = 0
        self._held: set[Future[None]] = set()
        self._watchers: list[tuple[int, Future[None]]] = []

    @property
    def held(self) -> int:
        return len(self._held)

    def hold(self, kind: str | None = None, *, after: int = 0) -> None:
        """Holds POSTs of one kind, or of all, once `after` more of them have gone through."""
        with self._lock:
            self._closed, self._kind, self._passes = True, kind, after

    def release(self) -> None:
        with self._lock:
            self._closed = False
            while self._held:
                _wake(self._held.pop())

    async def wait_held(self, count: int = 1) -> None:
        reached: Future[None] = Future()
        with self._lock:
            if len(self._held) >= count:
                return
            self._watchers.append((count, reached))
        await asyncio.wrap_future(reached)

    async def pass_gate(self, kind: str) -> None:
        with self._lock:
            if not self._closed or self._kind not in (None, kind):
                return
            if self._passes:
                self._passes -= 1
                return
            released: Future[None] = Future()
            self._held.add(released)
            for count, reached in self._watchers:
                if len(self._held) >= count:
                    _wake(reached)
            self._watchers = [watcher for watcher in self._watchers if not watcher[1].done()]
        try:
            await asyncio.wrap_future(released)
        finally:
            with self._lock:
                self._held.discard(released)


def _wake(future: Future[None]) -> None:
    # Its waiter may have been canceled.
    with suppress(InvalidStateError):
        future.set_result(None)


class Faults(Gate):
    """`kind` is that of a POST: a data type, "boundary" or "oldestDate". None means all."""

    def __init__(self) -> None:
        super().__init__()
        # The Retry-After header of a 429: seconds, or an HTTP date.
        self.retry_after: int | str = 1
        self.clear()

    def clear(self) -> None:
        """Ends every fault. The gate stays as it is."""
        self._planned: list[_Planned] = []
        self._codes: set[str] = set()
        self.random(0)

    def next(self, fault: str | int, times: int = 1, kind: str | None = None) -> None:
        """Planned faults come in the order given, and before any random fault."""
        self._planned.append(_Planned(Fault(str(fault)), kind, times))

    def always(self, fault: str | int, kind: str | None = None) -> None:
        self._planned.append(_Planned(Fault(str(fault)), kind, float("inf")))

    def random(
        self, rate: float, faults: Collection[str | int] = TRANSIENT_FAULTS, seed: int = 0
    ) -> None:
        self._rate = rate
        self._choices = sorted(Fault(str(fault)) for fault in faults)
        self._random = random.Random(seed)

    def fail_codes(self, *codes: str) -> None:
        """Records with these codes always count as failed."""
        self._codes.update(map(code_key, codes))

    def draw(self, kind: str) -> Fault | None:
        def fits(fault: Fault) -> bool:
            return fault is not Fault.FAILED or kind in (SALES, BUYS)

        for planned in self._planned:
            if planned.times > 0 and planned.kind in (None, kind) and fits(planned.fault):
                planned.times -= 1
                return planned.fault
        choices = list(filter(fits, self._choices))
        return (
            self._random.choice(choices) if choices and self._random.random() < self._rate else None
        )

    def records_to_store(self, records: Sequence[Row], fault: Fault | None) -> Sequence[Row]:
        if self._codes:
            records = [row for row in records if code_key(row["code"]) not in self._codes]
        if fault is Fault.FAILED and records:
            lost = self._random.randrange(len(records))
            return [*records[:lost], *records[lost + 1 :]]
        return records
