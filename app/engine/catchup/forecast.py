"""What a check of the server leads to. The automatic check and setup's preview both ask here."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from datetime import date

from app.core import catchup
from app.core.clock import days_between
from app.core.evidence import LOOKBACK, Check, Evidence
from app.core.outcomes import State
from app.core.readings import DataType, Survey
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved
from app.engine.store_data import StoreData
from app.system.threads import in_thread

KEPT_CHECKS = 2 * 366
CHECKS = Saved[tuple[Check, ...]]("checks", tuple[Check, ...], ())
UNJUDGED_AFTER = Saved[dict[DataType, date]]("unjudged_after", dict[DataType, date], {})


def with_check(kept: Sequence[Check], check: Check) -> tuple[Check, ...]:
    """Each day's first and latest answers are kept."""
    before = [old for old in kept if old.day < check.day]
    first = [old for old in kept if old.day == check.day][:1]
    return (*before, *first, check)[-KEPT_CHECKS:]


async def forecast(
    data: StoreData, journal: Journal | None, check: Check, surveys: Mapping[DataType, Survey]
) -> tuple[catchup.Plan, Evidence]:
    """It writes nothing. There is no journal before the first start."""
    loop = asyncio.get_running_loop()

    def records(kind: DataType, days: Collection[date]) -> int:
        outcomes = asyncio.run_coroutine_threadsafe(data.outcomes(kind, days), loop).result()
        return sum(outcome.totals.records for outcome in outcomes.values() if outcome.totals)

    async def unreadable(kind: DataType) -> set[date]:
        unknown = set(days_between(check.day - LOOKBACK, check.day)) - surveys[kind].days
        outcomes = await data.outcomes(kind, unknown)
        return {day for day, outcome in outcomes.items() if outcome.state is State.WAITING}

    evidence = Evidence(
        with_check(journal.saved.get(CHECKS) if journal else (), check),
        {kind: survey.days for kind, survey in surveys.items()},
        {kind: journal.sent_days.accepted(kind) for kind in surveys} if journal else {},
        records,
        journal.saved.get(UNJUDGED_AFTER) if journal else {},
        {kind: await unreadable(kind) for kind, s in surveys.items() if s.days and s.problems},
    )
    return await in_thread(lambda: catchup.plan(evidence)), evidence
