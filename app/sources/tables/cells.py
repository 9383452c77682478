"""One cell as text, a code or a number. Cells are text, or typed by a workbook or database."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeVar

from app.sources.tables.amounts import parse_amount

T = TypeVar("T")

_LARGEST = 10**12
_MEMO_SIZE = 20_000
_PADDING = " \t\r\n\0\x1a\ufeff\xa0\u200b"


class Memo(dict[Any, T]):
    """A parser's results, so that `map(memo.__getitem__, column)` runs at the speed of C.

    Only text is a key of the dict itself. Python takes False, 0, 0.0 and Decimal(0) for one key,
    though they are different cells, so other cells go through a cache that tells types apart.
    """

    def __init__(self, parse: Callable[[Any], T]) -> None:
        self._parse = parse
        self._parse_typed = lru_cache(_MEMO_SIZE, typed=True)(parse)
        self._parse_decimal = lru_cache(_MEMO_SIZE)(lambda written: parse(Decimal(written)))

    def __missing__(self, cell: Any) -> T:
        if isinstance(cell, Decimal):
            # 1.5 and 1.50 are equal and of one type, but differ as codes.
            return self._parse_decimal(str(cell))
        if not isinstance(cell, str):
            return self._parse_typed(cell)
        if len(self) >= _MEMO_SIZE:
            self.clear()
        value = self[cell] = self._parse(cell)
        return value

    def clear(self) -> None:
        super().clear()
        self._parse_typed.cache_clear()
        self._parse_decimal.cache_clear()

    def column(self, cells: Iterable[Any]) -> list[T]:
        return list(map(self.__getitem__, cells))


@dataclass(frozen=True, slots=True)
class Bad:
    """In place of a value. `why` follows the column's name in a sentence."""

    why: str


# A workbook's cell whose value is unknown. As text it is blank, which suits a description.
UNSAVED = Bad("is a formula with no saved result; open the workbook in Excel and save it")


@dataclass(frozen=True, slots=True)
class Unsure:
    """A number such as 1,234 or 1.234, whose meaning depends on the decimal mark in use."""

    written: str
    with_point: Decimal


def text(cell: Any) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip(_PADDING).strip())
    if cell is None or cell is UNSAVED:
        return ""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell:z.15g}"
    if isinstance(cell, bytes):
        return text(cell.decode(errors="replace"))
    return str(cell)


def texts(cells: Sequence[Any]) -> list[str]:
    try:
        joined = "".join(cells)
    except TypeError:
        return list(map(text, cells))
    only_spaces_to_strip = joined.isprintable() and unicodedata.is_normalized("NFC", joined)
    return list(map(str.strip if only_spaces_to_strip else text, cells))


def quoted(cell: Any) -> str:
    """The cell for a message, only if it is short and all figures: it could be a person's name."""
    written = text(cell)
    figures = re.fullmatch(r"[-+$(]*\d{1,6}([.,]\d{1,4}){0,2}[-)%]?", written)
    dated = re.fullmatch(r"\d{1,2}([-/.])\d\d?\1\d{2,4}|\d{4}([-/.])\d\d?\2\d\d?", written)
    return f" ({written})" if figures or dated else ""


_TOTAL = re.compile(
    r"\W*(((grand|sub|daily|day|report|net|store|dept|department|page|sales?|buys?)[- ]?)?totals?"
    r"( (for|of) .*| (sales|buys|items|rows|records|lines|qty|quantity)| ?[:(].*| [-\d/.]+)?"
    r"|[-\d/.]+ totals?|(sum|count|rows|records|lines) ?:.*|sum"
    r"|(gesamt|zwischen)?summe|gesamt|totaal|totale|average)\W*",
    re.IGNORECASE,
)


def is_total(cell: Any) -> bool:
    """Whether the cell is the label of a total row. "Total Gym" is an item."""
    return isinstance(cell, str) and len(cell) < 80 and bool(_TOTAL.fullmatch(cell))


_GROUP_TOTAL = re.compile(r".+ (sub-?)?totals?\W*", re.IGNORECASE)
_FOOTER = re.compile(
    r"(.*\t)?\W*page\W+\d+(\W+(of\W+)?\d+)?\W*|((printed|generated|report)[ \t:]|[^\t]+:(\t|$)).*",
    re.IGNORECASE,
)


def names_a_total(label: str) -> bool:
    """Also "Womens Total", which only a code or a date cannot be: Colgate Total is an item."""
    return is_total(label) or (len(label) < 80 and bool(_GROUP_TOTAL.fullmatch(label)))


def is_footer(row: Sequence[Any]) -> bool:
    """Whether it reads like the top or foot of a printed page."""
    written = "\t".join(filter(None, texts(row)))
    return len(written) < 300 and bool(_FOOTER.fullmatch(written))


_WRAPPED = re.compile(r"""="(.*)"|(0|[1-9]\d*)\.0+|'(\d+)""")
_SHORTENED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC)!|#+)")


def identifier(cell: Any) -> str:
    """Without the `.0` of a whole number, or the `="..."` or `'` that guards leading zeros."""
    written = text(cell)
    wrapped = _WRAPPED.fullmatch(written)
    return (wrapped[1] or wrapped[2] or wrapped[3] or "").strip() if wrapped else written


def code_fault(cell: Any) -> str | None:
    code = identifier(cell)
    cure = "export it again, with the code column as text"
    if not code:
        return f"the code {UNSAVED.why}" if cell is UNSAVED else "the code is empty"
    if _SHORTENED.fullmatch(code):
        return f"Excel has shortened the code to {code}; {cure}"
    if isinstance(cell, date | time | timedelta):
        return f"Excel has turned the code into a date; {cure}"
    if _SHEET_ERROR.fullmatch(code):
        return f"the code is the spreadsheet error {code}"
    if re.search(r"[\0-\x1f\x7f\ufffd]", code):
        return "the code holds a character that cannot be printed"
    return None


_CENTS = re.compile(r"-?[0-9]{1,9}(\.[0-9]{1,2})?")


def _by_each_mark(cell: Any) -> tuple[Decimal | None, Decimal | None]:
    """The cell's value if the decimal mark is a point, and if it is a comma."""
    point, comma = parse_amount(text(cell))
    # A workbook's or a database's own number has no doubtful mark.
    return (point, comma) if isinstance(cell, str) or point is None else (point, point)


def number(cell: Any) -> Decimal | Unsure | Bad | None:
    if isinstance(cell, str) and _CENTS.fullmatch(cell):
        return Decimal(cell)
    if not text(cell):
        return UNSAVED if cell is UNSAVED else None
    point, comma = _by_each_mark(cell)
    if point is not None and comma is not None and point != comma:
        return Unsure(text(cell), point)
    value = comma if point is None else point
    if value is None:
        return Bad(f"is not a number{quoted(cell)}")
    return value if abs(value) < _LARGEST else Bad("is too large to be an amount")


def figure(cell: Any) -> Decimal | None:
    """For comparing, not for sending: 1,234 is taken to have a point as its decimal mark."""
    value = number(cell)
    value = value.with_point if isinstance(value, Unsure) else value
    return value if isinstance(value, Decimal) else None


def is_number(cell: Any) -> bool:
    return isinstance(number(cell), Decimal | Unsure)


def uses_point(cells: Iterable[Any], *, semicolons: bool) -> bool:
    """Whether a point is the decimal mark among these cells. Semicolons hint that it is not."""
    shown = {(point is None, comma is None) for point, comma in map(_by_each_mark, set(cells))}
    return (True, False) not in shown and ((False, True) in shown or not semicolons)


def settle(value: Unsure, point: bool) -> Decimal | Bad:
    if point:
        return value.with_point
    return Bad(f"could mean thousands or decimals{quoted(value.written)}; give it two decimals")
