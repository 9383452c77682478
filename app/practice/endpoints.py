"""What each endpoint takes, stores and answers, apart from HTTP.

A call is read first and stored later, so that a fault can come between the two.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NoReturn

from pydantic import ValidationError

from app.practice import columns
from app.practice.contract import BUYS, DAILY_CLOSE, SALES, Row, cents, is_count, real_day
from app.practice.server_data import ServerData

Reply = dict[str, Any]
_CONTROLS = bytes([*range(32), 127])
_NUMERIC = re.compile(r"\s*[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?\s*")


class RefusalError(Exception):
    def __init__(self, status: int, code: str, error: str) -> None:
        super().__init__(error)
        self.status = status
        self.reply: Reply = {"success": False, "error": error, "code": code}


@dataclass(frozen=True, slots=True)
class Call:
    days: tuple[date, ...]
    # Given those of `records` that no fault took away.
    store: Callable[[Sequence[Row]], Reply]
    sent: int = 0
    # The lines that fit the columns.
    records: Sequence[Row] = ()
    status: int = 200


def sales(db: ServerData, body: bytes, day_text: str) -> Call:
    return _lines(db, SALES, _day(day_text, "date"), body)


def buys(db: ServerData, body: bytes) -> Call:
    return _lines(db, BUYS, None, body)


def _lines(db: ServerData, kind: str, day: date | None, body: bytes) -> Call:
    try:
        records = columns.all_of(kind, body)
        sent, whole = len(records), True
    except ValidationError:
        parsed = _json(body, list)
        records = columns.those_that_fit(kind, parsed)
        sent, whole = len(parsed), False

    def store(kept: Sequence[Row]) -> Reply:
        db.put_lines(kind, day, body if whole and len(kept) == sent else columns.as_json(kept))
        message = f"{kind.title()} items processing completed"
        return {"message": message, "success": len(kept), "failed": sent - len(kept)}

    days = [day] if day else sorted({record["buyDate"] for record in records})
    return Call(tuple(days), store, sent, records)


def daily_close(db: ServerData, body: bytes) -> Call:
    sent: dict[str, Any] = _json(body, dict)
    day = _day(sent.pop("closingDate", None), "closingDate")
    known = {name: _close_value(name, sent[name]) for name in sent if name in db.close_fields}
    nulled = [name for name, value in known.items() if value is None]
    reply = {
        "closingDate": str(day),
        "fieldsReceived": len(sent),
        "fieldsParsed": len(known) - len(nulled),
        "fieldsNulled": len(nulled),
        "warnings": [
            f"{name}: non-numeric value '{sent[name]}'"
            for name in nulled
            if sent[name] not in (None, "")
        ],
    }

    def store(_: Sequence[Row]) -> Reply:
        return {"success": True, "reportId": db.put_close(day, known), **reply}

    return Call((day,), store, sent=1, status=201)


def _close_value(name: str, value: object) -> Decimal | int | None:
    if not _NUMERIC.fullmatch(str(value)) or abs(number := Decimal(str(value))) >= 10**15:
        return None
    return int(number) if is_count(name) else cents(number)


def boundary(db: ServerData, body: bytes) -> Call:
    sent: Mapping[str, Any] = _json(body, dict)
    day = _day(sent.get("earliestDate"), "earliestDate")

    def store(_: Sequence[Row]) -> Reply:
        marked = db.set_boundary(day)
        return {"success": True, "earliestDate": str(day), "gapsMarkedUnavailable": marked}

    return Call((day,), store)


def oldest_date(db: ServerData, kind: str) -> Call:
    def answer(_: Sequence[Row]) -> Reply:
        days = [str(day) for day in db.days(kind)]
        oldest, newest = min(days, default=None), max(days, default=None)
        extra = {SALES: {"oldestSalesDate": oldest}, DAILY_CLOSE: {"newestDate": newest}}
        count = db.count(kind)
        return {"success": True, "oldestDate": oldest, **extra.get(kind, {}), "recordCount": count}

    return Call((), answer)


def _day(text: object, name: str) -> date:
    if (day := real_day(text)) is None:
        raise RefusalError(400, "INVALID_DATE", f"{name} must be a real date, as YYYY-MM-DD")
    return day


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)


def _json(body: bytes, shape: type) -> Any:
    """With the two repairs that the guide promises: control characters and Windows-1252."""
    if not body:
        raise RefusalError(400, "EMPTY_BODY", "The request has no body")
    body = body.translate(None, _CONTROLS)
    try:
        text = body.decode()
    except UnicodeDecodeError:
        text = body.decode("cp1252", "replace")
    try:
        value = json.loads(text, parse_constant=_not_json)
    except (ValueError, RecursionError):
        raise RefusalError(400, "INVALID_JSON", "The body is not valid JSON") from None
    if not isinstance(value, shape):
        wanted = "an array" if shape is list else "an object"
        raise RefusalError(400, "INVALID_JSON", f"The body must be {wanted}")
    return value
