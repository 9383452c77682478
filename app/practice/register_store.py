"""The generated store with a register's own exports, which need settings to be read."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from app.practice import register_exports
from app.practice.contract import BUYS, DAILY_CLOSE, SALES
from app.practice.exports import Sections, sections, write_export, write_text
from app.practice.register import TicketLine, ring_up
from app.practice.store import GeneratedStore
from app.practice.trading import Line

_NO_IDS: dict[str, Any] = dict.fromkeys(("dept", "cat", "sub_cat", "size", "brand"))


@dataclass(frozen=True)
class RegisterStore(GeneratedStore):
    """`tickets` is what is exported. `sales`, `buys` and `close` are what should be sent."""

    @classmethod
    def of(cls, store: GeneratedStore) -> "RegisterStore":
        """The same days and items as the plain store's."""
        return cls(**vars(store))

    def tickets(self, day: date) -> list[TicketLine]:
        return ring_up(day, super().sales(day), self._dice("tickets", day))

    def sales(self, day: date) -> list[Line]:
        return [
            line.item._replace(price=line.item.price - line.discount_each, buy_date=None, **_NO_IDS)
            for line in self.tickets(day)
            if line.counts
        ]

    def buys(self, day: date) -> list[Line]:
        return [line._replace(**_NO_IDS) for line in super().buys(day)]

    def close(self, day: date) -> dict[str, Decimal | int]:
        if not (close := super().close(day)):
            return {}
        # Gross sales are before discounts and returns, so they are not the value of the lines.
        sold = [line.item for line in self.tickets(day) if line.counts and line.type == "Sale"]
        close["grossSalesRetail"] = sum(item.quantity * item.price for item in sold)
        return {name: close[name] for name in register_exports.CLOSE_COLUMNS}

    def settings(self, folder: Path) -> Sections:
        """For `write_config`: the sources, with what an integrator would set for these exports."""
        return sections(folder, register_exports.SETTINGS)

    def _write_day(self, folder: Path, day: date) -> None:
        tickets, files = self.tickets(day), register_exports
        write_export(folder, SALES, day, files.SALES_HEADERS, files.sales_rows(tickets))
        write_export(folder, BUYS, day, files.BUYS_HEADERS, files.buys_rows(day, self.buys(day)))
        write_text(folder, DAILY_CLOSE, day, ".txt", files.z_report(day, tickets, self.close(day)))
