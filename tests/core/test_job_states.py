import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core import job_states
from app.core.errors import BlockedError, Cause, Problem, TransientError
from app.core.job_states import Terms
from app.core.outage import FAILURES_FOR_AN_OUTAGE, Outage
from app.core.outcomes import COMPLETE, OPEN, UNFINISHED, Outcome, State
from app.core.request import Purpose

PROBLEM = Problem(Cause.SERVER, "Down.")


def terms(purpose=Purpose.REQUESTED):
    return Terms(purpose, None, send_valid=False, early=False, lacking=False)


def job(state, **fields):
    due = 5.0 if state in OPEN else None
    return job_states.create("sales", terms(), due, 0)._replace(state=state, **fields)


UNASKED = {
    "defer": lambda job: job_states.defer(job, Outcome(State.WAITING, PROBLEM), 1),
    "make_due": job_states.make_due,
    "reconsider": lambda job: job_states.reconsider(job, has_source=True),
    "requeue": job_states.requeue,
    "approve": lambda job: job_states.approve(job, "digest"),
}


@given(st.sampled_from(State), st.lists(st.sampled_from(list(UNASKED))))
def test_only_settling_or_cancelling_ends_work_and_open_work_is_always_due(state, events):
    now = job(state)
    for event in events:
        now = UNASKED[event](now)
        assert now.state not in OPEN or now.due is not None
    if state in UNFINISHED:
        assert now.state in UNFINISHED
    if state is State.SENT:
        assert now.state is State.SENT


@pytest.mark.parametrize("change", [job_states.cancel, job_states.requeue])
def test_an_outcome_for_an_older_revision_is_dropped(change):
    changed = change(taken := job(State.QUEUED))
    assert job_states.settle(changed, taken.revision, Outcome(State.SENT), None, 9) == changed


@pytest.mark.parametrize("state", sorted(COMPLETE))
def test_finished_work_is_neither_shared_nor_cancelled(state):
    assert (job_states.can_share(job(state)), job_states.cancel(job(state))) == (False, job(state))


def test_failed_tries_in_a_row_count_from_the_first():
    now = job(State.QUEUED)
    for at in (10, 20, 30):
        now = job_states.settle(now, 0, Outcome(State.WAITING, PROBLEM), at + 5, at)
    assert (now.failures, now.since, now.due, now.cause) == (3, 10, 35, Cause.SERVER)


def test_a_shared_job_keeps_the_purpose_with_fewer_conditions():
    proved = job(State.QUEUED, terms=terms(Purpose.PROVED_MISSING))
    asked = job_states.share(proved, terms(), 0)
    again = job_states.share(asked, terms(Purpose.CORRECTION), 0)
    assert (again.terms.purpose, asked.revision, again.revision) == (Purpose.REQUESTED, 1, 1)


def test_an_outage_starts_with_a_block_or_a_run_of_failures():
    rng, outage = random.Random(0), Outage()
    assert outage.after_failure(BlockedError(PROBLEM), 0, rng).is_on
    for _ in range(FAILURES_FOR_AN_OUTAGE):
        assert not outage.is_on
        outage = outage.after_failure(TransientError(PROBLEM), 0, rng)
    assert 0 < outage.next_probe <= 10


def test_only_a_failed_probe_puts_the_next_one_off():
    rng, error = random.Random(0), TransientError(PROBLEM, retry_after=600)
    outage = Outage().after_failure(error, 0, rng)
    assert outage.after_failure(error, 1, rng).next_probe == outage.next_probe >= 600
    assert outage.after_failure(error, 700, rng).next_probe >= 1300
    assert outage.probing_now().is_probe_due(1)
