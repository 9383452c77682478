"""The files that a register writes, and the settings that read them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from app.practice.contract import BUYS, DAILY_CLOSE, SALES
from app.practice.register import TicketLine
from app.practice.trading import Line

SALES_HEADERS = (
    *("Ticket #", "Date/Time", "Register", "Type", "SKU", "Description"),
    *("Qty", "Price", "Discount", "Tax", "Line Total", "Cost"),
)
BUYS_HEADERS = ("Buy #", "Date", "SKU", "Description", "Qty", "Offer", "Retail")
_ITEMS_TO_A_BUY = 4
_REPORT_WIDTH = 42

# The server's name for a figure -> the Z report's.
CLOSE_COLUMNS = {
    "grossSalesRetail": "Gross Sales",
    "grossSalesCost": "Cost of Goods",
    "grossSalesNumber": "Items Sold",
    "buyPaidCash": "BUYS / Cash",
    "buyPaidDigital": "BUYS / Digital",
    "buyPaidGiftCard": "BUYS / Gift Card",
    "paidOutGiftCard": "Gift Card Paid Out",
    "cashExpected": "Expected Cash",
    "cashActual": "Counted Cash",
    "cashVariance": "Over/Short",
}
SETTINGS: Mapping[str, Mapping[str, Any]] = {
    SALES: {
        "no_code": "skip",
        "check_against": "Net Sales",
        "columns": {"discount": "Discount"},
        "marks": {"Type": {"Sale": "count", "Return": "return", "Void": "skip"}},
    },
    BUYS: {"check_against": "BUYS / Total", "columns": {"cost": "Offer"}},
    DAILY_CLOSE: {"columns": CLOSE_COLUMNS},
}


def sales_rows(lines: Sequence[TicketLine]) -> Iterator[Sequence[object]]:
    for line in lines:
        item, rung_at = line.item, f"{line.rung_at:%m/%d/%Y %I:%M %p}"
        amounts = item.price, line.discount, line.tax, line.paid + line.tax
        described = line.type, item.code, item.description, item.quantity
        yield line.ticket, rung_at, line.register, *described, *amounts, item.cost or ""


def buys_rows(day: date, buys: Sequence[Line]) -> Iterator[Sequence[object]]:
    for n, item in enumerate(buys):
        heading = n // _ITEMS_TO_A_BUY + 1, f"{day:%m/%d/%Y}"
        yield *heading, item.code, item.description, item.quantity, item.cost, item.price


def z_report(day: date, lines: Sequence[TicketLine], close: Mapping[str, Decimal | int]) -> str:
    counted = [line for line in lines if line.counts]
    sold = [line for line in counted if line.type == "Sale"]
    net = sum(line.paid for line in counted)
    taken = sum(line.paid + line.tax for line in lines if line.type != "Void")
    cash = sum(x.paid + x.tax for x in lines if x.type != "Void" and x.ticket % 3 == 0)
    buys = {
        "Cash": close["buyPaidCash"],
        "Digital": close["buyPaidDigital"],
        "Gift Card": close["buyPaidGiftCard"],
    }
    sections: dict[str, Mapping[str, Decimal | int]] = {
        "SALES": {
            "Gross Sales": close["grossSalesRetail"],
            "Discounts": -sum(line.discount for line in sold),
            "Returns": sum(line.paid for line in counted if line.type == "Return"),
            "Net Sales": net,
            "Sales Tax": sum(line.tax for line in counted),
            "Cost of Goods": close["grossSalesCost"],
            "Items Sold": close["grossSalesNumber"],
        },
        "TENDERS": {"Cash": cash, "Card": taken - cash, "Total": taken},
        "BUYS": {**buys, "Total": sum(buys.values())},
        "DRAWER": {
            "Gift Card Paid Out": close["paidOutGiftCard"],
            "Expected Cash": close["cashExpected"],
            "Counted Cash": close["cashActual"],
            "Over/Short": close["cashVariance"],
        },
    }
    report = [
        "PRACTICE RESALE".center(_REPORT_WIDTH),
        "Z REPORT".center(_REPORT_WIDTH),
        f"Business Date: {day:%m/%d/%Y}",
        f"Z Number: {day.toordinal() % 10_000}",
        "Manager PIN: 2580",
        "=" * _REPORT_WIDTH,
    ]
    for title, figures in sections.items():
        report += ["", title, *(_printed(label, value) for label, value in figures.items())]
    return "\n".join([*report, ""])


def _printed(label: str, value: Decimal | int) -> str:
    written = str(value)
    if label != "Items Sold":
        written = f"(${-value:,.2f})" if value < 0 else f"${abs(value):,.2f}"
    return f"{label} ".ljust(_REPORT_WIDTH - 13, ".") + f" {written:>12}"
