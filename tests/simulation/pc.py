"""The real engine and journal on a world's PC. Time, the network and the exports are simulated."""

import asyncio
import json
import random
from datetime import date, datetime
from decimal import Decimal
from unittest import mock
from zoneinfo import ZoneInfo

from app.buyerkiosk.replies import CloseReply
from app.core.clock import Clock
from app.core.readings import Close, DataType, Lines, NoData, Survey
from app.core.settings import Settings
from app.engine.catchup.findings import unproved_days
from app.engine.engine import Engine
from app.engine.inbox import Inbox
from app.engine.journal.journal import Journal
from app.engine.store_data import StoreData
from tests.benchmarks.fleet import SimulatedLoop, inline
from tests.simulation.score import score
from tests.simulation.world import BUYS, CLOSE, INSTALLED, SALES, at
from tests.support.lines import line

ZONE = ZoneInfo("America/Chicago")
START = at(INSTALLED, 0).replace(tzinfo=ZONE).timestamp()
LINES = [line(str(code)) for code in range(400)]


class StoreTime(Clock):
    def now(self):
        return START + asyncio.get_running_loop().time()

    @property
    def local(self):
        return datetime.fromtimestamp(self.now(), ZONE).replace(tzinfo=None)

    async def sleep_until(self, local):
        await self.sleep(max(local.replace(tzinfo=ZONE).timestamp() - self.now(), 0))


class Exports:
    """A source to which each day is exported once it has ended."""

    def __init__(self, store, kind, clock):
        self._store, self._kind, self._clock = store, kind, clock
        timed = store.lines[kind] if store.has_times and kind is not CLOSE else {}
        self._first_times = {day: at(day, hours[0]).time() for day, hours in timed.items()}

    def survey(self):
        today = self._clock.local.date()
        days = frozenset(day for day in self._store.days if day < today)
        return Survey(days, first_times=self._first_times)

    def read(self, days):
        return ((day, self._reading(day)) for day in days)

    def _reading(self, day):
        hours = self._store.lines[self._kind].get(day)
        if not hours or day >= self._clock.local.date():
            return NoData()
        if self._kind is not CLOSE:
            return Lines(LINES[: len(hours)])
        gross = {"grossSalesRetail": len(self._store.lines[SALES][day]) * Decimal(LINES[0].price)}
        return Close(gross, {name: name for name in gross}, figures=gross)

    def stamps(self, days):
        return dict.fromkeys(days, "")

    def release(self):
        pass


class Wire:
    """Stands in for the HTTP client."""

    has_key = True

    def __init__(self, server, clock):
        self._server, self._clock = server, clock

    async def coverage(self, kind):
        return self._server.coverage(self._clock.local, kind)

    async def send_lines(self, path, body, count):
        kind, codes = SALES if "salesDay" in path else BUYS, {}
        for record in json.loads(body):
            day = path[-10:] if kind is SALES else record["buyDate"]
            codes.setdefault(day, []).append(int(record["code"]))
        for day, of_day in codes.items():
            self._server.accept(self._clock.local, kind, date.fromisoformat(day), of_day)
        return 0

    async def send_close(self, path, body):
        day = date.fromisoformat(json.loads(body)["closingDate"])
        self._server.accept(self._clock.local, CLOSE, day, [0])
        return CloseReply(success=True, fieldsParsed=1)

    async def aclose(self):
        pass


async def _play(world, journal, clock):
    folders = {kind.section: {"path": kind.section} for kind in DataType}
    settings = Settings(store="pc1", timezone=ZONE.key, **folders)
    sources = {kind: Exports(world.store, kind, clock) for kind in DataType}
    rng, asked, ever_asked = random.Random(world.seed), set(), set()
    for started, shut_down in world.store.pc_on:
        await clock.sleep_until(started)
        wire = Wire(world.server, clock)
        engine = Engine(StoreData(settings, sources, clock), journal, wire, Inbox(), clock, rng)
        running = asyncio.create_task(engine.run(resident=True))
        while clock.local < shut_down:
            # A question stays at least until the next hourly check.
            await asyncio.wait([running], timeout=min(3000, (shut_down - clock.local).seconds + 1))
            assert not running.done(), running.result()
            asked = {(kind, day) for kind, days in unproved_days(journal).items() for day in days}
            ever_asked |= asked
        running.cancel()
        await asyncio.wait([running])
    return score(world, ever_asked, asked)


def play(world, folder):
    """Starts the app whenever the PC is on, with default settings, and clicks nothing."""
    clock = StoreTime()
    journal = Journal(folder / f"{world.seed}.sqlite3", clock)
    try:
        with (
            mock.patch("app.engine.source_reader.stream", inline),
            mock.patch("app.system.threads.stream", inline),
            # The engine's look at the clock for a PC that slept. These PCs are shut down instead.
            mock.patch("app.engine.engine.TICK", 6 * 3600),
            asyncio.Runner(loop_factory=SimulatedLoop) as runner,
        ):
            return runner.run(_play(world, journal, clock))
    finally:
        journal.close()
