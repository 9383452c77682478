"""Each value of a column such as Type, with how many lines have it and what it means."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from app.core.questions import Change
from app.core.readings import DataType
from app.core.suggestions import MarkValue, SourceSuggestions
from app.core.text import count, plain
from app.ui import widgets
from app.ui.setup.controls import Choice, action, even, field, line, text
from app.ui.setup.source_draft import SourceDraft
from app.ui.theme import Tone

_SPECIAL = {"": "Blank", "*": "Any other value", "-*": "Any negative number"}


def _meanings(kind: DataType, *, has_tickets: bool) -> list[tuple[str, str]]:
    return [
        ("Sale" if kind is DataType.SALES else "Buy", "count"),
        ("Return", "return"),
        ("Leave out", "skip"),
        *([("Leave out the whole ticket", "skip_ticket")] if has_tickets else []),
        ("Hold the day and ask", "ask"),
    ]


class Marks(QWidget):
    def __init__(self, source: SourceDraft) -> None:
        super().__init__()
        self._source = source
        self._listed: Mapping[str, Sequence[MarkValue]] = {}
        self._laid_out: object = None
        # By column and value.
        self.boxes: dict[tuple[str, str], Choice] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(16)
        self._grid.setVerticalSpacing(3)
        for column, stretch in enumerate((3, 2, 5, 3)):
            self._grid.setColumnStretch(column, stretch)
        self.hide()

    def fill(self, suggested: SourceSuggestions | None, *, has_tickets: bool) -> None:
        self._listed = _listed(
            suggested.marks if suggested else {}, self._source.get("marks") or {}
        )
        places = [(column, v.value, v.lines) for column, vs in self._listed.items() for v in vs]
        # Making the drop-downs anew would take the keyboard focus from the one just used.
        if places != self._laid_out:
            self._laid_out = places
            self._lay_out()
        for column, values in self._listed.items():
            for value, _, meaning in values:
                tickets = has_tickets or meaning == "skip_ticket"
                options = _meanings(self._source.kind, has_tickets=tickets)
                self.boxes[column, value].offer(options, meaning, or_none=True)
        self.setVisible(bool(places))

    def _lay_out(self) -> None:
        widgets.clear(self._grid)
        self.boxes.clear()
        row = 0
        for column, values in self._listed.items():
            title = text(f"What each value under “{plain(column, 40)}” means", Tone.MUTED)
            self._grid.addWidget(title, row, 0, 1, 4)
            row += 1
            for value, lines, _ in values:
                words = _SPECIAL.get(value, plain(value, 60))
                box = self.boxes[column, value] = Choice(f"{plain(column, 40)}: {words}")
                box.setPlaceholderText("Choose…")
                box.picked.connect(partial(self._choose, column, value))
                self._grid.addWidget(text(words), row, 0)
                self._grid.addWidget(
                    text(count(lines, "line") if lines else "", Tone.MUTED), row, 1
                )
                self._grid.addWidget(box, row, 2)
                row += 1

    def _choose(self, column: str, value: str) -> None:
        meanings = {value: self.boxes[column, value].currentData()}
        if not self._source.get("marks", column):
            # Once a column has marks, a value that is not listed holds its days.
            meanings = {v.value: v.meaning for v in self._listed[column] if v.meaning} | meanings
        keys = self._source.kind.section, "marks", column
        self._source.change([Change((*keys, v), meaning) for v, meaning in meanings.items()])


class MoreMarks(QWidget):
    """For a column or a value that the recent days do not bring up."""

    def __init__(self, source: SourceDraft) -> None:
        super().__init__()
        self._source = source
        self.column = Choice("Mark lines by the column")
        self.value = line("Where it says", example="Void")
        self.meaning = Choice("As", _meanings(source.kind, has_tickets=True), "skip")
        self.add = action("Add this mark", self._add)
        self.remove = action("Remove this column's marks", self._remove)
        fields = even(field(self.column), field(self.value), field(self.meaning))
        self.setLayout(widgets.column(fields, widgets.row(self.add, self.remove, None)))

    def fill(self, headers: Sequence[str]) -> None:
        names = dict.fromkeys([*(self._source.get("marks") or {}), *filter(None, headers)])
        self.column.offer([(plain(name, 60), name) for name in names], self.column.currentData())
        self.setEnabled(bool(names))

    def _add(self) -> None:
        self._change((self.value.text().strip(),), self.meaning.currentData())
        self.value.clear()

    def _remove(self) -> None:
        self._change((), None)

    def _change(self, below: tuple[str, ...], meaning: str | None) -> None:
        keys = self._source.kind.section, "marks", self.column.currentData(), *below
        self._source.change([Change(keys, meaning)])


def _listed(
    seen: Mapping[str, Sequence[MarkValue]], marks: Mapping[str, Mapping[str, str]]
) -> dict[str, list[MarkValue]]:
    """The values of the recent days and those in the settings, each with its meaning as set."""
    spelled = {_bare(column): column for column in (*seen, *marks)}
    seen = {_bare(column): values for column, values in seen.items()}
    listed = {}
    for bare, column in spelled.items():
        given = {
            _bare(value): MarkValue._make((value, 0, _bare(meaning)))
            for value, meaning in marks.get(column, {}).items()
        }
        values = {}
        for value, lines, suggested in seen.get(bare, ()):
            if mark := given.get(_bare(value)):
                values[_bare(value)] = mark._replace(lines=lines)
            elif value and "*" in given and suggested != "count":
                values[_bare(value)] = MarkValue(value, lines, given["*"].meaning)
            else:
                # Of what is only suggested, an ordinary line alone needs no setting.
                values[_bare(value)] = MarkValue(
                    value, lines, "count" if suggested == "count" else None
                )
        listed[column] = [*values.values(), *(v for key, v in given.items() if key not in values)]
    return listed


def _bare(name: str) -> str:
    return name.strip().casefold()
