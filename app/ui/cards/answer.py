"""Shows what an answer would do to the held days, and then saves it in the settings."""

import asyncio
from collections.abc import Iterable
from datetime import date

from PySide6.QtWidgets import QWidget

from app.core.day_status import matches_close
from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome, State
from app.core.questions import Answer
from app.core.text import count, day_text
from app.core.totals import Totals
from app.engine.service import Attention, Service
from app.ui import dialogs, formatting, tasks, widgets
from app.ui.text_table import Cell, TextTable
from app.ui.theme import Tone

MOST_DAYS = 31


class AnswerDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, service: Service, item: Attention, answer: Answer) -> None:
        super().__init__(parent, "Check your answer")
        self._service, self._item, self._answer = service, item, answer
        self._kind = item.types[0]
        self.summary = widgets.label("Working out what that would send…", Tone.MUTED)
        self._table = TextTable(("Day", "Total", "Result"), right_aligned={1})
        area = widgets.scrolling(widgets.column(self._table, None))
        area.setObjectName("clear")
        self.save = dialogs.button(
            "Save this answer", lambda: tasks.run(self, self._save(), self._fail), primary=True
        )
        self.save.setEnabled(False)
        self._back = dialogs.button("Go back", self.reject)
        note = "It also applies to later days, and can be changed in Settings."
        self.setLayout(
            widgets.column(
                widgets.label(item.problem.title, Tone.MUTED),
                widgets.heading(answer.label, 1.25),
                self.summary,
                widgets.card(area, margin=12),
                widgets.label(note, Tone.MUTED),
                widgets.row(None, self.save, self._back),
                spacing=10,
                margin=18,
            )
        )
        widgets.fit_screen(self, 600, 260 + 20 * min(len(item.days), 7))
        tasks.run(self, self._preview(), self._fail)
        self.open()

    async def _preview(self) -> None:
        changes, days = self._answer.changes, self._item.days
        found = await self._service.preview_changes(changes, self._kind, days)
        # Days that would still be held come first, since only so many are listed.
        listed = sorted(found, key=lambda day: (found[day].state is State.SENT, day))
        self._table.show_rows([self._row(day, found[day]) for day in listed[:MOST_DAYS]])
        widgets.set_text(self.summary, *self._summarize(list(found.values())))
        self.save.setEnabled(True)
        if _count_differing(found.values()):
            self.save.setText("Save it anyway")
            dialogs.make_primary(self._back, instead_of=self.save)

    def _row(self, day: date, outcome: Outcome) -> list[Cell]:
        total = formatting.amount_text(self._kind, outcome.totals) if outcome.totals else ""
        result: Cell = "Will be sent"
        if outcome.problem:
            result = f"Still held. {outcome.problem.title}", Tone.BAD
        elif outcome.state is State.NO_DATA:
            result = "Nothing is left to send", Tone.WARN
        elif matches_close(outcome.comparison):
            result = "Matches the register's close", Tone.GOOD
        elif matches_close(outcome.comparison) is False:
            result = f"Will be sent. {outcome.comparison}", Tone.WARN
        return [day_text(day), total, result]

    def _summarize(self, outcomes: list[Outcome]) -> tuple[str, Tone]:
        differing = _count_differing(outcomes)
        if differing:
            days = count(differing, "day")
            return (
                f"With this answer, {days} would not match the register's close. "
                "Another answer may be the right one.",
                Tone.BAD,
            )
        sent = [outcome.totals or Totals() for outcome in outcomes if outcome.state is State.SENT]
        amount = formatting.amount_text(self._kind, sum(sent, Totals()))
        parts = [f"{count(len(sent), 'day')} will be sent: {amount}."] if sent else []
        causes = [outcome.problem.cause for outcome in outcomes if outcome.problem]
        if causes:
            reason = "for another answer" if set(causes) == {Cause.QUESTION} else "as shown below"
            parts.append(f"{count(len(causes), 'day')} will still wait, {reason}.")
        return " ".join(parts) or "Nothing will be sent.", Tone.TEXT

    async def _save(self) -> None:
        with widgets.disabled(self.save):
            # Once begun, saving is seen through even if the window is closed.
            await asyncio.shield(self._service.change_settings(self._answer.changes))
        self.accept()

    def _fail(self, problem: Problem) -> None:
        widgets.set_text(self.summary, formatting.problem_text(problem), Tone.BAD)


def _count_differing(outcomes: Iterable[Outcome]) -> int:
    return sum(matches_close(outcome.comparison) is False for outcome in outcomes)
