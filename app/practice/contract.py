"""The names and formats of BuyerKiosk's guide, written down apart from the app's own."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

SALES, BUYS, DAILY_CLOSE = TYPES = ("sales", "buys", "dailyClose")
BOUNDARY = "boundary"
OLDEST_DATE = "oldestDate"
EVENT = "drs:catchup:request"

ID_FIELDS = ("deptID", "catID", "subCatID", "sizeID", "brandID")
LINE_FIELDS = ("code", "Description", "quantity", "price", "cost", *ID_FIELDS, "buyDate")

STALE_FIELDS = ("buyPaidDigital", "buyPaidGiftCard", "paidOutGiftCard")
GUIDE_CLOSE_FIELDS = (
    "grossSalesCost",
    "grossSalesRetail",
    "grossSalesNumber",
    "buyPaidCash",
    *STALE_FIELDS,
    "cashExpected",
    "cashActual",
    "cashVariance",
)
# Invented. They stand in for the 103 fields that the guide does not name.
INVENTED_CLOSE_FIELDS = ("taxCollected", "returnsRetail", "returnsNumber", "buysNumber")

# A stored row by the guide's field names, with None for NULL.
Row = dict[str, Any]

_CENT = Decimal("0.01")


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def is_count(close_field: str) -> bool:
    return close_field.endswith("Number")


def code_key(code: str) -> str:
    """MySQL's usual collations ignore case and trailing spaces."""
    return code.rstrip(" ").lower()


def real_day(text: object) -> date | None:
    """None for anything but a calendar date written YYYY-MM-DD."""
    try:
        day = date.fromisoformat(str(text))
    except ValueError:
        return None
    return day if day.isoformat() == text else None
