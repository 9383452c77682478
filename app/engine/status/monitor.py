"""Reports the store's health to Healthchecks, which alerts the owner.

This runs beside the engine, not inside it. So it can report an engine that keeps failing, and a
ping that hangs delays no upload. When the app is not running at all, the missing pings alert.
"""

import contextlib
import logging
from collections.abc import Callable
from functools import partial

from app import __version__
from app.buyerkiosk.healthchecks import PingError, Signal, ping
from app.core.clock import Clock
from app.core.errors import Cause, KeyStoreError, Problem
from app.engine.status.attention import Attention
from app.engine.status.monitor_report import Report, report_of
from app.engine.status.overview import Health, Overview
from app.system.keys import Key, Keys
from app.system.threads import in_thread

log = logging.getLogger(__name__)

# Time for the engine to meet a lasting fault again, so that a restart does not clear its alert.
FIRST_LOOK = 5.0
# With a ping's timeout this is under a minute, and it is within Healthchecks' 5 pings a minute.
LOOK_EVERY = 30.0
PING_EVERY = 3600.0
LONGEST_RETRY = 300.0
# Longer than the time for which a source may be unreadable before it needs a person.
LONGEST_FIRST_CHECK = 20 * 60.0


async def monitor_if_set_up(keys: Keys, overview: Callable[[], Overview], clock: Clock) -> None:
    while True:
        try:
            url = await in_thread(partial(keys.get, Key.MONITOR))
            break
        except KeyStoreError:
            # The keyring may be unlocked later. The engine reports the problem meanwhile.
            await clock.sleep(LONGEST_RETRY)
    if url:
        await run_monitor(overview, clock, url)


async def run_monitor(overview: Callable[[], Overview], clock: Clock, url: str) -> None:
    """Pings at the start, after each change of health, and hourly. It never ends by itself."""
    delivered: Report | None = None
    delivered_at = 0.0
    failures = 0
    await clock.sleep(FIRST_LOOK)
    await _wait_out_first_check(overview, clock, url)
    while True:
        now = clock.now()
        report = report_of(_overview_or_fault(overview), now)
        # `abs`, or a clock that was set back would silence the pings until it caught up.
        hour_is_up = abs(now - delivered_at) >= PING_EVERY
        if delivered is None or hour_is_up or report.has_news_since(delivered):
            try:
                await ping(url, Signal.FAIL if report.failing else Signal.OK, report.body)
            except PingError as error:
                if not failures:
                    log.warning("The monitor was not told. %s", error.problem.title)
                # The ping may have been recorded all the same, so the monitor's status is unknown.
                delivered, failures = None, failures + 1
            else:
                delivered, delivered_at, failures = report, now, 0
        await clock.sleep(min(LOOK_EVERY * max(failures, 1), LONGEST_RETRY))


async def try_monitor(url: str, store: str) -> Problem | None:
    """Tests the URL with a log event, which neither raises an alert nor clears one."""
    try:
        await ping(url, Signal.LOG, f"Store: {store}\nVersion: POS Catchup {__version__}\nA test.")
    except PingError as error:
        return error.problem
    return None


async def _wait_out_first_check(overview: Callable[[], Overview], clock: Clock, url: str) -> None:
    """Some problems are found only by the checks that follow a start.

    A success ping before then would tell the owner each morning that last night's trouble is over.
    So the start is recorded as a log event, which leaves an alert standing.
    """
    for look in range(int(LONGEST_FIRST_CHECK / LOOK_EVERY)):
        report = report_of(_overview_or_fault(overview), clock.now())
        if report.failing or report.health is not Health.CHECKING:
            return
        if look == 0:
            with contextlib.suppress(PingError):
                await ping(url, Signal.LOG, report.body)
        await clock.sleep(LOOK_EVERY)


def _overview_or_fault(overview: Callable[[], Overview]) -> Overview:
    try:
        return overview()
    except Exception:
        log.exception("The status for the monitor could not be worked out.")
        problem = Problem(Cause.INTERNAL, "The status could not be worked out.")
        return Overview("unknown", [Attention("internal", problem, ())])
