"""Which column of a table of lines is which."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from app.core.errors import Setting
from app.core.readings import DataType
from app.core.text import plain, some
from app.sources.errors import MappingError, OtherTableError
from app.sources.tables.headers import columns_named, header_key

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
    "date transactiondate transdate txndate businessdate businessday {} | day datetime timestamp"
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
_COUNTS = re.compile(
    "qty|quant|^(item|unit|piece)?(count|cnt)$|^(no)?(sold|bought|items|pcs|pieces)$"
)
_MONEY = {"price": re.compile("price|amount|amt|total|retail|value|revenue")}
_MONEY["cost"] = re.compile("cost|paid|payout|offer|amount|amt|total")


@lru_cache(maxsize=4096, typed=True)
def _usual(name: Any) -> str:
    return re.sub("(number|num|nbr)$", "no", header_key(name)).removesuffix("usd")


class LineHeaders:
    def __init__(self, kind: DataType, columns: Mapping[str, str]) -> None:
        self._section = f"[{kind.section}.columns]"
        self.amount = "price" if kind is DataType.SALES else "cost"
        self.chosen = dict(columns)
        if kind is DataType.BUYS and (bought := self.chosen.pop("buyDate", "")):
            self.chosen.setdefault("date", bought)
        self._known = {
            name: (rank, column)
            for column, names in (_COMMON | _OWN[kind]).items()
            for rank, group in enumerate(names.split("|"))
            for name in group.split()
        }
        self._names = {*self._known, *map(_usual, filter(None, self.chosen.values()))}

    def score(self, row: Sequence[Any]) -> int:
        return sum(isinstance(cell, str) and _usual(cell) in self._names for cell in row)

    def match(self, headers: Sequence[str]) -> tuple[dict[str, int], MappingError | None]:
        """The columns that are certain, and what stands in the way of reading the table."""
        options = self._options(headers)
        found = {column: among[0] for column, among in options.items() if len(among) == 1}
        return found, self._fault(headers, options)

    def is_named(self, column: str) -> bool:
        return bool(self.chosen.get(column))

    def is_total(self, header: str) -> bool:
        """Whether it can only be the line's total of the type's own amount."""
        return self._known.get(_usual(header)) == (0, f"{self.amount}_total")

    def _options(self, headers: Sequence[str]) -> dict[str, list[int]]:
        options = {
            ours: columns_named(headers, theirs) for ours, theirs in self.chosen.items() if theirs
        }
        taken = {place for among in options.values() for place in among}
        ranks: dict[str, int] = {}
        free = {n: _usual(header) for n, header in enumerate(headers) if n not in taken}
        for (rank, column), place in sorted(
            (self._known[name], n) for n, name in free.items() if name in self._known
        ):
            if column not in self.chosen and ranks.setdefault(column, rank) == rank:
                options.setdefault(column, []).append(place)
        # "Item" is a code beside a description, and a description beside a code.
        lacking = {"code", "description"} - options.keys()
        items = [n for n, name in free.items() if name == "item"]
        if items and len(lacking) == 1 and not lacking & self.chosen.keys():
            options[lacking.pop()] = items
        for unit in ("price", "cost"):
            total = f"{unit}_total"
            if unit in options and total in options:
                del options[unit if total in self.chosen and unit not in self.chosen else total]
        return options

    def _fault(self, headers: Sequence[str], options: dict[str, list[int]]) -> MappingError | None:
        def named(among: Sequence[int]) -> str:
            return some([headers[place] for place in among])

        def remedy(column: str) -> str:
            return f'Choose it in Settings, or set {column} = "its header" under {self._section}.'

        if not options.get("code"):
            kind = OtherTableError if self.score(headers) < 3 else MappingError
            if not self.chosen.get("code"):
                return kind(
                    "has no column that is recognised as the code", remedy("code"), Setting.COLUMN
                )
            return kind(
                f'has no column "{plain(self.chosen["code"])}"', remedy("code"), Setting.COLUMN
            )
        for column, among in options.items():
            if not among:
                return MappingError(
                    f'has no column "{plain(self.chosen[column])}"', remedy(column), Setting.COLUMN
                )
            if len(among) > 1:
                what = f"has more than one column that could be the {column}: {named(among)}"
                return MappingError(what, remedy(column), Setting.COLUMN)

        taken = {among[0] for among in options.values()}
        spare = [n for n, header in enumerate(headers) if header and n not in taken]
        money = {name.removesuffix("_total") for name in (*options, *self.chosen)} & _MONEY.keys()
        for column, hint, settled in (
            ("quantity", _COUNTS, "quantity" in options or "quantity" in self.chosen),
            (self.amount, _MONEY[self.amount], self.amount in money),
        ):
            likely = [n for n in spare if hint.search(header_key(headers[n]))]
            if not settled and (likely or (column == self.amount and spare and not money)):
                perhaps = f" (perhaps {named(likely)})" if likely else ""
                return MappingError(
                    f"has no column that is recognised as the {column}{perhaps}",
                    f'{remedy(column)} If there is none, set {column} = "".',
                    Setting.OPTIONAL_COLUMN,
                )
        return None
