"""The days already sent that the draft reads differently, shown before it is saved."""

from PySide6.QtWidgets import QWidget

from app.core.readings import DataType
from app.core.settings import Settings
from app.core.text import count, day_text, money
from app.core.totals import Totals
from app.engine.service import ChangedDay
from app.ui import widgets
from app.ui.setup.controls import hint, text
from app.ui.setup.draft import Draft
from app.ui.theme import Tone

_NOT_RESENT = (
    "Saving sends none of them again. Needs attention will ask whether to send the new figures."
)


class SentChanges(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        # What `found` was worked out for.
        self.settings: Settings | None = None
        self.found: dict[DataType, list[ChangedDay]] = {}
        self.summary = text(tone=Tone.WARN)
        self.days = widgets.text_box("Days that would change")
        title = widgets.heading("These settings change days that were already sent", 1)
        card = widgets.card(title, self.summary, self.days, hint(_NOT_RESENT), spacing=6, margin=12)
        self.setLayout(widgets.column(card))
        self.hide()

    async def work_out(self, settings: Settings) -> None:
        if settings == self.settings:
            return
        self.hide()
        saved, found = self._draft.saved, {}
        for kind, source in settings.sources.items():
            if saved and (saved.sources.get(kind), saved.timezone) != (source, settings.timezone):
                trial = await self._draft.data(settings)
                if days := await trial.changed_days(kind):
                    found[kind] = days
        self.settings, self.found = settings, found
        summary, lines = [], []
        for kind, days in found.items():
            sent = sum((day.sent for day in days), Totals())
            now = sum((day.now for day in days), Totals())
            summary.append(f"{kind.label}, {count(len(days), 'day')}: {_change(kind, sent, now)}")
            lines += [
                f"{kind.label}, {day_text(day.day)}: {_change(kind, day.sent, day.now)}"
                for day in days
            ]
        self.summary.setText("\n".join(summary))
        self.days.setPlainText("\n".join(lines))
        self.days.setFixedHeight(self.days.fontMetrics().lineSpacing() * min(len(lines), 6) + 16)
        self.setVisible(bool(found))


def _change(kind: DataType, sent: Totals, now: Totals) -> str:
    old, new = (sent.cost, now.cost) if kind is DataType.BUYS else (sent.value, now.value)
    if old == new:
        return f"still {money(old)}, but other figures differ"
    by = f"{money(abs(new - old))} {'more' if new > old else 'less'}"
    return f"{money(old)} was sent, and is now {money(new)} ({by})"
