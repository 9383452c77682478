"""Which files and columns a query needs, found by having SQLite compile it over empty tables."""

import contextlib
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from app.sources.sql.files.column_use import ColumnUse, use_of
from app.sources.sql.files.query_text import QueryText
from app.sources.sql.files.table_file import TableFile
from app.sources.sql.files.values import add_collations
from app.sources.sql.subquery import header_of, quoted_name
from app.sources.tables.layout import Reader

_NO_SUCH_TABLE = re.compile(r"no such table: (?:main\.)?(.+)", re.DOTALL)


@dataclass(frozen=True)
class TablePlan:
    name: str
    # All of the file's columns, and by their positions, those that the query uses.
    columns: list[str]
    used: Mapping[int, ColumnUse]


@dataclass(frozen=True)
class Plan:
    query: QueryText
    tables: list[TablePlan]
    # For each of the query's own columns, the table and column that it passes on unchanged, or
    # None if it is worked out.
    origins: Mapping[str, tuple[str, str] | None]
    # The query's column that is the date.
    date: str | None


def make_plan(query: QueryText, reader: Reader, open_table: Callable[[str], TableFile]) -> Plan:
    """Raises sqlite3.Error if the query is at fault."""
    # A column is declared with a made-up type, which SQLite reports for a view's column that
    # passes it on. That is the one way to learn from Python where a result comes from.
    column_of_type: dict[str, tuple[str, str]] = {}
    files: dict[str, TableFile] = {}
    reads: set[tuple[str | None, str | None]] = set()

    def note(action: int, table: str | None, column: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            reads.add((table, column))
        return sqlite3.SQLITE_OK

    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.set_authorizer(note)
        while table := _missing_table(db, query.select):
            files[table] = open_table(table)
            declared = []
            for column in files[table].columns:
                column_of_type[made_up := f"BLOB_{len(column_of_type)}"] = table, column
                declared.append(f"{quoted_name(column)} {made_up}")
            db.execute(f"CREATE TABLE {quoted_name(table)} ({', '.join(declared)})")
        db.execute(f"CREATE VIEW [/] AS SELECT * FROM (\n{query.select}\n)")
        results = db.execute("PRAGMA table_info([/])").fetchall()
    origins = {name: column_of_type.get(declared) for _, name, declared, *_ in results}

    layout = reader.layout(list(map(header_of, origins)))
    date = None if layout.date is None else list(origins)[layout.date]
    ours = {header: name for name, header in layout.mapping.items()} | {date or "": "date"}
    # A column is known by what it is passed on as, and also by its own header, since it may reach
    # the result through an expression such as trim(SKU). The same header in another file, which is
    # probably joined to it, is treated alike.
    meanings: dict[str, set[str]] = defaultdict(set)
    for result, origin in origins.items():
        if origin and result in ours:
            meanings[origin[1].casefold()].add(ours[result])
    for file in files.values():
        for name, header in reader.layout(file.headers).mapping.items():
            meanings[header.casefold()].add(name)

    # SQLite reports no read of the columns that USING and NATURAL join on.
    named = set(query.names)
    if "natural" in named:
        counts = Counter(column.casefold() for file in files.values() for column in file.columns)
        named |= {column for column, count in counts.items() if count > 1}
    tables = []
    for table, file in files.items():
        used: dict[int, ColumnUse] = {}
        for position, column in enumerate(file.columns):
            # A table needs one column, even if the query only counts its rows.
            is_last_chance = not used and position == len(file.columns) - 1
            if (table, column) in reads or column.casefold() in named or is_last_chance:
                passing = {
                    r: ours.get(r) for r, origin in origins.items() if origin == (table, column)
                }
                used[position] = use_of(column, query, passing, meanings[column.casefold()])
        tables.append(TablePlan(table, file.columns, used))
    return Plan(query, tables, origins, date)


def _missing_table(db: sqlite3.Connection, select: str) -> str | None:
    try:
        db.execute(f"EXPLAIN SELECT * FROM (\n{select}\n)").close()
    except sqlite3.OperationalError as error:
        missing = _NO_SUCH_TABLE.fullmatch(str(error))
        # A table that exists by now was named some other way, as in other.lines or x.*.
        known = "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE"
        if not missing or db.execute(known, [missing[1]]).fetchall():
            raise
        return missing[1]
    return None


def add_indexes(db: sqlite3.Connection, plan: Plan) -> None:
    """Indexes the date and the columns that joins go through, so that one day is quick to fetch.

    Every likely column is indexed in an empty copy of the tables, and SQLite's plan for one day
    then shows which of those indexes are worth their memory.
    """
    if plan.date is None:
        return
    statements: dict[str, str] = {}
    with contextlib.closing(sqlite3.connect(":memory:")) as empty:
        add_collations(empty)
        for (create,) in db.execute("SELECT sql FROM sqlite_master WHERE type = 'table'"):
            empty.execute(create)
        for number, table in enumerate(plan.tables):
            for position in table.used:
                column = table.columns[position]
                is_date = (table.name, column) == plan.origins[plan.date]
                if is_date or _is_varied(db, table.name, column):
                    index = f"index/{number}/{position}/"
                    on = f"{quoted_name(table.name)} ({quoted_name(column)})"
                    statements[index] = f'CREATE INDEX IF NOT EXISTS "{index}" ON {on}'
                    empty.execute(statements[index])
        one_day = f"SELECT * FROM (\n{plan.query.select}\n) q WHERE q.{quoted_name(plan.date)} = 0"
        steps = str(empty.execute(f"EXPLAIN QUERY PLAN {one_day}").fetchall())
    for index, statement in statements.items():
        if index in steps:
            db.execute(statement)


def _is_varied(db: sqlite3.Connection, table: str, column: str) -> bool:
    """An index on a column of few values, such as Void, would lure SQLite from the date's."""
    top = f"SELECT {quoted_name(column)} AS value FROM {quoted_name(table)} LIMIT 1000"
    different, rows = db.execute(f"SELECT count(DISTINCT value), count(*) FROM ({top})").fetchone()
    return bool(different * 30 > rows)
