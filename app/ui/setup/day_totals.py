"""One day's totals, to compare with the register's own report."""

import asyncio
from collections.abc import Collection
from datetime import date

from PySide6.QtWidgets import QWidget

from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.text import count, day_text, money, plain
from app.core.totals import Totals
from app.engine.service import Trial
from app.ui import tasks, widgets
from app.ui.formatting import bad_line_text
from app.ui.setup.controls import Choice, Status, text
from app.ui.setup.wording import listing, on_screen
from app.ui.theme import Tone


def totals_text(kind: DataType, totals: Totals) -> str:
    if kind is DataType.DAILY_CLOSE:
        return f"gross sales {money(totals.value)}"
    parts = [count(totals.lines, "line"), count(totals.quantity, "item")]
    amounts = [("value", totals.value), ("cost", totals.cost)]
    if kind is DataType.BUYS:
        amounts = [("paid", totals.cost)]
    shown = [f"{name} {money(amount)}" for name, amount in amounts if amount]
    return "  ·  ".join([*parts, *(shown or ["no prices or costs"])])


class DayTotals(QWidget):
    def __init__(self, kind: DataType) -> None:
        super().__init__()
        self._kind = kind
        self._data: Trial | None = None
        self._adding: asyncio.Task[None] | None = None
        self.day = Choice("Day to total")
        self.day.setFixedWidth(self.fontMetrics().horizontalAdvance("Wed, May 28, 2026") + 48)
        self.day.picked.connect(self._day_chosen)
        self.figures = text()
        self.figures.setFont(widgets.bold(self.font()))
        self.status = Status()
        # The page puts these below its controls, which would otherwise move as the notes change.
        self.notes = text(tone=Tone.MUTED)
        top = widgets.row(widgets.label("Totals for", wrap=False), self.day, spacing=12)
        top.addWidget(self.figures, 1)
        self.setLayout(widgets.column(widgets.card(top, self.status, spacing=6, margin=10)))

    async def fill(self, data: Trial, days: Collection[date]) -> None:
        """Starts on the day last chosen, or else on the newest that has ended."""
        self._data = data
        newest = max((day for day in days if day < data.today), default=max(days))
        options = [(f"{day:%a}, {day_text(day)}", day.toordinal()) for day in sorted(days)[::-1]]
        chosen = self.day.currentData()
        kept = chosen and date.fromordinal(chosen) in days
        self.day.offer(options, chosen if kept else newest.toordinal())
        await self._add_up(data)

    def clear(self) -> None:
        self.hide()
        self.notes.hide()

    def stop(self) -> None:
        if self._adding:
            self._adding.cancel()
        self._data = None

    def _day_chosen(self) -> None:
        if self._adding:
            self._adding.cancel()
        if self._data:
            self._adding = tasks.run(self, self._add_up(self._data), self.status.fail)

    async def _add_up(self, data: Trial) -> None:
        self.figures.setText("Adding up…")
        self.show()
        day = date.fromordinal(self.day.currentData())
        outcome = (await data.outcomes(self._kind, [day]))[day]
        self._tell(outcome)

    def _tell(self, outcome: Outcome) -> None:
        totals = outcome.totals
        self.status.clear()
        instead = "None yet" if outcome.problem else outcome.state.label
        self.figures.setText(totals_text(self._kind, totals) if totals else instead)
        if outcome.bad:
            words = f"This day would be held, with {count(len(outcome.bad), 'problem')}."
            self.status.say(f"{words} The totals leave those items out.", Tone.WARN)
        elif outcome.comparison and not outcome.problem:
            tone = Tone.GOOD if outcome.is_vouched else Tone.WARN
            self.status.say(str(outcome.comparison), tone)
        elif outcome.problem:
            held = "This day would be held. " if outcome.state is State.HELD else ""
            self.status.say(f"{held}{on_screen(outcome.problem)}", Tone.WARN)
        notes = [plain(note, 400) for note in (*map(bad_line_text, outcome.bad), *outcome.notes)]
        self.notes.setText(listing(notes))
        self.notes.setVisible(bool(notes))
