"""The rows of a table of lines that are not lines: titles, headers, totals and footers."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from app.sources.formats.sheets import Row, cell_of
from app.sources.tables.cells import (
    UNSAVED,
    is_footer,
    is_number,
    is_total,
    names_a_total,
    text,
)
from app.sources.tables.column_sums import ColumnSums
from app.sources.tables.headers import header_key

_TOTAL_WORD = re.compile(r"\b(sub-?)?totals?\b", re.IGNORECASE)
_ABOUT_ALL = re.compile(r"\W*$|all\b|\d+ \w+$", re.IGNORECASE)
_DOUBT = "it is labelled like a total, but is not the sum of the lines above it"


class NonDataRows:
    def __init__(
        self,
        headers: Sequence[str],
        columns: Mapping[str, int],
        amounts: Mapping[str, int],
        is_header: Callable[[Row], bool],
    ) -> None:
        self._headers = headers
        self._at = columns
        self._amounts = amounts
        self._is_header = is_header

    def is_record(self, row: Row) -> bool:
        """Whether a row with no readable date is a line."""
        if self._is_furniture(row):
            return False
        code, described = (self._text(row, name) for name in ("code", "description"))
        dated = re.search(r"\d[-/.]\d", self._text(row, "date"))
        if not code and _TOTAL_WORD.search(described):
            return False
        if self._is_unsaved(row):
            return True
        if self.has_amount(row):
            return bool(code or described or dated)
        return bool(code) and " " not in code and (bool(described) or self._is_filled(row))

    def has_amount(self, row: Row) -> bool:
        return any(self._numbers(row))

    def among(self, rows: Sequence[Row], odd: Collection[int], faults: dict[int, str]) -> set[int]:
        """Which of a day's odd rows are no lines. One that may be either is added to `faults`."""
        found = {n for n in odd if self._is_furniture(rows[n])}
        doubts = {n for n in odd if self._may_be_total(rows[n], n in found)}
        if not doubts:
            return found
        found -= doubts
        summed = (self._amounts.values(), self._amounts.get("quantity"))
        whole, group = ColumnSums(*summed), ColumnSums(*summed)
        for n, row in enumerate(rows):
            if n in doubts:
                labelled = bool(self._text(row, "code") or self._text(row, "description"))
                if any(s.row_count > (not labelled) and s.match(row) for s in (group, whole)):
                    found.add(n)
                elif self._text(row, "code").lower() not in ("", "sum"):
                    faults.setdefault(n, _DOUBT)
            if n not in found:
                whole.add(row)
                group.add(row)
            elif self.has_amount(row):
                group.reset()
        return found

    def _may_be_total(self, row: Row, labelled: bool) -> bool:
        """Whether only its figures can tell it from a line."""
        code, described = (self._text(row, name) for name in ("code", "description"))
        if labelled:
            itemised = all(self._numbers(row)) and not _ABOUT_ALL.match(described)
            return itemised and code.lower() in ("sum", "total") and not is_total(described)
        if code:
            return " " in code and not described and bool(_TOTAL_WORD.search(code))
        return not described or bool(_TOTAL_WORD.search(described))

    def _is_furniture(self, row: Row) -> bool:
        code, described = (self._text(row, name) for name in ("code", "description"))
        if is_total(code) or names_a_total(self._text(row, "date")):
            return True
        if names_a_total(code) and not described:
            return True
        numbers = self._numbers(row)
        # "Printed tee" starts like a footer.
        item = bool(code or any(numbers)) and described == next(filter(None, map(text, row)), "")
        if not all(numbers) and is_footer(row) and not (item or (numbers[0] and code)):
            return True
        if any(numbers) or self._is_unsaved(row):
            return not code and any(map(is_total, row))
        if self._is_header(row):
            return True
        if header_key(code) == header_key(self._headers[self._at["code"]]) or not re.search(
            r"\w", code
        ):
            return not (described and self._is_filled(row) and not code)
        if self._is_filled(row):
            return False
        lone = sum(bool(text(cell)) for cell in row) == 1 and len(self._headers) > 1
        return (lone and (len(row) == 1 or " " in code)) or (" " in code and "date" not in self._at)

    def _numbers(self, row: Row) -> list[bool]:
        return [is_number(cell_of(row, place)) for place in self._amounts.values()]

    def _is_unsaved(self, row: Row) -> bool:
        return cell_of(row, self._at["code"]) is UNSAVED

    def _is_filled(self, row: Row) -> bool:
        return any(re.search(r"\w", text(cell_of(row, n))) for n in self._amounts.values())

    def _text(self, row: Row, name: str) -> str:
        return text(cell_of(row, self._at.get(name)))
