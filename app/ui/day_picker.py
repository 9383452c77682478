"""A box for a day up to today, which is typed or picked from a month."""

from datetime import date
from typing import cast

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QDateEdit

from app.core.readings import FIRST_REAL_DAY


class DayPicker(QDateEdit):
    def __init__(self, name: str, today: date) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCalendarPopup(True)
        self.setDisplayFormat("MMM d, yyyy")
        self.setDateRange(_qt(FIRST_REAL_DAY), _qt(today))
        # Or a date on its way to being typed would be refused for lying after today.
        self.setKeyboardTracking(False)
        metrics = self.fontMetrics()
        self.setMinimumWidth(metrics.horizontalAdvance("May 30, 2000") + 56)
        month = self.calendarWidget()
        month.setMinimumSize(metrics.height() * 18, metrics.height() * 15)
        # Stores trade at weekends, which Qt would show in red.
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            month.setWeekdayTextFormat(weekend, QTextCharFormat())

    @property
    def day(self) -> date:
        return cast(date, self.date().toPython())

    @day.setter
    def day(self, day: date) -> None:
        self.setDate(_qt(day))


def _qt(day: date) -> QDate:
    return QDate(day.year, day.month, day.day)
