"""A source's rarer settings."""

import csv
from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from app.core.readings import DataType
from app.core.text import plain
from app.ui import widgets
from app.ui.setup.controls import Choice, More, even, field, line, tick
from app.ui.setup.draft import Table

_ORDERS = (("Month first: 03/04 is March 4", "mdy"), ("Day first: 03/04 is April 3", "dmy"))


class Options(QWidget):
    def __init__(self, kind: DataType, start: Table) -> None:
        super().__init__()
        self.order = Choice("Dates are written", _ORDERS, start.get("date_order"))
        if kind is DataType.DAILY_CLOSE:
            self._list, self.ticks = "known_fields", {}
            self.names = line("Other fields that BuyerKiosk knows", example="taxCollected")
        else:
            self._list = "ignore_codes"
            self.names = line("Item codes to ignore", example="BAG, GIFTCARD")
            self.ticks = {
                "combine_lines": tick(
                    "Combine a day's lines that have the same code (recommended)",
                    start.get("combine_lines", True),
                ),
                "files_add_up": tick(
                    "Each register has its own file, so a day's files add up",
                    start.get("files_add_up", False),
                ),
            }
        self.names.setText(_joined(map(str, start.get(self._list, ()))))
        top = even(field(self.order), field(self.names, "With commas between them."))
        self.more = More("More options", top, *self.ticks.values())
        self.setLayout(widgets.column(self.more))

    def values(self) -> Table:
        [names] = csv.reader([plain(self.names.text(), 32767)], skipinitialspace=True)
        return {
            "date_order": self.order.currentData(),
            self._list: [name.strip() for name in names if name.strip()],
            **{name: box.isChecked() for name, box in self.ticks.items()},
        }


def _joined(names: Iterable[str]) -> str:
    quoted = ('"{}"'.format(n.replace('"', '""')) if {",", '"'} & set(n) else n for n in names)
    return ", ".join(quoted)
