"""What needs a person, and what would fix it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from itertools import groupby

from app.core.errors import Cause, Problem
from app.core.outcomes import State
from app.core.questions import Question
from app.core.readings import BadLine, DataType
from app.core.text import count, day_text, span_text
from app.engine.catchup.findings import UNUSABLE_ANSWERS, all_days, unproved_days
from app.engine.catchup.forecast import DaysByType
from app.engine.journal.journal import Journal
from app.engine.journal.queries import JobView
from app.engine.status import gap_reports
from app.engine.status.live import Live

# A problem that may pass by itself troubles nobody until it has lasted this long.
GRACE = 900.0
_SHOWN_DAYS = 10


class Action(StrEnum):
    API_KEY = "api_key"
    ABLY_KEY = "ably_key"
    SETTINGS = "settings"
    RESYNC = "resync"
    # Service.act does these.
    SEND_VALID = "send_valid"
    SEND_ANYWAY = "send_anyway"
    SEND_UNPROVED = "send_unproved"
    CONFIRM = "confirm"
    RETRY = "retry"
    CANCEL = "cancel"
    DISMISS = "dismiss"


_ACTIONS = {
    Cause.API_KEY: (Action.API_KEY, Action.RETRY),
    Cause.ABLY_KEY: (Action.ABLY_KEY, Action.RETRY),
    Cause.SETTINGS: (Action.SETTINGS,),
    Cause.NOT_FOUND: (Action.SETTINGS, Action.RETRY),
    Cause.MAPPING: (Action.SETTINGS,),
    Cause.UNREADABLE: (Action.RETRY, Action.SETTINGS),
    Cause.EXPORTS_STOPPED: (Action.RETRY, Action.SETTINGS),
    Cause.BAD_LINES: (Action.SEND_VALID,),
    Cause.DIFFERS_FROM_CLOSE: (Action.RETRY, Action.SEND_ANYWAY),
    Cause.PART_OF_DAY: (Action.RETRY, Action.SEND_ANYWAY),
    Cause.ZEROS_LOST: (Action.RETRY, Action.SEND_ANYWAY),
    Cause.CODES_GONE: (Action.SEND_ANYWAY,),
    Cause.FIELDS_GONE: (Action.SEND_ANYWAY,),
    Cause.UNCONFIRMED_MAPPING: (Action.SETTINGS, Action.CONFIRM),
    Cause.UNCONFIRMED_BOUNDARY: (Action.CONFIRM, Action.RETRY),
}
# Titles for an item whose days each have a reason of their own.
_SEVERAL = {Cause.DIFFERS_FROM_CLOSE: "These days do not match the register's close."}
_SEVERAL_REASONS = "These days could not be sent."
OFFLINE = frozenset({Cause.NETWORK, Cause.SERVER, Cause.PORTAL, Cause.CERTIFICATE})
_PASSING = OFFLINE | {Cause.UNREADABLE, Cause.STILL_WRITING}
# These stop every type alike, so they are told once.
_SHARED = OFFLINE | {Cause.API_KEY, Cause.NOT_FOUND, Cause.CLOCK}


@dataclass(frozen=True, slots=True)
class Attention:
    # Stays the same while the trouble does, so that it is announced once.
    key: str
    problem: Problem
    actions: tuple[Action, ...]
    # Whether it changes the icon, and is worth a notification.
    urgent: bool = True
    # Which days it concerns, such as "Sales for Mar 4, 2026: held". It may be empty.
    heading: str = ""
    types: tuple[DataType, ...] = ()
    days: tuple[date, ...] = ()
    jobs: tuple[int, ...] = ()
    # For each job, what its source said when this was shown. An approval covers only that.
    digests: tuple[str, ...] = ()
    bad: tuple[BadLine, ...] = ()
    # Set if an answer to it would settle the problem. The problem's title then asks it.
    question: Question | None = None
    # Lines to list under the problem, such as one for each day.
    details: tuple[str, ...] = ()
    # Its days are on the server already, and it has no jobs.
    about_sent_days: bool = False
    # For days that may be missing: exactly which days of which types.
    days_by_type: DaysByType = field(default_factory=dict)


def standing(problem: Problem, lasted: float = GRACE) -> Attention:
    """A problem that belongs to no one day."""
    return Attention(
        problem.cause if problem.cause in _SHARED else f"{problem.cause} {problem.title}",
        problem,
        _ACTIONS.get(problem.cause, (Action.RETRY,)),
        urgent=problem.cause not in _PASSING or lasted >= GRACE,
    )


def gather(journal: Journal, live: Live, now: float) -> list[Attention]:
    awake = now - live.awake_since
    found = [
        replace(
            standing(_link_problem(f.problem, live), min(awake, now - f.since)),
            types=(f.kind,) if f.kind else (),
        )
        # The live connection's problem comes last, so that BuyerKiosk's own is the one shown.
        for f in sorted(live.findings, key=lambda f: f.problem == live.link.problem)
    ]
    items: dict[str, Attention] = {}
    for item in (*_jobs(journal, now, awake), *found, *_gaps(journal), *_damage(journal)):
        twin = items.get(item.key) or next(
            (other for other in items.values() if other.problem == item.problem and not item.jobs),
            None,
        )
        if twin is None:
            items[item.key] = item
        else:
            items[twin.key] = replace(
                twin, urgent=twin.urgent or item.urgent, jobs=twin.jobs + item.jobs
            )
    return list(items.values())


def _link_problem(problem: Problem, live: Live) -> Problem:
    """Staff know BuyerKiosk, not the service that carries its requests. `check` has the detail."""
    if problem != live.link.problem or problem.cause not in OFFLINE:
        return problem
    remedy = "Check the internet connection. The app keeps trying."
    return Problem(problem.cause, "This PC cannot hear BuyerKiosk's requests.", remedy)


def _jobs(journal: Journal, now: float, awake: float) -> Iterator[Attention]:
    for (kind, state, cause), group in groupby(journal.views.stuck_jobs(), lambda row: row[:3]):
        *_, days, jobs, times, digests = zip(*group, strict=True)
        if cause is Cause.QUESTION:
            # Each question gets an item of its own, from `question_items`.
            continue
        shown = [view for job in jobs[:_SHOWN_DAYS] if (view := journal.views.job(job))]
        problem = shown[0].outcome.problem if shown else None
        if problem is None:
            continue
        item = replace(standing(problem, min(awake, now - min(times))), jobs=jobs)
        if problem.cause in _SHARED:
            yield item
            continue
        dates = tuple(day for day in days if day)
        when = f" for {span_text(dates[0], dates[-1])}" if dates else ""
        details: tuple[str, ...] = ()
        if len(dates) > 1:
            when = f" for {count(len(dates), 'day')}, {span_text(dates[0], dates[-1])}"
            if problem.cause is Cause.BAD_LINES:
                sent = "only the valid lines were" if state == State.PARTIAL else "nothing was"
                problem = replace(problem, title=f"Some lines cannot be sent, so {sent} sent.")
            elif state is not State.WAITING:
                details = _reason_for_each_day(shown, len(jobs))
                if details:
                    problem = replace(problem, title=_SEVERAL.get(problem.cause, _SEVERAL_REASONS))
        spent = {Action.SEND_VALID} if state == State.PARTIAL else set()
        yield replace(
            item,
            key=f"{kind} {state} {cause}",
            problem=problem,
            heading=f"{shown[0].label}{when}: {State(state).label.lower()}",
            actions=(*(action for action in item.actions if action not in spent), Action.CANCEL),
            types=(shown[0].kind,) if shown[0].kind else (),
            days=dates,
            digests=digests,
            details=details,
            bad=tuple(
                dict.fromkeys(
                    line for job in shown for line in job.outcome.bad if not line.question
                )
            ),
        )


def _reason_for_each_day(shown: list[JobView], total: int) -> tuple[str, ...]:
    """Empty if the days all have the same reason."""
    reasons = {
        job.day: job.outcome.problem.title for job in shown if job.day and job.outcome.problem
    }
    if len(set(reasons.values())) < 2:
        return ()
    more = [f"And {count(total - len(shown), 'more day')}."] if total > len(shown) else []
    return (*(f"{day_text(day)}: {title}" for day, title in reasons.items()), *more)


def _gaps(journal: Journal) -> Iterator[Attention]:
    if by_type := unproved_days(journal):
        days = all_days(by_type)
        yield Attention(
            f"{Cause.SUSPECTED_GAP} {days[-1]}",
            gap_reports.UNPROVED,
            (Action.SEND_UNPROVED, Action.DISMISS),
            heading=f"{count(len(days), 'day')} may be missing: {span_text(days[0], days[-1])}",
            types=tuple(by_type),
            days=tuple(days),
            days_by_type=by_type,
            details=tuple(gap_reports.days_by_type_lines(by_type)),
        )
    if kinds := [kind for kind, seen in journal.saved.get(UNUSABLE_ANSWERS).items() if not seen]:
        problem = gap_reports.unusable_answers(kinds)
        yield Attention(Cause.SERVER_COUNTS, problem, (Action.DISMISS,))


def _damage(journal: Journal) -> Iterator[Attention]:
    if journal.was_damaged():
        problem = Problem(
            Cause.JOURNAL,
            "The app's journal was damaged. It was set aside, and a new one begun.",
            "Earlier activity and unfinished work are no longer listed. Resync recent days.",
        )
        yield Attention("damaged journal", problem, (Action.RESYNC, Action.DISMISS))
