"""What many stores do to one server as it comes back: `python -m tests.benchmarks.fleet`.

Each store is the real engine with a real journal. Time is simulated, and so are the network and
the store's data.
"""

import argparse
import asyncio
import logging
import random
import selectors
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from unittest import mock

from app.buyerkiosk.replies import CloseReply
from app.core.clock import Clock, days_between
from app.core.errors import Cause, Problem, TransientError
from app.core.gaps.checks import Coverage
from app.core.readings import Close, DataType, Lines, Survey
from app.core.request import manual_request
from app.core.settings import Settings
from app.engine.engine import Engine
from app.engine.inbox import Inbox
from app.engine.journal.journal import Journal
from app.engine.store_data import StoreData
from tests.support.lines import line

START = datetime(2026, 6, 1, 5, tzinfo=UTC).timestamp()
LAST_DAY = date(2026, 5, 30)
POST_SECONDS = 0.1
REFUSAL_SECONDS = 0.02


class SimulatedLoop(asyncio.SelectorEventLoop):
    """Where it would sleep, it moves its own time on instead."""

    def __init__(self):
        self.simulated = 0.0
        selector = selectors.DefaultSelector()
        selector.select = self.skip
        super().__init__(selector)

    def skip(self, timeout):
        self.simulated += timeout and timeout + 1e-6
        return []

    def time(self):
        return self.simulated


class LoopClock(Clock):
    def now(self):
        return START + asyncio.get_running_loop().time()


class NoJitter(random.Random):
    def uniform(self, low, high):
        return (low + high) / 2


@dataclass
class Server:
    """Stands in for the HTTP client of every store."""

    back_at: float
    workers: float
    days: list[date]
    busy: int = 0
    calls: Counter = field(default_factory=Counter)
    refused: int = 0
    last_upload: float = 0
    has_key = True

    async def call(self):
        now = asyncio.get_running_loop().time() - self.back_at
        if now >= 0:
            self.calls[int(now)] += 1
        if now < 0 or self.busy >= self.workers:
            self.refused += now >= 0
            await asyncio.sleep(REFUSAL_SECONDS)
            raise TransientError(Problem(Cause.SERVER, "503"), busy=True)
        self.busy += 1
        await asyncio.sleep(POST_SECONDS)
        self.busy -= 1
        return now

    async def send_lines(self, path, body, count):
        self.last_upload = await self.call()
        return 0

    async def send_close(self, path, body):
        self.last_upload = await self.call()
        return CloseReply(success=True, fieldsParsed=1)

    async def coverage(self, kind):
        await self.call()
        return Coverage(len(self.days), self.days[0], self.days[-1])

    async def aclose(self):
        pass


@dataclass
class Till:
    kind: DataType
    days: list[date]

    def read(self, days):
        close = Close({"cashActual": Decimal(1)}, {"cashActual": "cashActual"})
        found = close if self.kind is DataType.DAILY_CLOSE else Lines([line("1")])
        return ((day, found) for day in days)

    def survey(self):
        return Survey(frozenset(self.days))

    def stamps(self, days):
        return dict.fromkeys(days, "same")

    def release(self):
        pass


async def inline(produce, ahead=0):
    for item in produce():
        yield item


async def play(server, stores, rng_type, folder):
    clock, source = LoopClock(), {"path": "."}
    settings = Settings(store="pc1", timezone="UTC", sales=source, buys=source, daily_close=source)
    data = StoreData(settings, {kind: Till(kind, server.days) for kind in DataType}, clock)
    journals = [Journal(folder / f"{n}.sqlite3", clock) for n in range(stores)]
    tasks = []
    for seed, journal in enumerate(journals):
        journal.requests.add(manual_request(server.days[0], server.days[-1], DataType))
        engine = Engine(data, journal, server, Inbox(), clock, rng_type(seed))
        tasks.append(asyncio.create_task(engine.run(resident=True)))
    await clock.sleep(server.back_at)
    while any(journal.views.unfinished() for journal in journals):
        assert not any(task.done() and task.result() is None for task in tasks)
        await clock.sleep(60)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    for journal in journals:
        journal.close()


def simulate(stores, *, outage, days, workers=float("inf"), jitter=True):
    """Every store is asked for some days as the outage begins. Returns once all have sent them."""
    server = Server(outage, workers, days_between(LAST_DAY - timedelta(days - 1), LAST_DAY))
    with (
        mock.patch("app.engine.source_reader.stream", inline),
        mock.patch("app.system.threads.stream", inline),
        tempfile.TemporaryDirectory() as folder,
        asyncio.Runner(loop_factory=SimulatedLoop) as runner,
    ):
        runner.run(play(server, stores, random.Random if jitter else NoJitter, Path(folder)))
    return server


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--stores", type=int, default=1000)
    options.add_argument("--minutes", type=int, default=60, help="how long the outage lasts")
    options.add_argument("--days", type=int, default=30, help="how many days each store owes")
    args = options.parse_args()
    logging.disable()
    print("| Case | Peak calls a second | Calls | Refused | All sent after |")
    print("| --- | --- | --- | --- | --- |")
    for name, case in {
        "A server with no limit": {},
        "The same, were the waits not random": {"jitter": False},
        "A server that takes 10 calls at once, and gives 503 to the rest": {"workers": 10},
    }.items():
        seen = simulate(args.stores, outage=args.minutes * 60, days=args.days, **case)
        figures = (max(seen.calls.values()), seen.calls.total(), seen.refused)
        cells = " | ".join(f"{figure:,}" for figure in figures)
        print(f"| {name} | {cells} | {seen.last_upload / 60:.1f} min |", flush=True)


if __name__ == "__main__":
    main()
