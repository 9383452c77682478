"""Reads the draft's sources for the pages that show them, and fills in what the data suggests."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from app.core.errors import AppError, Problem
from app.core.readings import DataType
from app.core.reconcile import Agreement
from app.core.settings import LineSettings, Settings
from app.core.suggestions import Progress, Proposal, SourceSuggestions
from app.system.keys import Key
from app.ui.setup.draft import Draft
from app.ui.setup.findings import Findings, agreement_of, examine
from app.ui.setup.location import SourceLocation
from app.ui.setup.source_draft import SourceDraft


class Examiner:
    """It keeps what it has found until an edit outdates it.

    Proposals are filled in when a source is first read, and then stay while a person edits.
    Otherwise a wrong choice would be answered by other changes that hide it, such as dropping the
    check against the close. Later proposals are only offered, as are those for a source in use.
    """

    def __init__(
        self, draft: Draft, locations: Mapping[DataType, SourceLocation], *, first_run: bool
    ) -> None:
        self._draft = draft
        self.locations = locations
        self.sources = {kind: SourceDraft(kind, draft.source_start(kind)) for kind in DataType}
        self.suggestions: dict[DataType, SourceSuggestions] = {}
        self.findings: dict[DataType, Findings] = {}
        self._new = {kind for kind in DataType if first_run or not draft.source_start(kind)}
        self._to_fill_in = set(self._new)
        self._has_suggested = False
        self._turn = asyncio.Lock()

    @property
    def kinds(self) -> list[DataType]:
        """Those that are to be sent."""
        return [kind for kind in DataType if self.locations[kind].values()]

    @property
    def has_unseen_source(self) -> bool:
        return not self._has_suggested and not self._new.isdisjoint(self.kinds)

    def offered(self, kind: DataType) -> list[Proposal]:
        proposals = self.suggestions[kind].proposals if kind in self.suggestions else ()
        return [proposal for proposal in proposals if self.sources[kind].lacks(proposal)]

    def start_afresh(self) -> None:
        """After a change of location. Each source's proposals rest on the others' data too."""
        self.findings.clear()
        self.suggestions.clear()
        self._has_suggested = False
        self._to_fill_in = set(self._new)
        for source in self.sources.values():
            source.filled_in = []

    def forget(self, kind: DataType, *, suggest_again: bool) -> None:
        """After a change to how a type is read."""
        for outdated in DataType if kind is DataType.DAILY_CLOSE else [kind]:
            self.findings.pop(outdated, None)
        self._has_suggested &= not suggest_again

    async def read(
        self,
        kinds: Collection[DataType],
        progress: Progress,
        found: Callable[[Findings], object] = lambda findings: None,
    ) -> None:
        """Makes the proposals if they are due, and then examines each of `kinds`."""
        async with self._turn:
            if not self._has_suggested:
                # Making the proposals is the first half of the work.
                await self._suggest(lambda done, steps, doing: progress(done, 2 * steps, doing))
            settings, problems = await self._readable()
            trial = await self._draft.data(settings)
            for done, kind in enumerate(kinds, len(kinds)):
                if kind in problems:
                    self.findings[kind] = Findings(kind, problems=[problems[kind]])
                elif kind not in self.findings:
                    progress(done, 2 * len(kinds), f"Adding up the {kind.label.lower()}")
                    findings = await examine(trial, kind)
                    agreement = await self._agreement(settings, findings)
                    self.findings[kind] = replace(findings, agreement=agreement)
                found(self.findings[kind])

    async def _suggest(self, progress: Progress) -> None:
        settings, _ = await self._readable()
        if settings.sources:
            trial = await self._draft.data(settings)
            self.suggestions = dict((await trial.suggest(progress)).sources)
        for kind, suggested in self.suggestions.items():
            if kind in self._to_fill_in and (proposals := self.offered(kind)):
                self.sources[kind].filled_in += proposals
                self.forget(kind, suggest_again=False)
            # Until a person has named the column that was lacking, the rest cannot be proposed.
            if suggested.totals or not suggested.problems:
                self._to_fill_in.discard(kind)
        self._has_suggested = True

    async def _readable(self) -> tuple[Settings, dict[DataType, Problem]]:
        """The settings with each source that may be read, and why the others may not.

        Each is validated alone, so that sales and buys in one place can be looked at and divided.
        """
        settings, problems = self._draft.settings("store"), {}
        for kind in self.kinds:
            try:
                self.locations[kind].check()
                alone = self._draft.settings(kind.section)
                await self._draft.require_consent(Key.ODBC, alone)
            except AppError as error:
                problems[kind] = error.problem
            else:
                settings = settings.model_copy(update={kind.section: alone.sources[kind]})
        return settings, problems

    async def _agreement(self, settings: Settings, findings: Findings) -> Agreement | None:
        """With the figure that is set, or else with the one that came nearest."""
        kind = findings.kind
        source = settings.sources[kind]
        if not (isinstance(source, LineSettings) and findings.recent):
            return None
        if source.check_against is not None:
            return agreement_of(findings.recent)
        nearest = self.suggestions[kind].agreement if kind in self.suggestions else None
        if nearest is None:
            return None
        source = source.model_copy(update={"check_against": nearest.standard.figure})
        trial = await self._draft.data(settings.model_copy(update={kind.section: source}))
        return await trial.agreement(kind)
