"""Answers "is last Tuesday there?"

The journal is asked for one month at a time. It has no amounts for the days that another program
sent, so those are read from the store's data, in the background, once for each month viewed.
"""

import asyncio
import contextlib
from dataclasses import replace
from datetime import date

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from app.core.day_status import DayStatus, Presence, TypeStatus
from app.core.errors import AppError
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.engine.service import Overview, Service
from app.ui import tasks, widgets
from app.ui.days.badges import BadgeSample
from app.ui.days.detail import DayDetail
from app.ui.days.grid import MATCH_MARKS, MonthGrid
from app.ui.days.months import MonthList
from app.ui.navigation import Navigation
from app.ui.theme import Tone

# Reading starts after this pause, so that arrowing through the months reads none of them.
READ_DELAY_MS = 150
_LEGEND = {
    Presence.SENT: "from here",
    Presence.SENT_BY_OTHER: "by another program",
    Presence.UNKNOWN: "not known",
}


class DaysPage(QWidget):
    def __init__(self, service: Service, navigation: Navigation) -> None:
        super().__init__()
        self._service = service
        self._navigation = navigation
        # Until a person picks a day, yesterday is shown.
        self._picked: date | None = None
        self._days_with_cards: set[date] = set()
        self._read_from_store: dict[tuple[date, DataType], Outcome] = {}
        # The month and settings that `_read_from_store` belongs to.
        self._read_for: object = None
        self._reading: asyncio.Task[None] | None = None
        self._read_soon = widgets.single_shot_timer(self, READ_DELAY_MS, self._start_reading)
        self._redraw_soon = widgets.single_shot_timer(self, 100, self._redraw)

        self.months = MonthList()
        self.months.picked.connect(self._pick_month)
        self.grid = MonthGrid()
        self.grid.picked.connect(self.show_day)
        self.detail = DayDetail(self._resend, navigation.open_attention)
        self.detail.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 31 + 28)
        calendar = widgets.column(widgets.row(self.months, self.grid), _legend(), spacing=4)
        self.setLayout(widgets.row(calendar, self.detail))

    @property
    def day(self) -> date:
        return self._picked or self._service.today - date.resolution

    def show_day(self, day: date) -> None:
        self._picked = day
        self._redraw()

    def refresh(self, overview: Overview) -> None:
        self._days_with_cards = {day for item in overview.attention for day in item.days}
        self.grid.tint(frozenset(overview.troubled_days))
        oldest = min(self._service.oldest_day_sent() or self.day, self.day)
        self.months.show_months(oldest, self._service.today, overview.troubled_days)
        self._show_month()

    def hideEvent(self, event: QHideEvent) -> None:
        """An export may come or change before the page is looked at again."""
        self._read_for = None

    def _redraw(self) -> None:
        # The overview reports any trouble with the settings or the journal.
        with contextlib.suppress(AppError):
            self._show_month()

    def _show_month(self) -> None:
        service, (first, last) = self._service, self._span()
        if self._read_for != (read_for := (first, last, service.settings)):
            self._read_for, self._read_from_store = read_for, {}
            if self._reading:
                self._reading.cancel()
            self._read_soon.start()
        days = {status.day: self._with_amounts(status) for status in service.days(first, last)}
        self.grid.show_month(first, days, service.today)
        day = min(self.day, last)
        self.grid.mark(day)
        self.detail.show_day(days[day], service.clock.now(), has_card=day in self._days_with_cards)
        self.months.mark(first)

    def _span(self) -> tuple[date, date]:
        first = min(self.day, self._service.today).replace(day=1)
        return first, min(_month_end(first), self._service.today)

    def _with_amounts(self, status: DayStatus) -> DayStatus:
        types = {
            kind: _with_reading(each, self._read_from_store.get((status.day, kind)))
            for kind, each in status.types.items()
        }
        return replace(status, types=types)

    def _start_reading(self) -> None:
        # A source that cannot be read leaves the amounts blank, and has a card of its own.
        self._reading = tasks.run(self, self._read(), on_error=lambda _: None)

    async def _read(self) -> None:
        for kind in DataType:
            days = [
                status.day
                for status in self._service.days(*self._span())
                if kind in status.types and not status.types[kind].totals
            ]
            if not days:
                continue
            outcomes = self._service.preview(days[0], days[-1], [kind])
            async with contextlib.aclosing(outcomes):
                async for day, _, outcome in outcomes:
                    self._read_from_store[day, kind] = outcome
                    if not self._redraw_soon.isActive():
                        self._redraw_soon.start()

    def _pick_month(self, first: date) -> None:
        """Start on the month's first day with trouble, or else on its last day."""
        last = min(_month_end(first), self._service.today)
        self.show_day(
            min((day for day in self.grid.troubled if first <= day <= last), default=last)
        )

    def _resend(self) -> None:
        self._navigation.open_resync((self.day, self.day))


def _with_reading(status: TypeStatus, read: Outcome | None) -> TypeStatus:
    """Fill in what the journal lacks. A reading never changes where a day with data stands."""
    if read is None or status.totals:
        return status
    if read.state is State.NO_DATA:
        return status if status.is_troubled else replace(status, outcome=status.outcome or read)
    outcome = status.outcome or Outcome(State.SENT)
    return replace(status, outcome=replace(outcome, totals=read.totals, comparison=read.comparison))


def _month_end(first: date) -> date:
    return (first + 31 * date.resolution).replace(day=1) - date.resolution


def _legend() -> widgets.Part:
    keys: list[tuple[QWidget, str]] = [(BadgeSample(p), text) for p, text in _LEGEND.items()]
    keys.append((widgets.label(*MATCH_MARKS[True], wrap=False), "matches the close"))
    pairs = [
        widgets.row(sample, widgets.label(text, Tone.MUTED, wrap=False), spacing=4)
        for sample, text in keys
    ]
    return widgets.row(None, *pairs, spacing=12)
