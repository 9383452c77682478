"""The values that one close sends, what it leaves out, and why it may be held."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from app.core.errors import Cause, Problem, Setting
from app.core.reconcile import GROSS_SALES
from app.core.text import count, plain, some
from app.sources.closes import labels
from app.sources.closes.fields import Field, FieldChoice
from app.sources.closes.names import NameIndex
from app.sources.closes.report_figures import SEVERAL
from app.sources.formats.sheets import Row, cell_of
from app.sources.tables.cells import UNSAVED, Bad, text
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Rows

CHOOSE_IT = "Choose it in Settings, or under [daily_close.columns]."
_NO_VALUE = re.compile(r"\W*(n/?a|null|none|nan)?\W*", re.IGNORECASE)
# Digits with at most two stray letters among them, as against a time, a code or an address.
_SPOILED_AMOUNT = re.compile(r"[^\w:]*\d[^a-z:]*([a-z][^a-z:]*){0,2}", re.IGNORECASE)
_NAMES_TEXT = re.compile(r"\b(version|name|address|time|date|at|on)$")
# No store's day comes to this, but a phone, card or account number does.
_TOO_LARGE_FOR_TRADE = 10**9

Value = Decimal | Bad | None


class SentFields:
    def __init__(self, day: Rows, index: NameIndex, dates: Dates) -> None:
        self.values: dict[str, Decimal] = {}
        # The first reason to hold the close.
        self.problem: Problem | None = None
        self._day = day
        self._index = index
        self._dates = dates
        self._not_numbers: list[str] = []
        self._repeated: list[str] = []
        self._texts = 0

    @property
    def notes(self) -> list[str]:
        left_out = {"not being numbers": self._not_numbers, "being there twice": self._repeated}
        notes = [f"Left out, {why}: {some(names)}." for why, names in left_out.items() if names]
        if self._texts:
            notes.append(f"Left out, being text: {count(self._texts, 'field')}.")
        return notes

    def add(self, field: Field, row: Row, values: Sequence[Value]) -> None:
        """`values` are the row's cells as numbers."""
        given = {n: value for n in field.columns if (value := values[n]) is not None}
        if len(set(given.values())) > 1:
            if field.recognized:
                names = some([str(self._index.names[n]) for n in given])
                self._hold(f"{field.name} could be any of {names}", CHOOSE_IT, Setting.COLUMN)
            else:
                self._repeated.append(field.name)
        elif given:
            column, value = given.popitem()
            cell = cell_of(row, column)
            if isinstance(value, Decimal):
                if field.recognized or abs(value) < _TOO_LARGE_FOR_TRADE:
                    self.values[field.name] = value
            elif field.recognized and SEVERAL in text(cell):
                why = f"{plain(self._index.shown[column], 60)} has more than one value on its line"
                self._hold(why, CHOOSE_IT, Setting.COLUMN)
            elif self._is_meant_as_number(field, cell):
                self._hold(f"{plain(self._index.shown[column], 60)} {value.why}", "Correct it.")
            elif field.recognized or _NO_VALUE.fullmatch(text(cell)):
                self._not_numbers.append(field.name)
            else:
                # What stands before free text may be a person's name, so it is only counted.
                self._texts += 1

    def require(self, choice: FieldChoice) -> None:
        """Holds a close that lacks its gross sales, or has nothing to send."""
        if choice.needs_gross_sales and GROSS_SALES not in self.values:
            named = choice.renamed.get(GROSS_SALES)
            under = f' under "{plain(named, 60)}"' if named else ""
            remedy = (
                "Choose the figure for gross sales in Settings, or run pos-catchup suggest. "
                'If this POS reports none, set grossSalesRetail = "" under [daily_close.columns].'
            )
            self._hold(f"the close has no gross sales{under}", remedy, Setting.OPTIONAL_COLUMN)
        elif not self.values:
            why = "BuyerKiosk knows none of this close's fields, and would blank the day"
            remedy = "Match its fields in Settings, or under [daily_close.columns]."
            self._hold(why, remedy, Setting.COLUMN)

    def _is_meant_as_number(self, field: Field, cell: Any) -> bool:
        if cell is UNSAVED or field.recognized:
            return cell is UNSAVED or bool(re.search(r"\d", text(cell)))
        # closeTime and storeAddress are in the server's style too, and are simply text.
        if _NAMES_TEXT.search(labels.words(field.name)) or labels.names_origin(field.name):
            return False
        return bool(_SPOILED_AMOUNT.fullmatch(text(cell))) and not self._dates.is_date(cell)

    def _hold(self, why: str, remedy: str, setting: Setting | None = None) -> None:
        cause = Cause.MAPPING if setting else Cause.CONFLICT
        title = f"{self._day.place}: {why}."
        self.problem = self.problem or Problem(cause, title, remedy, self._day.file, setting)
