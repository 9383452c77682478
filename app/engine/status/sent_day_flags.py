"""Sent days that need a person: a later close disagrees, or new settings read them differently."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from app.core.errors import Cause
from app.core.outcomes import Outcome
from app.core.readings import DataType
from app.core.request import request_for_days
from app.core.text import count, day_text, money, span_text
from app.engine.journal.journal import Journal
from app.engine.journal.sent_days import Flag
from app.engine.status.attention import Action, Attention


def flag_items(journal: Journal) -> Iterator[Attention]:
    def topic(flag: Flag) -> tuple[DataType, str]:
        return flag.kind, flag.now.problem.cause if flag.now.problem else ""

    for (kind, cause), group in groupby(sorted(journal.sent_days.flags(), key=topic), topic):
        flags = list(group)
        days = tuple(flag.day for flag in flags)
        problem = flags[0].now.problem
        assert problem
        when = f"{count(len(days), 'day')}, " * (len(days) > 1) + span_text(days[0], days[-1])
        actions: tuple[Action, ...]
        if cause == Cause.READ_DIFFERENTLY:
            heading = f"{kind.label} already sent would change: {when}"
            problem = replace(problem, title=f"{problem.title} {_change_in_all(flags)}".strip())
            actions = (Action.SETTINGS, Action.SEND_ANYWAY, Action.DISMISS)
            details = tuple(map(_change, flags))
        else:
            heading = f"{kind.label} that were sent differ from the register's close: {when}"
            actions = (Action.DISMISS,)
            details = tuple(f"{day_text(flag.day)}: {flag.now.comparison}" for flag in flags)
        yield Attention(
            f"sent {kind} {cause}",
            problem,
            actions,
            heading=heading,
            types=(kind,),
            days=days,
            digests=tuple(flag.now.digest for flag in flags),
            details=details,
            about_sent_days=True,
        )


def act_on_flags(action: Action, item: Attention, journal: Journal) -> None:
    """It covers only the days that still read as they did when the item was shown."""
    [kind] = item.types
    shown = dict(zip(item.days, item.digests, strict=True))
    days = [
        flag.day
        for flag in journal.sent_days.flags()
        if flag.kind is kind and shown.get(flag.day) == flag.now.digest
    ]

    def write() -> None:
        journal.sent_days.dismiss_flags(kind, days)
        if action is Action.SEND_ANYWAY and days:
            why = "Sends these days again, as the present settings read them."
            journal.requests.add(request_for_days(kind, days, why))

    journal.together(write, durable=True)


def _amount(kind: DataType, outcome: Outcome) -> Decimal | None:
    """A day that 0.1.0 sent may have no totals left in the journal."""
    totals = outcome.totals
    if totals is None:
        return None
    return totals.cost if kind is DataType.BUYS else totals.value


def _change(flag: Flag) -> str:
    before, after = _amount(flag.kind, flag.sent), _amount(flag.kind, flag.now) or Decimal(0)
    if before == after:
        return f"{day_text(flag.day)}: still {money(after)}, with other codes or figures"
    was = "" if before is None else f"{money(before)} "
    return f"{day_text(flag.day)}: {was}would become {money(after)}"


def _change_in_all(flags: Sequence[Flag]) -> str:
    before = [_amount(flag.kind, flag.sent) for flag in flags]
    if None in before:
        return ""
    was = sum(filter(None, before), Decimal(0))
    now = sum(filter(None, (_amount(flag.kind, flag.now) for flag in flags)), Decimal(0))
    return f"In all, {money(was)} would become {money(now)}." if was != now else ""
