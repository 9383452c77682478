"""The integrator's SELECT, used as a subquery so that the app can ask for some of its rows."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple

from app.sources.errors import MappingError, TooBigError
from app.sources.formats.sheets import Row
from app.sources.sql.connection import Batches, Session

MOST_ROWS = 1_000_000
# SQLite's functions take about this many arguments.
_MOST_PACKED_COLUMNS = 100
# SQLite tells two columns of one name apart as price and price:1.
_DUPLICATE_SUFFIX = re.compile(r":\d+$")
_SELECT = re.compile(r"(\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with)\b", re.IGNORECASE | re.DOTALL)
# Quotations and comments are matched too, and kept, so that a semicolon in one is passed over.
_TERMINATOR = re.compile(
    r"""('[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/)"""
    r"""|(?:;|\n\s*go\b)(?:[\s;]|go\b|--[^\n]*|/\*.*?\*/)*+\Z""",
    re.IGNORECASE | re.DOTALL,
)


def bare_select(query: str) -> str:
    """The query without the semicolon or GO that ended it in a database's own tool."""
    select = _TERMINATOR.sub(r"\1", query).strip()
    if not _SELECT.match(select):
        raise MappingError("is not a SELECT", "The app only reads. Start the query with SELECT.")
    return select


def header_of(column: str) -> str:
    return _DUPLICATE_SUFFIX.sub("", column)


def quoted_name(name: str, quote: str = '"') -> str:
    return f"{quote}{name.replace(quote, quote * 2)}{quote}"


def _as_text(column: str) -> str:
    """In SQLite. Its newer versions cast to 17 digits, which shows the noise in 0.1 + 0.2."""
    real = f"printf('%!.15g', {column})"
    return f"CASE typeof({column}) WHEN 'real' THEN {real} ELSE CAST({column} AS TEXT) END"


class TooManyRowsError(TooBigError):
    def __init__(self) -> None:
        super().__init__(f"it gives over {MOST_ROWS:,} rows for a few days", "Check its joins.")


class Condition(NamedTuple):
    """What follows WHERE."""

    sql: str
    parameters: Sequence[Any] = ()


EVERY_ROW = Condition("1 = 1")


def any_of(conditions: Iterable[Condition]) -> Condition:
    listed = list(conditions)
    sql = " OR ".join(condition.sql for condition in listed) or "1 = 0"
    return Condition(sql, [value for condition in listed for value in condition.parameters])


class Subquery:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.from_clause = f"FROM (\n{session.select}\n) q"
        described = session.columns(f"SELECT * {self.from_clause} WHERE 1 = 0")
        self.headers = [header_of(name) for name, _ in described]
        self.types = [column_type for _, column_type in described]
        # Each column as the outer query calls it.
        self.columns = [f"q.{quoted_name(name, session.quote)}" for name, _ in described]
        self._as_text = ", ".join(map(_as_text, self.columns))
        self._selected = self._as_text if session.forces_declared_types else "q.*"

    def some_rows(self, where: Condition) -> Batches:
        """For a caller that may stop early."""
        sql = f"SELECT {self._selected} {self.from_clause} WHERE {where.sql}"
        return self.session.batches(sql, where.parameters)

    def all_rows(self, where: Condition) -> Batches:
        if not self.session.is_sqlite or len(self.columns) > _MOST_PACKED_COLUMNS:
            yield from self.some_rows(where)
            return
        # The rows come as one JSON value. Fetched singly, each would give up the GIL and have to
        # wait to get it back.
        rows = f"(SELECT * {self.from_clause} WHERE {where.sql} LIMIT {MOST_ROWS + 1}) q"
        sql = f"SELECT json_group_array(json_array({self._as_text})) AS packed FROM {rows}"
        [[(packed,)]] = self.session.batches(sql, where.parameters)
        if len(unpacked := json.loads(packed)) > MOST_ROWS:
            raise TooManyRowsError
        yield unpacked

    def distinct(self, positions: Sequence[int], where: Condition) -> Batches:
        """Rows of just these columns, each different one once."""
        columns = [self.columns[position] for position in positions]
        if self.session.is_sqlite:
            columns = list(map(_as_text, columns))
        sql = f"SELECT DISTINCT {', '.join(columns)} {self.from_clause} WHERE {where.sql}"
        return self.session.batches(sql, where.parameters)

    def first_rows(self, count: int, *, descending_by: int | None = None) -> list[Row]:
        order = "" if descending_by is None else f" ORDER BY {self.columns[descending_by]} DESC"
        limit = f" LIMIT {count}" if self.session.supports_limit else ""
        sql = f"SELECT {self._selected} {self.from_clause}{order}{limit}"
        with closing(self.session.batches(sql)) as batches:
            return list(islice(chain.from_iterable(batches), count))

    def last_rows(self, count: int) -> list[Row]:
        """In the database's own order, which is usually the order in which they were added."""
        [[(total,)]] = self.session.batches(f"SELECT COUNT(*) {self.from_clause}")
        skipped = max(int(total) - count, 0)
        sql = f"SELECT {self._selected} {self.from_clause}"
        if self.session.supports_limit:
            sql, skipped = f"{sql} LIMIT {count} OFFSET {skipped}", 0
        with closing(self.session.batches(sql)) as batches:
            return list(islice(chain.from_iterable(batches), skipped, skipped + count))
