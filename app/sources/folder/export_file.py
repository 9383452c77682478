"""One file, opened: its tables, and which of their rows belong to each day."""

from array import array
from collections.abc import Collection
from dataclasses import replace
from datetime import date

from app.core.readings import Conflict, Sample
from app.core.settings import SourceSettings
from app.core.text import plain
from app.sources.errors import MappingError, NoTableError, OtherTableError, ReadError
from app.sources.folder import file_names, other_sheets
from app.sources.folder.day_from_name import check_no_other_day
from app.sources.folder.listing import File
from app.sources.formats.sheets import HEAD_ROWS, SMALL_FILE, Row
from app.sources.formats.suffixes import open_sheets
from app.sources.tables.cells import is_number
from app.sources.tables.date_column import TimeSpan
from app.sources.tables.dates import ambiguous_date_order, swapped
from app.sources.tables.layout import Part, Reader, Rows
from app.sources.tables.sample import sample_of
from app.sources.tables.table import Table, has_text


class ExportFile:
    def __init__(self, file: File, reader: Reader, settings: SourceSettings) -> None:
        self.file = file
        # Whether its days would be other days under the other date order.
        self.ambiguous_date_order = False
        self.tables = [
            Table.locate(sheet, reader)
            for sheet in open_sheets(file.path, reader.score)
            if has_text(sheet.head) or any(map(has_text, sheet.batches()))
        ]
        self._dates = reader.dates
        self._name_is_trusted = "" in map(settings.columns.get, ("date", "closingDate"))
        self._notes: list[str] = []

    @property
    def days(self) -> frozenset[date]:
        return frozenset(day for table in self.tables for day in table.rows_by_day if day)

    @property
    def times(self) -> dict[date, TimeSpan]:
        times: dict[date, TimeSpan] = {}
        for table in self.tables:
            for day, span in table.times_by_day.items():
                times[day] = span.joined(times.get(day))
        return times

    @property
    def large_table(self) -> Table | None:
        """Its one table, if that stays on disk and is worth an index of where its rows are."""
        return self.tables[0] if len(self.tables) == 1 and self.file.size > SMALL_FILE else None

    @property
    def cells_in_memory(self) -> int:
        return sum(table.sheet.weight for table in self.tables)

    def sample(self) -> Sample:
        if not self.tables:
            return Sample(self.file.name)
        table = max(self.tables, key=lambda t: (not t.layout.fault, len(t.layout.mapping)))
        return sample_of(self.file.name, table.layout, table.first_rows)

    def scan(self) -> None:
        """Finds each day's rows. Raises ReadError unless the whole file can be trusted."""
        unfit: list[tuple[Table, ReadError]] = []
        for table in self.tables:
            try:
                self._scan(table)
            except OtherTableError as error:
                unfit.append((table, error))
            except MappingError as error:
                if len(self.tables) > 1:
                    error.predicate = table.naming_sheet(error)
                raise
        if unfit and len(unfit) == len(self.tables):
            raise unfit[0][1]
        for table, why in unfit:
            if other_sheets.may_be_data(table, self.tables, self._dates):
                raise MappingError(table.naming_sheet(why), why.remedy, why.setting)
            self._note_left_out(table, f"it {why.predicate}")
        if len(self.tables) > 1:
            for table in other_sheets.drop_repeats(self.tables):
                self._note_left_out(table, "another sheet has it all")
            other_sheets.check_no_undated_summary(self.tables)

    def parts(self, day: date, later: Collection[date]) -> list[Part]:
        """What each of its tables has for the day. `later` are the days to be asked for next."""
        parts: list[Part] = []
        for table in self.tables:
            sheet = table.sheet
            dated, undated = (table.rows_by_day.get(key, ()) for key in (day, None))
            if dated or undated:
                # People count a file's rows from 1. A keyed sheet's row 0 is not in the file.
                first = int(not sheet.keyed)
                numbered = zip(undated, sheet.pick(undated), strict=True)
                rows = Rows(
                    self._place(table),
                    table.rows_of(day, later),
                    [first + n for n in dated],
                    [(first + n, row) for n, row in numbered],
                    table.first_rows,
                    sheet.delimiter,
                    self.file.name,
                )
                parts += table.layout.read(rows)
        if self._notes and parts and not isinstance(parts[0], Conflict):
            parts[0] = replace(parts[0], notes=[*parts[0].notes, *self._notes])
        return parts

    def _place(self, table: Table) -> str:
        return f"{self.file.name} {table.label}" if len(self.tables) > 1 else self.file.name

    def _note_left_out(self, table: Table, why: str) -> None:
        self._notes.append(f"{self._place(table)} was left out: {why}.")

    def _scan(self, table: Table) -> None:
        if table.unsupported:
            raise table.unsupported
        if fault := table.layout.fault:
            # Files with the same headers share one layout, so its error is copied, not raised.
            kind = NoTableError if self._is_prose(table) else type(fault)
            raise kind(fault.predicate, fault.remedy, fault.setting)
        if table.layout.date is None:
            self._scan_by_name(table)
        else:
            self._scan_by_column(table, table.layout.date)

    def _scan_by_column(self, table: Table, column: int) -> None:
        table.index_by_date(self._dates)
        days = [day for day in table.rows_by_day if day]
        named = self.file.period and self.file.period.day
        if ambiguous_date_order(days):
            self.ambiguous_date_order = True
            name_is_certain = not file_names.ambiguous_date_order(self.file.name)
            if named and name_is_certain and days == [swapped(named)]:
                raise self._dates.contradiction("a name")
        if None in table.rows_by_day:
            if not days:
                header = plain(table.layout.headers[column], 40)
                raise MappingError(
                    f'has no date that can be read under "{header}"',
                    "Correct the dates, or choose another date column in Settings.",
                )
            if named:
                # The undated rows may be the named day's, so it must not pass for having no data.
                table.rows_by_day.setdefault(named, array("I"))

    def _scan_by_name(self, table: Table) -> None:
        order = self._dates.order
        day = file_names.day_of_sheet(table.sheet.name, self.file.period, order)
        remedy = "Choose its date column in Settings, or put its day in its name, as in 2026-03-04."
        if file_names.contradicts(self.file.name, order):
            raise self._dates.contradiction("a name")
        row_count = 0
        last_row: Row = ()
        for batch in table.sheet.batches():
            row_count += len(batch)
            last_row = next((row for row in reversed(batch) if has_text([row])), last_row)
        if row_count <= HEAD_ROWS and not has_text(table.first_rows):
            return
        if day is None:
            if not table.layout.mapping:
                kind = NoTableError if self._is_prose(table) else OtherTableError
                raise kind("has no date, and no field that is recognized", remedy)
            raise MappingError("has no date column, and no day in its name", remedy)
        if not self._name_is_trusted:
            check_no_other_day(table, day, self._dates)
        self.ambiguous_date_order |= file_names.ambiguous_date_order(self.file.name)
        table.rows_by_day = {day: array("I", range(table.header_row + 1, row_count))}
        if table.layout.itemized and table.layout.is_record(last_row):
            table.last_row_day = day

    def _is_prose(self, table: Table) -> bool:
        """A read-me file, as against a table that does not fit."""
        if self.file.period or self.file.path.suffix.lower() != ".txt" or table.layout.mapping:
            return False
        figures = sum(is_number(cell) for row in table.sheet.head for cell in row)
        return figures < 2
