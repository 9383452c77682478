"""Which columns say what was sold or bought: code, description, quantity and ticket."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from app.core.readings import DataType
from app.core.settings import LineSettings
from app.sources.lines import header_words
from app.sources.suggest.draft import Draft
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.recent_rows import Column, RecentRows
from app.sources.tables.cells import code_fault

_ITEM = r"(item|product|prod|stock|inventory|article|part|listing|variant|tag|menu item)"
# The surest first.
_CODES = [
    re.compile(r"sku|custom label"),
    re.compile(rf"\b{_ITEM} ?(no|nbr|num|number|id|code|ref|reference|key)\b|^code$"),
    re.compile(r"bar ?code|\b(upc|ean|gtin|isbn|plu)\b|^(tag|ref|reference)$"),
]
_DESCRIPTIONS = [
    re.compile(r"\bdesc|desc$"),
    re.compile(rf"{_ITEM} ?(name|title)|^(line ?)?{_ITEM}$|^title$"),
]
# Each may just as well hold a customer's name, which must never be sent.
_MAY_NAME_THE_ITEM = re.compile(r"^(name|details?|goods|merchandise)$")
_NOT_THE_ITEM = re.compile(
    r"customer|buyer|seller|consignor|vendor|supplier|modifier|parent|discount|coupon|tax|categ"
    r"|dept|line ?item id"
)
_QUANTITY = re.compile(r"qty|quant|qnty|\b(units|pcs|pieces|how many)\b")
_COUNT = re.compile(r"^(item |unit |no |number )?(count|cnt|sold|bought|items)$")
_NOT_THIS_LINE = re.compile(r"refund|return|void|cancel|hand|stock|remain|price")
_TICKET = re.compile(r"^(name|id|no|ref|reference|slip|tkt|check|bill|docket)( no| id| number)?$")
_PRICE = re.compile(r"price|retail|amount|sales")
_IDS = ("deptID", "catID", "subCatID", "sizeID", "brandID")


@dataclass(frozen=True)
class Items:
    """The recent rows, and what is known of each apart from its amounts."""

    rows: RecentRows
    code: Column
    description: Column | None
    quantity: Column | None
    ticket: Column | None
    # The columns that are not yet accounted for.
    spare: Sequence[Column]

    @cached_property
    def quantities(self) -> list[float]:
        return self.quantity.numbers if self.quantity else [1.0] * len(self.rows)

    @cached_property
    def names(self) -> list[str]:
        """Each row's code, or else its description."""
        described = self.description.texts if self.description else self.code.texts
        return [code or words for code, words in zip(self.code.texts, described, strict=True)]

    @cached_property
    def tickets(self) -> list[list[int]]:
        """The rows of each ticket. A row with no ticket number is alone."""
        return _tickets(self.rows, self.ticket)

    @cached_property
    def long_tickets(self) -> list[list[int]]:
        return [ticket for ticket in self.tickets if len(ticket) > 1]

    def negative_rows(self, amounts: Column) -> set[int]:
        """Those with a minus on the quantity or on the amount."""
        figures = enumerate(zip(self.quantities, amounts.numbers, strict=True))
        return {n for n, (quantity, amount) in figures if quantity < 0 or amount < 0}

    def is_on_first_lines(self, column: Column) -> bool:
        """Whether the column is filled in on a ticket's first line, and blank on its others."""
        texts = column.texts
        filled = [ticket for ticket in self.long_tickets if any(texts[n] for n in ticket)]
        return mostly(not any(texts[n] for n in ticket[1:]) for ticket in filled)


def propose_item_columns(
    draft: Draft[LineSettings], rows: RecentRows, recognized: Mapping[str, Column]
) -> Items | None:
    """`recognized` has the columns that the reader finds by itself. None if there is no code."""
    found = dict(recognized)

    def spare() -> list[Column]:
        return [column for column in rows.columns if column not in found.values()]

    def settle(name: str, find: Callable[[], Column | None], why: str) -> None:
        if name in draft.given.columns or (name in found and found[name].filled):
            return
        if column := find():
            found[name] = column
            draft.propose(("columns", name), column.header, why.format(column))

    settle("code", lambda: _code(spare()), "{} identifies the item.")
    settle(
        "description", lambda: _description(spare(), found.get("code"), rows), "{} names the item."
    )
    settle("code", lambda: found.get("description"), "The items have no codes, so {} stands in.")
    if (code := found.get("code")) and code is found.get("description"):
        draft.propose(("columns", "description"), code.header, "A long code is shortened.")
    settle("quantity", lambda: _quantity(spare()), "{} counts the items on a line.")
    unused = [
        c for c in spare() if c.says(_QUANTITY) and (c.filled < 0.5 or c.says(_NOT_THIS_LINE))
    ]
    if unused and "quantity" not in found:
        why = f"{unused[0]} is not the number sold on most lines, so each line is one item."
        draft.propose(("columns", "quantity"), "", why)
    if "code" not in found:
        return None
    for name in _IDS if draft.kind is DataType.SALES else ():
        if name in found and found[name].filled and not found[name].is_whole:
            why = f"{found.pop(name)} holds names, and BuyerKiosk takes only a number."
            draft.propose(("columns", name), "", why)
    ticket = found.get("ticket")
    # A Receipt Number may be blank for online orders, or on all but a ticket's first line.
    if "ticket" not in draft.given.columns and not (ticket and ticket.filled == 1):
        ticket = _ticket(spare(), rows) or (ticket if ticket and ticket.filled >= 0.9 else None)
    unused = [column for column in spare() if column is not ticket]
    return Items(
        rows, found["code"], found.get("description"), found.get("quantity"), ticket, unused
    )


def _ranked(columns: Iterable[Column], patterns: Sequence[re.Pattern[str]]) -> list[Column]:
    usable = [column for column in columns if not column.says(_NOT_THE_ITEM) and column.filled]
    return [column for pattern in patterns for column in usable if column.says(pattern)]


def _code(columns: Sequence[Column]) -> Column | None:
    likely = _ranked(columns, _CODES)
    likely += [c for c in _ranked(columns, _DESCRIPTIONS[1:2]) if _looks_like_codes(c)]
    # A spreadsheet turns long numbers into 5E+17, which no longer tells one item from another.
    likely = [column for column in likely if not mostly(map(bool, map(code_fault, column.counts)))]
    return next(
        (column for column in likely if column.filled >= 0.5), likely[0] if likely else None
    )


def _description(columns: Sequence[Column], code: Column | None, rows: RecentRows) -> Column | None:
    likely = _ranked(columns, _DESCRIPTIONS)
    likely += [c for c in _ranked(columns, [_MAY_NAME_THE_ITEM]) if _names_the_item(c, code, rows)]
    named = (column for column in likely if not _looks_like_codes(column))
    return max(named, key=lambda column: column.filled >= 0.5, default=None)


def _names_the_item(column: Column, code: Column | None, rows: RecentRows) -> bool:
    """An item keeps its name from one sale to the next, and mostly its price."""
    if code and code.filled:
        return _decides(code, column, rows)
    # A table with quantities is one of items, and nothing else in this one says which.
    if any(other.says(_QUANTITY) and other.filled >= 0.5 for other in rows.columns):
        return not _ranked(rows.columns, _DESCRIPTIONS)
    prices = (c for c in rows.columns if c.says(_PRICE) and c.is_numeric and len(c.counts) > 2)
    return any(_decides(column, price, rows) for price in prices)


def _decides(key: Column, other: Column, rows: RecentRows) -> bool:
    """Whether a value of `key` that comes back on another day has the same value of `other`."""
    first: dict[str, int] = {}
    again = [(first.setdefault(value, n), n) for n, value in enumerate(key.texts) if value]
    same = [
        other.texts[a] == other.texts[b] != "" for a, b in again if rows.days[a] != rows.days[b]
    ]
    return len(same) >= 3 and mostly(same, 0.8)


def _looks_like_codes(column: Column) -> bool:
    return mostly(bool(re.fullmatch(r"\S*\d\S*", value)) for value in column.counts)


def _quantity(columns: Sequence[Column]) -> Column | None:
    # Qty Returned is zero on most lines. Quantity (- Refund) is what was kept.
    numeric = [
        column
        for column in columns
        if column.is_numeric and column.filled >= 0.5
        if not column.says(_NOT_THIS_LINE)
        or ("(" in column.header and mostly(map(bool, column.numbers)))
    ]
    named = [
        column for pattern in (_QUANTITY, _COUNT) for column in numeric if column.says(pattern)
    ]
    return next(iter(named), None) or next(
        (column for column in numeric if _is_a_multiplier(column, numeric)), None
    )


def _is_a_multiplier(column: Column, others: Sequence[Column]) -> bool:
    """Whether one of the other columns, times this one, makes a third."""
    several = [n for n, number in enumerate(column.numbers) if number > 1][:50]
    if len(several) < 3 or not column.is_whole or column.counts.most_common(1)[0][0] != "1":
        return False
    return any(
        mostly(near(each.numbers[n] * column.numbers[n], total.numbers[n]) for n in several)
        for each in others
        for total in others
        if len({each, total, column}) == 3 and all(each.numbers[n] > 1 for n in several)
    )


def _ticket(columns: Sequence[Column], rows: RecentRows) -> Column | None:
    def fits(column: Column) -> bool:
        if column.filled < 0.9 or not _looks_like_codes(column):
            return False
        tickets = _tickets(rows, column)
        together = mostly(ticket[-1] - ticket[0] < len(ticket) for ticket in tickets)
        return header_words.is_ticket(column.header) or together

    likely = [c for c in columns if header_words.is_ticket(c.header)]
    likely += [c for c in columns if c.says(_TICKET)]
    # An export may number its lines too, under a header such as Transaction ID.
    return min(filter(fits, likely), key=lambda c: len(_tickets(rows, c)), default=None)


def _tickets(rows: RecentRows, column: Column | None) -> list[list[int]]:
    numbers = column.texts if column else [""] * len(rows)
    tickets = defaultdict(list)
    for n, (file, day, number) in enumerate(zip(rows.files, rows.days, numbers, strict=True)):
        tickets[file, day, number or n].append(n)
    return list(tickets.values())
