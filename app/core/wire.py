"""Records as the JSON that BuyerKiosk takes.

The text is put together here because `json` cannot write a Decimal as a number. Every string still
goes through its ASCII encoder.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from json.encoder import encode_basestring_ascii as quoted

from app.core.combine import Record
from app.core.readings import DataType
from app.core.text import count, plain

_INTEGER = re.compile(r"-?[0-9]{1,10}")


class _Members(dict[str, str]):
    """One ID field's JSON for each value; "" where the value is blank or does not fit."""

    def __init__(self, name: str, numeric: bool) -> None:
        super().__init__({"": ""})
        self.name = name
        self.numeric = numeric
        self.unfit = 0

    def __missing__(self, value: str) -> str:
        if self.numeric and _INTEGER.fullmatch(value) and -(2**31) <= int(value) < 2**31:
            self[value] = f',"{self.name}":{int(value)}'
        elif not self.numeric and len(value) <= 20:
            self[value] = f',"{self.name}":{quoted(value)}'
        else:
            self.unfit += 1
            return ""
        return self[value]

    @property
    def note(self) -> str:
        need = "a whole number" if self.numeric else "20 characters or fewer"
        return f"{self.name} was left out of {count(self.unfit, 'record')}: it must be {need}."


@lru_cache(maxsize=2048)
def _bought(day: date | None) -> str:
    return "" if day is None else f',"buyDate":"{day}"'


@lru_cache(maxsize=4096)
def _described(text: str) -> str:
    return f',"Description":{quoted(cleaned)}' if (cleaned := plain(text, 255)) else ""


def encode_records(
    kind: DataType, day: date, records: Iterable[Record]
) -> tuple[list[str], list[str]]:
    """Each record's JSON, and notes on what had to be left out."""
    sales = kind is DataType.SALES
    fields = [
        _Members(name, numeric=sales)
        for name in ("deptID", "catID", "subCatID", "sizeID", "brandID")
    ]
    depts, cats, subs, sizes, brands = fields
    encoded = []
    for quantity, price, cost, first in records:
        code, description, _, _, _, dept, cat, sub, size, brand, bought = first[:11]
        priced = "" if price is None else f',"price":{price!s}'
        costed = "" if cost is None else f',"cost":{cost!s}'
        encoded.append(
            f'{{"code":{quoted(code)}{_described(description)},"quantity":{quantity}'
            f"{priced}{costed}{depts[dept]}{cats[cat]}{subs[sub]}{sizes[size]}{brands[brand]}"
            f"{_bought(bought if sales else day)}}}"
        )
    return encoded, [field.note for field in fields if field.unfit]


def encode_voided(kind: DataType, day: date, code: str) -> str:
    """The server cannot delete a row, so one that should be gone is set to nothing."""
    bought = "" if kind is DataType.SALES else _bought(day)
    return f'{{"code":{quoted(code)},"quantity":0,"price":0,"cost":0{bought}}}'


def encode_close(day: date, fields: Mapping[str, Decimal]) -> str:
    members = "".join(f",{quoted(name)}:{_number(fields[name])}" for name in sorted(fields))
    return f'{{"closingDate":"{day}"{members}}}'


def _number(value: Decimal) -> str:
    # A count that a spreadsheet turned into 40.0 must arrive as 40.
    return str(int(value)) if value == value.to_integral_value() else f"{value.normalize():f}"


@dataclass(frozen=True, slots=True)
class Records:
    """Encoded records in one block: as many small strings, they would fragment the heap."""

    # No record holds a line break.
    text: bytes
    count: int

    @classmethod
    def of(cls, records: Sequence[str]) -> "Records":
        return cls(",\n".join(records).encode("ascii"), len(records))

    def halves(self) -> tuple["Records", "Records"]:
        each, half = self.text.decode().split(",\n"), self.count // 2
        return self.of(each[:half]), self.of(each[half:])


def json_array(*parts: Records) -> bytes:
    return b"[%b]" % b",\n".join(part.text for part in parts)
