"""Which days each source has. It is asked once a day, so that the hourly check reads nothing."""

from collections.abc import Mapping
from datetime import date, timedelta

from app.core.errors import Cause, Problem
from app.core.gaps.evidence import Evidence
from app.core.outcomes import State
from app.core.readings import DataType, Survey
from app.core.text import day_text
from app.engine.status.live import LiveStatus
from app.engine.store_data import StoreData

# Longer than a holiday weekend.
SILENT_DAYS = 5
_WEEK = timedelta(days=7)


class DailySurveys:
    def __init__(self, data: StoreData, status: LiveStatus) -> None:
        self.latest: dict[DataType, Survey] = {}
        self._data = data
        self._status = status
        self._made_on = date.min

    @property
    def problem(self) -> Problem | None:
        """Why some source could not be read in full, if one could not."""
        return next((s.problems[0] for s in self.latest.values() if s.problems), None)

    async def refresh(self, today: date, *, every: bool) -> bool:
        """Surveys `every` source, or else those that are due. Returns whether there were any."""
        if every or today != self._made_on:
            self.latest, self._made_on = await self._data.surveys(), today
            due = list(self.latest)
        else:
            due = [kind for kind, survey in self.latest.items() if survey.problems]
            self.latest |= {kind: await self._data.survey(kind) for kind in due}
        for kind in due:
            self._report(kind)
        return bool(due)

    async def find_late_exports(self, evidence: Mapping[DataType, Evidence]) -> bool:
        """Whether yesterday, which the server lacks, has been exported since the survey.

        It cannot wait for tomorrow's survey: the other program's next upload ends the proof.
        """
        yesterday, found = self._made_on - timedelta(days=1), False
        for kind, one in evidence.items():
            usually_open = not one.local.isdisjoint({yesterday - _WEEK, yesterday - 2 * _WEEK})
            if usually_open and one.proved({yesterday} - one.local):
                outcome = (await self._data.unchecked(kind, [yesterday]))[yesterday]
                if outcome.totals and outcome.state is not State.NO_DATA:
                    self.latest[kind], found = await self._data.survey(kind), True
                    self._report(kind)
        return found

    def _report(self, kind: DataType) -> None:
        self._status.report(kind, source_problem(kind, self.latest[kind], self._made_on))


def source_problem(kind: DataType, survey: Survey, today: date) -> Problem | None:
    if survey.problems:
        return survey.problems[0]
    newest = max((day for day in survey.days if day <= today), default=None)
    # A store can go a long while without buying.
    if kind is DataType.BUYS or (newest and (today - newest).days <= SILENT_DAYS):
        return None
    since = f"since {day_text(newest)}" if newest else "at all"
    title = f"The store's data has no {kind.label.lower()} {since}."
    return Problem(Cause.EXPORTS_STOPPED, title, "Check that the POS is still exporting.")
