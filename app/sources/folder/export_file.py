"""One file, opened: its tables, and which of their rows belong to each day."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from app.core.errors import Setting
from app.core.readings import Conflict, Sample
from app.core.settings import SourceSettings
from app.core.text import plain
from app.sources.errors import MappingError, NoTableError, OtherTableError, ReadError
from app.sources.folder import file_names
from app.sources.folder.listing import File
from app.sources.formats.sheets import HEAD_ROWS, Row, Sheet, cell_of, column_of
from app.sources.formats.suffixes import open_sheets
from app.sources.tables.cells import is_number, text
from app.sources.tables.dates import ambiguous_date_order, swapped
from app.sources.tables.layout import Layout, Part, Reader, Rows
from app.sources.tables.table import Places, Table

SAMPLE_ROWS = 8
# Past this many, more rows without a date tell a person nothing new.
MOST_UNDATED = 1000


def sample_of(file: str, layout: Layout, rows: Sequence[Row]) -> Sample:
    width = range(len(layout.headers))
    shown = [[text(cell_of(row, n)) for n in width] for row in rows if any(map(text, row))]
    problem = layout.fault.problem(file, file or None) if layout.fault else None
    return Sample(file, list(layout.headers), shown[-SAMPLE_ROWS:], layout.mapping, problem)


def _has_text(rows: Sequence[Row]) -> bool:
    return any(text(cell) for row in rows for cell in row)


def _table_of(found: Sheet, reader: Reader) -> Table:
    sheet, header, titles, unsupported = reader.locate(found)
    layout = reader.layout(sheet.head[header] if sheet.head else ())
    return Table(sheet, header, layout, titles, unsupported)


class ExportFile:
    def __init__(self, file: File, reader: Reader, settings: SourceSettings) -> None:
        self.file = file
        self.ambiguous_date_order = False
        self.tables: list[Table] = []
        self._reader = reader
        self._dateless = "" in (settings.columns.get("date"), settings.columns.get("closingDate"))
        self._notes: list[str] = []
        for found in open_sheets(file.path, reader.score):
            if _has_text(found.head) or any(map(_has_text, found.batches())):
                self.tables.append(_table_of(found, reader))

    @property
    def days(self) -> frozenset[date]:
        return frozenset(day for table in self.tables for day in table.places if day)

    @property
    def weight(self) -> int:
        return sum(table.sheet.weight for table in self.tables)

    def sample(self) -> Sample:
        if not self.tables:
            return Sample(self.file.name)
        table = max(self.tables, key=lambda t: (not t.layout.fault, len(t.layout.mapping)))
        return sample_of(self.file.name, table.layout, table.top)

    def scan(self) -> None:
        """Finds each day's rows. Raises ReadError unless the whole file can be trusted."""
        others: list[tuple[Table, ReadError]] = []
        for table in self.tables:
            try:
                self._scan(table)
            except OtherTableError as error:
                others.append((table, error))
            except MappingError as error:
                if len(self.tables) > 1:
                    error.predicate = table.blame(error)
                raise
        if others and len(others) == len(self.tables):
            raise others[0][1]
        for table, why in others:
            if self._may_be_lines(table):
                raise MappingError(table.blame(why), why.remedy, why.setting)
        self._notes = [f"{self._place(t)} was left out: it {why.predicate}." for t, why in others]
        if len(self.tables) > 1:
            self._drop_repeats()

    def parts(self, day: date, later: Collection[date]) -> list[Part]:
        """`later` are the other days that will be asked for."""
        parts: list[Part] = []
        for table in self.tables:
            sheet, rows = table.sheet, table.places.get(day, ())
            undated = table.places.get(None, ())
            if rows or undated:
                shift = int(not sheet.keyed)
                numbered = zip(undated, sheet.pick(undated), strict=True)
                parts += table.layout.read(
                    Rows(
                        self._place(table),
                        table.pick(day, later),
                        [row + shift for row in rows],
                        [(n + shift, row) for n, row in numbered],
                        table.top,
                        sheet.delimiter,
                        self.file.name,
                    )
                )
        if self._notes and parts and not isinstance(parts[0], Conflict):
            parts[0] = replace(parts[0], notes=[*parts[0].notes, *self._notes])
        return parts

    def _place(self, table: Table) -> str:
        several = len(self.tables) > 1
        return self.file.name + (f" (sheet {plain(table.sheet.name, 40)})" if several else "")

    def _drop_repeats(self) -> None:
        """Sheets add up, so a line that is on two of them must not count twice."""
        for table in reversed(self.tables):
            if any(other is not table and table.repeats(other) for other in self.tables):
                table.places = {}
                self._notes.append(f"{self._place(table)} was left out: another sheet has it all.")
        dated = {day for t in self.tables if t.layout.date is not None for day in t.places}
        for table in self.tables:
            layout = table.layout
            if layout.date is None and layout.itemized and dated & table.places.keys():
                why = ReadError("has no date column, so it may be a summary of the other sheets")
                raise MappingError(table.blame(why), "Delete it, or give it a date column.")

    def _scan(self, table: Table) -> None:
        layout, dates = table.layout, self._reader.dates
        if table.misshape:
            raise table.misshape
        if layout.fault:
            if self._is_prose(table):
                raise NoTableError(
                    layout.fault.predicate, layout.fault.remedy, layout.fault.setting
                )
            raise type(layout.fault)(
                layout.fault.predicate, layout.fault.remedy, layout.fault.setting
            )
        if layout.date is None:
            self._scan_by_name(table)
            return
        places: Places = defaultdict(partial(array, "I"))
        first = 0
        for batch in table.sheet.batches():
            skipped = max(table.header + 1 - first, 0)
            rows, start = batch[skipped:] if skipped else batch, first + skipped
            first += len(batch)
            days = dates.column(column_of(rows, layout.date))
            if days and days[0] and days.count(days[0]) == len(days):
                places[days[0]].extend(range(start, first))
                continue
            for number, day in enumerate(days, start):
                if day or (
                    layout.is_record(rows[number - start]) and len(places[day]) < MOST_UNDATED
                ):
                    places[day].append(number)
        table.places = dict(places)
        if None in places:
            table.drop_totals()
        places = table.places
        found = [day for day in places if day]
        named = self.file.period and self.file.period.day
        if ambiguous_date_order(found):
            self.ambiguous_date_order = True
            if (
                named
                and not file_names.ambiguous_date_order(self.file.name)
                and found == [swapped(named)]
            ):
                raise dates.contradiction("a name")
        if None in places and not found:
            raise MappingError(
                f'has no date that can be read under "{plain(layout.headers[layout.date], 40)}"',
                "Correct the dates, or choose another date column in Settings.",
            )
        if None in places and named:
            table.places.setdefault(named, array("I"))

    def _scan_by_name(self, table: Table) -> None:
        dates = self._reader.dates
        day = file_names.day_of_sheet(table.sheet.name, self.file.period, dates.order)
        remedy = "Choose its date column in Settings, or put its day in its name, as in 2026-03-04."
        if file_names.contradicts(self.file.name, dates.order):
            raise dates.contradiction("a name")
        count = sum(map(len, table.sheet.batches()))
        if count <= HEAD_ROWS and not _has_text(table.top):
            return
        if day is None:
            if not table.layout.mapping:
                kind = NoTableError if self._is_prose(table) else OtherTableError
                raise kind("has no date, and no field that is recognised", remedy)
            raise MappingError("has no date column, and no day in its name", remedy)
        self._check_no_other_dates(table, day)
        self.ambiguous_date_order |= file_names.ambiguous_date_order(self.file.name)
        table.places = {day: array("I", range(table.header + 1, count))}

    def _check_no_other_dates(self, table: Table, day: date) -> None:
        """A date column under an unknown header would put many days' lines on the name's day."""
        mapping = table.layout.mapping
        others: set[date | None] = set()
        if not self._dateless:
            if day not in (titled := table.titled(self._reader.dates)):
                others.update(titled)
            if table.layout.itemized:
                others.update(table.headings(self._reader.dates))
        if others - {day, None}:
            raise MappingError(
                "has a title or heading with another day than the one in its name",
                'Export it with a date on each line, or set date = "" under its columns '
                "to go by the name.",
                Setting.DATE_COLUMN,
            )
        for header, days in () if self._dateless else table.date_columns(self._reader.dates):
            # A close's lone other date is usually when it was printed.
            telling = len(set(days)) > 1 or table.layout.itemized
            if telling and set(days) != {day} and header not in mapping.values():
                raise MappingError(
                    f'has dates under "{plain(header, 40)}" that are not the day in its name',
                    'Choose its date column in Settings, or set date = "" under its columns '
                    "to go by the name.",
                    Setting.DATE_COLUMN,
                )

    def _may_be_lines(self, table: Table) -> bool:
        """Whether a sheet that does not fit is more than a summary of the days in the others."""
        if any(t.places and table.continues(t, self._reader.dates) for t in self.tables):
            return True
        wide = len(table.layout.headers) > 3
        return any(
            not self.days.issuperset(days) and (wide or len(set(days)) < len(days))
            for _, days in table.date_columns(self._reader.dates)
        )

    def _is_prose(self, table: Table) -> bool:
        """A read-me file, as against a table that does not fit."""
        if self.file.period or self.file.path.suffix.lower() != ".txt" or table.layout.mapping:
            return False
        figures = sum(is_number(cell) for row in table.sheet.head for cell in row)
        return figures < 2
