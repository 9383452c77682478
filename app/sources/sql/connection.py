"""What SQLite, ODBC and tables of files have in common. Their calls raise ReadError."""

import re
from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from app.core.text import plain
from app.sources.errors import ReadError
from app.sources.formats.sheets import Row

TIMEOUT = 60
# What a problem's title calls the source.
SUBJECT = "The query"

ColumnType = Literal["date", "text", "number"]
Batches = Generator[Sequence[Row], None, None]


class Session(Protocol):
    # The integrator's SELECT.
    select: str
    # SQLite keeps any value in any column, whatever type a driver claims for it.
    is_sqlite: bool
    # Whether each value is forced into its column's claimed type, so that 2.5 may come as 2.
    forces_declared_types: bool
    # Whether it understands LIMIT.
    supports_limit: bool
    quote: str

    def columns(self, sql: str) -> list[tuple[str, ColumnType]]: ...

    def batches(self, sql: str, parameters: Sequence[Any] = ()) -> Batches: ...


class PosDatabase(Protocol):
    def session(self, select: str) -> AbstractContextManager[Session]:
        """What was read in it counts only if it ends without an error."""

    def stamp(self, select: str) -> str:
        """Changes when the data may have."""

    def release(self) -> None:
        """Frees what is held in memory between sessions, without blocking."""


class BusyError(ReadError):
    def __init__(self) -> None:
        super().__init__("found the database busy", "It will be tried again.")


class SlowError(ReadError):
    def __init__(self) -> None:
        super().__init__(
            f"took over {TIMEOUT} seconds", "Simplify it, or add an index on its date column."
        )


def query_error(words: str, code: str, *, about_the_query: bool = False) -> ReadError:
    """A database's words are passed on only if they are about the SQL: others may quote a row."""
    known = re.search(r"(no such (table|column|function)|ambiguous column|near .*syntax).*", words)
    if known or about_the_query:
        said = plain((known[0] if known else words).strip().splitlines()[0]).rstrip(".;")
        return ReadError(f"failed: {said}", "Correct the query.")
    return ReadError(f"failed ({code})", "Run it in the database's own tool to see why.")
