"""The figures of the close that a day's lines may add up to, the most telling first."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from app.core.readings import Close, DataType
from app.sources.closes import labels
from app.sources.suggest.search import Total

Figures = Mapping[date, float]

BUYS = re.compile(r"\b(buys?|bought|purchases?|purchased|trade ins?)\b")
ITEMS = re.compile(r"\b(items?|units?|pieces|qty|quantity)\b(?! sales)")
COUNT = re.compile(r"\b(count|cnt|no|num|number)\b")
RETURNS = re.compile(r"return|refund")
DISCOUNTS = re.compile(r"discount|markdown|coupon|\bdisc\b")
NET = re.compile(r"\bnet")
GROSS = re.compile(r"gross")
SALES = re.compile(r"sales|merchandise|revenue|turnover")
# Money that changed hands includes tax, deposits and gift cards. Making the lines agree with it
# would send those as sales.
NOT_TRADE = re.compile(
    r"tender|payment|collect|cash|card|credit|debit|check|cheque|digital|gift|drawer|deposit|float"
    r"|\b(tax|taxes|taxable|vat|gst|tips?|voids?|voided|fees?|paid (in|out))\b"
    r"|profit|margin|cost|cogs|layaway|receipts|customers"
)


@dataclass(frozen=True)
class Target:
    # None if it was worked out from several figures.
    name: str | None
    figures: Figures
    # What it may be the total of, in the order to try. One that ignores returns comes before one
    # that subtracts them, so that a return is never mistaken for a line to leave out.
    totals: Sequence[Total]
    # Whether it is known to be from after the discounts.
    is_net: bool = False


def figures_by_name(closes: Mapping[date, Close]) -> dict[str, dict[date, float]]:
    """Each figure that most closes have, once, under its fullest name."""
    found: dict[str, dict[date, float]] = defaultdict(dict)
    for day, close in closes.items():
        for name, value in close.figures.items():
            # A renamed figure is there under the server's name too.
            if close.recognized.get(name, name) == name:
                found[name][day] = float(value)
    in_sections = {name.rpartition(" / ")[2] for name in found if " / " in name}
    return {
        name: figures
        for name, figures in found.items()
        if name not in in_sections and 2 * len(figures) > len(closes)
        if labels.is_additive(name.partition("(")[0]) and not labels.is_private(name)
    }


def targets_of(kind: DataType, closes: Mapping[date, Close], chosen: str | None) -> list[Target]:
    """`chosen` is the figure that the settings check against, which goes first."""
    figures = {n: f for n, f in figures_by_name(closes).items() if any(f.values())}
    found = _for_sales(figures) if kind is DataType.SALES else _for_buys(figures)
    return sorted(found, key=lambda target: not (chosen and (target.name or "").endswith(chosen)))


def _saying(
    figures: Mapping[str, Figures], wanted: re.Pattern[str], *unwanted: re.Pattern[str]
) -> dict[str, Figures]:
    return {
        name: values
        for name, values in figures.items()
        if wanted.search(words := labels.words(name)) and not any(p.search(words) for p in unwanted)
    }


def _for_sales(figures: Mapping[str, Figures]) -> list[Target]:
    trade = _saying(figures, re.compile(""), NOT_TRADE, BUYS)
    amounts = _saying(trade, re.compile(""), ITEMS, COUNT)
    net = _saying(amounts, NET)
    returns = _saying(amounts, RETURNS, NET, GROSS, DISCOUNTS)
    off = _saying(amounts, DISCOUNTS, NET, GROSS, RETURNS)
    gross = _saying(amounts, GROSS, NET, RETURNS, DISCOUNTS)
    other = _saying(amounts, re.compile(""), NET, GROSS, RETURNS, DISCOUNTS)
    sales = _saying(other, SALES)
    before_returns = (Total.GROSS, Total.SOLD, Total.NET)

    def unexplained(name: str) -> Target:
        is_net = any(_is_below(other[name], whole) for whole in gross.values())
        return Target(name, other[name], before_returns[is_net:], is_net)

    targets = [Target(name, values, [Total.NET], is_net=True) for name, values in net.items()]
    if len(gross) == len(returns) == len(off) == 1:
        (whole,), (returned,), (taken,) = gross.values(), returns.values(), off.values()
        left = {d: whole[d] - abs(returned.get(d, 0)) - abs(taken.get(d, 0)) for d in whole}
        targets.append(Target(None, left, [Total.NET], is_net=True))
    rest = [unexplained(name) for name in (*sales, *(name for name in other if name not in sales))]
    targets += (target for target in rest if target.is_net and target.name in sales)
    targets += (Target(name, values, before_returns) for name, values in gross.items())
    targets += (target for target in rest if target not in targets)
    counts = _saying(trade, ITEMS, RETURNS, DISCOUNTS)
    targets += (Target(n, values, [Total.ITEMS_SOLD, Total.ITEMS]) for n, values in counts.items())
    return targets + [
        Target(n, _unsigned(values), [Total.RETURNED]) for n, values in returns.items()
    ]


def _for_buys(figures: Mapping[str, Figures]) -> list[Target]:
    amounts = _saying(figures, BUYS, ITEMS, COUNT, re.compile("retail"))
    by_payment = _saying(amounts, NOT_TRADE, re.compile("total|cost"))
    targets = [
        Target(name, _unsigned(values), [Total.NET], is_net=True)
        for name, values in amounts.items()
        if name not in by_payment
    ]
    if by_payment:
        days = {day for values in by_payment.values() for day in values}
        paid = {day: sum(abs(part.get(day, 0)) for part in by_payment.values()) for day in days}
        name = next(iter(by_payment)) if len(by_payment) == 1 else None
        targets.append(Target(name, paid, [Total.NET], is_net=True))
    counts = _saying(_saying(figures, BUYS), ITEMS)
    return targets + [Target(name, values, [Total.ITEMS]) for name, values in counts.items()]


def _is_below(figures: Figures, whole: Figures) -> bool:
    pairs = [(value, whole[day]) for day, value in figures.items() if day in whole]
    return all(a <= b for a, b in pairs) and any(a < b for a, b in pairs)


def _unsigned(figures: Figures) -> Figures:
    return {day: abs(value) for day, value in figures.items()}
