"""Carrying out what a person chose to do about something that needs attention."""

from app.core.errors import Cause
from app.core.settings import Settings
from app.engine.catchup.findings import UNUSABLE_ANSWERS, send_unproved, set_aside
from app.engine.day_options import CONFIRMED_MAPPINGS
from app.engine.journal.journal import Journal
from app.engine.status.attention import Action, Attention
from app.engine.status.sent_day_flags import act_on_flags


def carry_out(action: Action, item: Attention, journal: Journal, settings: Settings) -> None:
    if item.about_sent_days:
        act_on_flags(action, item, journal)
        return
    match action:
        case Action.DISMISS:
            _dismiss(item, journal)
        case Action.SEND_UNPROVED:
            send_unproved(journal, item.days_by_type)
        case Action.CANCEL:
            journal.jobs.cancel(item.jobs)
        case Action.SEND_ANYWAY | Action.CONFIRM:
            if item.problem.cause is Cause.UNCONFIRMED_MAPPING and settings.daily_close:
                confirmed = journal.saved.get(CONFIRMED_MAPPINGS)
                journal.saved.set(CONFIRMED_MAPPINGS, confirmed | {settings.daily_close.mapping_id})
            journal.jobs.approve(dict(zip(item.jobs, item.digests, strict=False)))
        case _:
            journal.jobs.requeue(item.jobs, send_valid=action is Action.SEND_VALID)


def _dismiss(item: Attention, journal: Journal) -> None:
    if item.problem.cause is Cause.JOURNAL:
        journal.acknowledge_damage()
    elif item.problem.cause is Cause.SERVER_COUNTS:
        kinds = journal.saved.get(UNUSABLE_ANSWERS)
        journal.saved.set(UNUSABLE_ANSWERS, dict.fromkeys(kinds, True))
    else:
        set_aside(journal, item.days_by_type)
