"""Small values that the journal keeps by name, as JSON. Each is declared beside its user."""

from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from app.engine.journal.journal_file import JournalFile

_T = TypeVar("_T")


class Saved(Generic[_T]):
    """A value's name in the journal, its type, and what it is until it has been set."""

    def __init__(self, name: str, shape: Any, default: _T) -> None:
        self.name = name
        self.default = default
        self._shape = shape

    @cached_property
    def adapter(self) -> TypeAdapter[_T]:
        return TypeAdapter(self._shape)


class SavedValues:
    def __init__(self, file: JournalFile) -> None:
        self._file = file

    def get(self, saved: Saved[_T]) -> _T:
        query = "SELECT value FROM saved_values WHERE name = ?"
        found = self._file.read(query, [saved.name], saved.adapter.validate_json)
        return found[0] if found else saved.default

    def set(self, saved: Saved[_T], value: _T) -> None:
        if value != self.get(saved):
            with self._file.writing() as sql:
                text = saved.adapter.dump_json(value).decode()
                sql.execute("REPLACE INTO saved_values VALUES (?, ?)", [saved.name, text])
