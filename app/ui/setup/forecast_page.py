"""What the app will send by itself, told before it does."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from PySide6.QtWidgets import QGridLayout

from app.core.errors import AppError, SettingsError
from app.core.outcomes import State
from app.core.readings import DataType
from app.core.text import day_text
from app.core.totals import Totals
from app.engine.service import Trial
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.controls import Status, action, group, text
from app.ui.setup.day_totals import totals_text
from app.ui.setup.draft import Draft
from app.ui.setup.examiner import Examiner
from app.ui.setup.page import Page
from app.ui.setup.sent_changes import SentChanges
from app.ui.setup.unproved import Unproved
from app.ui.setup.wording import days_text, on_screen
from app.ui.theme import Tone


class ForecastPage(Page):
    def __init__(self, draft: Draft, examiner: Examiner, save: str) -> None:
        super().__init__(draft, "What will be sent")
        self._examiner = examiner
        self.changes = SentChanges(draft)
        self.unproved = Unproved()
        self.days = {kind: widgets.label(wrap=False) for kind in DataType}
        self.totals = {kind: text(tone=Tone.MUTED) for kind in DataType}
        self.warnings = {kind: Status() for kind in DataType}
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for row, kind in enumerate(DataType):
            figures = widgets.row(self.days[kind], spacing=12)
            figures.addWidget(self.totals[kind], 1)
            about = group(figures, self.warnings[kind], spacing=2)
            grid.addWidget(group(widgets.heading(kind.label, 1, wrap=False), None), row, 0)
            grid.addWidget(about, row, 1)
        self._card = widgets.card(grid, margin=12)
        self.after = text()
        self.again = action("Work it out again", self.entered)
        self.lay_out(
            f"What the {'next' if draft.saved else 'first'} catch-up will send",
            f"Nothing is saved or sent until you press {save}. "
            "BuyerKiosk cannot delete what it has been sent.",
            self.changes,
            self.status,
            self._card,
            self.unproved,
            self.after,
            widgets.row(self.again, None),
            spacing=8,
        )

    def entered(self) -> None:
        self.test(asked=False)

    def forget_test(self) -> None:
        super().forget_test()
        self.unproved.fill({})

    async def trial(self, *, asked: bool) -> None:
        self._card.hide()
        self.after.clear()
        # The proposals are part of the settings, also for someone who did not wait for them.
        await self._examiner.read([], self.progress())
        settings = self.draft.settings()
        if not settings.sources:
            raise SettingsError("No source is set up, so nothing can be sent.")
        self.status.say("Checking the days that were already sent", Tone.BUSY)
        await self.changes.work_out(settings)
        self.status.say("Comparing the store's data with what BuyerKiosk has", Tone.BUSY)
        data = await self.draft.data(settings)
        after = ["The app also sends any day that you or BuyerKiosk ask for."]
        if settings.send_every_day:
            yesterday = data.today - timedelta(days=1)
            after.insert(0, f"Each day is sent once it has ended, from {day_text(yesterday)} on.")
        self.after.setText("\n".join(after))
        if not settings.auto_catchup:
            self.status.say("Catching up unasked is off, so no past days will be sent.", Tone.GOOD)
            return
        try:
            await self._compare(data)
        except AppError as error:
            later = "Once that is fixed, the app sends what BuyerKiosk lacks, up to a year back."
            self.status.say(f"{on_screen(error.problem)}\n{later}", Tone.BAD)

    async def _compare(self, data: Trial) -> None:
        api_key = await self.draft.secret(Key.API, data.settings)
        plan = await data.forecast(api_key)
        surveys = await data.surveys()
        sending = {
            kind: [*plan.send.get(kind, ()), *plan.replace.get(kind, ())] for kind in DataType
        }
        for kind, days in sending.items():
            nothing = "Not set up."
            if kind in surveys:
                nothing = "Not known yet." if surveys[kind].problems else "Nothing to send."
            self.days[kind].setText(f"{days_text(days)}." if days else nothing)
            self.totals[kind].hide()
            self.warnings[kind].clear()
        self._card.show()
        for kind, survey in surveys.items():
            warnings = [
                on_screen(replace(problem, remedy="", setting=None))
                for problem in survey.problems[:1]
            ]
            if days := sending[kind]:
                totals, held = await _add_up(data, kind, days)
                self.totals[kind].setText(totals_text(kind, totals))
                self.totals[kind].setVisible(bool(totals.records))
                if held:
                    warnings.append(f"{held:,} of them will be held for you to look at.")
            if replaced := plan.replace.get(kind):
                warnings.append(f"{len(replaced):,} of them may replace another program's rows.")
            if warnings:
                self.warnings[kind].say("\n".join(warnings), Tone.WARN)
        self.unproved.fill(plan.unproved)
        if any(survey.problems for survey in surveys.values()):
            self.status.say("Some data cannot be read, so more may be sent later.", Tone.WARN)
        elif any(sending.values()):
            self.status.say(f"BuyerKiosk lacks these days for {data.settings.store}.", Tone.GOOD)
        else:
            self.status.say("No day of the last year is proved to be missing.", Tone.GOOD)


async def _add_up(data: Trial, kind: DataType, days: Sequence[date]) -> tuple[Totals, int]:
    """The totals of the days that will go, and how many days will be held."""
    totals, held = Totals(), 0
    for outcome in (await data.outcomes(kind, days)).values():
        if outcome.state is State.SENT and outcome.totals:
            totals += outcome.totals
        held += outcome.state is State.HELD
    return totals, held
