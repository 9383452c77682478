"""The rows of a table of lines that are not lines: titles, headers, totals and footers."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import Any

from app.sources.formats.sheets import Row, cell_of
from app.sources.tables.cells import (
    UNSAVED,
    Memo,
    code_fault,
    identifier,
    is_footer,
    is_total,
    names_a_total,
    text,
)
from app.sources.tables.column_sums import ColumnSums
from app.sources.tables.headers import header_key

_TOTAL_WORD = re.compile(r"\b(sub-?)?totals?\b", re.IGNORECASE)
# What a total row has for a description: nothing, "All items" or "12 lines".
_ABOUT_ALL = re.compile(r"\W*$|all\b|\d+ \w+$", re.IGNORECASE)
_LONGEST_ORDER = 200
_NOT_THE_SUM = "it is labeled like a total, but is not the sum of the lines above it"


def is_item_name(cell: Any) -> bool:
    """Whether a code with no digit, or with spaces, is plainly an item's and can go as written."""
    name = text(cell)
    if code_fault(cell) or identifier(cell) != name or not re.search(r"\w", name):
        return False
    return not (names_a_total(name) or _TOTAL_WORD.search(name))


class NonDataRows:
    def __init__(
        self,
        headers: Sequence[str],
        columns: Mapping[str, int],
        amounts: Mapping[str, int],
        is_header: Callable[[Row], bool],
        figures: Memo[Decimal | None],
    ) -> None:
        self._headers = headers
        self._at = columns
        self._amounts = amounts
        self._is_header = is_header
        self._figures = figures

    def is_record(self, row: Row) -> bool:
        """Whether a row with no readable date is a line."""
        code, description = self._text(row, "code"), self._text(row, "description")
        if self._is_label_or_blank(row) or (not code and _TOTAL_WORD.search(description)):
            return False
        if self._is_unsaved(row):
            return True
        if self.has_amount(row):
            has_broken_date = re.search(r"\d[-/.]\d", self._text(row, "date"))
            return bool(code or description or has_broken_date)
        # With no figure at all, several words where the code stands are a remark.
        return bool(code) and " " not in code and (bool(description) or self._is_filled(row))

    def has_amount(self, row: Row) -> bool:
        return any(self._numbers(row))

    def among(self, rows: Sequence[Row], odd: Collection[int], faults: dict[int, str]) -> set[int]:
        """Which of a day's odd rows are not lines. One that may be either is added to `faults`."""
        found = {n for n in odd if self._is_label_or_blank(rows[n])}
        uncertain = {n for n in odd if self._may_be_total(rows[n], has_label=n in found)}
        if not uncertain:
            return found
        found -= uncertain
        # A total sums either every line above it, or those since the last total.
        summed = (self._amounts.values(), self._amounts.get("quantity"))
        whole, group = ColumnSums(*summed), ColumnSums(*summed)
        for n, row in enumerate(rows):
            if n in uncertain and (self._is_sum(row, (group, whole)) or self._heads(rows, n)):
                found.add(n)
            elif n in uncertain and self._must_be_total(row):
                faults.setdefault(n, _NOT_THE_SUM)
            if n not in found:
                whole.add(row)
                group.add(row)
            elif self.has_amount(row):
                group.reset()
        return found

    def _may_be_total(self, row: Row, *, has_label: bool) -> bool:
        """Whether only its figures can tell it from a line."""
        code, description = self._text(row, "code"), self._text(row, "description")
        if has_label and code and not description and not is_total(code):
            # Womens Total is a total, but Colgate Total has a date or a ticket and all its figures.
            is_rung_up = bool(self._text(row, "date") or self._text(row, "ticket"))
            return is_rung_up and names_a_total(code) and all(self._numbers(row))
        if has_label:
            # An item may have the code SUM, if it has all its figures and a name of its own.
            is_itemized = all(self._numbers(row)) and not _ABOUT_ALL.match(description)
            return is_itemized and code.lower() in ("sum", "total") and not is_total(description)
        if code:
            return " " in code and not description and bool(_TOTAL_WORD.search(code))
        return not description or bool(_TOTAL_WORD.search(description))

    def _is_sum(self, row: Row, sums: Sequence[ColumnSums]) -> bool:
        # A row with no words that repeats the one line above it could as well be a second sale.
        fewest = 1 if self._has_words(row) else 2
        return any(above.row_count >= fewest and above.match(row) for above in sums)

    def _heads(self, rows: Sequence[Row], n: int) -> bool:
        """Whether it has no words and sums the lines below it, as an order's first row may."""
        quantity = self._amounts.get("quantity")
        if self._has_words(rows[n]) or quantity is None or not all(self._numbers(rows[n])[:2]):
            return False
        below = ColumnSums(self._amounts.values(), quantity)
        for row in takewhile(self._has_words, rows[n + 1 : n + 1 + _LONGEST_ORDER]):
            below.add(row)
            if below.row_count > 1 and below.match(rows[n]):
                return True
        return False

    def _has_words(self, row: Row) -> bool:
        return bool(self._text(row, "code") or self._text(row, "description"))

    def _must_be_total(self, row: Row) -> bool:
        """Whether it says Total, and nothing shows it to be an item such as Colgate Total."""
        if code := self._text(row, "code"):
            return code.lower() != "sum" and (is_total(code) or not self._text(row, "ticket"))
        return bool(self._text(row, "description")) and not self._text(row, "ticket")

    def _is_label_or_blank(self, row: Row) -> bool:
        if self._is_labeled_total(row) or self._is_footer(row):
            return True
        if self.has_amount(row) or self._is_unsaved(row):
            return not self._text(row, "code") and any(map(is_total, row))
        return self._is_header(row) or self._is_heading_or_blank(row)

    def _is_labeled_total(self, row: Row) -> bool:
        code = self._text(row, "code")
        if is_total(code) or names_a_total(self._text(row, "date")):
            return True
        return names_a_total(code) and not self._text(row, "description")

    def _is_footer(self, row: Row) -> bool:
        """A row with a line's figures is a line, though "Printed tee" starts like a footer."""
        numbers, code = self._numbers(row), self._text(row, "code")
        if all(numbers) or not is_footer(row) or (numbers[0] and code):
            return False
        first_cell = next(filter(None, map(text, row)), "")
        return not (first_cell == self._text(row, "description") and (code or any(numbers)))

    def _is_heading_or_blank(self, row: Row) -> bool:
        """For a row with no readable figure."""
        code = self._text(row, "code")
        if not code:
            return not (self._text(row, "description") and self._is_filled(row))
        repeats_header = header_key(code) == header_key(self._headers[self._at["code"]])
        is_ruled_line = not re.search(r"\w", code)
        if repeats_header or is_ruled_line:
            return True
        if self._is_filled(row):
            return False
        # Words in the code's place are a heading, unless a date shows the row to be a line.
        is_alone = sum(bool(text(cell)) for cell in row) == 1 and len(self._headers) > 1
        if " " in code:
            return is_alone or "date" not in self._at
        return is_alone and len(row) == 1

    def _numbers(self, row: Row) -> list[bool]:
        return [self._figures[cell_of(row, place)] is not None for place in self._amounts.values()]

    def _is_unsaved(self, row: Row) -> bool:
        return cell_of(row, self._at["code"]) is UNSAVED

    def _is_filled(self, row: Row) -> bool:
        """Whether an amount's cell has anything in it, readable or not."""
        return any(re.search(r"\w", text(cell_of(row, n))) for n in self._amounts.values())

    def _text(self, row: Row, name: str) -> str:
        return text(cell_of(row, self._at.get(name)))
