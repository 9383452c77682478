"""One section of the settings, and the proposals made for it so far."""

from typing import Any, Generic, TypeVar

from app.core.questions import Change
from app.core.readings import DataType
from app.core.settings import CloseSettings, LineSettings
from app.core.suggestions import Proposal

S = TypeVar("S", LineSettings, CloseSettings)


class Draft(Generic[S]):
    def __init__(self, kind: DataType, given: S) -> None:
        self.kind = kind
        self.given: S = given
        self.proposals: list[Proposal] = []
        self._table: dict[str, Any] = given.model_dump(exclude_unset=True)

    @property
    def settings(self) -> S:
        return self.given.model_validate(self._table)

    def propose(self, keys: tuple[str, ...], value: str | bool | tuple[str, ...], why: str) -> None:
        """Does nothing if the setting is already set or proposed."""
        table = self._table
        for key in keys[:-1]:
            table = table.setdefault(key, {})
        if table.get(keys[-1]) is None:
            table[keys[-1]] = value
            self.proposals.append(Proposal(Change((self.kind.section, *keys), value), why))
