"""Daily closes: a table with a row for each close, or a report of labels and values."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise, takewhile

from app.core.readings import Reading
from app.core.settings import CloseSettings
from app.sources.closes import labels
from app.sources.closes.fields import FieldChoice
from app.sources.closes.names import FigureName
from app.sources.closes.registers import merge_closes
from app.sources.closes.report import read_report
from app.sources.closes.table import CloseLayout
from app.sources.closes.unsupported_layouts import unsupported_layout
from app.sources.formats.sheets import Row, Sheet, cell_of
from app.sources.tables import cells
from app.sources.tables.cells import Memo, is_number, text
from app.sources.tables.dates import Dates
from app.sources.tables.headers import header_key
from app.sources.tables.layout import Located, Part
from app.sources.tables.unsupported_layouts import fixed_width


class CloseReader:
    any_suffix = True
    equal_files_are_copies = False

    def __init__(self, settings: CloseSettings, dates: Dates) -> None:
        self.dates = dates
        self.files_add_up = settings.add_up
        self.numbers = Memo(cells.number)
        self.choice = FieldChoice(settings)
        self._field_keys = {*self.choice.known, *map(header_key, self.choice.renamed.values())}
        self._field_keys.discard("")
        date_keys = {*chain(*labels.DATE_LABELS), header_key(self.choice.date_name)}
        self._keys = (self._field_keys | date_keys) - {""}
        self._layout = lru_cache(maxsize=16)(lambda names: CloseLayout(self, names))

    def score(self, row: Row) -> int:
        return sum(isinstance(cell, str) and header_key(cell) in self._keys for cell in row)

    def layout(self, headers: Row) -> CloseLayout:
        names = (
            cell if isinstance(cell, FigureName) else FigureName(text(cell)) for cell in headers
        )
        return self._layout(tuple(names))

    def locate(self, sheet: Sheet) -> Located:
        header = self._header_row(sheet)
        if header is not None:
            layout = self.layout(sheet.head[header] if sheet.head else ())
            unsupported = fixed_width(sheet, self) if layout.fault else None
            if not layout.mapping.keys() - {"closingDate"}:
                unsupported = unsupported or unsupported_layout(sheet.head, self, is_table=True)
            return Located(sheet, header, sheet.head[:header], unsupported)

        table = read_report(sheet, self.dates, self.choice)
        names = table.head[0] if table.head else ()
        titles: Sequence[Row] = ()
        if self.layout(names).date is None:
            # The day may be in a title, which is any line above the first amount.
            titles = list(takewhile(lambda row: not self._has_figure(row), sheet.head))
        unsupported = fixed_width(sheet, self) or unsupported_layout(sheet.head, self)
        return Located(table, 0, titles, unsupported)

    def merge(self, files: Mapping[str, list[Part]]) -> Reading:
        return merge_closes(files, add_up=self.files_add_up)

    def release(self) -> None:
        self.dates.clear()
        self.numbers.clear()

    def _has_figure(self, row: Row) -> bool:
        line = " ".join(map(text, row))
        return header_key(line).startswith(tuple(self._field_keys)) or labels.has_cents(line)

    def _header_row(self, sheet: Sheet) -> int | None:
        """None if the sheet is a report."""
        if sheet.keyed:
            # A DBF or JSON file with two fields may be a list of names and values.
            names = [row[0] for row in sheet.head[1:] if row]
            return None if len(sheet.head[0]) == 2 and self.score(names) else 0
        filled = [(n, row) for n, row in enumerate(sheet.head) if any(map(text, row))]
        for (number, row), (_, below) in pairwise([*filled, (0, ())]):
            names = [name for name in map(text, row) if name]
            if len(names) < 2 or not all(map(self._may_be_header, names)):
                continue
            figures = sum(map(is_number, below))
            if self.score(row) > 1 or (figures and self._is_dated(row, below)):
                return number
            if figures > 1 and is_number(below[0]):
                return number
            if figures > 1 and len(names) > 2:
                rest = [other for n, other in filled if n > number]
                return number if self._has_a_close_on_each_row(names, rest) else None
        return None

    def _may_be_header(self, name: str) -> bool:
        return not (
            is_number(name) or labels.has_cents(name) or "=" in name or self.dates.is_date(name)
        )

    def _is_dated(self, headers: Row, row: Row) -> bool:
        return any(
            (n == 0 or self.choice.is_date_label(text(name)))
            and self.dates.is_date(cell_of(row, n))
            for n, name in enumerate(headers)
        )

    def _has_a_close_on_each_row(self, headers: Sequence[str], rows: Sequence[Row]) -> bool:
        """For rows that start with text.

        Under "Register, Gross, Cash" that text says whose close the row is. Under "Name, Count,
        Amount" it is a figure's label, and the sheet is a report.
        """
        if self.score([cell_of(row, 0) for row in rows]):
            return False
        named = self.score(headers) > 0 or any(map(labels.is_server_style, headers))
        return named or labels.names_register(headers[0]) or len(rows) == 1
