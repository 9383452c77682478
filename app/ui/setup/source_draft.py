"""How one type of data is read, as it stands in the dialog. Its location is kept apart."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.core.questions import Change
from app.core.readings import DataType
from app.core.suggestions import Proposal
from app.system.config_edit import apply_edits
from app.ui.setup.draft import Table

_LOCATION = ("path", "sqlite", "odbc", "query")


class SourceDraft(QObject):
    """A control writes here only when it is used, so an untouched setting stays as it was."""

    # A person has changed something. The argument says whether it was a column.
    edited = Signal(bool)

    def __init__(self, kind: DataType, start: Table) -> None:
        super().__init__()
        self.kind = kind
        self._chosen = {name: value for name, value in start.items() if name not in _LOCATION}
        # The proposals that were filled in. A person's choice overrides them.
        self.filled_in: list[Proposal] = []

    @property
    def table(self) -> Table:
        """Only what is set: a default in here would keep a proposal from being made."""
        table = deepcopy(self._chosen)
        for proposal in self.filled_in:
            if _look_up(table, proposal.change.keys[1:]) is None:
                self._apply(table, [proposal.change])
        return table

    def get(self, *keys: str) -> Any:
        return _look_up(self.table, keys)

    def set(self, name: str, value: Any) -> None:
        self.change([Change((self.kind.section, name), value)])

    def change(self, changes: Sequence[Change]) -> None:
        """What a person chose. A value of None also withdraws the proposals for that setting."""
        for keys, value in changes:
            if value is None:
                self.filled_in = [p for p in self.filled_in if p.change.keys[: len(keys)] != keys]
        self._apply(self._chosen, changes)
        self.edited.emit(any(keys[1] in ("columns", "date_order") for keys, _ in changes))

    def lacks(self, proposal: Proposal) -> bool:
        return self.get(*proposal.change.keys[1:]) is None

    def _apply(self, table: Table, changes: Iterable[Change]) -> None:
        apply_edits({self.kind.section: table}, changes)


def _look_up(table: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
