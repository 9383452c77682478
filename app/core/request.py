"""A request for days, whether BuyerKiosk, a person or the app's own check made it."""

import json
import re
import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum, StrEnum

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.core.clock import days_between
from app.core.errors import RequestRefusedError, SettingsError
from app.core.readings import FIRST_REAL_DAY, DataType
from app.core.text import plain, some

BOUNDARY = "boundary"
MAX_MESSAGE_BYTES = 64 * 1024
MAX_MESSAGE_DAYS = 400
MAX_MANUAL_DAYS = 3653
LAST_REAL_DAY = date(2099, 12, 31)

_PATHS = {
    DataType.SALES: "sales/salesDay/{date}",
    DataType.BUYS: "buys/buysDay",
    DataType.DAILY_CLOSE: "daily-close",
    BOUNDARY: "drs/catchup/boundary",
}
_SEGMENT = re.compile(r"[A-Za-z0-9_-][A-Za-z0-9_.-]*|\{date\}")


class Origin(StrEnum):
    SERVER = "server"
    PERSON = "person"
    AUTOMATIC = "automatic"

    @property
    def label(self) -> str:
        return {"server": "BuyerKiosk", "person": "Manual resync"}.get(self, "Automatic")


class Purpose(IntEnum):
    """Why a day is to be sent; the lower ones have conditions. The journal keeps the numbers."""

    # The server's counts prove the day missing. It goes only while they still do.
    PROVED_MISSING = 1
    # The day was sent from here. It goes only if the source now says something else.
    CORRECTION = 2
    # The day goes over another program's rows.
    REPLACEMENT = 3
    REQUESTED = 4
    PERSON = 5


@dataclass(frozen=True, slots=True)
class Request:
    request_id: str
    origin: Origin
    start: date
    end: date
    days: Mapping[DataType, Collection[date]]
    report_boundary: bool = False
    # Only the paths that the message gave, by data type or BOUNDARY.
    paths: Mapping[str, str] = field(default_factory=dict)
    send_valid: bool = False
    # The server has no rows for these days, so sending them overwrites nothing.
    lacking: bool = False
    notes: tuple[str, ...] = ()
    purpose: Purpose = Purpose.REQUESTED


def default_path(store: str, kind: str) -> str:
    return f"/api/{store}/{_PATHS[kind]}"


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def parse_day(text: str) -> date:
    """Raises ValueError for anything but a believable YYYY-MM-DD."""
    day = date.fromisoformat(text)
    if day.isoformat() != text or not FIRST_REAL_DAY <= day <= LAST_REAL_DAY:
        raise ValueError(text)
    return day


def manual_days(start: date, end: date) -> list[date]:
    if end < start:
        raise SettingsError("The last day is before the first.", "Swap the dates.")
    if (end - start).days >= MAX_MANUAL_DAYS:
        raise SettingsError("That is more than ten years.", "Choose a shorter range.")
    return days_between(start, end)


def manual_request(
    start: date, end: date, types: Collection[DataType], *, send_valid: bool = False
) -> Request:
    days = dict.fromkeys(types, manual_days(start, end))
    return Request(
        new_id("manual"),
        Origin.PERSON,
        start,
        end,
        days,
        send_valid=send_valid,
        purpose=Purpose.PERSON,
    )


def request_for_days(kind: DataType, days: Collection[date], why: str) -> Request:
    """A person's request for just these days, which need not follow one another."""
    first, last = min(days), max(days)
    return Request(
        new_id("manual"),
        Origin.PERSON,
        first,
        last,
        {kind: days},
        notes=(why,),
        purpose=Purpose.PERSON,
    )


def automatic_request(
    days: Mapping[DataType, Collection[date]],
    why: str,
    *,
    lacking: bool = False,
    purpose: Purpose = Purpose.REQUESTED,
) -> Request:
    every = [day for some_days in days.values() for day in some_days]
    wanted = {kind: some_days for kind, some_days in days.items() if some_days}
    first, last = min(every), max(every)
    return Request(
        new_id("auto"),
        Origin.AUTOMATIC,
        first,
        last,
        wanted,
        lacking=lacking,
        notes=(why,),
        purpose=purpose,
    )


class _Range(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)
    start: str = Field(alias="startDate")
    end: str = Field(alias="endDate")


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)
    types: list[object] = Field(alias="dataTypes")
    dates: _Range = Field(alias="dateRange")
    report_boundary: bool | None = Field(alias="reportBoundary", default=None, strict=False)
    # PHP sends an empty map as [].
    endpoints: dict[str, object] | list[None] | None = None


def parse_message(data: object, store: str) -> Request:
    """Raises RequestRefusedError, whose words never quote more of the message than its ID."""
    payload = _payload(data)
    request_id = payload.get("requestId")
    if not isinstance(request_id, str) or not plain(request_id) or len(request_id) > 200:
        raise RequestRefusedError("The message has no usable request ID.")
    request_id = plain(request_id)
    try:
        return _request(request_id, payload, store)
    except RequestRefusedError as error:
        error.request_id = request_id
        raise


def _payload(data: object) -> dict[str, object]:
    try:
        text = json.dumps(data, ensure_ascii=False) if isinstance(data, dict) else data
        if isinstance(text, str):
            text = text.encode(errors="replace")
        if isinstance(text, bytes | bytearray):
            if len(text) > MAX_MESSAGE_BYTES:
                raise RequestRefusedError("The message is larger than 64 KiB.")
            if isinstance(payload := json.loads(text), dict):
                return payload
    except (ValueError, TypeError, RecursionError):
        pass
    raise RequestRefusedError("The message is not a JSON object.")


def _request(request_id: str, payload: dict[str, object], store: str) -> Request:
    if payload.get("category") != store:
        raise RequestRefusedError("The message is for another store.")
    version = payload.get("version")
    if version != 1 or version is True:
        raise RequestRefusedError("The message is not version 1. This app may need an update.")
    try:
        message = _Message.model_validate(payload)
        start, end = parse_day(message.dates.start), parse_day(message.dates.end)
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        raise RequestRefusedError(f"The message's {name} is missing or malformed.") from None
    except ValueError:
        raise RequestRefusedError("The message has an impossible date.") from None
    if end < start:
        raise RequestRefusedError("The message's last day is before its first.")
    if (end - start).days >= MAX_MESSAGE_DAYS:
        raise RequestRefusedError(f"The message asks for more than {MAX_MESSAGE_DAYS} days.")

    types = [kind for kind in DataType if kind in message.types]
    unknown = [str(name) for name in message.types if name not in types]
    endpoints = message.endpoints if isinstance(message.endpoints, dict) else {}
    return Request(
        request_id,
        Origin.SERVER,
        start,
        end,
        dict.fromkeys(types, days_between(start, end)),
        report_boundary=bool(message.report_boundary),
        paths={kind: _path(endpoints[kind], kind, store) for kind in _PATHS if kind in endpoints},
        lacking="_catchup_" in request_id,
        purpose=Purpose.REPLACEMENT if "_resync_" in request_id else Purpose.REQUESTED,
        notes=(f"Skipped data that this app does not know: {some(unknown)}.",) if unknown else (),
    )


def _path(path: object, kind: str, store: str) -> str:
    prefix = f"/api/{store}/"
    if isinstance(path, str) and path.startswith(prefix) and len(path) <= 300:
        segments = path.removeprefix(prefix).removesuffix("/").split("/")
        # Without {date}, every day's sales would land on one day.
        dated = segments.count("{date}") == (kind == DataType.SALES)
        if dated and all(map(_SEGMENT.fullmatch, segments)):
            return path
    raise RequestRefusedError(f"The message's {kind} address is not a plain path of this store.")
