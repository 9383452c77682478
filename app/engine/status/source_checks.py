"""Tests of one source: can it be read, is it still exported, and would its recent days go?"""

from collections.abc import AsyncGenerator, Collection, Iterator
from dataclasses import replace
from datetime import date, timedelta

from app.core.clock import days_between
from app.core.errors import Cause, Problem, Setting
from app.core.outcomes import COMPLETE
from app.core.readings import DataType, Survey
from app.core.reconcile import Agreement
from app.core.text import count, plain, some
from app.engine.catchup.daily_surveys import source_problem
from app.engine.status.verdict import Verdict
from app.engine.store_data import StoreData

RECENT_DAYS = 14
_MOST_PROBLEMS = 10


def recent_days(today: date) -> list[date]:
    return days_between(today - timedelta(RECENT_DAYS), today - timedelta(1))


async def check_source(
    data: StoreData, kind: DataType, survey: Survey | None, today: date, days: Collection[date]
) -> AsyncGenerator[Verdict, None]:
    """`days` are the recent ones that should be fit to send."""
    if survey is None:
        yield Verdict(kind.label, "No source is set up.", off=True)
        return
    problems = list(survey.problems[:_MOST_PROBLEMS])
    if survey.days and not problems:
        problems += filter(None, [source_problem(kind, survey, today)])
        problems += await _unsendable(data, kind, days)
        if kind is DataType.DAILY_CLOSE:
            problems += await data.absent_close_figures(survey.days)
    elif not problems:
        title = "The source can be read, but holds no days."
        problems.append(Problem(Cause.MAPPING, title, "Check its path or query."))

    if survey.days:
        yield Verdict(kind.label, _contents(survey))
    for problem in problems:
        yield Verdict(kind.label, problem=problem)
    if survey.days and not survey.problems:
        for verdict in _against_close(kind, await data.agreement(kind), data):
            yield verdict


def _contents(survey: Survey) -> str:
    days = survey.days
    names = ", ".join(
        plain(ours if ours == theirs else f"{ours} from {theirs}")
        for ours, theirs in survey.mapping.items()
    )
    return f"{count(len(days), 'day')}, {min(days)} to {max(days)}. Reads {names or 'no columns'}."


async def _unsendable(data: StoreData, kind: DataType, days: Collection[date]) -> list[Problem]:
    """One problem for each cause, which names its days and gives the latest day's reason."""
    by_cause: dict[Cause, dict[date, Problem]] = {}
    for day, outcome in sorted((await data.outcomes(kind, days)).items()):
        if (problem := outcome.problem) and outcome.state not in COMPLETE:
            if outcome.questions:
                asked = outcome.questions[0].question
                title = f"Some lines {asked.statement}. {asked.text}"
                # The line's reason gives the answer in config.toml's syntax.
                reason = next((line.reason for line in outcome.bad if line.question), "")
                problem = replace(problem, title=title, remedy=reason, setting=Setting.COLUMN)
            by_cause.setdefault(problem.cause, {})[day] = problem
    return [
        replace(
            latest,
            title=f"{len(found)} of the last {RECENT_DAYS} days cannot be sent "
            f"({_listed(found)}). {latest.title}",
        )
        for found in by_cause.values()
        for latest in [found[max(found)]]
    ]


def _against_close(
    kind: DataType, agreement: Agreement | None, data: StoreData
) -> Iterator[Verdict]:
    name = f"{kind.label} totals"
    if agreement and agreement.days and agreement.standard.usual_share is None:
        differing = f" Differs on {_listed(agreement.differing)}." if agreement.differing else ""
        yield Verdict(name, f"{agreement}{differing}")
    elif kind is DataType.SALES and DataType.DAILY_CLOSE in data.sources:
        detail = "No figure of the close is known to equal the sales, so a short export may pass."
        yield Verdict(name, detail, off=True)


def _listed(days: Collection[date]) -> str:
    return some([f"{day:%b} {day.day}" for day in sorted(days)], RECENT_DAYS)
