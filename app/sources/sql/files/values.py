"""How a file's cells are stored, so that SQL compares and adds them as a person would.

A file's cells are mostly text, in which '10' is less than '9', and '$1,200.00' * 2 is 0. So a
column is given one of the types below, by what is in it.
"""

import re
import sqlite3
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, auto
from itertools import filterfalse
from typing import Any

from app.core.text import plain
from app.sources.errors import DateOrderError, ReadError
from app.sources.sql.files.column_use import ColumnUse
from app.sources.tables import cells
from app.sources.tables.dates import Dates


class ValueType(Enum):
    # Nothing but blanks so far.
    BLANK = auto()
    # Stored as '1' and '0', and equal to 'TRUE' and 'FALSE' too.
    LOGICAL = auto()
    # Amounts are stored as numbers, dates year first, and words as they are.
    NATURAL = auto()
    # Stored as written, because some value would not survive being made a number.
    EXACT = auto()

    def joined(self, other: "ValueType") -> "ValueType":
        """The type of a column that has values of both."""
        if ValueType.BLANK in (self, other):
            return other if self is ValueType.BLANK else self
        return self if self is other else ValueType.EXACT

    def declaration(self, use: ColumnUse) -> str:
        if self is ValueType.LOGICAL:
            return "TEXT COLLATE logical"
        if self is ValueType.EXACT:
            # The collation calls back into Python, so it is kept for the columns that need it.
            return "TEXT COLLATE numbers" if use.compared_with_numbers else "TEXT"
        return "NUMERIC"


_LOGICALS = {"true": "1", "false": "0", "": "0"}
_TRUE_WORDS = ("1", "true", "t", ".t.", "y", "yes")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
# Leading zeros, too many digits for an integer, or a code such as 12E3.
_NOT_KEPT_BY_A_NUMBER = re.compile(r"^(0[0-9]+|[0-9]{19,}|[0-9.]+[eE]\+?[0-9]+)$", re.MULTILINE)
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]{1,2})?")
# SQLite would take "n/a" for 0. Infinity spoils whatever is worked out from it, so its day is held.
_NOT_A_NUMBER = "9e999"
# A plain number, a date that is year first, a word, or a code such as T1001.
_NEEDS_NO_CHANGE = re.compile(
    _PLAIN_NUMBER.pattern + r"|[0-9]{4}-[0-9]{2}-[0-9]{2}.*|\D*|[A-Za-z]{1,2}-?[0-9]+"
)
_YEAR_FIRST = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_NAMES_ITS_ZONE = re.compile(r"[ \d](Z|[A-Z]{3}|[-+]\d\d:?\d\d)$")


class ColumnValues:
    """One batch of a column's cells."""

    def __init__(self, header: str, use: ColumnUse, column: Sequence[Any]) -> None:
        self._use = use
        self._header = header
        self._cells = column
        self._texts = cells.texts(column)
        self._different = set(self._texts)
        joined = "\n".join(self._different)
        if '="' in joined or "'0" in joined:
            self._texts = list(map(cells.identifier, self._texts))
            self._different = set(self._texts)
        kinds = set(map(type, column))
        self._has_nulls = type(None) in kinds
        if cells.Bad in kinds:
            raise self._fault(f"that {cells.UNSAVED.why}")
        if use.is_code and kinds & {date, datetime}:
            raise self._fault("that has been turned into a date")
        self.type = self._type()

    def stored(self, column_type: ValueType, dates: Dates, *, uses_point: bool) -> list[Any]:
        """Numbers are left as text here: the column's NUMERIC affinity converts them."""
        use, filled = self._use, self._different - {""}
        changes: dict[str, str | None] = {}
        if column_type is ValueType.LOGICAL:
            changes = {written: _LOGICALS[written.lower()] for written in self._different}
        elif use.in_arithmetic and not use.is_code:
            for value in filterfalse(_PLAIN_NUMBER.fullmatch, filled):
                changes[value] = self._amount(value, uses_point) or _NOT_A_NUMBER
        elif column_type is ValueType.NATURAL and use.compared_with_dates:
            changes = {value: self._year_first(value, dates) for value in filled}
        elif column_type is ValueType.NATURAL:
            for value in filterfalse(_NEEDS_NO_CHANGE.fullmatch, filled):
                changes[value] = self._amount(value, uses_point) or self._year_first(value, dates)
        if use.blank != "":
            changes.setdefault("", use.blank)
        values: list[Any] = self._texts
        if changes:
            values = list(map(changes.get, values, values))
        # A logical that was never set is false, as it is to the POS.
        if self._has_nulls and column_type is not ValueType.LOGICAL:
            pairs = zip(self._cells, values, strict=True)
            values = [None if cell is None else value for cell, value in pairs]
        return values

    def _type(self) -> ValueType:
        filled = self._different - {""}
        if not filled:
            return ValueType.BLANK
        if all(value.lower() in _LOGICALS for value in filled):
            return ValueType.LOGICAL
        if self._use.is_code:
            # The code 1.10 is not the code 1.1.
            natural = all(map(_WHOLE_NUMBER.fullmatch, filled))
        else:
            natural = not _NOT_KEPT_BY_A_NUMBER.search("\n".join(filled))
        return ValueType.NATURAL if natural else ValueType.EXACT

    def _amount(self, written: str, uses_point: bool) -> str | None:
        amount = cells.number(written)
        if isinstance(amount, cells.Unsure):
            amount = cells.settle(amount, uses_point)
            if isinstance(amount, cells.Bad):
                raise self._fault(f"that {amount.why}")
        return f"{amount:f}" if isinstance(amount, Decimal) else None

    def _year_first(self, written: str, dates: Dates) -> str:
        """What is no date stays as it is."""
        if self._use.only_passed_on or _YEAR_FIRST.match(written):
            return written
        try:
            [day], times = dates.column_with_times([written])
        except DateOrderError:
            # Elsewhere it is likelier a number, such as the ticket 13-01-0042.
            if self._use.holds_dates:
                raise
            return written
        at = times[0] if times else None
        # Moved to the store's zone here, it would be moved again under a header that says UTC.
        if day is None or (at and _NAMES_ITS_ZONE.search(written)):
            return written
        return f"{day} {at}" if at else str(day)

    def _fault(self, clause: str) -> ReadError:
        return ReadError(f'has a value under "{plain(self._header, 40)}" {clause}')


def add_collations(db: sqlite3.Connection) -> None:
    db.create_collation("logical", _comparing(lambda word: word.lower() in _TRUE_WORDS))
    db.create_collation("numbers", _comparing(_number_or_text))


def _number_or_text(written: str) -> tuple[bool, Decimal | str]:
    amount = cells.figure(written)
    return (True, written) if amount is None else (False, amount)


def _comparing(key: Callable[[str], Any]) -> Callable[[str, str], int]:
    keys = cells.Memo(key)
    return lambda left, right: (keys[left] > keys[right]) - (keys[left] < keys[right])
