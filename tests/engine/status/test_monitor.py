import asyncio
import contextlib
import json
from datetime import date

import pytest

from app import __version__
from app.core.errors import Cause, Problem
from app.core.readings import DataType
from app.engine.status import monitor
from app.engine.status.attention import Attention
from app.engine.status.monitor_report import STUCK_AFTER, report_of
from app.engine.status.overview import Overview
from app.practice.server import PracticeServer
from app.system.keys import Key
from tests.support.clocks import ManualClock, until
from tests.support.shop import SALES, ago

WELL = Overview("pc80586", last_day_sent=date(2026, 3, 19))


def troubled(cause, *, urgent=True, **fields):
    problem = Problem(cause, "Jane's ring is $61.25 short in till-7.csv", "Call 555", "till-7.csv")
    days = (date(2026, 3, 4), date(2026, 3, 6))
    item = Attention("key", problem, (), urgent=urgent, types=(DataType.SALES,), days=days)
    return Overview("pc80586", [item], **fields)


class Watched:
    """A monitor of a store whose overview the test sets."""

    def __init__(self, server):
        self.check, self.clock, self.overview = server.healthchecks, ManualClock(), WELL

    def look(self):
        if isinstance(self.overview, Exception):
            raise self.overview
        return self.overview

    async def passes(self, seconds):
        """Gives the kinds of the pings in that time."""
        before, end = len(self.check.pings), self.clock.now() + seconds
        while self.clock.now() + self.clock.asked[-1] <= end:
            waits = len(self.clock.asked)
            self.clock.advance(self.clock.asked[-1])
            await until(lambda waits=waits: len(self.clock.asked) > waits)
        return [ping.kind for ping in self.check.pings[before:]]


@pytest.fixture
async def watched():
    async with PracticeServer() as server:
        made = Watched(server)
        task = asyncio.create_task(monitor.run_monitor(made.look, made.clock, server.ping_url))
        await until(lambda: made.clock.asked)
        yield made
        assert not task.done()
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


async def test_a_well_store_pings_at_the_start_and_then_hourly(watched):
    assert await watched.passes(10) == ["success"]
    assert await watched.passes(3570) == []
    assert await watched.passes(30) == ["success"]
    assert watched.check.pings[0].body.splitlines() == [
        "Store: pc80586",
        f"Version: POS Catchup {__version__}",
        "Status: up to date",
        "Last day sent: 2026-03-19",
    ]


async def test_a_start_does_not_clear_an_alert_before_the_first_check_has_ended(watched):
    watched.overview = Overview("pc80586", checking=True)
    assert await watched.passes(300) == ["log"]
    watched.overview = troubled(Cause.EXPORTS_STOPPED)
    assert await watched.passes(60) == ["fail"]


async def test_a_first_check_that_never_ends_does_not_silence_the_store(watched):
    watched.overview = Overview("pc80586", checking=True)
    assert await watched.passes(monitor.LONGEST_FIRST_CHECK + 60) == ["log", "success"]


async def test_trouble_and_its_end_are_each_told_once_within_a_minute(watched):
    await watched.passes(10)
    watched.overview = troubled(Cause.MISSING_EXPORT)
    assert await watched.passes(60) == ["fail"]
    assert await watched.passes(300) == []
    watched.overview = troubled(Cause.API_KEY)
    assert await watched.passes(60) == ["fail"]
    watched.overview = WELL
    assert await watched.passes(60) == ["success"]


@pytest.mark.parametrize("fault", ["server_error", "rate_limit", "sign_in_page"])
async def test_a_dead_monitor_is_told_once_it_is_back_and_logged_once(watched, fault, caplog):
    watched.check.fault, watched.overview = fault, troubled(Cause.QUESTION)
    assert await watched.passes(3600) == []
    assert watched.check.calls <= 18
    watched.check.fault = None
    assert await watched.passes(monitor.LONGEST_RETRY) == ["fail"]
    assert caplog.text.count("The monitor was not told") == 1
    assert watched.check.uuid not in caplog.text


async def test_a_status_that_cannot_be_worked_out_is_a_failure(watched):
    watched.overview = KeyError("bug")
    assert await watched.passes(10) == ["fail"]


@pytest.mark.parametrize("cause", Cause)
def test_the_body_names_each_cause_and_its_days_but_quotes_no_problem(cause):
    body = report_of(troubled(cause), 0).body
    assert "(sales; 2 days; " in body
    assert not any(word in body for word in ("Jane", "61.25", "till-7", "555", "$"))


@pytest.mark.parametrize("urgent", [False, True])
def test_an_outage_alerts_only_once_work_has_been_stuck_for_a_day(urgent):
    overview = troubled(Cause.SERVER, urgent=urgent, waiting_since=1000.0)
    assert not report_of(overview, 1000 + STUCK_AFTER - 1).failing
    stuck = report_of(overview, 1000 + STUCK_AFTER)
    assert (stuck.failing, "24 hours" in stuck.body, "is busy" in stuck.body) == (True,) * 3


@pytest.fixture
def check(shop):
    shop.keys.set(Key.MONITOR, shop.server.ping_url)
    return shop.server.healthchecks


async def test_a_held_day_alerts_until_its_export_is_fixed(shop, check):
    rows = shop.spoil(SALES, ago(2))
    await shop.start()
    await shop.until(lambda: check.status == "up")
    await shop.resync(ago(3), ago(1))
    await shop.until(lambda: check.status == "down")
    assert f"Last day sent: {ago(1)}" in check.pings[-1].body
    assert "some lines cannot be read (sales; 1 day" in check.pings[-1].body
    shop.rewrite(SALES, ago(2), rows)
    await shop.until(lambda: check.status == "up")
    assert shop.server.api_key not in str(check.pings)


async def test_a_day_of_server_faults_alerts_even_across_a_restart(shop, check):
    shop.server.faults.always(500)
    await shop.start()
    await shop.resync(ago(1))
    await shop.until(lambda: check.status == "up")
    await shop.stop()
    shop.clock.advance(STUCK_AFTER)
    before = len(check.pings)
    await shop.start()
    await shop.until(lambda: len(check.pings) > before)
    assert check.pings[before].kind == "fail"


async def test_an_app_that_cannot_start_its_engine_says_so(shop, check):
    shop.home.config.write_text("store = ")
    await shop.start()
    await shop.until(lambda: check.status == "down")
    assert "the settings have a mistake" in check.pings[-1].body


async def test_an_engine_that_keeps_failing_is_reported(shop, check):
    shop.home.journal(shop.server.store, shop.server.base_url).mkdir()
    await shop.start()
    await shop.until(lambda: check.status == "down")
    assert "journal" in check.pings[-1].body


async def test_a_monitor_that_hangs_delays_no_upload(shop, check):
    check.fault = "hang"
    await shop.start()
    await shop.until(lambda: check.calls)
    assert (await shop.resync(ago(3), ago(1))).complete
    assert check.calls == 1


async def test_it_is_off_until_a_url_is_set_and_then_starts_at_once(shop):
    await shop.start()
    await shop.resync(ago(1))
    shop.clock.advance(2 * monitor.PING_EVERY)
    await shop.resync(ago(2))
    assert not shop.server.healthchecks.calls
    await shop.service.apply(None, {Key.MONITOR: shop.server.ping_url})
    await shop.until(lambda: shop.server.healthchecks.status == "up")


async def test_check_tests_the_url_and_leaves_an_alert_standing(shop, program):
    check = shop.server.healthchecks
    assert (await program("set-key", "monitor", typed=shop.server.ping_url)).code == 0
    check.status = "down"
    assert "ok    Monitor" in (await program("check")).out
    assert (check.status, [ping.kind for ping in check.pings]) == ("down", ["log"])
    old, check.uuid = check.uuid, "deleted"
    result = await program("check")
    assert (result.code, "FAIL  Monitor" in result.out, old in result.out) == (1, True, False)
    assert json.loads((await program("status", "--json")).out)["version"] == __version__
