"""The days that BuyerKiosk may lack, without proof, and what to do with them."""

from PySide6.QtWidgets import QWidget

from app.engine.service import DaysByType, Service, days_by_type_lines
from app.ui import widgets
from app.ui.setup.controls import hint, option, text


class Unproved(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._days: DaysByType = {}
        self.listed = text()
        self.later = option("Decide later, under Needs attention")
        self.send = option("Send them, replacing what BuyerKiosk has for these days")
        self.set_aside = option("Do not send them, and do not ask again")
        card = widgets.card(
            widgets.heading("These days may be missing", 1),
            hint("BuyerKiosk's counts cannot tell. Another program may have sent fuller rows."),
            self.listed,
            self.later,
            self.send,
            self.set_aside,
            spacing=4,
            margin=12,
        )
        self.setLayout(widgets.column(card))
        self.fill({})

    def fill(self, days: DaysByType) -> None:
        """A choice holds only for the days that were shown when it was made."""
        self._days = days
        self.later.setChecked(True)
        self.listed.setText("\n".join(days_by_type_lines(days)))
        self.setVisible(bool(days))

    def carry_out(self, service: Service) -> None:
        """Once the settings are saved."""
        if self._days and self.send.isChecked():
            service.send_unproved(self._days)
        elif self._days and self.set_aside.isChecked():
            service.set_aside_unproved(self._days)
