"""One table's rows as lines. Work is done a column at a time, which is what makes it fast."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, partial
from itertools import compress, repeat
from operator import not_

from app.core.combine import to_cents
from app.core.questions import Question
from app.core.readings import FIRST_REAL_DAY, BadLine, Line, Lines
from app.core.text import count, plain
from app.sources.errors import MappingError, ReorderedError
from app.sources.formats.sheets import Row, cell_of
from app.sources.lines.amounts import AMOUNT_COLUMNS, AmountReader
from app.sources.lines.columns import ID_COLUMNS, LineHeaders
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.meaning import LineMeaning
from app.sources.lines.non_data_rows import NonDataRows, is_item_name
from app.sources.lines.questions.asking import ask
from app.sources.lines.questions.wording import columns_table
from app.sources.lines.row_widths import at_header_width
from app.sources.tables import cells
from app.sources.tables.cells import Memo, quoted, text
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Part, Rows

# A code that needs no closer look: the digit rules out a header or the word "total".
_PLAIN_CODE = re.compile(r"(?=[^0-9]*[0-9])[A-Za-z0-9_/-]+")


def _on_one_line(cell: object) -> object:
    return re.sub(r"\s*[\t\n\r]\s*", " ", cell) if isinstance(cell, str) else cell


class CellParsers:
    """They remember the cells that they have parsed, for all of a source's tables."""

    def __init__(self, dates: Dates) -> None:
        self.dates = dates
        self.amounts = AmountReader()
        self.figures = Memo(cells.figure)
        self.identifiers = Memo(cells.identifier)
        self.item_names = Memo(is_item_name)

    def release(self) -> None:
        self.amounts.release()
        for memo in (self.dates, self.figures, self.identifiers, self.item_names):
            memo.clear()


class LineLayout:
    itemized = True

    def __init__(self, known: LineHeaders, parsers: CellParsers, headers: Sequence[str]) -> None:
        self._known = known
        self._parsers = parsers
        self.fault: MappingError | None
        self._at, self.fault = known.match(headers)
        self.headers = headers
        self.mapping: Mapping[str, str] = {name: headers[n] for name, n in self._at.items()}
        self.date = self._at.get("date")
        self._table = LineColumns(known.kind, known.settings, headers, self._at)
        self._amounts = {name: self._at[name] for name in AMOUNT_COLUMNS if name in self._at}
        self._non_data = NonDataRows(
            headers, self._at, self._amounts, self._is_header, parsers.figures
        )
        self._meaning = LineMeaning(self._table)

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
        return self._non_data.is_record(row)

    def read(self, day: Rows) -> list[Part]:
        found = self._read_dated(day) if day.rows else Lines([])
        bad = [*self._undated(day), *found.bad]
        if not (found.lines or bad or found.left_out):
            return []
        return [Lines(found.lines, bad, found.notes, day.file, left_out=found.left_out)]

    def _read_dated(self, source: Rows) -> Lines:
        rows, shifted = at_header_width(self._table, source, self.is_record)
        columns = list(zip(*rows, strict=True))
        uses_point = cache(partial(self._uses_point, source))
        faults = dict(shifted)
        notes: list[str] = []
        codes, unusual = self._codes(columns, faults)
        lines = self._lines(source, columns, codes, uses_point, faults, notes)
        non_data = self._non_data.among(source.rows, unusual | faults.keys(), faults)

        top = [row for row in source.head if len(row) >= len(self.headers)]
        data = [n for n in range(len(rows)) if n not in non_data]
        day = DayLines(self._table, lines, columns, data, top, self._parsers.figures)
        left_out = self._meaning.apply(day, faults, shifted, uses_point)
        asked = ask(day, self._meaning.marks, self._known.is_line_total)

        bad = [
            self._faulty(source.place, lines[n], rows[n], faults[n], shifted=n in shifted)
            for n in faults.keys() - non_data - left_out.rows
        ]
        bad += (self._questioned(lines[n], *asked[n]) for n in asked)
        return Lines(
            [lines[n] for n in day.counted if n not in asked],
            sorted(bad, key=lambda line: line.row),
            notes + left_out.notes,
            left_out=[lines[n].code for n in sorted(left_out.rows)],
        )

    def _codes(self, columns: Sequence[Row], faults: dict[int, str]) -> tuple[list[str], set[int]]:
        """Each row's code, and the rows whose code is unusual enough to be a label or a fault."""
        written = columns[self._at["code"]]
        if self._at.get("description") == self._at["code"]:
            # A listing's description may run over several lines.
            written = list(map(_on_one_line, written))
        codes = cells.texts(written)
        if "".join(codes).isdecimal() and all(codes):
            return codes, set()
        unusual = set(compress(range(len(codes)), map(not_, map(_PLAIN_CODE.fullmatch, codes))))
        # A row with no readable amount gets a closer look anyway, so names can be passed here.
        if self._table.amount is not None:
            unusual = {n for n in unusual if not self._parsers.item_names[written[n]]}
        for n in unusual:
            codes[n] = cells.identifier(codes[n])
            # A blank beside a description is no fault: `no_code` says what becomes of it.
            is_blank = not codes[n] and written[n] is not cells.UNSAVED
            if is_blank and "description" in self._at and text(columns[self._at["description"]][n]):
                continue
            if fault := cells.code_fault(written[n]):
                faults.setdefault(n, fault + self._blank_code_remedy() if is_blank else fault)
        return codes, unusual

    def _blank_code_remedy(self) -> str:
        if "description" in self._at or not self._table.unused():
            return ""
        return (
            '; if another column names the item, set description = "its header" under '
            f"{columns_table(self._table)}"
        )

    def _lines(
        self,
        source: Rows,
        columns: Sequence[Row],
        codes: list[str],
        uses_point: Callable[[], bool],
        faults: dict[int, str],
        notes: list[str],
    ) -> list[Line]:
        """One for each row. Those in `faults` may hold a Bad in place of a figure."""
        described = self._at.get("description")
        fields = zip(
            codes,
            repeat("") if described is None else cells.texts(columns[described]),
            *self._parsers.amounts.read(self._table, columns, uses_point, faults),
            *(self._ids(columns, name) for name in ID_COLUMNS),
            self._buy_dates(columns, notes),
            repeat(source.place),
            source.numbers,
            repeat(Decimal(0)),
            repeat(described == self._at["code"]),
        )
        # Line(...) without its constructor, which is written in Python.
        return list(map(tuple.__new__, repeat(Line), fields))

    def _uses_point(self, day: Rows) -> bool:
        rows = (*day.head, *day.rows)
        written = (cell_of(row, place) for place in self._amounts.values() for row in rows)
        return cells.uses_point(written, semicolons=day.delimiter == ";")

    def _ids(self, columns: Sequence[Row], name: str) -> Iterable[str]:
        if name not in self._at:
            return repeat("")
        written = columns[self._at[name]]
        # Joining fails unless every cell is text. Letters and digits alone need no cleaning.
        with contextlib.suppress(TypeError):
            if "".join(written).isalnum():
                return written
        return self._parsers.identifiers.column(written)

    def _buy_dates(self, columns: Sequence[Row], notes: list[str]) -> Iterable[date | None]:
        if "buyDate" not in self._at:
            return repeat(None)
        written = columns[self._at["buyDate"]]
        days = self._parsers.dates.under(self.mapping["buyDate"]).column(written)
        if all(days) and min(filter(None, days)) >= FIRST_REAL_DAY:
            return days
        if unread := sum(map(bool, cells.texts(list(compress(written, map(not_, days)))))):
            notes.append(f"buyDate was left out of {count(unread, 'line')}: it is not a date.")
        return [day if day and day >= FIRST_REAL_DAY else None for day in days]

    def _is_header(self, row: Row) -> bool:
        if self._known.score(row) < 2:
            return False
        at, fault = self._known.match(tuple(map(text, row)))
        if not fault and at != self._at:
            raise ReorderedError
        return not fault

    def _undated(self, day: Rows) -> Iterator[BadLine]:
        for number, row in day.undated:
            code = cells.identifier(self._text(row, "code"))
            ignored = self._meaning.is_ignored(code, self._text(row, "description"))
            if len(row) == len(self.headers) and (ignored or self._meaning.marks.skips(row)):
                continue
            reason = f"{self._table.called('date')} {self._why_undated(row)}"
            yield BadLine(day.place, number, plain(code), reason, cells_shifted=True)

    def _why_undated(self, row: Row) -> str:
        if cell_of(row, self.date) is cells.UNSAVED:
            return str(cells.UNSAVED.why)
        written = self._text(row, "date")
        return f"cannot be read{quoted(written)}" if written else "is blank"

    def _faulty(self, place: str, line: Line, row: Row, reason: str, *, shifted: bool) -> BadLine:
        # Words without an amount are a remark, such as "Held for Jane Doe".
        is_words = " " in line.code or not line.code
        if shifted or (is_words and not self._non_data.has_amount(row)):
            return BadLine(place, line.row, plain(line.code), reason, cells_shifted=True)
        figures = (line.quantity, getattr(line, self._table.amount_name))
        readable = all(isinstance(figure, int | Decimal) for figure in figures)
        return BadLine(
            place,
            line.row,
            plain(line.code),
            reason,
            description=plain(line.description, 80),
            amount=to_cents(line.amount(self._table.kind)) if readable else None,
        )

    def _questioned(self, line: Line, question: Question, reason: str) -> BadLine:
        return BadLine(
            line.file,
            line.row,
            plain(line.code),
            reason,
            question=question,
            description=plain(line.description, 80),
            amount=to_cents(line.amount(self._table.kind)),
        )

    def _text(self, row: Row, name: str) -> str:
        return text(cell_of(row, self._at.get(name)))
