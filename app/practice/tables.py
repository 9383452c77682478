"""The server's SQLite connection and schema."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from app.practice.contract import LINE_FIELDS

_LINES = f"(day, key, {', '.join(LINE_FIELDS)}, PRIMARY KEY (day, key)) WITHOUT ROWID"

_SCHEMA = f"""
PRAGMA synchronous = OFF;
PRAGMA journal_mode = MEMORY;
CREATE TABLE inbox (id INTEGER PRIMARY KEY, kind TEXT, day TEXT, body BLOB);
CREATE TABLE sales {_LINES};
CREATE TABLE buys {_LINES};
CREATE TABLE dailyClose (id INTEGER PRIMARY KEY, day TEXT NOT NULL UNIQUE, fields TEXT NOT NULL);
CREATE TABLE open_days (day TEXT PRIMARY KEY);
CREATE TABLE boundary (id INTEGER PRIMARY KEY CHECK (id = 1), day TEXT NOT NULL);
CREATE TABLE wanted_days (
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
