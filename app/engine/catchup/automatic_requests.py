"""Requests that the app makes of itself."""

from collections.abc import Collection, Mapping
from datetime import date

from app.core.readings import DataType
from app.core.request import Purpose, automatic_request
from app.engine.journal.journal import Journal


def request_days(
    journal: Journal,
    days: Mapping[DataType, Collection[date]],
    why: str,
    *,
    lacking: bool = False,
    purpose: Purpose = Purpose.REQUESTED,
) -> None:
    """Days that are already in progress, or that a person has set aside, are left alone."""
    free = {
        kind: sorted({*wanted} - journal.jobs.days_in_progress(kind))
        for kind, wanted in days.items()
        if wanted
    }
    if any(free.values()):
        journal.requests.add(automatic_request(free, why, lacking=lacking, purpose=purpose))
