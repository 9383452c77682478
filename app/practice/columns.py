"""What fits the server's columns for a sale and a buy.

A whole body is checked in one call, so that a good record costs no Python for each field.
"""

import json
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, Required

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from app.practice.contract import BUYS, SALES, Row

_Money = Annotated[float, Field(ge=-99_999_999.99, le=99_999_999.99)]
_Int = Annotated[int, Field(ge=-(2**31), lt=2**31)]
_Text = Annotated[str, Field(max_length=20)]
_Day = Annotated[date, Field(strict=True)]


# As in MySQL, "5" fits an int column and 5 a text one.
@with_config(ConfigDict(coerce_numbers_to_str=True))
class _Line(TypedDict, total=False):
    code: Required[Annotated[str, Field(max_length=20, pattern="[^ ]")]]
    Description: Annotated[str, Field(max_length=255)] | None
    quantity: Annotated[int, Field(ge=-128, le=127)] | None
    price: _Money | None
    cost: _Money | None


@with_config(ConfigDict(coerce_numbers_to_str=True))
class _Sale(_Line, total=False):
    deptID: _Int | None
    catID: _Int | None
    subCatID: _Int | None
    sizeID: _Int | None
    brandID: _Int | None
    buyDate: _Day | None


@with_config(ConfigDict(coerce_numbers_to_str=True))
class _Buy(_Line, total=False):
    deptID: _Text | None
    catID: _Text | None
    subCatID: _Text | None
    sizeID: _Text | None
    brandID: _Text | None
    buyDate: Required[_Day]


_LISTS: dict[str, TypeAdapter[Any]] = {
    SALES: TypeAdapter(list[_Sale]),
    BUYS: TypeAdapter(list[_Buy]),
}


def all_of(kind: str, body: bytes) -> list[Row]:
    """Raises ValidationError unless the body is a JSON array of records that all fit."""
    records: list[Row] = _LISTS[kind].validate_json(body)
    return records


def those_that_fit(kind: str, records: Sequence[object]) -> list[Row]:
    fitting = []
    for record in records:
        try:
            fitting += all_of(kind, as_json([record]))
        except ValidationError:
            continue
    return fitting


def as_json(records: Sequence[object]) -> bytes:
    return json.dumps(records, default=str).encode()
