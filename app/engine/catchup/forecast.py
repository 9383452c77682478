"""What a check of the server leads to. The automatic check and setup's preview both ask here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from app.core.clock import days_between
from app.core.gaps.checks import Check, OwnRows
from app.core.gaps.evidence import LOOKBACK, DaySize, Evidence, Standing
from app.core.gaps.habit import MORNING_OVER
from app.core.gaps.standing import Standings, judge
from app.core.outcomes import State
from app.core.readings import DataType, Survey
from app.engine.journal.gap_records import NOT_TAKEN_UP
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved
from app.engine.store_data import StoreData

# Only the types that have days, each with its days in order.
DaysByType = Mapping[DataType, Sequence[date]]

# Days that may be missing, and that a person chose not to send.
SET_ASIDE = Saved[dict[DataType, frozenset[date]]]("dismissed", dict[DataType, frozenset[date]], {})


@dataclass(frozen=True)
class Forecast:
    # Proved missing. They go unasked.
    send: DaysByType
    # They may be missing, and go unasked because of `replace_existing`.
    replace: DaysByType
    # They may be missing, and a person decides.
    unproved: DaysByType
    # For the journal.
    evidence: Mapping[DataType, Evidence]
    standings: Mapping[DataType, Standings]

    def still_holds(self, kind: DataType, now: Check) -> bool:
        """Whether a later check has changed nothing that must be acted on before tomorrow."""
        evidence = self.evidence[kind]
        then = evidence.history[-1]
        deadlines = {evidence.habit.late_from, evidence.habit.done_by or MORNING_OVER}
        if evidence.has_first_check:
            deadlines.add(MORNING_OVER)
        if then.at.date() != now.at.date() or any(
            then.at.time() < deadline <= now.at.time() for deadline in deadlines
        ):
            return False
        if (then.oldest, then.newest, then.added) != (now.oldest, now.newest, now.added):
            return False
        if then.count == now.count:
            return True
        # More sales or buys, which may come every hour, matter today only if they end a proof.
        standings = self.standings[kind]
        unsent = standings.keys() - evidence.own.accepted.keys()
        return kind is not DataType.DAILY_CLOSE and Standing.MISSING not in map(
            standings.get, unsent
        )


async def forecast(
    data: StoreData,
    journal: Journal | None,
    histories: Mapping[DataType, Sequence[Check]],
    surveys: Mapping[DataType, Survey],
) -> Forecast:
    """It writes nothing, and reads only the days that it must judge.

    Each history ends with the present check. There is no journal before the first start.
    """
    evidence = {
        kind: await _evidence(kind, data, journal, histories[kind], surveys) for kind in surveys
    }
    standings = judge(evidence)
    set_aside = journal.saved.get(SET_ASIDE) if journal else {}
    send, replacing, unproved = {}, {}, {}
    for kind, one in evidence.items():
        found = standings[kind]
        missing = one.proved(day for day in found if found[day] is Standing.MISSING)
        maybe = {day for day in found if found[day] is Standing.MAYBE}
        maybe -= one.own.accepted.keys() | set_aside.get(kind, ())
        send[kind] = await _not_taken_up(kind, missing, data, journal, one.local)
        maybe = await _not_taken_up(kind, maybe, data, journal, one.local)
        replacing[kind] = await _replaceable(kind, maybe, data)
        unproved[kind] = maybe - replacing[kind]
    return Forecast(by_type(send), by_type(replacing), by_type(unproved), evidence, standings)


def by_type(days: Mapping[DataType, Collection[date]]) -> DaysByType:
    return {kind: sorted(days[kind]) for kind in DataType if days.get(kind)}


async def _evidence(
    kind: DataType,
    data: StoreData,
    journal: Journal | None,
    history: Sequence[Check],
    surveys: Mapping[DataType, Survey],
) -> Evidence:
    survey = surveys[kind]
    evidence = Evidence(
        kind,
        history,
        journal.gaps.own_rows(kind) if journal else OwnRows(),
        survey.days,
        survey.first_times,
        before=journal.gaps.standings(kind) if journal else {},
    )
    sizes = journal.gaps.sizes(kind, evidence.sizes_from) if journal else {}
    for day, outcome in (await data.unchecked(kind, evidence.days_to_count - sizes.keys())).items():
        if outcome.totals:
            bad = len(outcome.bad)
            sizes[day] = DaySize(outcome.totals.records + bad, outcome.totals.lines + bad)
    evidence.sizes = sizes
    evidence.awaited = await _awaited(evidence, data, surveys)
    return evidence


async def _awaited(
    evidence: Evidence, data: StoreData, surveys: Mapping[DataType, Survey]
) -> set[date]:
    """Missing days that the source should have, and does not show.

    They are requested all the same, so that they wait in the journal, where a person sees them.
    """
    kind, local, awaited = evidence.kind, evidence.local, set()
    if not local:
        return set()
    if surveys[kind].problems:
        year = days_between(evidence.today - LOOKBACK, evidence.today - timedelta(days=1))
        outcomes = await data.unchecked(kind, evidence.proved(set(year) - local))
        awaited |= {day for day, outcome in outcomes.items() if outcome.state is State.WAITING}
    if kind is DataType.SALES and DataType.DAILY_CLOSE in surveys:
        first = min(local)
        closed = (day for day in surveys[DataType.DAILY_CLOSE].days - local if day > first)
        closes = await data.outcomes(DataType.DAILY_CLOSE, evidence.proved(closed))
        awaited |= {day for day, close in closes.items() if close.totals and close.totals.value}
    return awaited


async def _not_taken_up(
    kind: DataType,
    days: set[date],
    data: StoreData,
    journal: Journal | None,
    local: Collection[date],
) -> set[date]:
    """Leaves out the days that a request has taken up, so that none enters the log twice."""
    if not (journal and days):
        return days
    jobs = journal.jobs.latest(kind, min(days), max(days))
    free = {day for day in days if day not in jobs or jobs[day].state in NOT_TAKEN_UP}
    empty = [day for day in days - free if jobs[day].state is State.NO_DATA and day in local]
    now = await data.unchecked(kind, empty)
    return free | {day for day in empty if now[day].state is not State.NO_DATA}


async def _replaceable(kind: DataType, days: set[date], data: StoreData) -> set[date]:
    """A made-up code would add to the other program's rows, and not replace one."""
    if not data.settings.replace_existing:
        return set()
    outcomes = await data.outcomes(kind, days)
    return {
        day
        for day, outcome in outcomes.items()
        if outcome.state is State.SENT and not outcome.made_up_codes
    }
