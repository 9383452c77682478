"""A box for a day, which is typed or picked from a month.

It is no QDateEdit, in which typing 12/20/2026 straight through gives a day in 2020.
"""

import contextlib
from datetime import date, datetime
from typing import cast

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QWidgetAction

from app.core.errors import SettingsError
from app.core.readings import FIRST_REAL_DAY
from app.core.text import day_text
from app.ui.icons import resource

_FORMS = ("%b %d %Y", "%B %d %Y", "%m/%d/%Y", "%m/%d/%y", "%Y-%m-%d")


def read_day(typed: str) -> date | None:
    for form in _FORMS:
        with contextlib.suppress(ValueError):
            day = datetime.strptime(typed.replace(",", " ").strip(), form).date()
            if day >= FIRST_REAL_DAY:
                return day
    return None


def read_day_without_year(typed: str, today: date) -> date | None:
    """The latest such day that has come. Five years are tried, for the sake of February 29."""
    separator = "/" if "/" in typed else " "
    days = (read_day(f"{typed}{separator}{today.year - back}") for back in range(5))
    return next((day for day in days if day and day <= today), None)


class DayPicker(QLineEdit):
    def __init__(self, name: str, today: date) -> None:
        super().__init__()
        self._today = today
        self.setAccessibleName(name)
        self.setMaxLength(30)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("May 30, 2000") + 56)
        arrow = self.addAction(
            QIcon(str(resource("down.png"))), QLineEdit.ActionPosition.TrailingPosition
        )
        arrow.setText("Pick from a calendar")
        arrow.triggered.connect(self._offer_month)

    @property
    def day(self) -> date:
        """Raises SettingsError."""
        day = read_day(self.text())
        if day and day > self._today:
            raise SettingsError(f"{day_text(day)} has not come yet.")
        if day:
            return day
        example = day_text(self._today)
        raise SettingsError(f"Type the {self.accessibleName().lower()} like this: {example}.")

    @day.setter
    def day(self, day: date) -> None:
        self.setText(day_text(day))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._offer_month()
        else:
            super().keyPressEvent(event)

    def _offer_month(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        month = QCalendarWidget(menu)
        month.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        month.setFirstDayOfWeek(Qt.DayOfWeek.Sunday)
        month.setDateRange(_qt(FIRST_REAL_DAY), _qt(self._today))
        month.setMinimumSize(self.fontMetrics().height() * 18, self.fontMetrics().height() * 15)
        with contextlib.suppress(SettingsError):
            month.setSelectedDate(_qt(self.day))
        # Stores trade at weekends, which Qt would show in red.
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            month.setWeekdayTextFormat(weekend, QTextCharFormat())

        def picked(day: QDate) -> None:
            self.day = cast(date, day.toPython())
            menu.close()

        month.clicked.connect(picked)
        month.activated.connect(picked)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(month)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        month.setFocus()


def _qt(day: date) -> QDate:
    return QDate(day.year, day.month, day.day)
