"""Small values that the journal keeps by name, as JSON."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from app.core.catchup import Suspicion
from app.core.errors import Problem
from app.core.evidence import Check
from app.core.link import Link, LinkState
from app.core.readings import DataType
from app.engine.journal.database import Database

_T = TypeVar("_T")


class Fact(Generic[_T]):
    def __init__(self, name: str, shape: Any, default: _T) -> None:
        self._name = name
        self._shape = shape
        self._default = default

    @cached_property
    def _adapter(self) -> TypeAdapter[_T]:
        return TypeAdapter(self._shape)

    def get(self, db: Database) -> _T:
        text = db.value("SELECT value FROM facts WHERE name = ?", [self._name])
        with db.decoding():
            return self._default if text is None else self._adapter.validate_json(text)

    def set(self, db: Database, value: _T) -> None:
        if value != self.get(db):
            with db.writing() as sql:
                text = self._adapter.dump_json(value).decode()
                sql.execute("REPLACE INTO facts VALUES (?, ?)", [self._name, text])


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem that belongs to no one day."""

    problem: Problem
    since: float
    # The type whose source has the problem, if a source has it.
    kind: DataType | None = None


@dataclass(frozen=True, slots=True)
class Live:
    """What the running engine says of itself. It means nothing once that engine has gone."""

    awake_since: float = 0
    resident: bool = False
    # Why it cannot work at all.
    fault: Problem | None = None
    link: Link = Link(LinkState.OFF)  # noqa: RUF009
    paused_until: float | None = None
    findings: tuple[Finding, ...] = ()


OWNER = Fact[tuple[str, ...]]("owner", tuple[str, ...], ())
LIVE = Fact[Live]("live", Live, Live())
CHECKS = Fact[tuple[Check, ...]]("checks", tuple[Check, ...], ())
SUSPICIONS = Fact[tuple[Suspicion, ...]]("suspicions", tuple[Suspicion, ...], ())
DISMISSED = Fact[dict[DataType, frozenset[date]]]("dismissed", dict[DataType, frozenset[date]], {})
UNJUDGED_AFTER = Fact[dict[DataType, date]]("unjudged_after", dict[DataType, date], {})
DAILY_THROUGH = Fact[date | None]("daily_through", date | None, None)
# For each close mapping that has been tried: None if it is good, or else why it is doubted.
MAPPINGS = Fact[dict[str, Problem | None]]("mappings", dict[str, Problem | None], {})
