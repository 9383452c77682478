"""The reading that was settled on, as settings."""

from collections.abc import Mapping

from app.core.settings import LineSettings
from app.core.text import some
from app.sources.lines.marks import ANY_OTHER
from app.sources.suggest.amount import unit_name
from app.sources.suggest.choices import Subject
from app.sources.suggest.decisions import LEFT_OUT
from app.sources.suggest.draft import Draft
from app.sources.suggest.item_columns import Items
from app.sources.suggest.mark_settings import propose_marks
from app.sources.suggest.reading import ExportReading
from app.sources.suggest.recent_rows import Column

LineDraft = Draft[LineSettings]
_NOT_SHOWN = "The closes do not show whether the register counts it as a sale."


def propose_reading(
    draft: LineDraft, reading: ExportReading, items: Items, found: Mapping[str, Column]
) -> None:
    """`found` has the columns that the reader finds with no more settings."""
    _propose_amount(draft, reading, found)
    propose_marks(draft, reading)
    _propose_no_code(draft, reading, items)
    _propose_codes(draft, reading, items)
    settings = draft.settings
    skips_tickets = any("skip_ticket" in marks.values() for marks in settings.marks.values())
    is_needed = skips_tickets or settings.columns.get("ticket_discount")
    if is_needed and items.ticket and items.ticket is not found.get("ticket"):
        why = f"{items.ticket} is the same on all of a ticket's lines."
        draft.propose(("columns", "ticket"), items.ticket.header, why)


def _propose_amount(draft: LineDraft, reading: ExportReading, found: Mapping[str, Column]) -> None:
    amount = reading.amount
    agrees = f" {reading.fit.reason}" if reading.fit else ""
    name = unit_name(draft.kind) + ("_total" if amount.form.is_total else "")
    if found.get(name) is not amount.column:
        what = "the whole line" if amount.form.is_total else "one item"
        why = f"{amount.column} is the amount for {what}.{agrees}"
        draft.propose(("columns", name), amount.column.header, why)
    if amount.discount and reading.is_discount_known:
        why = f"{amount.column} is from before {amount.discount} is taken off.{agrees}"
        draft.propose(("columns", "discount"), amount.discount.header, why)
    if amount.ticket_discount and reading.is_discount_known:
        why = f"{amount.ticket_discount} is taken off once for each ticket.{agrees}"
        draft.propose(("columns", "ticket_discount"), amount.ticket_discount.header, why)


def _propose_no_code(draft: LineDraft, reading: ExportReading, items: Items) -> None:
    left_out = {
        n
        for decision in reading.decisions_about(Subject.MARK)
        if decision.meaning in LEFT_OUT
        for n in decision.choice.rows
    }
    for decision in reading.decisions_about(Subject.NO_NAME):
        names = items.description or items.code
        is_marked = any(map(names.is_called, draft.given.marks))
        # With a blank description and a code, a row is still an item.
        only_these = names.texts.count("") == len(decision.choice.rows)
        if only_these and not (left_out.issuperset(decision.choice.rows) or is_marked):
            draft.propose(("marks", names.header, ""), "skip", decision.reason)
            draft.propose(("marks", names.header, ANY_OTHER), "count", "Any item.")
    for decision in reading.decisions_about(Subject.NO_CODE):
        if decision.meaning is None or left_out.issuperset(decision.choice.rows):
            continue
        if decision.meaning == "skip":
            why = f"The register does not count the lines that have no code. {decision.reason}"
            draft.propose(("no_code",), "skip", why)
        else:
            draft.propose(("no_code",), "description", decision.reason)


def _propose_codes(draft: LineDraft, reading: ExportReading, items: Items) -> None:
    decisions = [d for d in reading.decisions_about(Subject.CODE) if len(d.choice.options) > 1]
    ignored = [decision for decision in decisions if decision.meaning == "skip"]
    if ignored and "ignore_codes" not in draft.given.model_fields_set:
        values = [decision.choice.value for decision in ignored]
        why = f"The register does not count {some(values)}. {ignored[0].reason}"
        draft.propose(("ignore_codes",), tuple(values), why)
        ignored = []
    # A list that is already set is not added to, but a mark on the code does the same.
    for decision in (*ignored, *(d for d in decisions if d.meaning is None)):
        has_code = items.code.texts[decision.choice.rows[0]]
        column = items.code if has_code else items.description
        if column and not any(map(column.is_called, draft.given.marks)):
            why = decision.reason if decision.meaning else _NOT_SHOWN
            keys = ("marks", column.header)
            draft.propose((*keys, decision.choice.value), decision.meaning or "ask", why)
            draft.propose((*keys, ANY_OTHER), "count", "Any other item.")
