"""Rows of sales or buys, as lines. Work is done a column at a time, which is what makes it fast."""

import contextlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import compress, repeat
from operator import not_
from typing import Any

from app.core.readings import FIRST_REAL_DAY, BadLine, DataType, Line, Lines, Reading
from app.core.settings import LineSettings
from app.core.text import count, plain
from app.sources.errors import ReorderedError
from app.sources.formats.sheets import Row, Sheet, cell_of, ends_blank
from app.sources.lines.columns import LineHeaders
from app.sources.lines.non_data_rows import NonDataRows
from app.sources.lines.overlap import merge_lines
from app.sources.lines.questions import Questions
from app.sources.tables import cells
from app.sources.tables.cells import Bad, Memo, Unsure, quoted, text
from app.sources.tables.dates import Dates
from app.sources.tables.headers import header_key
from app.sources.tables.layout import Located, Part, Rows
from app.sources.tables.unsupported_layouts import fixed_width

_AMOUNTS = ("quantity", "price", "price_total", "cost", "cost_total")
_IDS = ("deptID", "catID", "subCatID", "sizeID", "brandID")
# A code that needs no closer look: the digit rules out a header or the word "total".
_PLAIN_CODE = re.compile(r"(?=[^0-9]*[0-9])[A-Za-z0-9_/-]{1,20}")
_FINE = {int, Decimal, type(None)}


def _whole(value: Decimal | Unsure | Bad | None) -> int | Unsure | Bad:
    if value is None:
        return Bad("is blank")
    if not isinstance(value, Decimal):
        return value
    return int(value) if value == int(value) else Bad(f"is not a whole number{quoted(value)}")


def _unit(total: Any, quantity: Any) -> Any:
    if not (total and isinstance(total, Decimal) and isinstance(quantity, int)):
        return total
    return total / quantity if quantity else Bad("is a total for a quantity of 0")


def _suspects(codes: Sequence[str]) -> set[int]:
    if "".join(codes).isdecimal() and all(codes) and max(map(len, codes)) <= cells.LONGEST_CODE:
        return set()
    return set(compress(range(len(codes)), map(not_, map(_PLAIN_CODE.fullmatch, codes))))


class LineReader:
    any_suffix = False

    def __init__(self, kind: DataType, settings: LineSettings, dates: Dates) -> None:
        self.dates = dates
        self.headers = LineHeaders(kind, settings.columns)
        self.numbers = Memo(cells.number)
        self.quantities = Memo(lambda cell: _whole(cells.number(cell)))
        self.identifiers = Memo(cells.identifier)
        self._section = kind.section
        self.files_add_up = settings.files_add_up
        self._layout = lru_cache(maxsize=16)(lambda headers: LineLayout(self, headers))

    def score(self, row: Row) -> int:
        return self.headers.score(row)

    def layout(self, headers: Row) -> "LineLayout":
        return self._layout(tuple(map(text, headers)))

    def locate(self, sheet: Sheet) -> Located:
        header = self._header_row(sheet)
        fault = self.layout(sheet.head[header] if sheet.head else ()).fault
        unsupported = fixed_width(sheet, self) if fault else None
        return Located(sheet, header, sheet.head[:header], unsupported)

    def _header_row(self, sheet: Sheet) -> int:
        ranks = []
        for number, row in enumerate(sheet.head):
            score = self.score(row)
            if score > 1 and not self.layout(row).fault:
                return number
            ranks.append((score, sum(bool(text(cell)) for cell in row)))
        return ranks.index(max(ranks)) if ranks else 0

    def merge(self, files: Mapping[str, list[Part]]) -> Reading:
        found = {name: [p for p in parts if isinstance(p, Lines)] for name, parts in files.items()}
        return merge_lines(found, self._section, add_up=self.files_add_up)

    def release(self) -> None:
        for memo in (self.dates, self.numbers, self.quantities, self.identifiers):
            memo.clear()


class LineLayout:
    itemized = True

    def __init__(self, reader: LineReader, headers: Sequence[str]) -> None:
        self._reader = reader
        self._at, self.fault = reader.headers.match(headers)
        self._amounts = {name: self._at[name] for name in _AMOUNTS if name in self._at}
        self.headers = headers
        self.mapping: Mapping[str, str] = {name: headers[n] for name, n in self._at.items()}
        self.date = self._at.get("date")
        self._furniture = NonDataRows(headers, self._at, self._amounts, self._is_header)
        self._doubts = Questions(reader.headers, headers, self._at)

    @property
    def content_columns(self) -> Sequence[int]:
        return [self._at[name] for name in sorted(self._at)]

    def resembles_record(self, row: Row, *, in_place_of_headers: bool) -> bool:
        # Under headers of its own, a number where our code stands may be a summary's figure.
        code = self._text(row, "code")
        return bool(code) and (in_place_of_headers or not cells.is_number(code))

    def total_rows(self, rows: Iterable[tuple[int, Row]], undated: Collection[int]) -> set[int]:
        """None: `is_record` has already told an undated total by its label."""
        return set()

    def is_record(self, row: Row) -> bool:
        return self._furniture.is_record(row)

    def read(self, day: Rows) -> list[Part]:
        bad = [self._bad(day, n, row, self._date_fault(row), True) for n, row in day.undated]
        lines: list[Line] = []
        notes: list[str] = []
        if day.rows:
            rows, faults = self._squared(day)
            shifted = set(faults)
            columns = list(zip(*rows, strict=True))
            codes = cells.texts(columns[self._at["code"]])
            suspects = _suspects(codes)
            for n in suspects:
                codes[n] = cells.identifier(codes[n])
                if fault := cells.code_fault(rows[n][self._at["code"]]):
                    faults.setdefault(n, fault)
            amounts = self._read_amounts(day, columns, faults)
            fields = zip(
                codes,
                cells.texts(columns[self._at["description"]])
                if "description" in self._at
                else repeat(""),
                *amounts,
                *(self._ids(columns, name) for name in _IDS),
                self._bought(columns, notes),
                repeat(day.place),
                day.numbers,
            )
            lines = list(map(tuple.__new__, repeat(Line), fields))
            left_out = self._furniture.among(day.rows, suspects | faults.keys(), faults)
            for n in sorted(faults.keys() - left_out):
                # Words without an amount are a remark, such as "Held for Jane Doe".
                remark = " " in codes[n] and not self._furniture.has_amount(rows[n])
                bad.append(
                    self._bad(day, day.numbers[n], rows[n], faults[n], remark or n in shifted)
                )
            if left_out := left_out | faults.keys():
                lines = [line for n, line in enumerate(lines) if n not in left_out]
                rows = [row for n, row in enumerate(rows) if n not in left_out]
            if doubts := self._doubts.settle(lines, rows, notes):
                bad += (self._bad(day, lines[n].row, rows[n], doubts[n], False) for n in doubts)
                bad.sort(key=lambda line: line.row)
                lines = [line for n, line in enumerate(lines) if n not in doubts]
        return [Lines(lines, bad, notes, day.file)] if lines or bad else []

    def _squared(self, day: Rows) -> tuple[Sequence[Row], dict[int, str]]:
        """The rows at the headers' width, and the fault of each whose cells may have shifted."""
        width = len(self.headers)
        if set(map(len, day.rows)) == {width}:
            return day.rows, {}
        widths = Counter(len(row) for row in (*day.head, *day.rows) if len(row) >= width)
        usual = max(widths, key=widths.__getitem__, default=width)
        if ends_blank([*day.head, *day.rows], width, self._furniture.is_record):
            usual = width
        main = ("quantity", self._reader.headers.amount)
        needed = max((n for name, n in self._amounts.items() if name.startswith(main)), default=0)
        faults = {}
        for n, row in enumerate(day.rows):
            if len(row) > usual or any(map(text, row[width:])):
                faults[n] = "the row has more cells than there are headers"
            elif len(row) <= needed:
                faults[n] = "the row has fewer cells than there are headers"
        return [[*row[:width], *[""] * (width - len(row))] for row in day.rows], faults

    def _read_amounts(
        self, day: Rows, columns: Sequence[Row], faults: dict[int, str]
    ) -> list[Iterable[Any]]:
        """The quantities, prices and costs. What cannot be read is added to `faults`."""
        read: dict[str, list[Any]] = {"quantity": [1] * len(day.rows)}
        for name, place in self._amounts.items():
            counted = name == "quantity"
            memo = self._reader.quantities if counted else self._reader.numbers
            values: list[Any] = memo.column(columns[place])
            kinds = set(map(type, values))
            if Unsure in kinds:
                point = self._uses_point(day)
                for n, value in enumerate(values):
                    if isinstance(value, Unsure):
                        settled = cells.settle(value, point)
                        values[n] = _whole(settled) if counted else settled
            if name.endswith("_total"):
                values = list(map(_unit, values, read["quantity"]))
                kinds = set(map(type, values))
            if not kinds <= _FINE:
                for n, value in enumerate(values):
                    if isinstance(value, Bad):
                        faults.setdefault(n, f"{self._called(name)} {value.why}")
            read[name.removesuffix("_total")] = values
        return [read.get(name, repeat(None)) for name in ("quantity", "price", "cost")]

    def _uses_point(self, day: Rows) -> bool:
        rows = (*day.head, *day.rows)
        written = (cell_of(row, place) for place in self._amounts.values() for row in rows)
        return cells.uses_point(written, semicolons=day.delimiter == ";")

    def _ids(self, columns: Sequence[Row], name: str) -> Iterable[str]:
        if name not in self._at:
            return repeat("")
        written = columns[self._at[name]]
        with contextlib.suppress(TypeError):
            if "".join(written).isalnum():
                return written
        return self._reader.identifiers.column(written)

    def _bought(self, columns: Sequence[Row], notes: list[str]) -> Iterable[date | None]:
        if "buyDate" not in self._at:
            return repeat(None)
        written = columns[self._at["buyDate"]]
        days = self._reader.dates.column(written)
        if all(days) and min(filter(None, days)) >= FIRST_REAL_DAY:
            return days
        if unread := sum(map(bool, cells.texts(list(compress(written, map(not_, days)))))):
            notes.append(f"buyDate was left out of {count(unread, 'line')}: it is not a date.")
        return [day if day and day >= FIRST_REAL_DAY else None for day in days]

    def _is_header(self, row: Row) -> bool:
        if self._reader.score(row) < 2 or (again := self._reader.layout(row)).fault:
            return False
        if again._at != self._at:
            raise ReorderedError
        return True

    def _text(self, row: Row, name: str) -> str:
        return text(cell_of(row, self._at.get(name)))

    def _called(self, name: str) -> str:
        ours, header = name.replace("_", " "), self.mapping[name]
        return (
            f"the {ours}"
            if header_key(ours) == header_key(header)
            else f"the {ours} ({plain(header, 40)})"
        )

    def _date_fault(self, row: Row) -> str:
        if cell_of(row, self.date) is cells.UNSAVED:
            return f"{self._called('date')} {cells.UNSAVED.why}"
        written = self._text(row, "date")
        why = f"cannot be read{quoted(written)}" if written else "is blank"
        return f"{self._called('date')} {why}"

    def _bad(self, day: Rows, number: int, row: Row, reason: str, cells_shifted: bool) -> BadLine:
        code = cells.identifier(self._text(row, "code"))
        return BadLine(day.place, number, plain(code), reason, cells_shifted)
