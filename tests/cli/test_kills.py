"""The real process under faults and kills, judged by the server's records.

KILLS=200 makes the long run.
"""

import asyncio
import os
import random
from collections import Counter
from contextlib import closing

import pytest

from app.core.day_status import Presence
from app.practice.faults import TRANSIENT_FAULTS, Fault
from tests.support.clocks import until
from tests.support.shop import BUYS, CLOSE, SALES, ago, span

KILLS = int(os.environ.get("KILLS", "6"))
DAYS_PER_REQUEST = 4
TYPES = (SALES, BUYS, CLOSE)


@pytest.mark.timeout(120 + 20 * KILLS)
async def test_faults_and_kills_lose_nothing_and_invent_nothing(shop, program):
    server, dice = shop.server, random.Random(KILLS)
    oldest = DAYS_PER_REQUEST * KILLS + 10
    shop.stock(days=oldest + 5, repeats=True, sales_per_day=40)
    server.delay = 0.01
    server.faults.random(0.25, [*TRANSIENT_FAULTS, Fault.UNAUTHORIZED, Fault.HANG], seed=KILLS)
    program.env["TEST_TIMEOUT"] = "0.5"
    asked, finished = [], {}

    with closing(shop.journal()) as journal:
        views = journal.views
        for kill in range(KILLS):
            days = span(
                oldest - kill * DAYS_PER_REQUEST, oldest - (kill + 1) * DAYS_PER_REQUEST + 1
            )
            asked += days
            message = server.request_message(days[0], days[-1])
            app = await program.start("run")
            # Published until heard: Ably keeps a message for only two minutes.
            while not views.request(message["requestId"]):
                await server.publish(message)
                await asyncio.sleep(0.1)
            await asyncio.sleep(dice.expovariate(4))
            app.kill()
            await app.wait()
            await until(lambda: not server.in_flight)
            counts = {kind: shop.uploads(kind) for kind in TYPES}
            for status in journal.days.between(asked[0], asked[-1], TYPES):
                for kind in TYPES:
                    if status.types[kind].presence is Presence.SENT:
                        finished.setdefault((status.day, kind), counts[kind][status.day])

        await program.start("run")
        await until(lambda: not views.unfinished(), timeout=100 + 10 * KILLS)
        assert shop.differences(asked) == []
        assert all(server.db.days(kind) == asked for kind in TYPES)
        counts = {kind: shop.uploads(kind) for kind in TYPES}
        assert {(day, kind): counts[kind][day] for day, kind in finished} == finished
        assert server.peak_in_flight <= 8

    faults = Counter(post.fault.value for post in server.posts if post.fault)
    rows = sum(map(server.db.count, TYPES))
    print(f"{KILLS} kills, {len(asked)} days, {rows} rows, {len(server.posts)} POSTs, {faults}")
    server.faults.clear()
    await shop.publish(ago(2))
    await until(lambda: not shop.differences([ago(2)]))
    assert "Traceback" not in program.output.read_text()
