"""What would be sent, without sending it."""

import contextlib
from collections.abc import AsyncGenerator, Collection
from datetime import date
from functools import partial

from app.buyerkiosk.client import Client
from app.core import catchup
from app.core.clock import Clock
from app.core.errors import SourceError
from app.core.evidence import Check, Evidence
from app.core.outcomes import Outcome, State
from app.core.readings import DataType, Sample
from app.core.request import manual_days
from app.engine.journal.sent_days import SentDays
from app.engine.store_data import StoreData, ask, reading


async def preview(
    data: StoreData,
    start: date,
    end: date,
    types: Collection[DataType],
    *,
    send_valid: bool = False,
    ledger: SentDays | None = None,
) -> AsyncGenerator[tuple[date, DataType, Outcome], None]:
    """Each day's outcome, were the server to accept it: SENT stands for "would be sent"."""
    days = manual_days(start, end)
    try:
        for kind in types:
            unread = set(days)
            rest = Outcome(State.NO_SOURCE)
            if kind in data.sources:
                sent = ledger.names(kind, days) if ledger else {}
                outcomes = reading(partial(data.outcomes, kind, days, sent, send_valid=send_valid))
                try:
                    async with contextlib.aclosing(outcomes):
                        async for day, outcome in outcomes:
                            unread.remove(day)
                            yield day, kind, outcome
                except SourceError as error:
                    rest = Outcome(State.WAITING, error.problem)
            for day in sorted(unread):
                yield day, kind, rest
    finally:
        data.release()


async def sample(data: StoreData, kind: DataType) -> Sample:
    try:
        return await ask(data.sources[kind].sample)
    except SourceError as error:
        return Sample(problem=error.problem)


async def first_catchup(data: StoreData, api_key: str | None, clock: Clock) -> catchup.Plan:
    """What the first automatic check would send. Raises ServerError or SourceError."""
    async with contextlib.aclosing(
        Client(data.settings.base_url, data.settings.store, api_key)
    ) as client:
        coverage = {kind: await client.coverage(kind) for kind in DataType}
    check = Check(clock.now(), clock.today(data.zone), coverage)
    local = {kind: survey.days for kind, survey in (await data.surveys()).items()}
    return await ask(partial(catchup.plan, Evidence([check], local, {}, data.records)))
