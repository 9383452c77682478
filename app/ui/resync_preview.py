"""What a resync would send, filled in as the store's data is read."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout

from app.core.day_status import matches_close
from app.core.holds import SERVER_CLOSE_FIELDS
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.text import count, day_text, some
from app.core.totals import Totals
from app.ui import formatting, widgets
from app.ui.theme import Tone

SHOW_MS = 100
_HEADERS = ("Days to send", "Lines", "Total", "Matches the close")
_TROUBLES = {State.HELD: "would be held back", State.WAITING: "cannot be read now"}


@dataclass
class _Tally:
    states: Counter[State] = field(default_factory=Counter)
    totals: Totals = field(default_factory=Totals)
    trouble: str = ""
    days_with_made_up_codes: int = 0
    fewest_fields: int = SERVER_CLOSE_FIELDS
    # For each day that has a close to compare with, whether it matches.
    matches: dict[date, bool] = field(default_factory=dict)


class Preview(QFrame):
    def __init__(self, boxes: Mapping[DataType, QCheckBox]) -> None:
        super().__init__()
        self.setProperty("card", True)
        self._boxes = boxes
        self._tallies: dict[DataType, _Tally] = {}
        self._days = 0
        self._soon = widgets.single_shot_timer(self, SHOW_MS, self.show_tallies)
        grid = QGridLayout()
        grid.setVerticalSpacing(6)
        self.figures = {kind: [widgets.label(wrap=False) for _ in _HEADERS] for kind in DataType}
        titles = [widgets.label(t, Tone.MUTED, wrap=False) for t in _HEADERS]
        for row, labels in enumerate([titles, *self.figures.values()]):
            for column, label in enumerate(labels, 1):
                grid.addWidget(label, row, column, Qt.AlignmentFlag.AlignRight)
                grid.setColumnStretch(column, 1)
        for row, box in enumerate(boxes.values(), 1):
            grid.addWidget(box, row, 0)
        self.progress = widgets.progress_bar("Reading the store's data")
        self.remarks = widgets.label()
        self.remarks.setAlignment(Qt.AlignmentFlag.AlignTop)
        remarks = widgets.scrolling(widgets.column(self.remarks))
        remarks.setObjectName("clear")
        remarks.setMinimumHeight(self.fontMetrics().lineSpacing() * 2)
        self.setLayout(widgets.column(grid, self.progress, remarks, spacing=8, margin=12))

    def begin(self, kinds: Collection[DataType], days: int) -> None:
        self._tallies = {kind: _Tally() for kind in kinds}
        self._days = days
        self.show_tallies()

    def refuse(self, reason: str) -> None:
        self.begin((), 0)
        widgets.set_text(self.remarks, reason, Tone.BAD)

    def add(self, day: date, kind: DataType, outcome: Outcome) -> None:
        tally = self._tallies[kind]
        tally.states[outcome.state] += 1
        if outcome.state is State.SENT and outcome.totals:
            tally.totals += outcome.totals
        if (matches := matches_close(outcome.comparison)) is not None:
            tally.matches[day] = matches
        if kind is DataType.DAILY_CLOSE and outcome.totals:
            tally.fewest_fields = min(tally.fewest_fields, outcome.totals.records)
        tally.days_with_made_up_codes += outcome.made_up_codes
        if outcome.problem and not tally.trouble:
            tally.trouble = f"{day_text(day)}: {outcome.problem.title}"
        if not self._soon.isActive():
            self._soon.start()

    def show_tallies(self) -> None:
        self._soon.stop()
        for kind, labels in self.figures.items():
            for label, text in zip(labels, self._texts(kind), strict=True):
                widgets.set_text(label, text, Tone.TEXT if kind in self._tallies else Tone.MUTED)
        read = sum(tally.states.total() for tally in self._tallies.values())
        whole = self._days * len(self._tallies)
        self.progress.setRange(0, max(whole, 1))
        self.progress.setValue(read)
        self.progress.setVisible(read < whole)
        troubles = [
            f"{kind.label}: {' and '.join(parts)}. {tally.trouble}"
            for kind, tally in self._tallies.items()
            if (
                parts := [
                    f"{count(tally.states[state], 'day')} {what}"
                    for state, what in _TROUBLES.items()
                    if tally.states[state]
                ]
            )
        ]
        troubles += [
            f"{kind.label} differ from the close on {some([day_text(day) for day in differing])}."
            for kind, tally in self._tallies.items()
            if (differing := sorted(day for day, same in tally.matches.items() if not same))
        ]
        troubles += [
            f"{kind.label} on {count(days, 'day')} have lines under codes that this app makes up. "
            "If another program sent those days, these lines are counted twice."
            for kind, tally in self._tallies.items()
            if (days := tally.days_with_made_up_codes)
        ]
        if troubles:
            widgets.set_text(self.remarks, widgets.breakable("\n".join(troubles)), Tone.WARN)
        elif read < whole:
            widgets.set_text(
                self.remarks, "Reading the store's data… You need not wait.", Tone.MUTED
            )
        else:
            widgets.set_text(self.remarks, *self._conclusion())

    def _conclusion(self) -> tuple[str, Tone]:
        tallies = self._tallies.values()
        if not any(tally.states[State.SENT] for tally in tallies):
            return "This PC has no data for these days.", Tone.WARN
        if any(tally.states[State.NO_DATA] for tally in tallies):
            return "Ready to send. Days with no data on this PC are left out.", Tone.GOOD
        return "Ready to send.", Tone.GOOD

    def _texts(self, kind: DataType) -> list[str]:
        tally = self._tallies.get(kind)
        if tally is None:
            return ["" if self._boxes[kind].isEnabled() else "Not set up", "", "", ""]
        if not tally.states:
            return ["…", "", "", ""]
        lines = f"{tally.totals.lines:,}"
        if kind is DataType.DAILY_CLOSE:
            fields = f"{tally.fewest_fields} of {SERVER_CLOSE_FIELDS} figures"
            lines = fields if tally.fewest_fields < SERVER_CLOSE_FIELDS else ""
        amount = formatting.amount_text(kind, tally.totals)
        matching = f"{sum(tally.matches.values()):,} of {count(len(tally.matches), 'day')}"
        return [f"{tally.states[State.SENT]:,}", lines, amount, matching if tally.matches else ""]
