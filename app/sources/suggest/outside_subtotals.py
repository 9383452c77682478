"""Lines such as a tip, which an export lists among the items but leaves out of its subtotals."""

from collections.abc import Sequence
from dataclasses import replace

from app.sources.suggest.amount import Amount
from app.sources.suggest.choices import Choice, Subject
from app.sources.suggest.evidence import mostly, near
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column


def checked_against_subtotals(
    choices: Sequence[Choice], amount: Amount, ticket_totals: Sequence[Column], items: Items
) -> list[Choice]:
    """The choices, with leaving out as the likeliest meaning where the subtotals show it."""

    def agrees(total: Column, ticket: Sequence[int], without: set[int]) -> bool:
        lines = sum(amount.paid[n] for n in ticket if n not in without) - amount.off_ticket(ticket)
        return near(lines, max(abs(total.numbers[n]) for n in ticket), 0.025)

    subtotals = [
        c for c in ticket_totals if mostly((agrees(c, t, set()) for t in items.tickets), 0.7)
    ]

    def checked(choice: Choice) -> Choice:
        rows = set(choice.rows)
        tickets = [ticket for ticket in items.tickets if not rows.isdisjoint(ticket)]
        for total in subtotals:
            if all(agrees(total, t, rows) and not agrees(total, t, set()) for t in tickets):
                return replace(choice, options=("skip", "count"), reason=f"{total} leaves it out.")
        return choice

    return [
        checked(c) if subtotals and c.subject is Subject.CODE and _is_open(c) else c
        for c in choices
    ]


def _is_open(choice: Choice) -> bool:
    return len(choice.options) > 1 and not choice.looks_like_goods
