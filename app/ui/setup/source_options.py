"""A source's rarer settings."""

import csv
from collections.abc import Iterable, Sequence
from functools import partial

from pydantic import TypeAdapter
from PySide6.QtWidgets import QWidget

from app.core.readings import DataType
from app.core.text import plain
from app.ui import widgets
from app.ui.setup.controls import Choice, More, even, field, line, tick
from app.ui.setup.marks import MoreMarks
from app.ui.setup.source_draft import SourceDraft

_ORDERS = (("Month first: 03/04 is March 4", "mdy"), ("Day first: 03/04 is April 3", "dmy"))
_NO_CODE = (
    ("Hold the day and ask", None),
    ("Leave them out", "skip"),
    ("Use the description as the code", "description"),
)
# Each setting's words, and its default.
_LINE_TICKS = {
    "price_is_each": ("The price or cost is for one item, not for the whole line", False),
    "combine_lines": ("Combine a day's lines that have the same code (recommended)", True),
    "files_add_up": ("Each register has its own file, so a day's files add up", False),
}
_CLOSE_TICKS = {"add_up": ("Each register has its own close, so a day's closes add up", False)}


class Options(QWidget):
    def __init__(self, source: SourceDraft) -> None:
        super().__init__()
        self._source = source
        is_close = source.kind is DataType.DAILY_CLOSE
        self._tick_settings = _CLOSE_TICKS if is_close else _LINE_TICKS
        self.ticks = {name: tick(*setting) for name, setting in self._tick_settings.items()}
        self.choices = {"date_order": Choice("Dates are written")}
        self.marks = None if is_close else MoreMarks(source)
        if is_close:
            self.list_name = "known_fields"
            self.names = line("Other fields that BuyerKiosk knows", example="taxCollected")
        else:
            self.list_name = "ignore_codes"
            self.names = line("Item codes to leave out", example="BAG, GIFTCARD")
            self.choices["no_code"] = Choice("Lines with no item code")
            self.choices["check_against"] = Choice("Check each day against the close's")
        order, *others = map(field, self.choices.values())
        self.more = More(
            "More options",
            even(order, field(self.names, "With commas between them.")),
            *([even(*others)] if others else []),
            widgets.column(*self.ticks.values()),
            *([self.marks] if self.marks else []),
        )
        self.setLayout(widgets.column(self.more))
        for name, choice in self.choices.items():
            choice.picked.connect(partial(self._picked, name))
        for name, box in self.ticks.items():
            box.clicked.connect(partial(self._ticked, name))
        self.names.editingFinished.connect(self._typed)

    def fill(self, headers: Sequence[str], close_figures: Sequence[str]) -> None:
        get = self._source.get
        figures = dict.fromkeys(filter(None, [get("check_against"), *close_figures]))
        unset = "Gross sales, if they agree" if self._source.kind is DataType.SALES else "Not set"
        options = {
            "date_order": _ORDERS,
            "no_code": _NO_CODE,
            "check_against": (
                (unset, None),
                ("Do not check", ""),
                *((plain(name, 60), name) for name in figures),
            ),
        }
        for name, choice in self.choices.items():
            choice.offer(options[name], get(name))
        for name, (_, default) in self._tick_settings.items():
            value = default if get(name) is None else get(name)
            self.ticks[name].setChecked(TypeAdapter(bool).validate_python(value))
        if not self.names.isModified():
            self.names.setText(_joined(map(str, get(self.list_name) or ())))
        if self.marks:
            self.marks.fill(headers)

    def _picked(self, name: str) -> None:
        self._source.set(name, self.choices[name].currentData())

    def _ticked(self, name: str, _checked: bool = False) -> None:
        self._source.set(name, self.ticks[name].isChecked())

    def _typed(self) -> None:
        if self.names.isModified():
            self.names.setModified(False)
            self._source.set(self.list_name, _split(self.names.text()))


def _split(typed: str) -> tuple[str, ...]:
    [names] = csv.reader([plain(typed, 32767)], skipinitialspace=True)
    return tuple(name.strip() for name in names if name.strip())


def _joined(names: Iterable[str]) -> str:
    quoted = ('"{}"'.format(n.replace('"', '""')) if {",", '"'} & set(n) else n for n in names)
    return ", ".join(quoted)
