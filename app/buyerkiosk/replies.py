"""The bodies by which BuyerKiosk confirms a call."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt

from app.core.readings import FIRST_REAL_DAY


def _day(value: object) -> object:
    """MySQL may add a time, and may give 0000-00-00 for none. PHP gives false for no row."""
    if isinstance(value, str):
        return value[:10] if value >= FIRST_REAL_DAY.isoformat() else None
    return value or None


def _number(value: object) -> object:
    """PHP may write a number as text, which is accepted. But `true` is not one record."""
    if isinstance(value, bool):
        raise ValueError("is not a number")
    return value


def _false_as_none(value: object) -> object:
    return None if value is False or value == "" else value


def _flag(value: object) -> object:
    return True if value in (1, "1", "true") else value


def _items(value: object) -> object:
    """PHP writes a list with gaps as an object, and may write a lone item by itself."""
    if isinstance(value, str):
        return [value] if value else []
    return list(value.values()) if isinstance(value, dict) else value or []


_Day = Annotated[date | None, BeforeValidator(_day)]
_Count = Annotated[NonNegativeInt, BeforeValidator(_number)]
_CountOrNone = Annotated[_Count | None, BeforeValidator(_false_as_none)]


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class LinesReply(Reply):
    success: _Count
    failed: _Count


class Confirmed(Reply):
    success: Annotated[Literal[True], BeforeValidator(_flag)]


class CloseReply(Confirmed):
    parsed: _Count = Field(alias="fieldsParsed")
    warnings: Annotated[list[object], BeforeValidator(_items)] = Field(default_factory=list)


class OldestReply(Confirmed):
    count: _CountOrNone = Field(alias="recordCount", default=None)
    oldest: _Day = Field(alias="oldestDate", default=None)
    oldest_sale: _Day = Field(alias="oldestSalesDate", default=None)
    newest: _Day = Field(alias="newestDate", default=None)


class ErrorReply(Reply):
    error: str
