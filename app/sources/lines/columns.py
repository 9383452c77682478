"""Which column of a table of lines is which."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from app.core.errors import Setting
from app.core.readings import DataType
from app.core.settings import LineSettings
from app.core.text import plain, some
from app.sources.errors import MappingError, OtherTableError
from app.sources.lines.header_words import is_ticket
from app.sources.tables.headers import columns_named, header_key

ID_COLUMNS = ("deptID", "catID", "subCatID", "sizeID", "brandID")
# Names after the bar are taken only where there is none from before it.
_COMMON = {
    "code": "code sku itemcode itemno itemid itemsku stockcode stockno productcode productid "
    "productno skuno skucode | barcode upc plu tagno",
    "description": "description desc descr descript itemdescription itemdesc productdescription "
    "| itemname productname",
    "quantity": "quantity qty qnty units",
    "price": "price unitprice itemprice priceeach saleprice salesprice sellprice sellingprice "
    "soldprice pricesold retail retailprice",
    "price_total": "pricetotal totalprice extprice extendedprice",
    "cost": "cost unitcost itemcost costeach costprice buycost buyprice",
    "cost_total": "costtotal totalcost extcost extendedcost",
    "deptID": "deptid departmentid deptno departmentno deptcode | dept department",
    "catID": "catid categoryid catno categoryno categorycode | cat category",
    "subCatID": "subcatid subcategoryid subcatno subcategoryno | subcat subcategory",
    "sizeID": "sizeid sizeno sizecode | size",
    "brandID": "brandid brandno brandcode | brand",
}
_DATE = (
    "date transactiondate transdate txndate businessdate businessday {} | day datetime timestamp "
    "dateutc datetimeutc timestamputc"
)
_BOUGHT = "buydate datebought boughtdate purchasedate datepurchased"
_OWN = {
    DataType.SALES: {
        "date": _DATE.format("saledate salesdate datesold solddate invoicedate orderdate"),
        "buyDate": _BOUGHT,
        "quantity": "qtysold quantitysold unitssold " + _COMMON["quantity"],
        "price_total": "linetotal " + _COMMON["price_total"],
    },
    DataType.BUYS: {
        "date": _DATE.format(_BOUGHT),
        "quantity": "qtybought quantitybought " + _COMMON["quantity"],
        "cost": "paid pricepaid " + _COMMON["cost"],
    },
}
# Unrecognized headers that suggest a column which the table seems to lack.
_COUNTS = re.compile(
    "qty|quant|^(item|unit|piece)?(count|cnt)$|^(no)?(sold|bought|items|pcs|pieces)$"
)
_MONEY = {
    "price": re.compile(
        "price(?!point|level|list|type)|amount|amt|total|retail|value|revenue|sales$|soldfor"
        "|^(net|gross|each|ext|extended|paid)$"
    ),
    "cost": re.compile("cost|paid|payout|offer|amount|amt|total"),
}


@lru_cache(maxsize=4096, typed=True)
def _recognizable(name: Any) -> str:
    return re.sub("(number|num|nbr)$", "no", header_key(name)).removesuffix("usd")


# The columns that each of the app's names could be. One is right; none or several are a fault.
_Options = dict[str, list[int]]


class LineHeaders:
    def __init__(self, kind: DataType, settings: LineSettings) -> None:
        self.kind = kind
        self.settings = settings
        self._amount = "price" if kind is DataType.SALES else "cost"
        self._chosen = dict(settings.columns)
        if kind is DataType.BUYS and (bought := self._chosen.pop("buyDate", "")):
            self._chosen.setdefault("date", bought)
        self._known = {
            name: (rank, column)
            for column, names in (_COMMON | _OWN[kind]).items()
            for rank, group in enumerate(names.split("|"))
            for name in group.split()
        }
        self._names = {*self._known, *map(_recognizable, filter(None, self._chosen.values()))}

    def score(self, row: Sequence[Any]) -> int:
        return sum(isinstance(cell, str) and _recognizable(cell) in self._names for cell in row)

    def match(self, headers: Sequence[str]) -> tuple[dict[str, int], MappingError | None]:
        """The columns that are certain, and what stands in the way of reading the table."""
        options = self._options(headers)
        found = {column: among[0] for column, among in options.items() if len(among) == 1}
        fault = (
            self._code_fault(headers, options)
            or self._choice_fault(headers, options)
            or self._overlooked_column(headers, found)
            or self._marks_fault(headers, found)
        )
        return found, fault

    def is_line_total(self, header: str) -> bool:
        """Whether it can only be the line's total of the type's own amount."""
        return self._known.get(_recognizable(header)) == (0, f"{self._amount}_total")

    def _options(self, headers: Sequence[str]) -> _Options:
        chosen = self._chosen
        options = {
            ours: columns_named(headers, theirs) for ours, theirs in chosen.items() if theirs
        }
        taken = {place for among in options.values() for place in among}
        free = {n: _recognizable(header) for n, header in enumerate(headers) if n not in taken}
        options |= self._recognized(free)
        # "Item" is a code beside a description, and a description beside a code.
        lacking = {"code", "description"} - options.keys()
        items = [n for n, name in free.items() if name == "item"]
        if items and len(lacking) == 1 and not lacking & chosen.keys():
            options[lacking.pop()] = items
        if "code" not in options and self.settings.no_code == "description":
            options["code"] = options.get("description") or options.setdefault("description", items)
        # The ticket is never sent, so two candidates are no fault until a setting needs it.
        tickets = [n for n in free if is_ticket(headers[n])]
        if "ticket" not in chosen and len(tickets) == 1:
            options["ticket"] = tickets
        # The amount for one item wins over the total, unless only the total is named.
        for unit in ("price", "cost"):
            total = f"{unit}_total"
            if unit in options and total in options:
                del options[unit if total in chosen and unit not in chosen else total]
        return options

    def _recognized(self, free: Mapping[int, str]) -> _Options:
        """For each column that the settings do not name, the headers of the best rank."""
        options: _Options = {}
        best: dict[str, int] = {}
        known = sorted((self._known[name], n) for n, name in free.items() if name in self._known)
        for (rank, column), place in known:
            if column not in self._chosen and best.setdefault(column, rank) == rank:
                options.setdefault(column, []).append(place)
        return options

    def _code_fault(self, headers: Sequence[str], options: _Options) -> MappingError | None:
        if options.get("code"):
            return None
        error = OtherTableError if self.score(headers) < 3 else MappingError
        named = self._chosen.get("code")
        lacking = f'"{plain(named)}"' if named else "that is recognized as the code"
        return error(f"has no column {lacking}", self._remedy("code"), Setting.COLUMN)

    def _choice_fault(self, headers: Sequence[str], options: _Options) -> MappingError | None:
        for column, among in options.items():
            if not among:
                what = f'has no column "{plain(self._chosen[column])}"'
            elif len(among) > 1:
                names = some([headers[place] for place in among])
                what = f"has more than one column that could be the {column}: {names}"
            else:
                continue
            return MappingError(what, self._remedy(column), Setting.COLUMN)
        return None

    def _overlooked_column(
        self, headers: Sequence[str], found: Mapping[str, int]
    ) -> MappingError | None:
        """A table may have no quantity or amount, but not while a spare column looks like it."""
        spare = [header for n, header in enumerate(headers) if header and n not in found.values()]
        settled = {name.removesuffix("_total") for name in (*found, *self._chosen)}
        for column, hint in (("quantity", _COUNTS), (self._amount, _MONEY[self._amount])):
            likely = [header for header in spare if hint.search(header_key(header))]
            # With no money at all, any spare column may be the amount.
            any_will_do = column == self._amount and spare and not settled & _MONEY.keys()
            if column not in settled and (likely or any_will_do):
                perhaps = f" (perhaps {some(likely)})" if likely else ""
                return MappingError(
                    f"has no column that is recognized as the {column}{perhaps}",
                    f'{self._remedy(column)} If there is none, set {column} = "".',
                    Setting.OPTIONAL_COLUMN,
                )
        return None

    def _marks_fault(self, headers: Sequence[str], found: Mapping[str, int]) -> MappingError | None:
        """Without a column that has marks, or the ticket, voids would go as sales."""
        for name in self.settings.marks:
            if not columns_named(headers, name):
                remedy = f"Export it with that column, or correct [{self.kind.section}.marks]."
                return MappingError(f'has no column "{plain(name)}"', remedy, Setting.COLUMN)
        if "ticket" not in found and (self.settings.skips_tickets or "ticket_discount" in found):
            what = "has no column that is recognized as the ticket"
            return MappingError(what, self._remedy("ticket"), Setting.COLUMN)
        return None

    def _remedy(self, column: str) -> str:
        section = f"[{self.kind.section}.columns]"
        return f'Choose it in Settings, or set {column} = "its header" under {section}.'
