"""Values such as Void or Layaway that the settings do not list."""

from collections.abc import Iterator
from typing import Any

from app.core.questions import Answer, Change, Question, Topic
from app.core.text import plain
from app.sources.lines.columns import ID_COLUMNS
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.mark_words import MarkColumn, Meaning, describe_column, mark_column
from app.sources.lines.marks import ANY_OTHER, Marks, mark_key
from app.sources.lines.questions import wording
from app.sources.lines.questions.wording import Asked
from app.sources.tables.cells import identifier


def ask_about_unlisted_values(day: DayLines, marks: Marks) -> Iterator[tuple[int, Asked]]:
    """In the columns that have marks."""
    table = day.table
    for place, listed in marks.columns.items():
        cells = day.columns[place]
        if unlisted := {cell for cell in set(cells) if listed.of(cell) is None}:
            column = describe_column(table.kind, table.headers[place], day.with_top(place))
            asked = {cell: _question(table, place, column, cell, ()) for cell in unlisted}
            yield from ((n, asked[cells[n]]) for n in day.counted if cells[n] in asked)


def ask_about_unmarked_columns(day: DayLines) -> Iterator[tuple[int, Asked]]:
    table = day.table
    ids = {table.at[name] for name in ID_COLUMNS if name in table.at} - table.marked.keys()
    for place in (*table.unused(), *sorted(ids)):
        cells, seen = day.columns[place], set(day.with_top(place))
        if not (column := mark_column(table.kind, table.headers[place], seen)):
            continue
        if not (doubtful := set(filter(column.needs_answer, set(cells)))):
            continue
        plain_marks = tuple(_plain_marks(table, place, column, seen))
        asked = {cell: _question(table, place, column, cell, plain_marks) for cell in doubtful}
        for n in [n for n in day.counted if cells[n] in doubtful]:
            # A return with a minus needs no answer. One with a minus on its price alone does,
            # or it would count as an item sold.
            if column.meaning(cells[n]) is not Meaning.RETURN or day.lines[n].quantity > 0:
                yield n, asked[cells[n]]


def _plain_marks(
    table: LineColumns, place: int, column: MarkColumn, seen: set[Any]
) -> Iterator[Change]:
    """The first answer gives the column marks, so it must also list what needed no answer."""
    if column.is_descriptive:
        yield wording.pass_over(table, place)
    for _, cell in sorted({mark_key(cell): cell for cell in seen}.items()):
        if not column.is_descriptive and column.meaning(cell) is Meaning.ORDINARY:
            yield wording.set_mark(table, place, identifier(cell), "count")
        elif column.is_descriptive and column.needs_answer(cell) and column.may_quote(cell):
            # Or "*" would count it, and the answer about Void would settle Return as well.
            yield wording.set_mark(table, place, identifier(cell), "ask")


def _question(
    table: LineColumns, place: int, column: MarkColumn, cell: Any, also: tuple[Change, ...]
) -> Asked:
    header, where = table.shown(place), wording.marks_table(table, place)
    quoted = column.may_quote(cell)
    value = plain(identifier(cell)) if quoted else ""
    if quoted:
        found = f"{header} is {wording.toml_text(value)}"
        statement = f"have {value} under {header}" if column.is_flag else f"are marked {value}"
        key = value
    elif column.is_flag:
        found, statement, key = f"{header} is filled in", f"have {header} filled in", ANY_OTHER
    else:
        found = f"{header} has a value that is not shown here, as it may be private"
        statement, key = f"have an unknown value under {header}", ""
    listing = f"{wording.toml_text(key)} =" if key else "that value as"
    reason = (
        f'{found}, and the settings do not say what that means; set {listing} "count", "return", '
        f'"skip" or "skip_ticket" under {where}'
    )
    answers = tuple(_answers(table, place, key, also)) if key else ()
    text = f"Are these {wording.plural_noun(table)}?"
    return Asked(Question(Topic.MARK, header, statement, text, answers, value), reason)


def _answers(
    table: LineColumns, place: int, key: str, also: tuple[Change, ...]
) -> Iterator[Answer]:
    others = [change for change in also if mark_key(change.keys[-1]) != mark_key(key)]
    labels = {
        "count": f"Count them as {wording.plural_noun(table)}",
        "return": "They are returns",
        "skip": "Leave them out",
    }
    if "ticket" in table.at:
        labels["skip_ticket"] = "Leave out their whole tickets"
    for mark, label in labels.items():
        yield Answer(label, (wording.set_mark(table, place, key, mark), *others))
