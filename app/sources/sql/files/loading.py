"""Copies a file's rows into its table, or just those that have changed."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from app.sources.sql.files.plan import TablePlan
from app.sources.sql.files.table_file import (
    Batch,
    TableFile,
    rows_of_block,
)
from app.sources.sql.files.values import ColumnValues, ValueType
from app.sources.sql.subquery import quoted_name
from app.sources.tables.dates import Dates


@dataclass(frozen=True)
class LoadedTable:
    """What a table in memory was loaded from."""

    stamp: str
    # The type of each column that is used.
    types: Sequence[ValueType]
    # Empty unless the file is edited in place.
    block_sums: Sequence[int]


class TableLoader:
    def __init__(
        self, db: sqlite3.Connection, table: TablePlan, file: TableFile, dates: Dates
    ) -> None:
        self._db = db
        self._table = table
        self._file = file
        self._dates = dates
        self._name = quoted_name(table.name)
        self._columns = [table.columns[position] for position in table.used]
        self._uses = list(table.used.values())
        self._types = [
            ValueType.LOGICAL if position in file.logical_columns else ValueType.BLANK
            for position in table.used
        ]

    def load(self, before: LoadedTable | None) -> LoadedTable:
        # The sums are taken before the rows are read. If the POS writes in between, they differ
        # from the next ones, and the block is read again.
        sums = self._file.block_sums()
        if not (before and before.block_sums and sums and self._update(before, sums)):
            # A column's type is known only once all of it has been seen. Nearly always the first
            # batch settles it, so starting over when a type changes costs less than two passes.
            self._create()
            while not self._insert(self._file.batches(list(self._table.used))):
                self._create()
        return LoadedTable(self._file.file.stamp, self._types, sums)

    def _update(self, before: LoadedTable, sums: Sequence[int]) -> bool:
        self._types = list(map(ValueType.joined, self._types, before.types))
        if self._types != list(before.types):
            return False
        pairs = enumerate(zip_longest(before.block_sums, sums))
        changed = [block for block, (old, new) in pairs if old != new]
        for rows in map(rows_of_block, changed):
            where = "WHERE _rowid_ >= ? AND _rowid_ < ?"
            self._db.execute(f"DELETE FROM {self._name} {where}", (rows.start, rows.stop))
        return self._insert(self._file.block(block, list(self._table.used)) for block in changed)

    def _create(self) -> None:
        declared = (
            f"{quoted_name(column)} {value_type.declaration(use)}"
            for column, value_type, use in zip(self._columns, self._types, self._uses, strict=True)
        )
        self._db.execute(f"DROP TABLE IF EXISTS {self._name}")
        self._db.execute(f"CREATE TABLE {self._name} ({', '.join(declared)})")

    def _insert(self, batches: Iterable[Batch]) -> bool:
        """Stops and returns False on changing a column's type."""
        for batch in batches:
            if not batch.numbers:
                continue
            columns = list(map(ColumnValues, self._columns, self._uses, batch.columns))
            before = self._types
            self._types = [old.joined(new.type) for old, new in zip(before, columns, strict=True)]
            if self._types != before:
                return False
            stored = [
                column.stored(value_type, self._dates, uses_point=self._file.uses_point)
                for column, value_type in zip(columns, self._types, strict=True)
            ]
            self._write([batch.numbers, *stored])
        return True

    def _write(self, columns: list[list[Any]]) -> None:
        """Many rows go in one statement: `executemany` would give up the GIL for each row."""
        names = ", ".join(["_rowid_", *map(quoted_name, self._columns)])
        row = f"({', '.join('?' * len(columns))})"
        most_rows = self._db.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // len(columns)
        rows = zip(*columns, strict=True)
        while some := list(islice(rows, most_rows)):
            sql = f"INSERT INTO {self._name} ({names}) VALUES {', '.join([row] * len(some))}"
            self._db.execute(sql, list(chain.from_iterable(some)))
