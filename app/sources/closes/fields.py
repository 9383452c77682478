"""Which of a close's figures go to the server, and under what names."""

from collections import defaultdict
from dataclasses import dataclass

from app.core.readings import KNOWN_CLOSE_FIELDS
from app.core.reconcile import GROSS_SALES
from app.core.settings import CloseSettings
from app.sources.closes import labels
from app.sources.closes.names import FigureName, NameIndex
from app.sources.tables.headers import header_key

_DATE_SETTINGS = ("closingDate", "date")


@dataclass(frozen=True, slots=True)
class Field:
    """A field of the server's, and the columns that hold it. Several must agree."""

    name: str
    columns: list[int]
    # False if it goes only because the source spells it in the server's style.
    recognized: bool


class FieldChoice:
    """A figure goes if it is renamed, known, or spelled in the server's style. No other does."""

    def __init__(self, settings: CloseSettings) -> None:
        self.known = {
            header_key(name): name for name in (*settings.known_fields, *KNOWN_CLOSE_FIELDS)
        }
        columns = dict(settings.columns)
        chosen = [columns.pop(name) for name in _DATE_SETTINGS if name in columns]
        self.date_name = chosen[0] if chosen else None
        self.renamed = {
            self.known.get(header_key(ours), ours): theirs for ours, theirs in columns.items()
        }
        self.needs_gross_sales = self.renamed.get(GROSS_SALES) != ""

    def is_date_label(self, label: str) -> bool:
        return labels.names_date(label) or header_key(label) == header_key(self.date_name) != ""

    def keeps(self, name: FigureName) -> bool:
        """A report's PINs are dropped as it is read, unless the settings ask for that name."""
        if not labels.is_private(name.label):
            return True
        asked = {*self.known, *map(header_key, [self.date_name, *self.renamed.values()])}
        return not asked.isdisjoint(map(header_key, (name.label, name.qualified, str(name))))

    def fields(self, index: NameIndex, date_columns: list[int]) -> list[Field]:
        found = [
            Field(ours, columns, recognized=True)
            for ours, theirs in self.renamed.items()
            if (columns := index.find(theirs))
        ]
        taken = {*date_columns, *(column for field in found for column in field.columns)}
        # A name that the settings give to another figure, or to "", is not filled from here.
        settled = {"closingdate", *map(header_key, self.renamed)}
        unnamed: dict[str, list[int]] = defaultdict(list)
        for column, name in enumerate(index.names):
            if (
                column not in taken
                and (ours := self._own_name(name))
                and header_key(ours) not in settled
            ):
                unnamed[ours].append(column)
        for ours, columns in unnamed.items():
            found.append(Field(ours, columns, recognized=header_key(ours) in self.known))
        return found

    def _own_name(self, name: FigureName) -> str | None:
        if known := self.known.get(header_key(name.label)) or self.known.get(
            header_key(name.qualified)
        ):
            return known
        # managerPin is in the server's style too, and so is janeDoe under a heading of PINs.
        private = labels.is_private(name.label) or labels.is_private(name.section)
        return name.label if labels.is_server_style(name.label) and not private else None
