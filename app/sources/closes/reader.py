"""Daily closes: a table with a row for each day, or one day's names and values."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import Any

from app.core.errors import Cause, Problem, Setting
from app.core.readings import KNOWN_CLOSE_FIELDS, Close, Conflict, NoData, Reading
from app.core.settings import CloseSettings
from app.core.text import count, plain, some
from app.sources.closes.total_rows import total_rows
from app.sources.closes.unsupported_layouts import unsupported_layout
from app.sources.errors import MOVE_OUT, MappingError, OtherTableError, ReorderedError, TooBigError
from app.sources.formats.sheets import Grid, Row, Sheet, cell_of, ends_blank
from app.sources.tables import cells
from app.sources.tables.cells import (
    UNSAVED,
    Bad,
    Memo,
    Unsure,
    is_footer,
    is_number,
    is_total,
    names_a_total,
    text,
)
from app.sources.tables.dates import Dates
from app.sources.tables.headers import columns_named, header_key
from app.sources.tables.layout import Located, Part, Rows
from app.sources.tables.unsupported_layouts import fixed_width

MOST_FIELDS = 2000
_DATES = (("closingdate",), ("date", "closedate", "businessdate", "businessday"), ("day",))
_DATE_SETTINGS = ("closingDate", "date")
# What parts a name from its value, surest first. A colon between digits is usually a time's.
_JOINTS = [re.compile(joint) for joint in ("=", r"(?<!\d):|:(?!\d)", r"\.{2,}| {2,}", ":")]
_SPACED = re.compile(r"(.*[^\W\d]\S*) ([-($]*\d[\d,]*[.,]\d\d[-)]?)")
_THOUSANDS = re.compile(r"[-($]*\d{1,3}(,\d{3})+\.\d\d[-)]?")
_NO_VALUE = re.compile(r"\W*(n/?a|null|none|nan)?\W*", re.IGNORECASE)
_BESIDE = re.compile(r"(?<=[\d)]) {2,}(?=[A-Za-z][A-Za-z ]{0,60}[:=])")
_FIGURE = re.compile(r"\W*\d|\w+ \d\d?$")
_MATCH = "Choose it in Settings, or under [daily_close.columns]."


class CloseReader:
    any_suffix = True
    files_add_up = False

    def __init__(self, settings: CloseSettings, dates: Dates) -> None:
        self.dates = dates
        self.numbers = Memo(cells.number)
        self.known = {
            header_key(name): name for name in (*settings.known_fields, *KNOWN_CLOSE_FIELDS)
        }
        columns = dict(settings.columns)
        chosen = [columns.pop(name) for name in _DATE_SETTINGS if name in columns]
        self.date_header = chosen[0] if chosen else None
        self.renamed = {
            self.known.get(header_key(ours), ours): theirs for ours, theirs in columns.items()
        }
        self._date_names = {*chain(*_DATES), *map(header_key, chosen)} - {""}
        self._names = {*self.known, *self._date_names, *map(header_key, columns.values())} - {""}
        self._layout = lru_cache(maxsize=16)(lambda headers: CloseLayout(self, headers))

    def score(self, row: Row) -> int:
        return sum(isinstance(cell, str) and header_key(cell) in self._names for cell in row)

    def layout(self, headers: Row) -> "CloseLayout":
        return self._layout(tuple(map(text, headers)))

    def locate(self, sheet: Sheet) -> Located:
        table, header = self._as_table(sheet)
        layout = self.layout(table.head[header] if table.head else ())
        paired = table is not sheet
        titles = table.head[:header]
        fields = tuple(map(header_key, layout.mapping.values()))
        if paired and layout.date is None and fields:
            titles = list(
                takewhile(
                    lambda row: not header_key(cell_of(row, 0)).startswith(fields), sheet.head
                )
            )
        unsupported = fixed_width(sheet, self) if paired or layout.fault else None
        wide = [row for row in sheet.head if len(row) > 2]
        # A table with a known field among its headers has a close on each row.
        if not unsupported and wide and (paired or not layout.mapping.keys() - {"closingDate"}):
            values = table.head[1] if paired and len(table.head) > 1 else ()
            unsupported = unsupported_layout(wide, self, layout, values)
        return Located(table, header, titles, unsupported)

    def _as_table(self, sheet: Sheet) -> tuple[Sheet, int]:
        if sheet.keyed and not self._is_pairs(sheet):
            return sheet, 0
        filled = [(n, row) for n, row in enumerate(sheet.head) if any(map(text, row))]
        for (number, row), (_, below) in zip(filled, [*filled[1:], (0, [])], strict=False):
            if len(row) > 1 and self._is_header(row, below):
                return sheet, number
        rows = list(islice(chain.from_iterable(sheet.batches()), MOST_FIELDS + 1))
        if len(rows) > MOST_FIELDS:
            raise TooBigError(f"it has no row of headers, and over {MOST_FIELDS:,} rows")
        if sheet.delimiter == ",":
            rows = _rejoined(rows)
        rows = [part for row in rows for part in _apart(row, sheet.delimiter)]
        pairs = [pair for row in rows if (pair := _pair(row, sheet.delimiter))]
        # A page's heading may give the date again.
        table = list(zip(*dict.fromkeys(pairs), strict=True))
        return Grid(table, sheet.name, delimiter=sheet.delimiter, keyed=True), 0

    def merge(self, files: Mapping[str, list[Part]]) -> Reading:
        parts = [part for name in sorted(files, key=lambda n: (len(n), n)) for part in files[name]]
        for part in parts:
            if isinstance(part, Conflict):
                return part
        closes = [part for part in parts if isinstance(part, Close)]
        closes = [close for close in closes if close.fields] or closes
        for other in closes[1:]:
            if other.fields != closes[0].fields:
                where = " and ".join(dict.fromkeys([closes[0].place, other.place]))
                title = f"This day has two different closes, in {where}."
                remedy = "Remove the one that is wrong."
                if other.place == closes[0].place:
                    remedy += " If each row is one field, export two columns: name and value."
                return Conflict(Problem(Cause.CONFLICT, title, remedy, other.file or None))
        return closes[0] if closes else NoData()

    def release(self) -> None:
        self.dates.clear()
        self.numbers.clear()

    def _is_pairs(self, sheet: Sheet) -> bool:
        return len(sheet.head[0]) == 2 and self.score([row[0] for row in sheet.head[1:] if row]) > 0

    def _is_header(self, row: Row, below: Row) -> bool:
        names = [name for name in map(text, row) if name]
        if len(names) < 2 or any(is_number(n) or "=" in n or self.dates.is_date(n) for n in names):
            return False
        if self.score(row) > 1:
            return True
        if sum(isinstance(self.numbers[cell], Decimal | Unsure) for cell in below) > 1:
            return len(names) > 2 or is_number(below[0])
        return any(
            (header_key(cell) in self._date_names or n == 0)
            and self.dates.is_date(cell_of(below, n))
            for n, cell in enumerate(row)
        ) and any(map(is_number, below))


def _pair(row: Row, delimiter: str) -> tuple[str, Any] | None:
    filled = [cell for cell in row if text(cell) or cell is UNSAVED]
    if not filled or (name := text(filled[0])).startswith(("#", ";", "//")):
        return None
    rest = list(map(text, filled[1:]))
    halves = next((joint.split(name, 1) for joint in _JOINTS if joint.search(name)), [name, ""])
    start = halves[1].strip()
    value: Any
    if start and (not rest or "=" in name or _FIGURE.match(start)):
        # The value was split wherever it held the delimiter, as 1,138.00 does.
        name, value = halves[0].rstrip(". "), (delimiter or " ").join([start, *rest]).strip('"')
    elif not rest and (spaced := _SPACED.fullmatch(name)):
        name, value = spaced.groups()
    elif len(rest) > 1:
        whole = delimiter.join(rest)
        name, value = name.rstrip("=: "), whole if _THOUSANDS.fullmatch(whole) else " / ".join(rest)
    elif rest:
        name, value = name.rstrip("=: "), filled[1]
    else:
        return None
    return (name, value) if re.search(r"[^\W\d]", name) else None


def _apart(row: Row, delimiter: str) -> list[Row]:
    """A printed report sets names and values side by side: "Date: 3/4/26   Time: 21:05"."""
    parts = _BESIDE.split(delimiter.join(row)) if delimiter else []
    if len(parts) < 2 or not re.search("[:=]", parts[0]):
        return [row]
    return [[part] for part in parts]


def _rejoined(rows: list[Row]) -> list[Row]:
    """Where a space parts names from amounts, the comma of "Gross 1,138.00" parts nothing."""
    if not any(len(row) == 1 and _SPACED.fullmatch(text(row[0])) for row in rows):
        return rows
    lines = [",".join(row).strip() for row in rows]
    return [
        [line] if _SPACED.fullmatch(line) else row for line, row in zip(lines, rows, strict=True)
    ]


class CloseLayout:
    itemized = False

    def __init__(self, reader: CloseReader, headers: Sequence[str]) -> None:
        self._reader = reader
        self.headers = headers
        self.fault: MappingError | None = None
        dates = self._dates()
        self.date = dates[0] if len(dates) == 1 else None

        self._recognised: list[tuple[str, int]] = []
        for ours, theirs in reader.renamed.items():
            self._recognised += [(ours, n) for n in columns_named(headers, theirs) if theirs]
        taken = {*dates, *(n for _, n in self._recognised)}
        spoken_for = {"", "closingdate", *map(header_key, reader.renamed)}
        self._fields = list(self._recognised)
        for n, header in enumerate(headers):
            if n not in taken and header_key(header) not in spoken_for:
                self._fields.append((reader.known.get(header_key(header), header), n))
                if header_key(header) in reader.known:
                    self._recognised.append(self._fields[-1])
        self._sources = {ours: headers[n] for ours, n in self._recognised}
        dated = {} if self.date is None else {"closingDate": headers[self.date]}
        self.mapping: Mapping[str, str] = dated | self._sources

    def _dates(self) -> list[int]:
        if (chosen := self._reader.date_header) is not None:
            found = columns_named(self.headers, chosen) if chosen else []
            if chosen and not found:
                self.fault = MappingError(
                    f'has no field "{plain(chosen)}"', _MATCH, Setting.DATE_COLUMN
                )
        else:
            ranked = (
                [n for n, h in enumerate(self.headers) if header_key(h) in names]
                for names in _DATES
            )
            found = next(filter(None, ranked), [])
        if len(found) > 1:
            names = some([self.headers[n] for n in found])
            self.fault = MappingError(
                f"has more than one closing date: {names}", _MATCH, Setting.DATE_COLUMN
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
            rows,
            undated,
            date_column=self.date,
            columns=[n for n in range(len(self.headers)) if n != self.date],
            recognized={n for _, n in self._recognised},
        )

    def is_record(self, row: Row) -> bool:
        if cell_of(row, self.date) is UNSAVED:
            return not any(map(is_total, row))
        again = self._reader.layout(row) if self._reader.score(row) > 1 else self
        if again.date is not None and (again.date, again._fields) != (self.date, self._fields):
            raise ReorderedError
        written = text(cell_of(row, self.date))
        figures = [cell for _, n in self._fields if is_number(cell := cell_of(row, n))]
        if re.search(r"\d", written):
            return bool(figures) and not names_a_total(written)
        labelled = any(names_a_total(text(cell)) for cell in row) or is_footer(row)
        return not labelled and any(map(cells.number, figures))

    def read(self, day: Rows) -> list[Part]:
        for number, _ in day.undated:
            title = f"{day.place}, row {number}: the closing date is blank or cannot be read."
            return [Conflict(Problem(Cause.BAD_LINES, title, "Correct that date.", day.file))]
        return [part for row in day.rows if (part := self._close(day, row))]

    def _close(self, day: Rows, row: Row) -> Part | None:
        def held(why: str) -> Conflict:
            return Conflict(
                Problem(Cause.CONFLICT, f"{day.place}: {why}.", "Correct it.", day.file)
            )

        if self.date is None and (any(map(is_total, row)) or self._reader.score(row) > 1):
            return None
        if len(day.head) > 1 and is_footer(row) and not any(map(is_number, row)):
            return None
        width = len(self.headers)
        extra = row[width:]
        if extra and (any(map(text, extra)) or ends_blank(day.head, width, self.is_record)):
            return held("the day's row has more cells than there are headers")
        fields: dict[str, Decimal] = {}
        worded, twice, remarks = [], [], 0
        for name, place in self._fields:
            value = self._reader.numbers[cell_of(row, place)]
            if isinstance(value, Unsure):
                written = chain(row, *day.head)
                point = cells.uses_point(written, semicolons=day.delimiter == ";")
                if isinstance(value := cells.settle(value, point), Bad):
                    return held(f"{plain(name, 40)} {value.why}")
            if value is UNSAVED:
                return held(f"{plain(name, 40)} {UNSAVED.why}")
            if isinstance(value, Bad):
                # What stands before free text may be a person's name, as in "Jane Doe: called".
                if name in self._sources or _NO_VALUE.fullmatch(text(cell_of(row, place))):
                    worded.append(name)
                else:
                    remarks += 1
            elif value is not None and fields.setdefault(name, value) != value:
                if name in self._sources:
                    return held(f"{plain(name, 40)} is there twice, with different values")
                twice.append(name)
        # In a table of days, a row without figures is a day on which the store was shut.
        alone = len(day.head) == 1 and bool(worded or remarks or not self._fields)
        if not (fields or alone or self._sources.keys() & worded):
            return None
        notes = [
            f"Left out, {why}: {some(list(dict.fromkeys(names)))}."
            for why, names in (("not being numbers", worded), ("being there twice", twice))
            if names
        ]
        if remarks:
            notes.append(f"Left out, being text: {count(remarks, 'field')}.")
        kept = {name: value for name, value in fields.items() if name not in twice}
        return Close(kept, self._sources, day.file or "", notes, place=day.place)
