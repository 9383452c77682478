"""The bodies by which BuyerKiosk confirms a call."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt

from app.core.readings import FIRST_REAL_DAY


def _day(value: object) -> object:
    """MySQL may add a time, and may give 0000-00-00 for none."""
    if isinstance(value, str):
        return value[:10] if value >= FIRST_REAL_DAY.isoformat() else None
    return value


def _items(value: object) -> object:
    """PHP writes a list with gaps as an object."""
    return list(value.values()) if isinstance(value, dict) else value or []


_Day = Annotated[date | None, BeforeValidator(_day)]


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class LinesReply(Reply):
    # Or `"success": true` would count as one record.
    model_config = ConfigDict(strict=True)
    success: NonNegativeInt
    failed: NonNegativeInt


class Confirmed(Reply):
    success: Literal[True]


class CloseReply(Confirmed):
    parsed: NonNegativeInt = Field(alias="fieldsParsed")
    warnings: Annotated[list[object], BeforeValidator(_items)] = Field(default_factory=list)


class OldestReply(Confirmed):
    count: NonNegativeInt = Field(alias="recordCount")
    oldest: _Day = Field(alias="oldestDate", default=None)
    newest: _Day = Field(alias="newestDate", default=None)


class ErrorReply(Reply):
    error: str
