"""A generated resale store. Each day is made when asked for, so a year takes no memory."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from app.practice import trading
from app.practice.contract import BUYS, DAILY_CLOSE, SALES, TYPES, Row
from app.practice.expected import compare, line_rows
from app.practice.exports import FOLDERS, LINE_HEADERS, TIMEZONE, write_config, write_export
from app.practice.server_data import ServerData
from app.practice.trading import Line

__all__ = ["TIMEZONE", "GeneratedStore", "Line", "generate_store", "write_config"]


@dataclass(frozen=True)
class GeneratedStore:
    open_days: list[date]
    sales_per_day: int
    buys_per_day: int
    random_seed: int
    exact: bool
    repeats: bool

    def sales(self, day: date) -> list[Line]:
        return self._lines(SALES, day, self.sales_per_day)

    def buys(self, day: date) -> list[Line]:
        return self._lines(BUYS, day, self.buys_per_day)

    def close(self, day: date) -> dict[str, Decimal | int]:
        """Empty for a day on which the store was shut."""
        return self._close(day, self.sales(day), self.buys(day)) if day in self.open_days else {}

    def write_csv(self, folder: Path, days: Iterable[date] | None = None) -> None:
        for name in FOLDERS.values():
            (folder / name).mkdir(parents=True, exist_ok=True)
        for day in self.open_days if days is None else set(days).intersection(self.open_days):
            self._write_day(folder, day)

    def expected(self, kind: str, day: date) -> list[Row]:
        """What `ServerData.rows` should give once the day has been sent."""
        if kind == DAILY_CLOSE:
            return [close] if (close := self.close(day)) else []
        return line_rows(kind, {SALES: self.sales, BUYS: self.buys}[kind](day))

    def seed(
        self,
        db: ServerData,
        days: Iterable[date] | None = None,
        types: Collection[str] | None = None,
    ) -> None:
        """As if another program had sent these days. The server also learns all the open days."""
        db.mark_open(self.open_days)
        for day in self.open_days if days is None else days:
            for kind in TYPES if types is None else types:
                db.put(kind, day, self.expected(kind, day))

    def differences(
        self,
        db: ServerData,
        days: Iterable[date] | None = None,
        types: Collection[str] | None = None,
    ) -> list[str]:
        """Missing, wrong and invented rows; by default for every day that either side has."""
        chosen = None if days is None else set(days)
        return [
            f"{kind} {day}: {difference}"
            for kind in (TYPES if types is None else types)
            for day in sorted({*self.open_days, *db.days(kind)} if chosen is None else chosen)
            for difference in compare(self.expected(kind, day), db.rows(kind, day))
        ]

    def _write_day(self, folder: Path, day: date) -> None:
        sales, buys, text = self.sales(day), self.buys(day), str(day)
        close = self._close(day, sales, buys)
        write_export(folder, SALES, day, [*LINE_HEADERS, "buyDate"], ((text, *s) for s in sales))
        write_export(folder, BUYS, day, LINE_HEADERS, ((text, *buy[:-1]) for buy in buys))
        write_export(folder, DAILY_CLOSE, day, ["closingDate", *close], [(text, *close.values())])

    def _dice(self, kind: str, day: date) -> Random:
        return Random(f"{self.random_seed} {kind} {day}")

    def _lines(self, kind: str, day: date, usual: int) -> list[Line]:
        if day not in self.open_days or not usual:
            return []
        dice = self._dice(kind, day)
        count = usual if self.exact else max(1, round(usual * trading.busyness(day, dice)))
        return trading.lines(day, count, kind == SALES, self.repeats, dice)

    def _close(self, day: date, sales: list[Line], buys: list[Line]) -> dict[str, Decimal | int]:
        return trading.close(sales, buys, self._dice(DAILY_CLOSE, day))


def generate_store(
    last_day: date,
    *,
    days: int = 365,
    sales_per_day: int = 24,
    buys_per_day: int = 12,
    seed: int = 0,
    closed_days: bool = True,
    repeats: bool | None = None,
) -> GeneratedStore:
    """A store that traded for `days` calendar days, up to and including `last_day`.

    With `closed_days=False` it opens every day and has exactly the given numbers of lines. Each
    then has a code of its own, and so is one record, unless `repeats` is set.
    """
    span = [last_day - timedelta(n) for n in reversed(range(days))]
    open_days = [day for day in span if not (closed_days and trading.is_holiday(day))]
    repeats = closed_days if repeats is None else repeats
    return GeneratedStore(open_days, sales_per_day, buys_per_day, seed, not closed_days, repeats)
