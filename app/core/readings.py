"""What a source says about one day."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from app.core.errors import Problem
from app.core.questions import Question

# Registers write 1899-12-30 or 1900-01-01 where they mean "no date".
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
    quantity: int | Decimal  # a Decimal only if it is a fraction
    price: Decimal | None  # for one unit, after discounts, not rounded
    cost: Decimal | None
    dept_id: str
    cat_id: str
    sub_cat_id: str
    size_id: str
    brand_id: str
    buy_date: date | None  # sales only
    file: str
    row: int
    # What discounts took off the whole line. The price is already without it.
    discount: Decimal = Decimal(0)
    code_is_description: bool = False

    @property
    def items(self) -> int | Decimal:
        """The quantity without its sign."""
        return -self.quantity if self.quantity < 0 else self.quantity

    def amount(self, kind: DataType) -> Decimal | None:
        """What was paid for the whole line: by the customer for a sale, by the store for a buy."""
        unit = self.price if kind is DataType.SALES else self.cost
        return None if unit is None else unit * self.quantity


# line[CONTENT] is the line without its place, for comparing lines.
CONTENT = slice(0, Line._fields.index("file"))


@dataclass(frozen=True, slots=True)
class BadLine:
    file: str
    row: int
    code: str
    reason: str
    # Its cells may be out of place, so `code` may be a customer's name, and is never stored.
    cells_shifted: bool = field(default=False, compare=False)
    # Set if the line can be read, and only its meaning is unknown.
    question: Question | None = field(default=None, compare=False)
    # For showing the line to a person, where they are known. Never set if the cells are shifted.
    description: str = field(default="", compare=False)
    amount: Decimal | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Lines:
    """A day's sales or buys, in the source's order. It has a line: good, bad or left out."""

    lines: Sequence[Line]
    bad: Sequence[BadLine] = ()
    notes: Sequence[str] = ()
    # The code of each line that the settings leave out, such as a void.
    left_out: Sequence[str] = field(default=(), kw_only=True)
    # The file that a problem with this day should name: the first with a bad line, or the first.
    file: str | None = field(default=None, compare=False)
    # When the day's earliest and latest lines were rung up, if the source has times.
    first_time: time | None = field(default=None, compare=False)
    last_time: time | None = field(default=None, compare=False)
    # Evidence that the export stops or starts inside this day. A close that agrees overrules it.
    cut_short: Problem | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Close:
    """A day's close: every numeric field, under the name that it is sent by."""

    fields: Mapping[str, Decimal]
    # Sent name -> the source's own name, for each field that is known or renamed.
    recognized: Mapping[str, str]
    file: str = ""
    notes: Sequence[str] = ()
    # Every figure, sent or not, under each name by which a setting may call it. For comparing
    # only: it can hold a PIN, so it is never stored, logged or sent.
    figures: Mapping[str, Decimal] = field(default_factory=dict, compare=False, repr=False)
    # Why the close must not be sent as it is. Its figures can still vouch for the day.
    problem: Problem | None = None
    # For messages: `file` with the sheet's name, or words for a query's rows.
    place: str = field(default="", compare=False)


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
    # When each day's earliest line was rung up, for the days whose lines have times.
    first_times: Mapping[date, time] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sample:
    """A few real rows for the setup screen. They may hold customer details: show, never store."""

    file: str = ""
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    mapping: Mapping[str, str] = field(default_factory=dict)
    problem: Problem | None = None
