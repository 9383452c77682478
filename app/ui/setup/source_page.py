"""One type of data in detail: some rows, which column is which, and what a day adds up to."""

from app.core.readings import DataType, Sample
from app.core.text import plain
from app.ui.setup.columns import Columns
from app.ui.setup.controls import group, text
from app.ui.setup.day_totals import DayTotals
from app.ui.setup.draft import Draft, Table
from app.ui.setup.examiner import Examiner
from app.ui.setup.page import Page
from app.ui.setup.rows import Rows
from app.ui.setup.source_options import Options
from app.ui.theme import Tone


class SourcePage(Page):
    is_optional = True

    def __init__(self, draft: Draft, examiner: Examiner, kind: DataType) -> None:
        super().__init__(draft, kind.label)
        self.kind = kind
        self._examiner = examiner
        self.source = examiner.sources[kind]
        # Of this source, and of the closes.
        self._samples = Sample(), Sample()
        self._file = text(tone=Tone.MUTED)
        self.rows = Rows()
        self.columns = Columns(self.source)
        self.totals = DayTotals(kind)
        self.options = Options(self.source)
        self._found = group(self._file, self.rows, spacing=2)
        self._controls = group(self.columns, self.options, spacing=4)
        parts = (self.status, self.totals, self._found, self._controls, self.totals.notes)
        self.lay_out(f"{kind.label}: columns and options", "", *parts, spacing=8)
        self.totals.clear()
        self._found.hide()

    def values(self) -> Table:
        location = self._examiner.locations[self.kind].values()
        return {self.kind.section: {**location, **self.source.table} if location else None}

    def entered(self) -> None:
        if not self.testing:
            self.test(asked=False)

    def forget_test(self) -> None:
        super().forget_test()
        self.totals.stop()

    async def trial(self, *, asked: bool) -> None:
        kinds = self._examiner.kinds
        self._controls.setVisible(self.kind in kinds)
        if self.kind not in self._examiner.suggestions:
            self._samples = Sample(), Sample()
            self.totals.clear()
        self._show()
        if self.kind not in kinds:
            self.status.say("This is not sent. Choose its source under Store data.", Tone.MUTED)
            return
        await self._examiner.read([self.kind], self.progress())
        found = self._examiner.findings[self.kind]
        closes = Sample()
        if found.trial and found.trial.settings.daily_close:
            closes = await found.trial.sample(DataType.DAILY_CLOSE)
        self._samples = found.sample, closes
        self._show()
        if found.trial and found.days:
            await self.totals.fill(found.trial, found.days)
        else:
            self.totals.clear()
        self.status.say(*found.status)

    def _show(self) -> None:
        sample, closes = self._samples
        location = self._examiner.locations[self.kind].values()
        files = bool(location.get("path") and not location.get("query"))
        self._file.setText(f"From {plain(sample.file, 80) if files else 'the query'}")
        self.rows.fill(sample, self.source.get("marks") or ())
        self._found.setVisible(bool(sample.headers))
        self.columns.fill(sample, files=files)
        self.options.fill(sample.headers, closes.headers)
