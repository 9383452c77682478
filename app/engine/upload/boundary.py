"""Reporting the boundary, once for each request that asks."""

import logging
from datetime import date

from app.core.boundary import chosen_boundary, decide_boundary
from app.core.errors import RejectedError, ServerError
from app.core.outcomes import Outcome, State
from app.core.request import BOUNDARY
from app.core.text import day_text
from app.engine.context import Context
from app.engine.journal.journal import Ticket

log = logging.getLogger(__name__)


async def report_boundaries(context: Context) -> None:
    alarm = context.alarm()
    while True:
        alarm.clear()
        now = context.clock.now()
        jobs = [] if context.paused else context.journal.due_boundaries()
        if not jobs:
            await context.rest(alarm, context.journal.next_due(BOUNDARY, now))
            continue
        chosen = context.data.settings.earliest_date
        surveys = {} if chosen else await context.data.surveys()
        for job in jobs:
            decision = (
                chosen_boundary(chosen, context.today)
                if chosen
                else decide_boundary(surveys, context.today, job.approved)
            )
            if isinstance(decision, Outcome):
                _settle(context, job, decision)
            elif context.journal.stands(job):
                await _send(context, job, decision)


async def _send(context: Context, job: Ticket, earliest: date) -> None:
    path = context.path(job, BOUNDARY)
    try:
        await context.sender.send(lambda: context.client.send_boundary(path, earliest))
    except ServerError as error:
        state = State.FAILED if isinstance(error, RejectedError) else State.WAITING
        _settle(context, job, Outcome(state, error.problem), error)
    else:
        note = f"Told BuyerKiosk that the store's records begin on {day_text(earliest)}."
        _settle(context, job, Outcome(State.SENT, notes=(note,)))


def _settle(
    context: Context, job: Ticket, outcome: Outcome, error: ServerError | None = None
) -> None:
    waiting = outcome.state is State.WAITING
    due = context.later(job.failures + 1, error) if waiting else None
    context.journal.settle(job, outcome, due=due, failed=waiting)
    log.info("Boundary: %s. %s", outcome.state.label, outcome.problem or " ".join(outcome.notes))
