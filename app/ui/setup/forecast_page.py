"""What the app will send by itself, told before it does."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from PySide6.QtWidgets import QGridLayout

from app.core.errors import AppError, SettingsError
from app.core.outcomes import State
from app.core.readings import DataType
from app.core.text import count, day_text, money, span_text
from app.core.totals import Totals
from app.engine.service import Trial
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.controls import Status, action, group, text
from app.ui.setup.day_totals import totals_text
from app.ui.setup.draft import Draft
from app.ui.setup.page import Page
from app.ui.setup.wording import on_screen
from app.ui.theme import Tone


class ForecastPage(Page):
    def __init__(self, draft: Draft, save: str) -> None:
        super().__init__(draft, "What will be sent")
        self.days = {kind: text() for kind in DataType}
        self.totals = {kind: text(tone=Tone.MUTED) for kind in DataType}
        self.warnings = {kind: Status() for kind in DataType}
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(14)
        grid.setColumnStretch(1, 1)
        for row, kind in enumerate(DataType):
            about = group(self.days[kind], self.totals[kind], self.warnings[kind], spacing=2)
            grid.addWidget(group(widgets.heading(kind.label, 1, wrap=False), None), row, 0)
            grid.addWidget(about, row, 1)
        self._card = widgets.card(grid)
        self.after = text()
        self.again = action("Work it out again", self.entered)
        self.lay_out(
            f"What the {'next' if draft.saved else 'first'} catch-up will send",
            f"Nothing is saved or sent until you press {save}. "
            "BuyerKiosk cannot delete what it has been sent.",
            self.status,
            self._card,
            self.after,
            widgets.row(self.again, None),
        )

    def entered(self) -> None:
        self.test(asked=False)

    async def trial(self, *, asked: bool) -> None:
        self._card.hide()
        self.after.clear()
        settings = self.draft.settings()
        if not settings.sources:
            raise SettingsError("No source is set up, so nothing can be sent.")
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
            later = "Once that is mended, the app sends what BuyerKiosk lacks, up to a year back."
            self.status.say(f"{on_screen(error.problem)}\n{later}", Tone.BAD)

    async def _compare(self, data: Trial) -> None:
        api_key = await self.draft.secret(Key.API, data.settings)
        plan = await data.forecast(api_key)
        surveys = await data.surveys()
        for kind in DataType:
            days = plan.send.get(kind)
            nothing = "Not set up."
            if kind in surveys:
                nothing = "Not known yet." if surveys[kind].problems else "Nothing to send."
            self.days[kind].setText(_days_text(days) if days else nothing)
            self.totals[kind].hide()
            self.warnings[kind].clear()
        self._card.show()
        for kind, survey in surveys.items():
            warnings = [
                on_screen(replace(problem, remedy="", setting=None))
                for problem in survey.problems[:1]
            ]
            if days := plan.send.get(kind):
                totals, held = await _add_up(data, kind, days)
                close = f"gross sales {money(totals.value)}"
                closes = kind is DataType.DAILY_CLOSE
                self.totals[kind].setText(close if closes else totals_text(kind, totals))
                self.totals[kind].setVisible(bool(totals.records))
                if held:
                    warnings.append(f"{held:,} of them will be held for you to look at.")
            if unproved := plan.unproved.get(kind):
                warnings.append(
                    f"May be missing, and not sent unless you ask: {_days_text(unproved)}"
                )
            if warnings:
                self.warnings[kind].say("\n".join(warnings), Tone.WARN)
        if any(survey.problems for survey in surveys.values()):
            self.status.say("Some data cannot be read, so more may be sent later.", Tone.WARN)
        elif any(plan.send.values()):
            self.status.say(f"BuyerKiosk lacks these days for {data.settings.store}.", Tone.GOOD)
        else:
            self.status.say("No day of the last year is clearly missing.", Tone.GOOD)


def _days_text(days: Sequence[date]) -> str:
    return f"{count(len(days), 'day')}, {span_text(min(days), max(days))}."


async def _add_up(data: Trial, kind: DataType, days: Sequence[date]) -> tuple[Totals, int]:
    """The totals of the days that will go, and how many days will be held."""
    totals, held = Totals(), 0
    for outcome in (await data.outcomes(kind, days)).values():
        if outcome.state is State.SENT and outcome.totals:
            totals += outcome.totals
        held += outcome.state is State.HELD
    return totals, held
