"""The shape of config.toml."""

import json
import re
from datetime import date
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from app.core.odbc_string import harmless_part
from app.core.readings import DataType

LineColumn = Literal[
    "date",
    "code",
    "description",
    "quantity",
    "price",
    "price_total",
    "cost",
    "cost_total",
    "deptID",
    "catID",
    "subCatID",
    "sizeID",
    "brandID",
    "buyDate",
    "ticket",
    "discount",
    "ticket_discount",
]
LINE_COLUMNS: tuple[str, ...] = get_args(LineColumn)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_url(url: str, secure: str = "https", plain: str = "http") -> str:
    """Raises ValueError unless what is sent to this address is encrypted, or stays on this PC."""
    parts = urlsplit(url)
    if not parts.hostname or parts.port == 0 or re.search(r"[^!-~]", url):
        raise ValueError(f"must be an address that starts with {secure}://")
    if parts.username is not None:
        raise ValueError("must not hold a name or password")
    if parts.scheme != secure and not (parts.scheme == plain and is_loopback(parts.hostname)):
        raise ValueError(f"must start with {secure}:// ({plain}:// is for this PC only)")
    return url


def _secure_url(secure: str, plain: str) -> AfterValidator:
    return AfterValidator(lambda url: check_url(url, secure, plain))


def _base(url: str) -> str:
    if "?" in url or "#" in url:
        raise ValueError("must not hold ? or #")
    return url.rstrip("/")


def _store(store: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", store):
        raise ValueError("must be the store's BuyerKiosk ID, such as pc80586")
    # The ID names the Ably channel, where case matters. BuyerKiosk's IDs are in lower case.
    return store.lower()


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("must be a time zone such as America/Chicago") from None
    return name


def _no_password(connection: str) -> str:
    """A driver's own names for a password are reported by `check`, and do not stop the app."""
    if re.search(r"(^|;)\s*(pwd|password)\s*=", connection, re.IGNORECASE):
        raise ValueError("must not hold a password; store it with `pos-catchup set-key odbc`")
    return connection


_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Mark = Annotated[Literal["count", "return", "skip", "skip_ticket", "ask"], _ANY_CASE]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class SourceSettings(_Table):
    path: Path | None = None
    sqlite: Path | None = None
    odbc: Annotated[str, AfterValidator(_no_password)] | None = None
    query: str | None = None
    date_order: Annotated[Literal["mdy", "dmy"], _ANY_CASE] = "mdy"
    # The app's name -> the source's name; "" leaves a recognized column out.
    columns: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if sum(place is not None for place in (self.path, self.sqlite, self.odbc)) != 1:
            raise ValueError("needs exactly one of path, sqlite and odbc")
        if self.path is None and not (self.query or "").strip():
            raise ValueError("needs a query")
        return self


class LineSettings(SourceSettings):
    ignore_codes: tuple[str, ...] = ()
    combine_lines: bool = True
    files_add_up: bool = False
    no_code: Annotated[Literal["description", "skip"], _ANY_CASE] | None = None
    price_is_each: bool = False
    # A column's header -> each of its values -> what that value means.
    marks: dict[str, dict[str, Mark]] = Field(default_factory=dict)
    # The close's figure that a day must agree with; "" turns the check off.
    check_against: str | None = None

    @property
    def skips_tickets(self) -> bool:
        return any("skip_ticket" in listed.values() for listed in self.marks.values())

    @model_validator(mode="after")
    def _known_columns(self) -> Self:
        for name in self.columns.keys() - LINE_COLUMNS:
            raise ValueError(f"has no column {name}; the columns are {', '.join(LINE_COLUMNS)}")
        return self


class CloseSettings(SourceSettings):
    known_fields: tuple[str, ...] = ()
    add_up: bool = False

    @property
    def mapping_id(self) -> str:
        """Changes with anything that decides the names under which fields are sent."""
        place = str(self.path or self.sqlite or self.odbc)
        mapping = [place, self.query, sorted(self.columns.items()), sorted(self.known_fields)]
        return sha256(json.dumps(mapping).encode()).hexdigest()[:16]


class AblySettings(_Table):
    auth_url: Annotated[str, _secure_url("https", "http")] | None = None
    endpoint: Annotated[str, _secure_url("wss", "ws")] | None = None


class Settings(_Table):
    store: Annotated[str, AfterValidator(_store)]
    base_url: Annotated[str, _secure_url("https", "http"), AfterValidator(_base)] = (
        "https://buyerkiosk.com"
    )
    timezone: Annotated[str, AfterValidator(_zone)] | None = None
    auto_catchup: bool = True
    send_every_day: bool = False
    replace_existing: bool = False
    support_contact: str | None = None
    earliest_date: date | None = None
    ably: AblySettings = AblySettings()
    sales: LineSettings | None = None
    buys: LineSettings | None = None
    daily_close: CloseSettings | None = None

    @property
    def sources(self) -> dict[DataType, LineSettings | CloseSettings]:
        return {kind: source for kind in DataType if (source := getattr(self, kind.section))}

    def for_support(self) -> dict[str, Any]:
        """The settings as JSON values, less the parts of an address that may hold a secret."""
        table = self.model_dump(mode="json")
        if self.ably.auth_url:
            table["ably"]["auth_url"] = re.sub(r"\?.*", "?[hidden]", self.ably.auth_url)
        for kind, source in self.sources.items():
            if source.odbc:
                table[kind.section]["odbc"] = harmless_part(source.odbc)
        return table
