"""A generated store, its home and a practice server, with the app between them."""

import csv
import os
import random
from collections import Counter
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from app.core.errors import AppError
from app.core.readings import DataType
from app.engine.journal.journal import Journal
from app.engine.service import Service
from app.practice.exports import FOLDERS
from app.practice.store import TIMEZONE, generate_store, write_config
from app.system.home import Home
from app.system.keys import Key, MemoryKeys
from tests.support.clocks import ManualClock, until

TODAY = date(2026, 3, 20)
NOON = datetime(2026, 3, 20, 12, tzinfo=ZoneInfo(TIMEZONE)).timestamp()
SALES, BUYS, CLOSE = DataType


def ago(days):
    return TODAY - timedelta(days)


def span(oldest, youngest):
    return [ago(n) for n in range(oldest, youngest - 1, -1)]


class Shop:
    def __init__(self, server, folder):
        self.server = server
        self.home = Home(folder / "home")
        self.exports = folder / "exports"
        self.clock = ManualClock(NOON, skip=1.5)
        self.keys = MemoryKeys({Key.API: server.api_key, Key.ABLY: server.ably.key})
        self.service = None
        self._earlier_check = None
        self.stock()
        self.configure()

    def stock(self, days=20, last_day=None, **options):
        options = {"sales_per_day": 10, "buys_per_day": 6, "closed_days": False} | options
        self.store = generate_store(last_day or ago(1), days=days, **options)
        self.store.write_csv(self.exports)

    def configure(self, check_against=None, **settings):
        """With `check_against=""`, a test may change a day's sales and leave its close alone."""
        if check_against is not None:
            sales = {"path": str(self.exports / "sales"), "check_against": check_against}
            settings = {"sales": sales} | settings
        settings = {"auto_catchup": False} | settings
        write_config(self.home.folder, self.server, self.exports, **settings)

    async def start(self, *, listening=False):
        self.service = Service(self.home, keys=self.keys, clock=self.clock, rng=random.Random(0))
        with suppress(AppError):
            self._earlier_check = self.service.last_check()
        self.service.start()
        await until(lambda: self.service.instance.held)
        if listening:
            await until(lambda: self.service.overview().link == "connected")

    async def open_on(self, day, *, hour):
        """The PC is switched on at that time, and makes its first check."""
        await self.stop()
        self.clock.time = datetime.combine(day, time(hour), ZoneInfo(TIMEZONE)).timestamp()
        await self.start()
        await self.checked(day)

    async def stop(self):
        if self.service:
            await self.service.stop()

    async def ask(self, start, end=None, types=DataType, **options):
        """BuyerKiosk asks. Returns the request once it has had its quick tries."""
        return await self.tried(await self.publish(start, end, types, **options))

    async def publish(self, start, end=None, types=DataType, **options):
        message = self.server.request_message(start, end or start, types, **options)
        await self.server.ably.wait_attached(self.server.store)
        await self.server.publish(message)
        return message["requestId"]

    async def resync(self, start, end=None, types=DataType, **options):
        return await self.tried(self.service.resync(start, end or start, types, **options))

    async def tried(self, request_id):
        await self.until(lambda: (r := self.request(request_id)) and not r.sending, step=0.05)
        return self.request(request_id)

    async def completes(self, request, step=5):
        await self.until(lambda: self.request(request.request_id).complete, step)

    async def checked(self, day=TODAY):
        """Waits for an automatic check on that day, and for the quick tries of what it sends."""

        def ended():
            check = self.service.last_check()
            is_new = check and check != self._earlier_check
            return is_new and datetime.fromtimestamp(check.at, ZoneInfo(TIMEZONE)).date() == day

        await self.until(ended, step=1)
        await self.until(lambda: "queued" not in self.service.overview().unfinished, step=0.1)

    async def until(self, condition, step=5):
        return await until(condition, self.clock, step)

    def journal(self):
        """A second connection to the app's journal, to be closed by the caller."""
        return Journal(self.home.journal(self.server.store, self.server.base_url), self.clock)

    def request(self, request_id):
        return self.service.views.request(request_id)

    def outcomes(self, request):
        return [job.outcome for job in self.service.views.jobs(request.request_id)]

    def attention(self, cause=None):
        items = self.service.overview().attention
        return [item for item in items if cause in (None, item.problem.cause)]

    def uploads(self, kind):
        """How many times the server stored each day."""
        posts = [post for post in self.server.posts if post.kind == kind and post.committed]
        return Counter(day for post in posts for day in post.days)

    def differences(self, days=None, types=None):
        return self.store.differences(self.server.db, days, types)

    def file(self, kind, day):
        return self.exports / FOLDERS[kind] / f"{FOLDERS[kind]}-{day}.csv"

    def rows(self, kind, day):
        with self.file(kind, day).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def rewrite(self, kind, day, rows):
        path = self.file(kind, day)
        later = path.stat().st_mtime + 1
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        os.utime(path, (later, later))

    def spoil(self, kind, day):
        """Gives the first line a price that cannot be read. Returns the rows as they were."""
        rows = self.rows(kind, day)
        self.rewrite(kind, day, [rows[0] | {"price": "ask"}, *rows[1:]])
        return rows
