"""One day: its data types, their amounts and notes, and Resend."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from app.core.day_status import DayStatus, TypeStatus, matches_close
from app.core.errors import Cause
from app.core.outcomes import State
from app.core.readings import DataType
from app.core.text import day_text
from app.ui import dialogs, formatting, widgets
from app.ui.days.badges import BADGES
from app.ui.theme import Tone

MOST_REASONS = 6


class DayDetail(QFrame):
    def __init__(self, resend: Callable[[], object], show_attention: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.title = widgets.heading(scale=1.15)
        self._sections = {kind: _Section(kind) for kind in DataType}
        # Notes are routine, so they come last, and never push a data type out of view.
        self._notes = widgets.label(tone=Tone.MUTED, selectable=True)
        parts = (*self._sections.values(), self._notes, None)
        area = widgets.scrolling(widgets.column(*parts, spacing=8))
        self._notes.setMinimumWidth(1)
        area.setObjectName("clear")
        self._fix = dialogs.button("What to do", show_attention, primary=True)
        buttons = widgets.row(self._fix, dialogs.button("Resend…", resend), None)
        self.setLayout(widgets.column(self.title, area, buttons, margin=12))

    def show_day(self, status: DayStatus, now: float, *, has_card: bool) -> None:
        """`has_card` says whether a card under Needs attention is about this day."""
        self.title.setText(f"{status.day:%A}, {day_text(status.day)}")
        self._fix.setVisible(has_card)
        for kind, section in self._sections.items():
            section.setVisible(kind in status.types)
            if kind in status.types:
                section.show_status(status.types[kind], now)
        notes = [
            f"{kind.label}: {' '.join(each.outcome.notes)}"
            for kind, each in status.types.items()
            if each.outcome and each.outcome.notes
        ]
        self._notes.setText(widgets.breakable("\n".join(notes)))


class _Section(QWidget):
    def __init__(self, kind: DataType) -> None:
        super().__init__()
        self._kind = kind
        self._amount = widgets.heading(scale=1, wrap=False)
        self._presence = widgets.label()
        self._comparison = widgets.label()
        self._reasons = widgets.label(selectable=True)
        self._reasons.setMinimumWidth(1)
        top = widgets.row(widgets.heading(kind.label, 1, wrap=False), None, self._amount)
        self.setLayout(
            widgets.column(top, self._presence, self._comparison, self._reasons, spacing=1)
        )

    def show_status(self, status: TypeStatus, now: float) -> None:
        totals, comparison = status.totals, status.comparison
        self._amount.setText(formatting.amount_text(self._kind, totals) if totals else "")
        widgets.set_text(self._presence, _presence_text(status, now), BADGES[status.presence].tone)
        matches = matches_close(comparison)
        if matches:
            widgets.set_text(self._comparison, "Matches the register's close", Tone.GOOD)
        else:
            widgets.set_text(self._comparison, "" if matches is None else str(comparison), Tone.BAD)
        self._reasons.setText(widgets.breakable("\n".join(_reasons(status)[:MOST_REASONS])))
        for label in (self._comparison, self._reasons):
            label.setVisible(bool(label.text()))


def _presence_text(status: TypeStatus, now: float) -> str:
    state = status.outcome.state if status.outcome else None
    if state in (State.WAITING, State.DAY_OPEN):
        return state.label
    text = status.presence.value
    if status.upload and state is not State.QUEUED:
        text = f"{text}, {formatting.when_text(status.upload.at, now)}"
    return f"{text} (set aside)" if state is State.CANCELLED and status.is_troubled else text


def _reasons(status: TypeStatus) -> list[str]:
    outcome = status.outcome
    if outcome is None:
        return []
    # The comparison has a line of its own.
    cause = outcome.problem.cause if outcome.problem else None
    differs = cause is Cause.DIFFERS_FROM_CLOSE and not status.upload
    return formatting.reasons(outcome)[1 if differs else 0 :]
