"""A year at a glance, from which days can be chosen to resync."""

from datetime import date

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.core.readings import DataType
from app.core.text import day_text
from app.engine.service import Overview, Service
from app.ui import dialogs, widgets
from app.ui.navigation import Navigation
from app.ui.theme import Tone
from app.ui.year import Mark, YearGrid, draw_marks, month_start

OLDEST_PAGE = 9
_HINT = (
    "Each day has three bars: sales, buys and daily close. Click a day, or drag over several, "
    "to resync."
)


class CalendarPage(QWidget):
    def __init__(self, service: Service, navigation: Navigation) -> None:
        super().__init__()
        self._service = service
        self._years_back = 0
        self.span = widgets.heading(scale=1.1, wrap=False)
        self._earlier = dialogs.button("Earlier", lambda: self._turn(1))
        self._later = dialogs.button("Later", lambda: self._turn(-1))
        self.grid = YearGrid()
        self.grid.chosen.connect(lambda first, last: navigation.open_resync((first, last)))
        self.grid.pointed.connect(self._describe)
        self.caption = widgets.label(_HINT, Tone.MUTED)
        keys = [
            widgets.row(_Swatch(m), widgets.label(m.value, wrap=False), spacing=6) for m in Mark
        ]
        top = widgets.row(self.span, None, self._earlier, self._later)
        legend = widgets.row(*keys, None, spacing=18)
        self.setLayout(widgets.column(widgets.card(top, self.grid, legend, self.caption)))
        self.setContentsMargins(0, 14, 0, 0)

    def refresh(self, overview: Overview | None = None) -> None:
        today = self._service.today
        first = month_start(today, -11 - 12 * self._years_back)
        last = min(today, month_start(first, 12) - date.resolution)
        self.span.setText(f"{first:%B %Y} to {last:%B %Y}")
        self._earlier.setEnabled(self._years_back < OLDEST_PAGE)
        self._later.setEnabled(self._years_back > 0)
        self.grid.show_days(first, last, self._service.views.calendar(first, last))

    def _turn(self, years: int) -> None:
        self._years_back += years
        self.refresh()

    def _describe(self, day: date | None) -> None:
        if day is None:
            widgets.set_text(self.caption, _HINT, Tone.MUTED)
            return
        states = ((kind, self.grid.states.get((day, kind))) for kind in DataType)
        parts = (f"{k.label}: {(s.label if s else Mark.UNTRIED.value)}" for k, s in states)
        widgets.set_text(self.caption, "  ·  ".join([f"{day:%A}, {day_text(day)}", *parts]))
        self.grid.setAccessibleDescription(self.caption.text())


class _Swatch(QWidget):
    def __init__(self, mark: Mark) -> None:
        super().__init__()
        self._mark = mark
        self.setFixedSize(22, 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_marks(painter, self._mark, [QRectF(self.rect())])
