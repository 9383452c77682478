"""Which of a close's figures are the ten that the server is known to take."""

import re
from collections.abc import Mapping
from datetime import date

from app.core.readings import Close
from app.core.reconcile import GROSS_SALES
from app.core.settings import CloseSettings
from app.core.text import plain
from app.core.totals import Totals
from app.sources.closes import labels
from app.sources.closes.names import needs_section
from app.sources.suggest.draft import Draft
from app.sources.suggest.evidence import mostly, near, vote
from app.sources.suggest.fit import FEWEST_EXACT_DAYS
from app.sources.suggest.targets import BUYS, COUNT, ITEMS, NET, NOT_TRADE, Figures, figures_by_name

_BUYS, _COUNTED = BUYS.pattern, f"{ITEMS.pattern}|{COUNT.pattern}"
_NOT_SALES = rf"{_BUYS}|return|refund|void|discount|profit|margin|tax|cash|card|tender|layaway"
_NOT_CASH = r"card|credit|check|cheque|safe|bank|deposit|open|start|float"
_SALES_WORDS = r"(sales|add|total|merchandise|retail|revenue|amount|daily|summary|all|value| )+"

# For each field: what it is, the words that rule a label out, and then the words that its label
# may have, the surest first.
_FIELDS = {
    GROSS_SALES: (
        "sales before discounts and returns",
        rf"{_NOT_SALES}|{_COUNTED}|cost|\b(net|old|new|accumulated|cumulative|[wmy]td)\b",
        r"gross.*retail|gross (sales|amount)",
        r"gross",
        rf"^(?=.*sales){_SALES_WORDS}$",
    ),
    "grossSalesCost": (
        "the cost of what was sold",
        rf"{_NOT_SALES}|\bnet\b",
        r"gross.*cost",
        r"cogs|cost of (goods|sales|items)|(sales|sold).*cost",
    ),
    "grossSalesNumber": (
        "the number sold",
        rf"{_NOT_SALES}|\bnet\b|\bno sales?\b",
        rf"gross.*({_COUNTED})",
        rf"({ITEMS.pattern}).*sold|sold.*({ITEMS.pattern})",
        r"^(sales )?(total )?(items?|units?|pieces|qty|quantity)( count)?$",
    ),
    "buyPaidCash": ("cash paid for buys", _COUNTED, rf"(?=.*{_BUYS}).*cash(?! app)"),
    "buyPaidDigital": (
        "digital payments for buys",
        _COUNTED,
        rf"(?=.*{_BUYS}).*(digital|electronic)",
        rf"(?=.*{_BUYS}).*(venmo|pay ?pal|zelle|cash app|\bach\b)",
    ),
    "buyPaidGiftCard": ("gift cards paid for buys", _COUNTED, rf"(?=.*{_BUYS}).*gift"),
    "paidOutGiftCard": ("gift cards paid out", f"{_BUYS}|{_COUNTED}", r"(?=.*pa(id|y) ?out).*gift"),
    "cashExpected": (
        "the cash that should be in the drawer",
        _NOT_CASH,
        r"(?=.*(cash|drawer)).*(expected|calculated|should be)",
        r"^expected( amount| total)?$",
    ),
    "cashActual": (
        "the cash that was counted",
        rf"{_NOT_CASH}|expected|calculated|sales",
        r"(?=.*(cash|drawer)).*(actual|counted|declared)",
        r"^(actual|counted|declared)( amount| total)?$",
    ),
    "cashVariance": (
        "the cash counted less the cash expected",
        _NOT_CASH,
        r"(?=.*(cash|drawer)).*(variance|over short|short over|difference|discrepancy)",
        r"^(variance|over short|short over|difference|discrepancy)$",
    ),
}


def propose_close_fields(
    draft: Draft[CloseSettings], closes: Mapping[date, Close], sales: Mapping[date, Totals]
) -> None:
    figures = figures_by_name(closes)
    taken = {ours: theirs for close in closes.values() for ours, theirs in close.recognized.items()}
    found = {}
    for field, (_, unwanted, *patterns) in _FIELDS.items():
        names = [name for name in figures if not re.search(unwanted, labels.words(name))]
        matches = ([name for name in names if _says(name, pattern)] for pattern in patterns)
        # Two labels that fit equally well leave it open, unless they are one figure.
        likely = next(filter(None, matches), [])
        if likely and all(figures[name] == figures[likely[0]] for name in likely):
            found[field] = likely[0]
    if _is_variance_reversed({field: figures[name] for field, name in found.items()}):
        del found["cashVariance"]
    if "gross" not in labels.words(found.get(GROSS_SALES, "")):
        gross = _unlabeled_gross(found.pop(GROSS_SALES, None), figures, sales)
        found |= {GROSS_SALES: gross} if gross else {}
        if GROSS_SALES not in found | taken and _has_only_net_sales(figures, sales):
            draft.propose(("columns", GROSS_SALES), "", "The close has net sales, but no gross.")
    for field, name in found.items():
        if field not in taken:
            why = f"{plain(name, 60)} is {_FIELDS[field][0]}."
            draft.propose(("columns", field), shortest_name(name, closes), why)


def shortest_name(name: str, closes: Mapping[date, Close]) -> str:
    """Without its section, if its label means the same figure and is clear enough alone."""
    label = name.rpartition(" / ")[2]
    same = all(close.figures.get(label) == close.figures.get(name) for close in closes.values())
    return label if same and not needs_section(label) else name


def _is_variance_reversed(found: Mapping[str, Figures]) -> bool:
    """The server's variance is negative when the drawer is short."""
    expected, actual, variance = (
        found.get(f"cash{n}", {}) for n in ("Expected", "Actual", "Variance")
    )
    days = expected.keys() & actual.keys() & variance.keys()
    over = [(actual[day] - expected[day], variance[day]) for day in days]
    return vote((near(-excess, shown), near(excess, shown)) for excess, shown in over) is True


def _unlabeled_gross(
    likely: str | None, figures: Mapping[str, Figures], sales: Mapping[date, Totals]
) -> str | None:
    """The gross sales, where no label says gross. `likely` has a label such as Total Sales."""
    if any(day.gross != day.value for day in sales.values()):
        if shown := next((n for n, f in figures.items() if _equals(f, sales, "gross")), None):
            return None if NET.search(labels.words(shown)) else shown
        if likely and _equals(figures[likely], sales, "value"):
            return None
    return None if likely is None or _is_net_plus_tax(likely, figures) else likely


def _has_only_net_sales(figures: Mapping[str, Figures], sales: Mapping[date, Totals]) -> bool:
    """Whether it has the net sales, and no larger figure that could be the gross."""
    trade = {n: f for n, f in figures.items() if not NOT_TRADE.search(labels.words(n))}
    nets = [f for n, f in trade.items() if _says(n, NET.pattern) or _equals(f, sales, "value")]
    others = [f for n, f in trade.items() if f not in nets and not _is_net_plus_tax(n, figures)]
    return bool(nets) and all(sum(f.values()) < sum(nets[0].values()) for f in others)


def _says(name: str, pattern: str) -> bool:
    """With its section or without."""
    return any(re.search(pattern, labels.words(n)) for n in (name, name.rpartition(" / ")[2]))


def _equals(figures: Figures, sales: Mapping[date, Totals], total: str) -> bool:
    pairs = [(float(getattr(sales[day], total)), figures[day]) for day in sales.keys() & figures]
    same = mostly(near(ours, theirs, abs(theirs) / 2000) for ours, theirs in pairs)
    return same and len(pairs) >= FEWEST_EXACT_DAYS


def _is_net_plus_tax(name: str, figures: Mapping[str, Figures]) -> bool:
    nets = [values for other, values in figures.items() if NET.search(labels.words(other))]
    taxes = [values for other, values in figures.items() if "tax" in labels.words(other)]
    return any(
        all(near(net.get(d, 0) + tax.get(d, 0), value) for d, value in figures[name].items())
        for net in nets
        for tax in taxes
        if any(tax.values())
    )
