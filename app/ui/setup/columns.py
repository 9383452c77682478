"""The drop-downs that say which of a source's columns is which."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from app.core.questions import Change
from app.core.readings import DataType, Sample
from app.core.text import plain
from app.ui import widgets
from app.ui.setup.controls import Choice, More, action, field, line
from app.ui.setup.source_draft import SourceDraft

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
_DISCOUNTS = {
    "discount": "Discount to take off",
    "ticket_discount": "Ticket's discount",
}
_IDS = {
    "ticket": "Ticket number",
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
    DataType.SALES: (_LINE | _DISCOUNTS, {**_IDS, "buyDate": "Date bought"}),
    DataType.BUYS: (_LINE, _IDS),
    DataType.DAILY_CLOSE: (_CLOSE, _RARE_CLOSE),
}
_OTHER_NAME_FOR_DATE = {DataType.BUYS: "buyDate", DataType.DAILY_CLOSE: "closingDate"}
_EITHER = ({"price", "price_total"}, {"cost", "cost_total"})


class Columns(QWidget):
    """A column that the source matches by itself is shown, but is no setting."""

    def __init__(self, source: SourceDraft) -> None:
        super().__init__()
        self._source = source
        kind = self._kind = source.kind
        self._shown = Sample(), False
        self.boxes: dict[str, Choice] = {}
        usual, rare = _FIELDS[kind]
        self._usual, self._rare = _grid(), _grid()
        for name, words in usual.items():
            self._add(self._usual, name, words)
        for name, words in rare.items():
            self._add(self._rare, name, words)
        self.new_name = line("Another BuyerKiosk field", example="taxCollected")
        self.add = action("Add", self._add_named, "Add the field")
        self.reset = action("Match the columns afresh", self._reset)
        note = "Add a field to send another of the close's figures under that name."
        adding = [field(self.new_name, note, self.add)] if kind is DataType.DAILY_CLOSE else []
        self.more = More("More columns", self._rare, *adding, widgets.row(self.reset, None))
        self.setLayout(widgets.column(self._usual, self.more, spacing=4))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.new_name.hasFocus():
            self._add_named()
        else:
            super().keyPressEvent(event)

    def fill(self, sample: Sample, *, files: bool) -> None:
        self._shown = sample, files
        chosen = self._by_our_names(self._source.get("columns") or {})
        for name in chosen:
            self._add(self._rare, name, plain(name, 40))
        # A setting may spell a header in another case, or without its section.
        found = self._by_our_names(sample.mapping)
        matched = found | {
            name: theirs and found.get(name, theirs) for name, theirs in chosen.items()
        }
        headers = [(plain(header, 60), header) for header in sample.headers if header]
        for name, box in self.boxes.items():
            theirs = matched.get(name)
            by_name = files and name == "date"
            # With a problem, an unmatched date may be one that is still to be chosen.
            box.setPlaceholderText("From file name" if by_name and not sample.problem else "—")
            options = [("From file name" if by_name else "None", ""), *headers]
            if theirs and theirs not in sample.headers:
                lost = " (not found)" if name not in found else ""
                options.append((f"{plain(theirs, 60)}{lost}", theirs))
            box.offer(options, theirs, or_none=True)

    def _by_our_names(self, mapping: Mapping[str, str]) -> dict[str, str]:
        other = _OTHER_NAME_FOR_DATE.get(self._kind)
        return {"date" if name == other else name: str(theirs) for name, theirs in mapping.items()}

    def _add(self, grid: QGridLayout, name: str, words: str) -> None:
        if name in self.boxes:
            return
        box = Choice(words)
        box.picked.connect(lambda: self._choose(name))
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
        theirs = self.boxes[name].currentData()
        names = [name]
        if name == "date":
            # The date stays under the name that the settings file has for it.
            given = self._source.get("columns") or {}
            names = [
                n for n in given if n in ("date", _OTHER_NAME_FOR_DATE.get(self._kind))
            ] or names
        columns: dict[str, str | None] = dict.fromkeys(names, theirs)
        for other, box in self.boxes.items():
            if theirs and {name, other} in _EITHER and box.currentData():
                columns[other] = None
        keys = self._kind.section, "columns"
        self._source.change([Change((*keys, n), header) for n, header in columns.items()])

    def _reset(self) -> None:
        self._source.set("columns", None)


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(6)
    for column in range(_ACROSS):
        grid.setColumnStretch(column, 1)
    return grid
