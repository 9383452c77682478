"""The drop-downs that say which of a source's columns is which."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from app.core.readings import DataType, Sample
from app.core.text import plain
from app.ui import widgets
from app.ui.setup.controls import Choice, More, action, field, line

_ACROSS = 4
_LINE = {
    "date": "Date",
    "code": "Item code",
    "description": "Description",
    "quantity": "Quantity",
    "price": "Price of one",
    "price_total": "or price of the line",
    "cost": "Cost of one",
    "cost_total": "or cost of the line",
}
_IDS = {
    "deptID": "Department",
    "catID": "Category",
    "subCatID": "Subcategory",
    "sizeID": "Size",
    "brandID": "Brand",
}
_CLOSE = {
    "date": "Date",
    "grossSalesRetail": "Gross sales",
    "grossSalesCost": "Cost of sales",
    "grossSalesNumber": "Number of sales",
    "buyPaidCash": "Buys paid in cash",
    "cashExpected": "Cash expected",
    "cashActual": "Cash counted",
    "cashVariance": "Cash over or short",
}
_RARE_CLOSE = {
    "buyPaidDigital": "Buys paid digitally",
    "buyPaidGiftCard": "Buys paid by gift card",
    "paidOutGiftCard": "Gift cards paid out",
}
# The usual fields, then the rarer ones.
_FIELDS = {
    DataType.SALES: (_LINE, {**_IDS, "buyDate": "Date bought"}),
    DataType.BUYS: (_LINE, _IDS),
    DataType.DAILY_CLOSE: (_CLOSE, _RARE_CLOSE),
}
_OTHER_NAME_FOR_DATE = {DataType.BUYS: "buyDate", DataType.DAILY_CLOSE: "closingDate"}
_EITHER = ({"price", "price_total"}, {"cost", "cost_total"})


class Columns(QWidget):
    """Only what a person chose goes in `chosen`; the source matches the rest by itself."""

    edited = Signal()

    def __init__(self, kind: DataType, chosen: Mapping[str, object]) -> None:
        super().__init__()
        self._kind = kind
        self._shown = Sample(), False
        self.boxes: dict[str, Choice] = {}
        usual, rare = _FIELDS[kind]
        self._date_names = [n for n in chosen if n in ("date", _OTHER_NAME_FOR_DATE.get(kind))]
        self._date_names = self._date_names or ["date"]
        self.chosen = self._by_our_names({name: str(theirs) for name, theirs in chosen.items()})
        if kind is not DataType.DAILY_CLOSE:
            self.chosen = {k: v for k, v in self.chosen.items() if k in usual or k in rare}
        self._usual, self._rare = _grid(), _grid()
        for name, words in usual.items():
            self._add(self._usual, name, words)
        for name, words in rare.items():
            self._add(self._rare, name, words)
        for name in self.chosen:
            self._add(self._rare, name, plain(name, 40))
        self.new_name = line("Another BuyerKiosk field", example="taxCollected")
        self.add = action("Add", self._add_named, "Add the field")
        self.reset = action("Match the columns afresh", self._reset)
        note = "Other numbers go under their own names. Add a field to send one under another."
        adding = [field(self.new_name, note, self.add)] if kind is DataType.DAILY_CLOSE else []
        self.more = More("More columns", self._rare, *adding, widgets.row(self.reset, None))
        self.setLayout(widgets.column(self._usual, self.more, spacing=4))

    def values(self) -> dict[str, str]:
        """The date goes under the name that the settings file has for it."""
        values = {name: theirs for name, theirs in self.chosen.items() if name != "date"}
        if "date" in self.chosen:
            values |= dict.fromkeys(self._date_names, self.chosen["date"])
        return values

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.new_name.hasFocus():
            self._add_named()
        else:
            super().keyPressEvent(event)

    def fill(self, sample: Sample, *, files: bool) -> None:
        self._shown = sample, files
        matched = {**self._by_our_names(sample.mapping), **self.chosen}
        headers = [(plain(header, 60), header) for header in sample.headers if header]
        for name, box in self.boxes.items():
            theirs = matched.get(name, "")
            by_name = files and name == "date"
            # With a problem, an unmatched date may be one that is still to be chosen.
            box.setPlaceholderText("From file name" if by_name and not sample.problem else "—")
            options = [("From file name" if by_name else "None", ""), *headers]
            if theirs and theirs not in sample.headers:
                options.append((f"{plain(theirs, 60)} (not found)", theirs))
            box.offer(options, theirs)
            if name not in matched:
                box.setCurrentIndex(-1)

    def _by_our_names(self, mapping: Mapping[str, str]) -> dict[str, str]:
        other = _OTHER_NAME_FOR_DATE.get(self._kind)
        return {"date" if name == other else name: theirs for name, theirs in mapping.items()}

    def _add(self, grid: QGridLayout, name: str, words: str) -> None:
        if name in self.boxes:
            return
        box = Choice(words)
        box.activated.connect(lambda: self._choose(name))
        grid.addWidget(field(box), *divmod(grid.count(), _ACROSS))
        self.boxes[name] = box

    def _add_named(self) -> None:
        if name := plain(self.new_name.text().strip(), 64):
            last = next(reversed(self.boxes.values()))
            self._add(self._rare, name, name)
            self.setTabOrder(last, next(reversed(self.boxes.values())))
            self.new_name.clear()
            sample, files = self._shown
            self.fill(sample, files=files)
            self.boxes[name].setFocus()

    def _choose(self, name: str) -> None:
        theirs = self.chosen[name] = self.boxes[name].currentData()
        for other, box in self.boxes.items():
            if theirs and {name, other} in _EITHER and box.currentData():
                self.chosen[other] = ""
        self.edited.emit()

    def _reset(self) -> None:
        self.chosen.clear()
        self.edited.emit()


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(6)
    for column in range(_ACROSS):
        grid.setColumnStretch(column, 1)
    return grid
