"""What a close's figures are called, and which of them a name in the settings means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app.sources.tables.headers import header_key

# A label made of these words alone can turn up under sales one day and under buys the next.
_NEEDS_SECTION = re.compile(
    "(cash|check|cheque|card|credit|debit|store|gift|digital|other|sub|total|amount|count|s)+"
)


def needs_section(label: str) -> bool:
    return bool(_NEEDS_SECTION.fullmatch(header_key(label)))


@dataclass(frozen=True, slots=True)
class FigureName:
    label: str
    section: str = ""
    # From 1, where the section has this label more than once; otherwise 0.
    repeat: int = 0

    def __str__(self) -> str:
        return f"{self.qualified} #{self.repeat}" if self.repeat else self.qualified

    @property
    def qualified(self) -> str:
        return f"{self.section} / {self.label}" if self.section else self.label


class NameIndex:
    """The columns of one table, by every name that a setting may use for them."""

    def __init__(self, names: Sequence[FigureName]) -> None:
        self.names = names
        # Fuller names are entered first and are not overwritten. So "Cash" means the one that is
        # under no section, if there is such a one, even though BUYS has a Cash too.
        self.columns: dict[str, list[int]] = {}
        for spellings in (map(str, names), (n.qualified for n in names), (n.label for n in names)):
            found = defaultdict(list)
            for column, spelling in enumerate(spellings):
                found[spelling].append(column)
            self.columns = found | self.columns
        self.columns = {name: columns for name, columns in self.columns.items() if header_key(name)}
        self._by_key: dict[str, set[int]] = defaultdict(set)
        for name, columns in self.columns.items():
            self._by_key[header_key(name)].update(columns)
        self.shown = [self._shortest(column) for column in range(len(names))]

    def find(self, name: str) -> list[int]:
        """By the exact spelling if there is one, or else without case, spaces or punctuation."""
        return self.columns.get(name.strip()) or sorted(self._by_key.get(header_key(name), ()))

    def _shortest(self, column: int) -> str:
        """The name to offer for the settings."""
        name = self.names[column]
        unique = self._by_key.get(header_key(name.label)) == {column}
        return name.label if unique and not needs_section(name.label) else str(name)
