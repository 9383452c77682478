"""Lines that can be read, but whose other cells say that they may mean something else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from app.core.readings import Line
from app.core.text import count, plain
from app.sources.formats.sheets import Row
from app.sources.lines.columns import LineHeaders
from app.sources.tables.cells import Memo, figure, text
from app.sources.tables.headers import header_key

_DISCOUNT = re.compile(
    "(line|item|total|unit|pct|percent)?"
    "((disc(ount)?|markdown|coupon|promo(tion)?|rebate|saving)s?|discounted|(pct|percent|amount)off)"
    "(amt|amount|pct|percent|percentage|rate|value|total|code|applied)?(usd)?"
)
# Each of these may be the ticket's, or include tax.
_ANY_TOTAL = re.compile(
    "(line|item|net|sales?|ext|extended|sub|total)?(total|amount|amt)(paid|usd)?|net(sales?)?"
)
_BEFORE_DISCOUNT = re.compile("ext|sub")
_TICKET = re.compile("(ticket|receipt|invoice|order|trans|transaction|txn|sale|buy)(no|num.*|id)?")
_UNDONE = "(void(ed)?|return(ed)?|refund(ed)?|cancell?ed|deleted|reversed)"
_FLAG = re.compile(
    f"(is|was|line|item|qty|quantity)?{_UNDONE}s?(flag|ind|indicator|yn|qty|quantity|amt|amount)?"
)
_KIND = re.compile(
    "(line|item|sales?|buy|trans|transaction|txn|ticket|order|record|entry|doc|document|event)?"
    "(type|status|kind|action)|transaction|salereturn"
)
_MARK = re.compile(
    rf"(.*\b)?({_UNDONE}s?|cancel|reversal|credit (memo|note))\b.*|r|v|ret|rtn|ref", re.IGNORECASE
)
_NOTHING = re.compile(r"[\W0]*|n|no|f|false|none|null|n/?a", re.IGNORECASE)
_MOST_TAX = Decimal("1.25")
_CENT = Decimal("0.01")


class Questions:
    def __init__(self, known: LineHeaders, headers: Sequence[str], at: Mapping[str, int]) -> None:
        self._name = name = known.amount
        self._headers = [plain(header, 40) for header in headers]
        self._unit = name in at
        self._amount = at.get(name, at.get(f"{name}_total"))
        self._named = known.is_named(name) or known.is_named(f"{name}_total")
        self._quantity = "" if "quantity" not in at else self._headers[at["quantity"]]
        self._signed = "quantity" in known.chosen
        spare = {n: header_key(header) for n, header in enumerate(headers) if n not in at.values()}

        def like(pattern: re.Pattern[str]) -> list[int]:
            return [n for n, header in spare.items() if pattern.fullmatch(header)]

        self._own = [n for n in spare if self._unit and known.is_total(headers[n])]
        self._loose = [n for n in like(_ANY_TOTAL) if self._unit and n not in self._own]
        self._checked = not known.chosen.keys() & {name, f"{name}_total"}
        self._net = [n for n in (*self._own, *self._loose) if not _BEFORE_DISCOUNT.match(spare[n])]
        self._ticket = next(iter(like(_TICKET)), None)
        ours = "" if self._amount is None else header_key(headers[self._amount])
        gross = "sold" not in ours if self._unit else _BEFORE_DISCOUNT.match(ours)
        self._discounts = like(_DISCOUNT) if name == "price" and gross and not self._named else []
        self._figures = Memo(figure)
        self._is_set = Memo(lambda cell: not _NOTHING.fullmatch(text(cell)))
        is_mark = Memo(lambda cell: bool(_MARK.fullmatch(text(cell)[:60])))
        self._marks = dict.fromkeys(like(_FLAG), self._is_set) | dict.fromkeys(like(_KIND), is_mark)

    def settle(self, lines: list[Line], rows: Sequence[Row], notes: list[str]) -> dict[int, str]:
        """The fault of each line in doubt. Returns in `lines` are left with one minus sign."""
        faults: dict[int, str] = {}
        if self._amount is not None:
            faults.update(self._returns(lines, rows))
            if self._checked:
                faults = dict(self._totals(lines, rows)) | faults
            faults = dict(self._discounted(lines, rows)) | faults
        marked = dict(self._marked(lines, rows))
        if not self._signed:
            faults |= marked
        elif marked:
            notes.append(f"Sent as written, though marked as undone: {count(len(marked), 'line')}.")
        self._figures.clear()
        for memo in (self._is_set, *self._marks.values()):
            memo.clear()
        return faults

    def _returns(self, lines: list[Line], rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
        for n in [n for n, line in enumerate(lines) if line.quantity < 0]:
            line = lines[n]
            if self._value(line) > 0:
                shown = self._agreeing(line, rows[n], [*self._own, *self._loose])
                if not (shown or self._named):
                    yield n, self._twice_negative()
                    continue
                # A coupon that is taken back does add to the day's value.
                if not self._unit or (shown and min(shown) > 0):
                    continue
            if (line.price or 0) < 0 or (line.cost or 0) < 0:
                price, cost = (unit and abs(unit) for unit in (line.price, line.cost))
                lines[n] = line._replace(price=price, cost=cost)

    def _totals(self, lines: Sequence[Line], rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
        for place in (*self._own, *self._loose):
            totals = self._figures.column(row[place] for row in rows)
            odd = [
                n
                for n, (line, total) in enumerate(zip(lines, totals, strict=True))
                if total is not None
                and getattr(line, self._name) is not None
                and (not self._agrees(line, total) or total < 0 < self._value(line))
            ]
            if odd and place in self._loose:
                odd = list(self._short(lines, rows, totals, set(odd)))
            fault = (
                f"{self._called()} times the quantity is not {self._headers[place]}; set "
                f"{self._name} or {self._name}_total under the columns to the one that was paid"
            )
            yield from ((n, fault) for n in odd)

    def _short(
        self,
        lines: Sequence[Line],
        rows: Sequence[Row],
        totals: Sequence[Decimal | None],
        odd: set[int],
    ) -> Iterator[int]:
        """Tax and a ticket's other lines explain a larger total. Only a smaller one is in doubt."""

        def covers(total: Decimal | None, group: Sequence[int]) -> bool:
            value = sum((self._value(lines[n]) for n in group), Decimal())
            units = sum(max(abs(lines[n].quantity), 1) for n in group)
            least = abs(value) - _CENT * units
            return total is None or (total if value > 0 else abs(total)) >= least

        def taxed(n: int) -> bool:
            return abs(totals[n] or Decimal()) <= abs(self._value(lines[n])) * _MOST_TAX

        for ticket in self._tickets(rows, totals):
            short = [n for n in ticket if n in odd and not covers(totals[n], [n])]
            shown = {totals[n] for n in ticket if totals[n]} or {Decimal()}
            if len(shown) > 1:
                yield from short
            elif not covers(shown.pop(), ticket):
                shared = self._ticket is not None and not all(map(taxed, ticket))
                yield from ticket if shared else short

    def _tickets(self, rows: Sequence[Row], totals: Sequence[Decimal | None]) -> list[list[int]]:
        if self._ticket is None:
            return [list(run) for _, run in groupby(range(len(rows)), totals.__getitem__)]
        tickets = defaultdict(list)
        for n, row in enumerate(rows):
            tickets[text(row[self._ticket]) or n].append(n)
        return list(tickets.values())

    def _discounted(self, lines: Sequence[Line], rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
        for place in self._discounts:
            fault = (
                f"{self._called()} may be before or after {self._headers[place]}; set price or "
                "price_total under the columns to what was paid, exporting it if it is not there"
            )
            for n, row in enumerate(rows):
                given = self._is_set[row[place]] and lines[n].price
                if given and not self._agreeing(lines[n], row, self._net):
                    yield n, fault

    def _marked(self, lines: Sequence[Line], rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
        for place, marks in self._marks.items():
            fault = (
                f"{self._headers[place]} marks it as a return or void, but it is not negative; "
                "export returns with a minus and leave voids out or, if such lines count as "
                f'they stand, set quantity = "{self._quantity}" under the columns'
            )
            for n, row in enumerate(rows):
                if marks[row[place]] and lines[n].quantity > 0 and self._value(lines[n]) >= 0:
                    yield n, fault

    def _twice_negative(self) -> str:
        name, header = self._name, self._headers[self._amount or 0]
        if self._unit:
            return (
                f"the quantity and {self._called()} are both negative; if that is a return, set "
                f'{name} = "{header}" under the columns, or {name}_total if it is the whole line\'s'
            )
        return (
            f"the quantity is negative but {header} is not; give a return's total a minus or, if "
            f'it is right as it stands, set {name}_total = "{header}" under the columns'
        )

    def _called(self) -> str:
        header = self._headers[self._amount or 0]
        return f"the {self._name}" + ("" if header_key(header) == self._name else f" ({header})")

    def _value(self, line: Line) -> Decimal:
        return (getattr(line, self._name) or Decimal()) * line.quantity

    def _agrees(self, line: Line, total: Decimal) -> bool:
        """Apart from its sign, and from the rounding of a unit amount."""
        return abs(abs(self._value(line)) - abs(total)) <= _CENT * max(abs(line.quantity), 1)

    def _agreeing(self, line: Line, row: Row, places: Sequence[int]) -> list[Decimal]:
        totals = (self._figures[row[place]] for place in places)
        return [total for total in totals if total is not None and self._agrees(line, total)]
