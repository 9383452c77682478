"""Catching up without a request: at start, on wake, after a break in the link, and daily."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import partial

from app.core import catchup
from app.core.clock import days_between
from app.core.errors import Cause, Problem, ServerError, SourceError
from app.core.evidence import LOOKBACK, SETTLED, Check, Evidence
from app.core.outcomes import WATCHED_DAYS, State
from app.core.readings import DataType, Survey
from app.core.request import automatic_request
from app.core.text import day_text
from app.engine.context import Context
from app.engine.journal import saved_values
from app.engine.journal.queries import Views
from app.engine.store_data import ask

SPREAD = 20.0
LONGEST_GIVING_WAY = 60
KEPT_CHECKS = 2 * 366
# Longer than a holiday weekend.
SILENT_DAYS = 5
_DAY = timedelta(days=1)


async def take_check(context: Context, tries: int) -> Check:
    """Ask the server what it holds. Each day's first and latest answers are kept."""
    at = context.clock.now()
    coverage = {
        kind: await context.sender.send(partial(context.client.coverage, kind), tries)
        for kind in DataType
    }
    check, db = Check(at, context.today, coverage), context.journal.db
    if not context.date_in_doubt:
        kept = saved_values.CHECKS.get(db)
        before = [old for old in kept if old.day < check.day]
        first = [old for old in kept if old.day == check.day][:1]
        saved_values.CHECKS.set(db, (*before, *first, check)[-KEPT_CHECKS:])
    return check


class GapCheck:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._wanted = asyncio.Event()
        self._asked = asyncio.Event()
        self._wanted.set()

    def soon(self) -> None:
        self._wanted.set()

    def now(self) -> None:
        """A person asked, so there is no delay, and `auto_catchup = false` does not apply."""
        self._asked.set()
        self._wanted.set()

    async def run(self) -> None:
        context, failures, asked = self._context, 0, False
        while True:
            await context.rest(self._wanted, context.later(failures) if failures else None)
            if self._wanted.is_set():
                await context.clock.wait(self._asked, context.rng.uniform(0, SPREAD))
            await self._give_way()
            asked = self._asked.is_set() or (asked and failures > 0)
            self._wanted.clear()
            self._asked.clear()
            failures = 0 if await self._check(asked) else failures + 1
            context.data.release()

    async def _give_way(self) -> None:
        """Uploads under way would blur the server's counts, and be slowed by the reading."""
        context = self._context
        for _ in range(LONGEST_GIVING_WAY // 2):
            if self._asked.is_set() or State.QUEUED not in Views(context.journal.db).unfinished():
                return
            await context.clock.wait(self._asked, 2)

    async def _check(self, asked: bool) -> bool:
        """False if something was out of reach, so that the check is worth making again."""
        context, settings = self._context, self._context.data.settings
        if not settings.send_every_day:
            saved_values.DAILY_THROUGH.set(context.journal.db, None)
        surveys = await context.data.surveys()
        for kind, survey in surveys.items():
            context.report(kind, _source_problem(kind, survey, context.today))
        catching_up = asked or settings.auto_catchup
        if catching_up or settings.send_every_day:
            try:
                await take_check(context, tries=2)
                context.report("server", None)
                if context.date_in_doubt:
                    return False
                if settings.send_every_day:
                    self._send_every_day()
                await self._resend_changed([kind for kind in surveys if surveys[kind].days])
                if catching_up:
                    await self._fill(surveys)
            except ServerError as error:
                context.report("server", error.problem)
                return False
            except SourceError:
                return False
        return not any(survey.problems for survey in surveys.values())

    def _send_every_day(self) -> None:
        context, db = self._context, self._context.journal.db
        yesterday = context.today - _DAY
        done = saved_values.DAILY_THROUGH.get(db) or yesterday - _DAY
        days = days_between(max(done + _DAY, yesterday - LOOKBACK), yesterday)
        with db.writing(durable=True):
            why = "Sends each day once it has ended."
            self._request(dict.fromkeys(context.data.sources, days), why, lacking=True)
            saved_values.DAILY_THROUGH.set(db, max(done, yesterday))

    async def _resend_changed(self, kinds: Iterable[DataType]) -> None:
        context = self._context
        last = context.today - (_DAY if context.data.settings.send_every_day else SETTLED)
        changed = {}
        for kind in kinds:
            sent = context.ledger.digests(kind, context.today - WATCHED_DAYS * _DAY, last)
            outcomes = await context.data.judge(kind, sent)
            changed[kind] = [day for day, now in outcomes if now.digest not in ("", sent[day])]
        self._request(changed, "The store's data changed after these days were sent.")

    async def _unreadable(self, kind: DataType, survey: Survey) -> set[date]:
        today = self._context.today
        unknown = set(days_between(today - LOOKBACK, today)) - survey.days
        outcomes = await self._context.data.judge(kind, unknown)
        return {day for day, outcome in outcomes if outcome.state is State.WAITING}

    async def _fill(self, surveys: Mapping[DataType, Survey]) -> None:
        context, db = self._context, self._context.journal.db
        torn = {kind: s for kind, s in surveys.items() if s.days and s.problems}
        evidence = Evidence(
            saved_values.CHECKS.get(db),
            {kind: survey.days for kind, survey in surveys.items()},
            {kind: context.ledger.accepted(kind) for kind in surveys},
            context.data.records,
            saved_values.UNJUDGED_AFTER.get(db),
            {kind: await self._unreadable(kind, survey) for kind, survey in torn.items()},
        )
        plan = await ask(partial(catchup.plan, evidence))
        unjudged: dict[DataType, date] = {
            kind: newest
            for kind, survey in surveys.items()
            if survey.problems and kind is not DataType.DAILY_CLOSE
            if (newest := evidence.newest_close(kind))
        }
        with db.writing(durable=True):
            self._request(plan.send, "BuyerKiosk lacks these days.", lacking=True)
            saved_values.SUSPICIONS.set(db, tuple(plan.suspicions))
            saved_values.UNJUDGED_AFTER.set(db, unjudged)

    def _request(
        self, days: Mapping[DataType, Sequence[date]], why: str, *, lacking: bool = False
    ) -> None:
        journal = self._context.journal
        free = {
            kind: sorted(set(some) - journal.days_in_progress(kind)) for kind, some in days.items()
        }
        if any(free.values()):
            journal.add(automatic_request(free, why, lacking=lacking))
            self._context.wake()


def _source_problem(kind: DataType, survey: Survey, today: date) -> Problem | None:
    if survey.problems:
        return survey.problems[0]
    newest = max((day for day in survey.days if day <= today), default=None)
    # A store can go a long while without buying.
    if kind is DataType.BUYS or (newest and (today - newest).days <= SILENT_DAYS):
        return None
    since = f"since {day_text(newest)}" if newest else "at all"
    title = f"The store's data has no {kind.label.lower()} {since}."
    return Problem(Cause.EXPORTS_STOPPED, title, "Check that the till is still exporting.")
