"""One type of data: where it is, how its columns match, and what a day adds up to."""

from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from app.core.errors import Cause, SettingsError, SourceError
from app.core.readings import DataType
from app.core.settings import Settings
from app.core.text import count, plain, span_text
from app.system.keys import Key
from app.ui.setup.columns import Columns
from app.ui.setup.controls import group, hint
from app.ui.setup.day_totals import DayTotals
from app.ui.setup.draft import Draft, Table
from app.ui.setup.location import SourceLocation
from app.ui.setup.page import Page
from app.ui.setup.rows import Rows
from app.ui.setup.source_options import Options
from app.ui.theme import Tone

_PROMPTS = {
    DataType.SALES: ("Where are the sales?", "a row for each item sold"),
    DataType.BUYS: ("Where are the buys?", "a row for each item bought from a customer"),
    DataType.DAILY_CLOSE: ("Where is the daily close?", "the till's end-of-day figures"),
}
_OTHER_FILES = "Choose a folder that holds only {} exports, or move the other files out of it."


class SourcePage(Page):
    shows_findings = True

    def __init__(self, draft: Draft, kind: DataType, *, wanted: bool) -> None:
        super().__init__(draft, kind.label)
        self.kind = kind
        start = draft.start.get(kind.section) or {}
        # A location is read without a click only if it was saved or read before. A half-typed
        # network path must not be contacted.
        self._known = bool(draft.saved and start)
        self.location = SourceLocation(draft, kind, start, wanted=wanted)
        self.rows = Rows(kind)
        self.columns = Columns(kind, start.get("columns", {}))
        self.totals = DayTotals(kind)
        self.options = Options(kind, start)
        self._found = group(self.rows, self.columns)
        title, holding = _PROMPTS[kind]
        self._guide = hint(
            f"Choose the exports or the database with {holding}, and press Read. Some rows then "
            "appear here, with a day's totals to compare with the till's own report."
        )
        parts = (self.location, self.status, self._guide, self._found, self.totals, self.options)
        self.lay_out(title, "", *parts, spacing=10)
        self.totals.hide()
        self._show_unread()
        self.location.edited.connect(self._moved)
        self.location.asked.connect(self.test)
        self.columns.edited.connect(self._read_again)
        self.options.order.activated.connect(self._read_again)
        self.options.names.textEdited.connect(self.touch)
        self.options.names.editingFinished.connect(self.entered)
        for box in self.options.ticks.values():
            box.clicked.connect(self._read_again)

    def values(self) -> Table:
        location = self.location.values()
        rest = {"columns": self.columns.values(), **self.options.values()}
        return {self.kind.section: {**location, **rest} if location else None}

    def entered(self) -> None:
        self.location.refresh()
        if self._known and not self.testing:
            self.test(asked=False)

    async def check(self) -> None:
        await self.draft.require_consent(Key.ODBC, self._settings())
        if self.kind is DataType.BUYS:
            # Raises SettingsError if the two would read the same rows.
            self.draft.settings("sales", "buys")

    def trial(self, *, asked: bool) -> Coroutine[Any, Any, None] | None:
        return self._read(asked) if self.location.values() else None

    def forget_test(self) -> None:
        super().forget_test()
        self.totals.forget()

    def _settings(self) -> Settings:
        self.location.check()
        return self.draft.settings(self.kind.section)

    def _moved(self) -> None:
        self._known = False
        self._show_unread()
        self.touch()

    def _show_unread(self) -> None:
        self._found.hide()
        for part in (self._guide, self.options):
            part.setVisible(bool(self.location.values()))

    def _read_again(self) -> None:
        self.touch()
        self.entered()

    async def _read(self, asked: bool) -> None:
        settings = self._settings()
        if asked:
            self.draft.allow(Key.ODBC, settings)
        self.status.say("Reading", Tone.BUSY)
        self._guide.hide()
        data = await self.draft.data(settings)
        self._known = True
        sample = await data.sample(self.kind)
        self.rows.fill(sample)
        self.rows.setVisible(bool(sample.headers))
        source = settings.sources[self.kind]
        self.columns.fill(sample, files=bool(source.path))
        # A column chosen for another file may be the very reason why nothing was found.
        unmatched = sample.problem and sample.problem.cause is Cause.MAPPING
        self._found.setVisible(bool(sample.headers or (unmatched and self.columns.chosen)))
        if sample.headers:
            self.location.reachable = source.path or source.sqlite
        if sample.problem:
            raise SourceError(sample.problem)
        survey = (await data.surveys())[self.kind]
        if days := survey.days:
            await self.totals.fill(data, days, data.today)
        if survey.problems:
            first = survey.problems[0]
            if first.cause is Cause.MAPPING and first.file not in (None, sample.file):
                # The rows in view fit, so the drop-downs cannot fix it.
                self.totals.hide()
                remedy = _OTHER_FILES.format(self.kind.label.lower())
                first = replace(first, remedy=remedy, setting=None)
            raise SourceError(first)
        if not days:
            raise SettingsError("This can be read, but it holds no days.", "Check the date column.")
        problem = self.totals.outcome and self.totals.outcome.problem
        if problem and problem.cause is Cause.MAPPING:
            self.totals.status.clear()
            raise SourceError(problem)
        found = f"Found {count(len(days), 'day')}, {span_text(min(days), max(days))}."
        shown = f" These rows are from {plain(sample.file, 60)}." if source.path else ""
        self.status.say(found + shown, Tone.GOOD)
