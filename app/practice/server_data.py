"""What the practice server holds, as plain reads and writes.

Accepted lines wait in an inbox, as they came, and are upserted in order when their table is next
used. A benchmark thus measures the app, and not this server's inserts.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from app.practice import columns
from app.practice.contract import (
    BUYS,
    DAILY_CLOSE,
    GUIDE_CLOSE_FIELDS,
    LINE_FIELDS,
    TYPES,
    Row,
    cents,
    code_key,
    is_count,
    real_day,
)
from app.practice.tables import Tables

CATCHUP, RESYNC = "catchup", "resync"


class Status(StrEnum):
    DETECTED = "detected"
    COMMANDED = "commanded"
    RESOLVED = "resolved"
    PERSISTENT = "persistent"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True, slots=True)
class WantedDay:
    """A day that the server wants: a gap, or a stale close to send again."""

    day: date
    types: tuple[str, ...]
    status: Status
    detected: date
    commands: int = 0
    request_id: str | None = None


class Totals(NamedTuple):
    """Price and cost are sums of quantity times the unit amount."""

    records: int
    quantity: int
    price: Decimal
    cost: Decimal


class ServerData:
    def __init__(self, extra_close_fields: Iterable[str] = ()) -> None:
        self.close_fields = (*GUIDE_CLOSE_FIELDS, *extra_close_fields)
        self._tables = Tables()

    def rows(self, kind: str, day: date) -> list[Row]:
        """Lines in the order of their codes, or the one close."""
        if kind == DAILY_CLOSE:
            found = self._tables.run("SELECT fields FROM dailyClose WHERE day = ?", str(day))
            return [self._close_row(json.loads(fields)) for (fields,) in found]
        sql = f"SELECT {', '.join(LINE_FIELDS)} FROM {self._table(kind)} WHERE day = ? ORDER BY key"
        return [_line_row(values) for values in self._tables.run(sql, str(day))]

    def days(self, kind: str) -> list[date]:
        return self._days(self._table(kind))

    def count(self, kind: str) -> int:
        return int(self._tables.run(f"SELECT count(*) FROM {self._table(kind)}")[0][0])

    def totals(self, kind: str, day: date | None = None) -> Totals:
        """Of one day's sales or buys, or of every day's."""
        where, values = ("WHERE day = ?", [str(day)]) if day else ("", [])
        sql = f"SELECT quantity, price, cost FROM {self._table(kind)} {where}"
        records, items, prices, costs = 0, 0, Decimal("0.00"), Decimal("0.00")
        with self._tables.transaction() as connection:
            for quantity, price, cost in connection.execute(sql, values):
                records += 1
                if quantity:
                    items += quantity
                    prices += quantity * _money(price or 0)
                    costs += quantity * _money(cost or 0)
        return Totals(records, items, prices, costs)

    @property
    def open_days(self) -> list[date]:
        return self._days("open_days")

    @property
    def boundary(self) -> date | None:
        return next(iter(self._days("boundary")), None)

    def wanted_days(self, purpose: str) -> dict[date, WantedDay]:
        sql = "SELECT * FROM wanted_days WHERE purpose = ? ORDER BY day"
        read = date.fromisoformat
        found = [
            WantedDay(read(day), tuple(types.split()), Status(status), read(detected), *rest)
            for _, day, types, status, detected, *rest in self._tables.run(sql, purpose)
        ]
        return {wanted.day: wanted for wanted in found}

    def gaps(self) -> dict[date, Status]:
        return {day: wanted.status for day, wanted in self.wanted_days(CATCHUP).items()}

    def resyncs(self) -> dict[date, Status]:
        return {day: wanted.status for day, wanted in self.wanted_days(RESYNC).items()}

    def put_lines(self, kind: str, day: date | None, body: bytes) -> None:
        """`body` is a JSON array of records that all fit. Each buy has a day of its own."""
        self._tables.run("INSERT INTO inbox VALUES (NULL, ?, ?, ?)", str(kind), str(day), body)

    def put_close(self, day: date, fields: Mapping[str, Decimal | int | None]) -> int:
        """Replaces the day's whole row, and gives its report ID."""
        kept = {name: str(value) for name, value in fields.items() if value is not None}
        sql = """INSERT INTO dailyClose (day, fields) VALUES (?, ?)
                 ON CONFLICT (day) DO UPDATE SET fields = excluded.fields RETURNING id"""
        return int(self._tables.run(sql, str(day), json.dumps(kept))[0][0])

    def put(self, kind: str, day: date, rows: Sequence[Row]) -> None:
        """Seeds rows of the shape that `rows` gives. A field left out is NULL."""
        if kind == DAILY_CLOSE:
            for row in rows:
                self.put_close(day, row)
            return
        dated = {"buyDate": day} if kind == BUYS else {}
        body = columns.as_json([dated | row for row in rows])
        columns.all_of(kind, body)
        self.put_lines(kind, day, body)

    def delete(self, kind: str, day: date) -> None:
        self._tables.run(f"DELETE FROM {self._table(kind)} WHERE day = ?", str(day))

    def clear(self) -> None:
        for table in ("inbox", *TYPES, "open_days", "boundary", "wanted_days"):
            self._tables.run(f"DELETE FROM {table}")

    def mark_open(self, days: Iterable[date]) -> None:
        """Only a day on which the store is known to have traded can be a gap."""
        self._tables.run_many("REPLACE INTO open_days VALUES (?)", ([str(day)] for day in days))

    def set_boundary(self, day: date) -> int:
        """How many gaps this made unavailable."""
        self._tables.run("REPLACE INTO boundary VALUES (1, ?)", str(day))
        sql = """UPDATE wanted_days SET status = 'unavailable' WHERE purpose = ? AND day < ?
                 AND status NOT IN ('resolved', 'unavailable') RETURNING day"""
        return len(self._tables.run(sql, CATCHUP, str(day)))

    def save_wanted_days(self, purpose: str, wanted: Collection[WantedDay]) -> None:
        rows = (
            (purpose, str(day), " ".join(types), status, str(detected), *rest)
            for day, types, status, detected, *rest in map(astuple, wanted)
        )
        self._tables.run_many("REPLACE INTO wanted_days VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def forget_resync(self, day: date) -> None:
        """What an operator does to have a stale close asked for once more."""
        self._tables.run("DELETE FROM wanted_days WHERE purpose = ? AND day = ?", RESYNC, str(day))

    def _table(self, kind: str) -> str:
        """The name of a type's table, once it is up to date."""
        if kind not in TYPES:
            raise ValueError(f"{kind} is not a data type.")
        upsert = f"REPLACE INTO {kind} VALUES (?, ?{', ?' * len(LINE_FIELDS)})"
        waiting = "SELECT day, body FROM inbox WHERE kind = ? ORDER BY id"
        with self._tables.transaction() as connection:
            for day, body in connection.execute(waiting, [str(kind)]):
                sold = None if kind == BUYS else day
                records = columns.all_of(kind, body)
                connection.executemany(upsert, (_line_values(sold, record) for record in records))
            connection.execute("DELETE FROM inbox WHERE kind = ?", [str(kind)])
        return kind

    def _days(self, table: str) -> list[date]:
        found = self._tables.run(f"SELECT DISTINCT day FROM {table} ORDER BY day")
        return [date.fromisoformat(day) for (day,) in found]

    def _close_row(self, stored: Mapping[str, str]) -> Row:
        row: Row = dict.fromkeys(self.close_fields)
        for name in row.keys() & stored.keys():
            row[name] = int(Decimal(stored[name])) if is_count(name) else Decimal(stored[name])
        return row


def _line_values(sold: str | None, record: Row) -> tuple[object, ...]:
    *fields, bought = map(record.get, LINE_FIELDS)
    bought = bought and str(bought)
    return sold or bought, code_key(record["code"]), *fields, bought


@lru_cache(maxsize=16384)
def _money(amount: float) -> Decimal:
    """An amount of ten digits survives a float: its shortest form is the one that was sent."""
    return cents(Decimal(repr(amount)))


def _line_row(values: Sequence[Any]) -> Row:
    row = dict(zip(LINE_FIELDS, values, strict=True))
    for name in ("price", "cost"):
        if row[name] is not None:
            row[name] = _money(row[name])
    row["buyDate"] = real_day(row["buyDate"])
    return row
