"""What was decided about each mark column's values, as settings and as a list to show."""

from collections.abc import Sequence

from app.core.settings import LineSettings
from app.core.suggestions import MarkValue
from app.sources.lines.marks import ANY_OTHER
from app.sources.suggest.decisions import Decision
from app.sources.suggest.draft import Draft
from app.sources.suggest.mark_columns import Marked
from app.sources.suggest.reading import ExportReading


def propose_marks(draft: Draft[LineSettings], reading: ExportReading) -> None:
    for marked in reading.mark_columns:
        _propose(draft, marked, reading.decisions_on(marked.column))


def mark_values(reading: ExportReading) -> dict[str, list[MarkValue]]:
    found = {}
    for marked in reading.mark_columns:
        decisions = reading.decisions_on(marked.column)
        values = [MarkValue(d.choice.value, len(d.choice.rows), d.meaning) for d in decisions]
        if marked.words.is_descriptive:
            # Its ordinary values may be names or notes, and there may be any number of them.
            ordinary = sum(value.lines for value in values if value.meaning == "count")
            telling = [value for value in values if value.meaning != "count"]
            values = [MarkValue(ANY_OTHER, ordinary, "count"), *telling] if telling else []
        if values:
            found[marked.column.header] = values
    return found


def _propose(draft: Draft[LineSettings], marked: Marked, decisions: Sequence[Decision]) -> None:
    column, given = marked.column, draft.given.marks
    header = next((name for name in given if column.is_called(name)), column.header)

    def cell(decision: Decision) -> str:
        return column.texts[decision.choice.rows[0]]

    unlisted = [decision for decision in decisions if not decision.choice.is_given]
    known = [decision for decision in unlisted if decision.meaning]
    all_count = all(decision.meaning == "count" for decision in unlisted)
    if header not in given:
        # Once a column has marks, each new value in it is a question, even a negative return.
        is_asked_about = any(marked.words.needs_answer(cell(decision)) for decision in unlisted)
        if all_count and not (marked.is_evident and is_asked_about):
            return
    if marked.words.is_descriptive and header not in given:
        # "*" would also answer for a value that is still in doubt.
        if len(known) < len(unlisted):
            return
        known = [decision for decision in known if decision.meaning != "count"]
        draft.propose(("marks", header, ANY_OTHER), "count", "It only describes the line.")
    for decision in known:
        keys = ("marks", header, decision.choice.value)
        draft.propose(keys, str(decision.meaning), decision.reason)
    if not (known or marked.is_evident or marked.words.is_descriptive):
        draft.propose(("marks", header, ""), "count", "So that its other values are asked about.")
