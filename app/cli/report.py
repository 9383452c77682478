"""Days and their outcomes, as a table for people and as JSON for scripts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.request import BOUNDARY
from app.core.text import money
from app.core.totals import Totals
from app.engine.service import JobView

_ROW = "{:<10}  {:<11}  {:>9}  {:>9}  {:>9}  {:>14}  {:>14}  {}"
_CLOSE = ("figure", "measure", "ours", "register", "verdict")
_WOULD = {
    State.SENT: "Would be sent",
    State.PARTIAL: "Would be partly sent",
    State.HELD: "Would be held",
    State.WAITING: "Cannot be read",
}


def table(jobs: Sequence[JobView], *, dry_run: bool) -> Iterator[str]:
    yield _ROW.format("Day", "Type", "Lines", "Records", "Quantity", "Value", "Cost", "Result")
    told: set[object] = set()
    for job in jobs:
        outcome = job.outcome
        result = _WOULD.get(outcome.state) if dry_run else None
        figures = _figures(job.kind, outcome.totals)
        yield _ROW.format(str(job.day or ""), job.label, *figures, result or outcome.state.label)
        # One dead share or bad date troubles many days, and is told under the first.
        troubles = [part for part in (outcome.problem, *outcome.bad) if part and part not in told]
        told.update(troubles)
        yield from (
            f"    {remark}" for remark in (*troubles, *_comparison(outcome), *outcome.notes)
        )
    yield ""
    for kind, totals in _sums(jobs).items():
        yield _ROW.format("Total", kind.label, *_figures(kind, totals), "").rstrip()


def as_json(jobs: Sequence[JobView]) -> dict[str, object]:
    return {
        "days": [
            {"date": job.day, "type": job.kind or BOUNDARY, **_outcome(job.outcome)} for job in jobs
        ],
        "totals": {kind: asdict(totals) for kind, totals in _sums(jobs).items()},
    }


def problem_json(problem: Problem | None) -> dict[str, object] | None:
    return asdict(problem) if problem else None


def _outcome(outcome: Outcome) -> dict[str, object]:
    return {
        "state": outcome.state,
        **asdict(outcome.totals or Totals()),
        "problem": problem_json(outcome.problem),
        "notes": outcome.notes,
        "close": outcome.comparison
        and {name: getattr(outcome.comparison, name) for name in _CLOSE},
        "bad_lines": [
            {"file": line.file, "row": line.row, "code": line.code, "reason": line.reason}
            for line in outcome.bad
        ],
    }


def _comparison(outcome: Outcome) -> list[str]:
    """A day that is held for it has it as its problem."""
    told = outcome.problem and outcome.problem.cause is Cause.DIFFERS_FROM_CLOSE
    return [str(outcome.comparison)] if outcome.comparison and not told else []


def _sums(jobs: Sequence[JobView]) -> dict[DataType, Totals]:
    """Of what was, or would be, sent."""
    sums: dict[DataType, Totals] = {}
    for job in jobs:
        if job.kind and job.outcome.totals and job.outcome.state in (State.SENT, State.PARTIAL):
            sums[job.kind] = sums.get(job.kind, Totals()) + job.outcome.totals
    return {kind: sums[kind] for kind in DataType if kind in sums}


def _figures(kind: DataType | None, totals: Totals | None) -> list[str]:
    if totals is None:
        return [""] * 5
    if kind is DataType.DAILY_CLOSE:
        return ["", f"{totals.records:,}", "", money(totals.value), ""]
    counts = [f"{number:,}" for number in (totals.lines, totals.records, totals.quantity)]
    return [*counts, money(totals.value), money(totals.cost)]
