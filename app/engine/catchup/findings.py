"""What the automatic check has found, from the journal alone, and what a person can do about it."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from app.core.errors import Problem
from app.core.readings import DataType
from app.core.request import Origin, Purpose, Request, new_id
from app.core.text import count
from app.engine.catchup.forecast import SET_ASIDE, DaysByType, by_type
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved


@dataclass(frozen=True, slots=True)
class CheckSummary:
    # When the check ended. Its days are in the journal by then.
    at: float
    # A person asked for it.
    asked: bool
    # Days of any type: those that it started to send, and those that wait for a person's decision.
    sending: int
    unproved: int
    # What it could not reach or read.
    problem: Problem | None

    @classmethod
    def of(
        cls,
        at: float,
        sending: DaysByType,
        unproved: DaysByType,
        problem: Problem | None,
        *,
        asked: bool,
    ) -> Self:
        return cls(at, asked, len(all_days(sending)), len(all_days(unproved)), problem)

    @property
    def text(self) -> str:
        said = [f"Found {count(self.sending, 'day')} to send."] if self.sending else []
        if self.unproved:
            said.append(f"{count(self.unproved, 'day')} may be missing.")
        if self.problem:
            said.append(f"The check could not finish. {self.problem.title}")
        return " ".join(said) or "Found nothing new to send."


LAST_CHECK = Saved[CheckSummary | None]("last_check", CheckSummary | None, None)
# The types whose answers have stayed incomplete or contradictory, and whether a person has seen it.
UNUSABLE_ANSWERS = Saved[dict[DataType, bool]]("unusable_answers", dict[DataType, bool], {})


def all_days(days: DaysByType) -> list[date]:
    return sorted({day for some in days.values() for day in some})


def unproved_days(journal: Journal) -> DaysByType:
    """The days that may be missing, and that nobody has decided on."""
    maybes = journal.gaps.unsent_maybes()
    aside = journal.saved.get(SET_ASIDE) if maybes else {}
    days: dict[DataType, list[date]] = {}
    for kind, day in maybes:
        if day not in aside.get(kind, ()):
            days.setdefault(kind, []).append(day)
    return by_type(days)


def send_unproved(journal: Journal, days: DaysByType) -> str:
    """Requests exactly these days and types, as a person. Returns the request's ID."""
    every = all_days(days)
    request = Request(
        new_id("manual"),
        Origin.PERSON,
        every[0],
        every[-1],
        by_type(days),
        notes=("BuyerKiosk may lack these days.",),
        purpose=Purpose.PERSON,
    )
    journal.requests.add(request)
    return request.request_id


def set_aside(journal: Journal, days: DaysByType) -> None:
    """They are not asked about again. One that is later proved missing is still sent."""
    aside = journal.saved.get(SET_ASIDE)
    more = {kind: aside.get(kind, frozenset()).union(some) for kind, some in days.items()}
    journal.together(lambda: journal.saved.set(SET_ASIDE, aside | more), durable=True)
