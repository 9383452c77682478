"""Sorts the columns of figures: what a line may have come to, its discounts, and its tax."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from app.core.readings import DataType
from app.sources.lines import header_words
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column

_AMOUNT = {
    DataType.SALES: re.compile(
        r"price|prc|amount|amt|total|sales|retail|revenue|value|gross|paid|sold|extended"
        r"|\b(net|each|ext|sale|sell|list|collected|charged)\b"
    ),
    DataType.BUYS: re.compile(r"cost|paid|pay ?out|offer|amount|amt|total|buy|purchase|\bnet\b"),
}
_NEVER = (
    r"\b(id|no|num|number|code|zip|phone|date|time|count|qty|quantity|units|pct|rate|points?)\b"
    r"|\b(tips?|fees?|change)\b|gratuity|shipping|postage|commission|earning|profit|margin|markup"
    r"|refund|return|void|balance|outstanding|tender|compare|lowest|weight|loyalty|modifier|taxable"
    r"|\b(cents|days|rep|person|items|min|minimum|cash|card|credit)\b|deposit|rounding|surcharge|service"
)
_NOT_THE_AMOUNT = {
    DataType.SALES: re.compile(
        _NEVER + r"|cost|cogs|pay ?out|proceeds|consignor|split|share|portion|purchase|\bbuy\b"
        r"|wholesale|supply|supplier|vendor"
    ),
    DataType.BUYS: re.compile(_NEVER + r"|retail|resale|sell|\b(list|tag)\b"),
}
_TAX = re.compile(r"\b(tax|taxes|vat|gst|hst)\b")
# As in Total Excl Tax or Price After Discount, which are amounts.
_QUALIFIED = re.compile(
    r"\b(ex|excl?|excluding|inc|incl|including|before|after|pre|with(out)?|net)\b"
)
_NOT_OFF_THE_GOODS = re.compile(r"shipping|postage|\b(code|id|no|name|reason)\b")
_FEE = re.compile(r"\bfees?\b|commission|split|consignor|pay ?out")
_EXTRA = re.compile(r"modifier|add ?ons?|extras?\b|options?\b")
_OF_A_LINE = re.compile(r"line|item|unit|product")
_OF_A_TICKET = re.compile(r"order|ticket|receipt|invoice|transaction")


@dataclass(frozen=True)
class MoneyColumns:
    # Each may be what a line came to.
    amounts: Sequence[Column]
    # What a whole ticket came to.
    ticket_totals: Sequence[Column]
    discounts: Sequence[Column]
    ticket_discounts: Sequence[Column]
    taxes: Sequence[Column]
    # What was charged on top of the item's own price, and is part of the sale.
    extras: Sequence[Column]
    weights: Sequence[Column]
    fees: Sequence[Column]
    # No header says that it is an amount, so there is only the figures' look to go by.
    are_unlabeled: bool


def money_columns(kind: DataType, items: Items, known: Sequence[Column]) -> MoneyColumns:
    """`known` are the amount columns that the reader recognizes, or the settings name."""
    numeric = [column for column in items.spare if column.is_numeric]
    discounts = [column for column in numeric if is_discount(column)]
    taxes = [column for column in numeric if column.says(_TAX) and not column.says(_QUALIFIED)]
    rest = [
        c for c in numeric if c not in (*discounts, *taxes) and not c.says(_NOT_THE_AMOUNT[kind])
    ]
    amounts = [column for column in rest if column.says(_AMOUNT[kind])]
    if are_unlabeled := not (amounts or known):
        # Under headers in another language, money is still written with cents.
        amounts = [column for column in rest if _has_cents(column)]
    amounts = [*known, *amounts]
    ticket_totals = [column for column in amounts if _is_ticket_total(column, items)]
    discounts = [c for c in discounts if kind is DataType.SALES and not c.says(_NOT_OFF_THE_GOODS)]

    def is_taken_once(discount: Column) -> bool:
        totals_show_it = (_makes_up(each, ticket_totals, items, less=discount) for each in amounts)
        return _repeats(discount, items.long_tickets) and any(totals_show_it)

    of_tickets = [
        c for c in discounts if _is_ticket_discount(c, discounts, items) or is_taken_once(c)
    ]
    of_lines = [column for column in amounts if column not in ticket_totals]
    # Some exports call the price Item Cost.
    of_lines = of_lines or [c for c in items.rows.columns if _makes_up(c, ticket_totals, items)]
    return MoneyColumns(
        _well_filled(of_lines, items),
        ticket_totals,
        [column for column in discounts if column not in of_tickets],
        of_tickets,
        [column for column in taxes if any(column.numbers)],
        [column for column in numeric if column.says(_EXTRA) and any(column.numbers)],
        [column for column in numeric if "weight" in column.words and any(column.numbers)],
        [column for column in numeric if column.says(_FEE) and any(column.numbers)],
        are_unlabeled,
    )


def is_of_a_line(column: Column) -> bool:
    return column.says(_OF_A_LINE)


def is_discount(column: Column) -> bool:
    mentions = bool({"discount", "discounts"}.intersection(column.words.split()))
    return header_words.is_discount(column.header) or (
        mentions and not (column.says(_QUALIFIED) or "price" in column.words)
    )


def _has_cents(column: Column) -> bool:
    return mostly(bool(re.search(r"[.,]\d\d\D*$", value)) for value in column.counts)


def _well_filled(columns: Sequence[Column], items: Items) -> list[Column]:
    """A column that is zero for many items, such as an override price, is not what was paid."""
    coded = [n for n, code in enumerate(items.code.texts) if code]
    filled = {column: sum(1 for n in coded if column.numbers[n]) for column in columns}
    return [column for column in columns if filled[column] >= 0.6 * max(filled.values()) > 0]


def _repeats(column: Column, tickets: Sequence[Sequence[int]]) -> bool:
    return mostly(len({column.numbers[n] for n in ticket}) == 1 for ticket in tickets)


def _makes_up(
    column: Column, ticket_totals: Sequence[Column], items: Items, less: Column | None = None
) -> bool:
    """Whether the column times the quantities, less one discount, gives the tickets' totals."""
    if column in ticket_totals or not (ticket_totals and column.is_numeric):
        return False
    tickets = [t for t in items.long_tickets if not less or any(less.numbers[n] for n in t)]
    sums = [
        sum(column.numbers[n] * items.quantities[n] for n in ticket)
        - (max(abs(less.numbers[n]) for n in ticket) if less else 0)
        for ticket in tickets
    ]
    return any(
        mostly(map(near, sums, (total.numbers[ticket[0]] for ticket in tickets)), 0.7)
        for total in ticket_totals
    )


def _is_ticket_total(column: Column, items: Items) -> bool:
    if items.is_on_first_lines(column):
        return True
    mixed = [ticket for ticket in items.long_tickets if len({items.names[n] for n in ticket}) > 1]
    alone = [abs(column.numbers[ticket[0]]) for ticket in items.tickets if len(ticket) == 1]
    if not _repeats(column, mixed):
        return False
    # A store's items may all cost the same. A ticket's total grows with its number of lines.
    return not alone or median(abs(column.numbers[t[0]]) for t in mixed) > 1.3 * median(alone)


def _is_ticket_discount(column: Column, discounts: Sequence[Column], items: Items) -> bool:
    if items.ticket is None or is_of_a_line(column):
        return False
    given = [ticket for ticket in items.long_tickets if any(column.numbers[n] for n in ticket)]
    on_first_line = mostly(not any(column.numbers[n] for n in ticket[1:]) for ticket in given)
    on_one_line = mostly(sum(bool(column.numbers[n]) for n in ticket) == 1 for ticket in given)
    repeated = _repeats(column, given)
    if given and not (on_one_line or repeated):
        return False
    if header_words.is_ticket_discount(column.header) or column.says(_OF_A_TICKET):
        return True
    # As Bill Discount is beside Bill No.
    if column.words.split()[0] == items.ticket.words.partition(" ")[0]:
        return True
    if given and not (on_first_line or repeated):
        return False
    if any(map(is_of_a_line, discounts)):
        return True
    if header_words.is_rate(column.header) or "%" in "".join(column.counts):
        return False
    return len(given) >= 3 or (column.filled < 1 and items.is_on_first_lines(column))
