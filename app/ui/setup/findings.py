"""What one source's recent days come to under the draft, read as an upload would read them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome
from app.core.questions import Asked, Question
from app.core.readings import DataType, Sample
from app.core.reconcile import RECENT_DAYS, Agreement, Standard
from app.core.text import day_text, plain
from app.core.totals import Totals
from app.engine.service import Trial
from app.ui.setup.wording import days_text, on_screen
from app.ui.theme import Tone

_OTHER_FILES = "Choose a folder that holds only {} exports, or move the other files out of it."
_NO_DAYS = Problem(
    Cause.SETTINGS, "This can be read, but it holds no days.", "Check the date column."
)


@dataclass(frozen=True)
class Findings:
    kind: DataType
    # None if the source could not be opened.
    trial: Trial | None = None
    sample: Sample = field(default_factory=Sample)
    days: frozenset[date] = frozenset()
    # Those of the source as a whole.
    problems: Sequence[Problem] = ()
    recent: Mapping[date, Outcome] = field(default_factory=dict)
    # None if no figure of the close comes near, or the check is turned off.
    agreement: Agreement | None = None

    @property
    def totals(self) -> Totals:
        return sum((outcome.totals or Totals() for outcome in self.recent.values()), Totals())

    @property
    def questions(self) -> dict[Question, list[Asked]]:
        """Each with an entry for every day that it holds."""
        found = defaultdict(list)
        for outcome in self.recent.values():
            for asked in outcome.questions:
                found[asked.question].append(asked)
        return found

    @property
    def faults(self) -> list[str]:
        """Why recent days would not go, apart from questions and the check against the close."""
        days = defaultdict(set)
        differing = self.agreement.differing if self.agreement else []
        for day, outcome in sorted(self.recent.items()):
            for line in outcome.bad:
                if not line.question:
                    days[plain(str(line), 400)].add(day)
            problem = outcome.problem
            if not problem or outcome.bad or problem in self.problems:
                continue
            if not (problem.cause is Cause.DIFFERS_FROM_CLOSE and day in differing):
                days[on_screen(problem)].add(day)
        return [
            f"{days_text(on) if len(on) > 1 else day_text(min(on))}: {words}"
            for words, on in days.items()
        ]

    @property
    def status(self) -> tuple[str, Tone]:
        if self.problems:
            return "\n".join(dict.fromkeys(map(on_screen, self.problems))), Tone.BAD
        found = f"Found {days_text(self.days)}."
        if held := sum(outcome.problem is not None for outcome in self.recent.values()):
            return f"{found} {held} of the last {len(self.recent)} would be held.", Tone.WARN
        return found, Tone.GOOD


async def examine(trial: Trial, kind: DataType) -> Findings:
    sample = await trial.sample(kind)
    if sample.problem:
        return Findings(kind, trial, sample, problems=[sample.problem])
    survey = await trial.survey(kind)
    problems = [_of_folder(problem, sample, kind) for problem in survey.problems]
    if not survey.days:
        return Findings(kind, trial, sample, problems=problems or [_NO_DAYS])
    ended = [day for day in survey.days if day < trial.today]
    recent = await trial.outcomes(kind, sorted(ended or survey.days)[-RECENT_DAYS:])
    return Findings(kind, trial, sample, survey.days, problems, recent)


def agreement_of(outcomes: Mapping[date, Outcome]) -> Agreement | None:
    """From the checks that these days have had, so that they are not read a second time."""
    days = {
        day: compared
        for day, outcome in sorted(outcomes.items())
        if (compared := outcome.comparison) and not outcome.bad
    }
    if not days:
        return None
    newest = days[max(days)]
    return Agreement(Standard(newest.figure, newest.measure), days)


def _of_folder(problem: Problem, sample: Sample, kind: DataType) -> Problem:
    if problem.cause is Cause.MAPPING and problem.file not in (None, sample.file):
        # The newest file fits, so the drop-downs cannot fix it.
        return replace(problem, remedy=_OTHER_FILES.format(kind.label.lower()), setting=None)
    return problem
