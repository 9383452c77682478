"""Tests of the settings, keys, server, Ably, monitor and sources, for whoever sets up."""

import contextlib
from collections.abc import AsyncGenerator
from functools import partial

from app.buyerkiosk.client import NO_KEY, Client
from app.core.clock import Clock
from app.core.errors import AppError, Cause, Problem, ServerError
from app.core.readings import DataType
from app.core.settings import Settings
from app.engine.active_settings import ActiveSettings
from app.engine.status import gap_reports
from app.engine.status.monitor import try_monitor
from app.engine.status.source_checks import check_source, recent_days
from app.engine.status.verdict import Verdict
from app.engine.store_clock import clock_problem
from app.system.config import password_problem
from app.system.home import Home
from app.system.keys import Key, Keys
from app.system.threads import in_thread


async def check_server(settings: Settings, api_key: str | None) -> Verdict:
    skews: list[float] = []
    client = Client(settings.base_url, settings.store, api_key, skews.append)
    try:
        async with contextlib.aclosing(client):
            await client.coverage(DataType.DAILY_CLOSE)
    except ServerError as error:
        return Verdict("BuyerKiosk", problem=error.problem)
    detail = f"{settings.base_url} accepts the key for {settings.store}."
    return Verdict("BuyerKiosk", detail, clock_problem(skews[0]) if skews else None)


async def check_ably(settings: Settings, ably_key: str | None, api_key: str | None) -> Verdict:
    if not ably_key and not settings.ably.auth_url:
        detail = "There is no Ably key or token address. Automatic catch-up and resync still work."
        return Verdict("Live requests", detail, off=True)
    from app.buyerkiosk.ably.listener import try_ably

    problem = await try_ably(settings, ably_key=ably_key, api_key=api_key)
    return Verdict("Live requests", f"Ably lets this PC listen on {settings.store}.", problem)


async def check_monitor(settings: Settings, ping_url: str | None) -> Verdict:
    if not ping_url:
        return Verdict("Monitor", "No Healthchecks ping URL is set.", off=True)
    problem = await try_monitor(ping_url, settings.store)
    return Verdict("Monitor", "Healthchecks recorded a test, which changes no alert.", problem)


async def check_all(
    active: ActiveSettings, home: Home, keys: Keys, clock: Clock
) -> AsyncGenerator[Verdict, None]:
    try:
        data, journal = active.require()
    except AppError as error:
        yield Verdict("Settings", problem=error.problem)
        return
    settings = data.settings
    none = Problem(Cause.SETTINGS, "No source is set up.", "Set up sales, buys or the daily close.")
    detail = f"{home.config} is for {settings.store}, in the time zone {data.zone}."
    yield Verdict("Settings", detail, password_problem(settings) if data.sources else none)

    today = clock.today(data.zone)
    recent = recent_days(today)
    read_backs, set_aside = [], set()
    try:
        journal.views.unfinished()
        read_backs = [Verdict(*seen) for seen in gap_reports.read_backs(journal)]
        set_aside = journal.days.set_aside(recent[0], recent[-1])
    except AppError as error:
        yield Verdict("Journal", problem=error.problem)

    api_key = ably_key = ping_url = None
    try:
        api_key = await in_thread(partial(keys.get, Key.API))
        ably_key = await in_thread(partial(keys.get, Key.ABLY))
        ping_url = await in_thread(partial(keys.get, Key.MONITOR))
        yield Verdict("Keys", "The API key is in the keyring.", None if api_key else NO_KEY)
    except AppError as error:
        yield Verdict("Keys", problem=error.problem)
    if api_key:
        yield await check_server(settings, api_key)
    else:
        yield Verdict("BuyerKiosk", "Not tried, for want of an API key.", off=True)
    for verdict in read_backs:
        yield verdict
    yield await check_ably(settings, ably_key, api_key)
    yield await check_monitor(settings, ping_url)

    surveys = await data.surveys()
    for kind in DataType:
        days = [day for day in recent if (day, kind) not in set_aside]
        async for verdict in check_source(data, kind, surveys.get(kind), today, days):
            yield verdict
