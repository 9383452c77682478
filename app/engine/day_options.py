"""What the journal has to say about days that are about to be prepared."""

import asyncio
from collections import ChainMap
from collections.abc import Callable, Collection, Mapping
from datetime import date

from app.core.job_states import Job
from app.core.prepare import DayOptions
from app.core.readings import DataType
from app.core.request import Purpose
from app.core.resending import SentDay
from app.core.settings import Settings
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved

# The mappings of a close under which a person has agreed to replace another program's rows.
CONFIRMED_MAPPINGS = Saved[frozenset[str]]("confirmed_mappings", frozenset[str], frozenset())

_DAYS_AT_A_TIME = 50

# It reads nothing from the journal, and so may be called in a reader's thread.
OptionsOfDay = Callable[[date], DayOptions]


async def sent_days(
    journal: Journal, kind: DataType, days: Collection[date]
) -> Mapping[date, SentDay]:
    """A part at a time, since a whole year at once would stall the window."""
    ordered, parts = sorted(days), []
    for first in range(0, len(ordered), _DAYS_AT_A_TIME):
        parts.append(journal.sent_days.known(kind, ordered[first : first + _DAYS_AT_A_TIME]))
        await asyncio.sleep(0.001)
    return ChainMap(*parts)  # type: ignore[arg-type]  # Nothing is written to it.


def for_jobs(
    kind: DataType, jobs: Mapping[date, Job], journal: Journal, settings: Settings, today: date
) -> OptionsOfDay:
    sent = journal.sent_days.known(kind, jobs)
    mapping = settings.daily_close and settings.daily_close.mapping_id
    may_replace = settings.replace_existing or mapping in journal.saved.get(CONFIRMED_MAPPINGS)

    def options(day: date) -> DayOptions:
        job = jobs[day]
        return DayOptions(
            sent.get(day, SentDay()),
            send_valid=job.terms.send_valid,
            approved=job.approved,
            by_person=job.terms.purpose is Purpose.PERSON,
            held_for=job.cause,
            still_open=day >= today,
            replaces_unconfirmed=job.terms.purpose is Purpose.REPLACEMENT and not may_replace,
        )

    return options


async def for_preview(
    kind: DataType,
    days: Collection[date],
    journal: Journal | None,
    today: date,
    *,
    send_valid: bool,
) -> OptionsOfDay:
    """As if a person had asked for the days."""
    sent = await sent_days(journal, kind, days) if journal else {}
    return lambda day: DayOptions(
        sent.get(day, SentDay()), send_valid, by_person=True, still_open=day >= today
    )
