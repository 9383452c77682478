"""Sending days again by hand: choose them, see what will go, and send."""

import asyncio
import contextlib
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from PySide6.QtWidgets import QCheckBox, QPushButton

from app.core.errors import AppError, Cause, Problem
from app.core.readings import DataType
from app.core.request import manual_days
from app.core.text import count
from app.engine.service import Service
from app.ui import dialogs, formatting, tasks, widgets
from app.ui.day_picker import DayPicker
from app.ui.resync_preview import Preview
from app.ui.theme import Tone

TYPING_MS = 200


def presets(today: date) -> dict[str, tuple[date, date]]:
    """No preset includes today, because today is not over."""
    yesterday = today - timedelta(1)
    month_end = today.replace(day=1) - timedelta(1)
    return {
        "Yesterday": (yesterday, yesterday),
        "Last 7 days": (today - timedelta(7), yesterday),
        "Last 30 days": (today - timedelta(30), yesterday),
        "Last month": (month_end.replace(day=1), month_end),
    }


class ResyncDialog(dialogs.Dialog):
    def __init__(self, service: Service, on_begun: Callable[[str], None]) -> None:
        today, sources = service.today, service.require_settings().sources
        super().__init__(None, "Resync")
        self._service = service
        self._on_begun = on_begun
        self._reading: asyncio.Task[None] | None = None
        self._typing = widgets.single_shot_timer(self, TYPING_MS, self._read)
        self._choices: dict[QPushButton, tuple[date, date]] = {}
        quick = [self._choice(name, span) for name, span in presets(today).items()]
        self.first, self.last = DayPicker("First day", today), DayPicker("Last day", today)
        for picker in (self.first, self.last):
            picker.textChanged.connect(self._changed)
        self.length = widgets.label(tone=Tone.MUTED, wrap=False)
        self.types = {kind: QCheckBox(kind.label) for kind in DataType}
        for kind, box in self.types.items():
            box.setEnabled(kind in sources)
            box.setChecked(kind in sources)
            box.toggled.connect(self._changed)
        self.preview = Preview(self.types)
        self.warning = widgets.label()
        self.send = dialogs.button("Send", self._send, primary=True)
        dates = widgets.row(
            widgets.label("From", wrap=False),
            self.first,
            widgets.label("to", wrap=False),
            self.last,
            self.length,
            None,
        )
        self.setLayout(
            widgets.column(
                widgets.heading("Send days to BuyerKiosk again"),
                widgets.row(*quick),
                dates,
                self.preview,
                self.warning,
                widgets.row(None, self.send, dialogs.button("Cancel", self.reject)),
                spacing=8,
                margin=14,
            )
        )
        self.choose(*presets(today)["Last 7 days"])
        self.send.setFocus()
        widgets.fit_screen(self, 640, 420)

    @property
    def span(self) -> tuple[date, date]:
        return self.first.day, self.last.day

    def choose(self, first: date, last: date) -> None:
        self.first.day, self.last.day = first, last
        self._changed()

    def _choice(self, name: str, span: tuple[date, date]) -> QPushButton:
        button = dialogs.button(name, partial(self.choose, *span))
        button.setCheckable(True)
        button.setAutoDefault(False)
        self._choices[button] = span
        return button

    @property
    def _kinds(self) -> list[DataType]:
        return [kind for kind, box in self.types.items() if box.isChecked()]

    def _changed(self) -> None:
        if self._reading:
            self._reading.cancel()
        self._typing.stop()
        for button in self._choices:
            button.setChecked(False)
        self.length.clear()
        self.warning.clear()
        try:
            days = manual_days(*self.span)
            today = self._service.today
        except AppError as error:
            self._refuse(error.problem)
            return
        for button, span in self._choices.items():
            button.setChecked(span == self.span)
        self.length.setText(count(len(days), "day"))
        self.preview.begin(self._kinds, len(days))
        if not self._kinds:
            self._refuse(Problem(Cause.SETTINGS, "Check at least one kind of data to send."))
            return
        warnings = ["BuyerKiosk updates the lines that it already has."]
        if DataType.DAILY_CLOSE in self._kinds:
            warnings.append(
                "A daily close replaces the one that BuyerKiosk has for that day, and blanks any "
                "figures that this PC's close lacks."
            )
        if days[-1] == today:
            warnings.append("Today is not over, so it goes now and again when it ends.")
        self.warning.setText(" ".join(warnings))
        self.send.setEnabled(True)
        self._typing.start()

    def _refuse(self, problem: Problem) -> None:
        self.send.setEnabled(False)
        self.preview.refuse(formatting.problem_text(problem))

    def _read(self) -> None:
        self._reading = tasks.run(self, self._count(), self._refuse)

    async def _count(self) -> None:
        outcomes = self._service.preview(*self.span, self._kinds)
        async with contextlib.aclosing(outcomes):
            async for day, kind, outcome in outcomes:
                self.preview.add(day, kind, outcome)
        self.preview.show_tallies()

    def _send(self) -> None:
        request_id = self._service.resync(*self.span, self._kinds)
        self.accept()
        self._on_begun(request_id)
