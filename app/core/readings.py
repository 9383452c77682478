"""What a source says about one day."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from app.core.errors import Problem

# Tills write 1899-12-30 or 1900-01-01 where they mean "no date".
FIRST_REAL_DAY = date(1990, 1, 1)

KNOWN_CLOSE_FIELDS = (
    "grossSalesCost",
    "grossSalesRetail",
    "grossSalesNumber",
    "buyPaidCash",
    "buyPaidDigital",
    "buyPaidGiftCard",
    "paidOutGiftCard",
    "cashExpected",
    "cashActual",
    "cashVariance",
)


class DataType(StrEnum):
    SALES = "sales"
    BUYS = "buys"
    DAILY_CLOSE = "dailyClose"

    @property
    def label(self) -> str:
        return "Daily close" if self is DataType.DAILY_CLOSE else self.capitalize()

    @property
    def section(self) -> str:
        """The name of its table in config.toml."""
        return "daily_close" if self is DataType.DAILY_CLOSE else self.value


class Line(NamedTuple):
    """One item sold or bought. Text is stripped; an absent text is "", an absent value None."""

    code: str
    description: str
    quantity: int
    price: Decimal | None  # for one unit, not rounded
    cost: Decimal | None
    dept_id: str
    cat_id: str
    sub_cat_id: str
    size_id: str
    brand_id: str
    buy_date: date | None  # sales only
    file: str
    row: int


# line[CONTENT] is the line without its place, for comparing lines.
CONTENT = slice(0, Line._fields.index("file"))


@dataclass(frozen=True, slots=True)
class BadLine:
    file: str
    row: int
    code: str
    reason: str
    # Its cells may be out of place, so `code` may be a customer's name, and is never stored.
    askew: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Lines:
    """A day's sales or buys, in the source's order. At least one line is there, good or bad."""

    lines: Sequence[Line]
    bad: Sequence[BadLine] = ()
    notes: Sequence[str] = ()
    # Set if files named for other days were unread: the stamp that the day should have after a
    # survey, if none of them bears on it.
    provisional: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Close:
    """A day's close: every numeric field, under the name that it is sent by."""

    fields: Mapping[str, Decimal]
    # Sent name -> the source's own name, for each field that is known or renamed.
    recognised: Mapping[str, str]
    file: str = ""
    notes: Sequence[str] = ()
    provisional: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class NoData:
    """The whole source was readable, and has nothing for the day."""


@dataclass(frozen=True, slots=True)
class Conflict:
    """The source has versions of the day that disagree."""

    problem: Problem


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Something that may hold the day could not be read."""

    problem: Problem


Reading = Lines | Close | NoData | Conflict | Unreadable


@dataclass(frozen=True, slots=True)
class Survey:
    """A source as a whole. With any problem, `days` may be incomplete."""

    days: frozenset[date] = frozenset()
    problems: Sequence[Problem] = ()
    # The app's name for a column or field -> the source's name.
    mapping: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sample:
    """A few real rows for the setup screen. They may hold customer details: show, never store."""

    file: str = ""
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    mapping: Mapping[str, str] = field(default_factory=dict)
    problem: Problem | None = None
