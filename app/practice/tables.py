"""The server's SQLite connection and schema."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from app.practice.contract import ID_FIELDS

_INT_ID = "{0} INTEGER CHECK ({0} = ({0} | 0) AND {0} BETWEEN -2147483648 AND 2147483647)"
_TEXT_ID = "{0} TEXT CHECK (length({0}) <= 20)"

# The column limits are constraints, so that a good record costs no Python for each field.
# SQLite ranks text above every number, so BETWEEN also refuses what is not numeric.
_LINES = """
CREATE TABLE {table} (
    day TEXT NOT NULL,
    key TEXT NOT NULL CHECK (key <> ''),
    code TEXT NOT NULL CHECK (length(code) <= 20),
    Description TEXT CHECK (length(Description) <= 255),
    quantity INTEGER CHECK (quantity = (quantity | 0) AND quantity BETWEEN -128 AND 127),
    price REAL CHECK (price BETWEEN -99999999.99 AND 99999999.99),
    cost REAL CHECK (cost BETWEEN -99999999.99 AND 99999999.99),
    {ids},
    buyDate TEXT,
    PRIMARY KEY (day, key)
) WITHOUT ROWID;
"""

_SCHEMA = f"""
PRAGMA synchronous = OFF;
PRAGMA journal_mode = MEMORY;
{_LINES.format(table="sales", ids=", ".join(map(_INT_ID.format, ID_FIELDS)))}
{_LINES.format(table="buys", ids=", ".join(map(_TEXT_ID.format, ID_FIELDS)))}
CREATE TABLE dailyClose (id INTEGER PRIMARY KEY, day TEXT NOT NULL UNIQUE, fields TEXT NOT NULL);
CREATE TABLE open_days (day TEXT PRIMARY KEY);
CREATE TABLE boundary (id INTEGER PRIMARY KEY CHECK (id = 1), day TEXT NOT NULL);
CREATE TABLE asks (
    purpose TEXT, day TEXT, types TEXT, status TEXT, detected TEXT, commands INTEGER, request TEXT,
    PRIMARY KEY (purpose, day)
);
"""


class Tables:
    """Usable from any thread, and for as long as anything refers to it."""

    def __init__(self) -> None:
        # With no name, SQLite spills to a scratch file and removes it on closing.
        self._connection = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        self._connection.executescript(_SCHEMA)
        self._lock = threading.RLock()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            yield self._connection

    def run(self, sql: str, *values: object) -> list[Any]:
        with self.transaction() as connection:
            return connection.execute(sql, values).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """All of the rows or none."""
        with self.transaction() as connection:
            connection.executemany(sql, rows)
