"""Every change of a job's state. A job is the upload of one day and data type, or of the boundary.

    Function        From                        To
    create          (nothing)                   queued
    share           any unfinished state        queued, on the terms of both requests
    settle          any that is due             the state of its outcome
    defer           queued                      waiting, untried, during an outage
    make_due        waiting, day_open, partial  the same, due now
    reconsider      held; no_source             held, due now; queued
    requeue         any but sent                queued
    approve         any but sent                queued, with its hold lifted
    cancel          any unfinished state        cancelled
    supersede       any that is not open        the same, no longer the day's latest job

- A job is worked on when `due` has come. With no `due`, it rests.
- `revision` rises when a job is told to do something else. An outcome that was worked out for an
  older revision is dropped, and the job goes again.
- Only a person's canceling ends unfinished work.

A function that does not apply to a job's state returns the job unchanged.
"""

from typing import NamedTuple

from app.core.errors import Cause
from app.core.outcomes import OPEN, UNFINISHED, Outcome, State
from app.core.request import Purpose

AT_ONCE = 0.0
# A day that was sent a moment ago waits for a burst of requests to end, and then goes once more.
BURST_LULL = 2.0
LONGEST_BURST = 30.0


class Terms(NamedTuple):
    """How a request wants a day sent."""

    purpose: Purpose
    # The endpoint that the message named, if it named one.
    path: str | None
    send_valid: bool
    # A person asked for the day before it had ended.
    early: bool
    # The server has no rows for the day, so sending it overwrites nothing.
    lacking: bool


class Job(NamedTuple):
    id: int
    # A DataType, or BOUNDARY.
    kind: str
    state: State
    due: float | None
    # When it entered its state. Failed tries in a row count from the first.
    since: float
    terms: Terms
    revision: int = 0
    # Passes in a row that ended with more to try.
    failures: int = 0
    cause: Cause | None = None
    # Stands for what the source said at the last outcome.
    digest: str = ""
    # The digest for which a person lifted a hold.
    approved: str = ""
    # Each day and type has one latest job. The others remain as the record of earlier requests.
    latest: bool = True


def create(kind: str, terms: Terms, due: float, now: float) -> Job:
    """The journal gives it its ID."""
    return Job(0, kind, State.QUEUED, due, now, terms)


def first_due(latest: Job | None, now: float, *, from_server: bool) -> float:
    """When a newly requested day is first worked on, given the day's latest job."""
    if latest is None or not from_server or not 0 <= now - latest.since < LONGEST_BURST:
        return AT_ONCE
    in_lull = latest.state is State.QUEUED and (latest.due or 0) > now
    return now + BURST_LULL if in_lull or latest.state is State.SENT else AT_ONCE


def can_share(job: Job) -> bool:
    """A finished job is never shared, so a new request always sends again."""
    return job.state in UNFINISHED


def share(job: Job, terms: Terms, due: float) -> Job:
    old = job.terms
    both = Terms(
        max(old.purpose, terms.purpose),
        terms.path,
        old.send_valid or terms.send_valid,
        old.early or terms.early,
        old.lacking or terms.lacking,
    )
    # An upload under way cannot serve a person, who may have just fixed the export, nor a request
    # that wants the day sent on fewer conditions.
    restarts = terms.purpose is Purpose.PERSON or terms.purpose > old.purpose
    return job._replace(state=State.QUEUED, due=due, terms=both, revision=job.revision + restarts)


def settle(job: Job, revision: int, outcome: Outcome, due: float | None, now: float) -> Job:
    """`revision` is the one that the outcome was worked out for. `due` is when to go on."""
    if job.revision != revision:
        return job
    waiting = outcome.state is State.WAITING
    failed = due is not None and outcome.state is not State.DAY_OPEN
    return _with_outcome(job, outcome)._replace(
        due=due,
        since=job.since if waiting and job.failures else now,
        failures=job.failures + 1 if failed else 0,
        terms=job.terms._replace(early=job.terms.early and waiting),
    )


def defer(job: Job, outcome: Outcome, now: float) -> Job:
    """It stays due, and goes as soon as the outage ends."""
    if job.state is not State.QUEUED:
        return job
    return _with_outcome(job, outcome)._replace(since=job.since if job.failures else now)


def make_due(job: Job) -> Job:
    return job if job.due is None else job._replace(due=AT_ONCE)


def reconsider(job: Job, *, has_source: bool) -> Job:
    """After a start or a change of settings, either of which may have removed the obstacle."""
    if job.state is State.HELD:
        return job._replace(due=AT_ONCE)
    if job.state is State.NO_SOURCE and has_source:
        return job._replace(state=State.QUEUED, due=AT_ONCE)
    return job


def requeue(job: Job, *, send_valid: bool = False) -> Job:
    if job.state is State.SENT or not job.latest:
        return job
    terms = job.terms._replace(send_valid=job.terms.send_valid or send_valid)
    return job._replace(state=State.QUEUED, due=AT_ONCE, revision=job.revision + 1, terms=terms)


def approve(job: Job, digest: str) -> Job:
    """The hold stays lifted for as long as the source gives that digest."""
    return requeue(job._replace(approved=digest))


def cancel(job: Job) -> Job:
    if job.state not in UNFINISHED:
        return job
    return job._replace(state=State.CANCELLED, due=None, cause=None, revision=job.revision + 1)


def supersede(job: Job) -> Job:
    return job if job.state in OPEN else job._replace(latest=False, due=None)


def _with_outcome(job: Job, outcome: Outcome) -> Job:
    cause = outcome.problem.cause if outcome.problem else None
    return job._replace(state=outcome.state, cause=cause, digest=outcome.digest)
