"""One row of a table as a close."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import TYPE_CHECKING

from app.core.errors import Cause, Problem, Setting
from app.core.readings import Conflict
from app.core.text import plain, some
from app.sources.closes import labels
from app.sources.closes.names import FigureName, NameIndex
from app.sources.closes.registers import RegisterClose
from app.sources.closes.sent_fields import CHOOSE_IT, SentFields, Value
from app.sources.closes.total_rows import total_rows
from app.sources.errors import MOVE_OUT, MappingError, OtherTableError, ReorderedError
from app.sources.formats.sheets import Row, cell_of, ends_blank
from app.sources.tables import cells
from app.sources.tables.cells import UNSAVED, Bad, Unsure, is_footer, is_number, is_total, text
from app.sources.tables.headers import header_key
from app.sources.tables.layout import Part, Rows

if TYPE_CHECKING:
    from app.sources.closes.reader import CloseReader

_IDENTIFIER = re.compile(r"[^.,$(]{1,40}")


class CloseLayout:
    itemized = False

    def __init__(self, reader: "CloseReader", names: Sequence[FigureName]) -> None:
        self._reader = reader
        self._index = index = NameIndex(names)
        self.headers: Sequence[str] = index.shown
        self.fault: MappingError | None = None
        dates = self._date_columns()
        self.date = dates[0] if len(dates) == 1 else None
        self._fields = reader.choice.fields(index, dates)
        recognized = [field for field in self._fields if field.recognized]
        self._sources = {field.name: self.headers[field.columns[0]] for field in recognized}
        dated = {} if self.date is None else {"closingDate": self.headers[self.date]}
        self.mapping: Mapping[str, str] = dated | self._sources

        self._named = {column for field in recognized for column in field.columns}
        self._data = [
            n for n, name in enumerate(names) if n not in dates and header_key(name.label)
        ]
        unnamed = [n for n in self._data if n not in self._named]
        self._register = [n for n in unnamed if labels.names_register(names[n].label)]
        self._session = [n for n in unnamed if labels.names_session(names[n].label)]
        left_out = {*dates, *(n for n in unnamed if labels.is_private(names[n].label))}
        self._figures = {
            name: columns for name, columns in index.columns.items() if left_out.isdisjoint(columns)
        }
        self._printing = {n for n in unnamed if labels.names_printing(names[n].label)}

    def _date_columns(self) -> list[int]:
        if (chosen := self._reader.choice.date_name) is not None:
            found = self._index.find(chosen)
            if chosen and not found:
                self.fault = MappingError(
                    f'has no field "{plain(chosen)}"', CHOOSE_IT, Setting.DATE_COLUMN
                )
        else:
            keys = [header_key(name.label) for name in self._index.names]
            ranked = ([n for n, k in enumerate(keys) if k in rank] for rank in labels.DATE_LABELS)
            found = next(filter(None, ranked), [])
        if len(found) > 1:
            names = some([self.headers[n] for n in found])
            self.fault = MappingError(
                f"has more than one closing date: {names}", CHOOSE_IT, Setting.DATE_COLUMN
            )
        if not any(self.headers):
            self.fault = OtherTableError("has no names and values, and no table", MOVE_OUT)
        return found

    @property
    def content_columns(self) -> Sequence[int]:
        return range(len(self.headers))

    def resembles_record(self, row: Row, *, in_place_of_headers: bool) -> bool:
        """Never: a date beside figures is also what any summary looks like."""
        return False

    def total_rows(self, rows: Iterable[tuple[int, Row]], undated: Collection[int]) -> set[int]:
        return total_rows(
            rows, undated, date_column=self.date, columns=self._data, recognized=self._named
        )

    def is_record(self, row: Row) -> bool:
        if cell_of(row, self.date) is UNSAVED:
            return not any(map(is_total, row))
        again = self._reader.layout(row) if self._reader.score(row) > 1 else self
        if again.date is not None and (again.date, again._fields) != (self.date, self._fields):
            raise ReorderedError
        written = text(cell_of(row, self.date))
        figures = [cell for n in self._data if is_number(cell := cell_of(row, n))]
        if re.search(r"\d", written):
            return bool(figures) and not cells.names_a_total(written)
        labeled = any(cells.names_a_total(text(cell)) for cell in row) or is_footer(row)
        return not labeled and any(map(cells.number, figures))

    def read(self, day: Rows) -> list[Part]:
        for number, _ in day.undated:
            title = f"{day.place}, row {number}: the closing date is blank or cannot be read."
            return [Conflict(Problem(Cause.BAD_LINES, title, "Correct that date.", day.file))]
        return [part for row in day.rows if (part := self._close(day, row))]

    def _close(self, day: Rows, row: Row) -> Part | None:
        only_row = len(day.head) == 1
        if not only_row and self._is_total_or_footer(row):
            return None
        width = len(self.headers)
        extra = row[width:]
        if extra and (any(map(text, extra)) or ends_blank(day.head, width, self.is_record)):
            title = f"{day.place}: the day's row has more cells than there are headers."
            return Conflict(Problem(Cause.CONFLICT, title, "Correct it.", day.file))
        values = [self._value(day, row, n) for n in range(width)]
        sent = SentFields(day, self._index, self._reader.dates)
        for field in self._fields:
            sent.add(field, row, values)
        register, session = self._origin(row, self._register), self._origin(row, self._session)
        # These differ between two printouts of one close, or mean nothing when summed.
        not_trade = {*self._printing, *register, *session}
        figures = {
            name: value
            for name, columns in self._figures.items()
            if len(found := {values[n] for n in columns} - {None}) == 1
            and isinstance(value := found.pop(), Decimal)
            and not_trade.isdisjoint(columns)
        }
        # A row with its date and nothing else is a day on which the store was shut.
        has_text = any(
            isinstance(values[n], Bad) for n in (self._data if only_row else self._named)
        )
        if not (
            figures or sent.values or sent.problem or has_text or (only_row and not self._data)
        ):
            return None
        sent.require(self._reader.choice)
        return RegisterClose(
            sent.values,
            self._sources,
            day.file or "",
            sent.notes,
            place=day.place,
            figures=figures | sent.values,
            problem=sent.problem,
            register=" ".join(register.values()),
            session=" ".join(session.values()),
            is_total=not only_row and any(map(is_total, row)),
        )

    def _is_total_or_footer(self, row: Row) -> bool:
        if self.date is None and (any(map(is_total, row)) or self._reader.score(row) > 1):
            return True
        return is_footer(row) and not any(map(is_number, row))

    def _value(self, day: Rows, row: Row, column: int) -> Value:
        value = self._reader.numbers[cell_of(row, column)]
        if isinstance(value, Unsure):
            point = cells.uses_point(chain(row, *day.head), semicolons=day.delimiter == ";")
            return cells.settle(value, point)
        return value

    def _origin(self, row: Row, columns: Sequence[int]) -> dict[int, str]:
        """What these columns say of where the close is from, without case or leading zeros."""
        written = {n: cells.identifier(cell_of(row, n)).casefold() for n in columns}
        return {
            n: cell.lstrip("#0 ") or "0"
            for n, cell in written.items()
            if _IDENTIFIER.fullmatch(cell)
        }
