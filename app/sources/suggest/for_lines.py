"""Suggestions for sales or buys."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, tzinfo

from app.core.errors import Cause, Problem
from app.core.prepare import outcome_of, prepare
from app.core.questions import Question
from app.core.readings import Close, DataType
from app.core.settings import LineSettings
from app.core.suggestions import OpenQuestion, SourceSuggestions
from app.core.text import day_text
from app.core.totals import Totals
from app.sources.opening import reader_for
from app.sources.source import Excerpt
from app.sources.suggest.amount import unit_name
from app.sources.suggest.amounts import amounts_of
from app.sources.suggest.answers import answer
from app.sources.suggest.check_against import propose_check_against
from app.sources.suggest.date_column import dated_rows
from app.sources.suggest.draft import Draft
from app.sources.suggest.each_or_total import form_of
from app.sources.suggest.item_columns import Items, propose_item_columns
from app.sources.suggest.line_settings import propose_reading
from app.sources.suggest.mark_settings import mark_values
from app.sources.suggest.money_columns import money_columns
from app.sources.suggest.overlap import without_copies
from app.sources.suggest.read_excerpts import RecentDays, read_excerpts
from app.sources.suggest.reading import ExportReading, settle_reading
from app.sources.suggest.recent_rows import Column, RecentRows
from app.sources.suggest.targets import targets_of

_COST_OF_A_SALE = re.compile(r"^((item|unit|line|total) )?(cost|cogs)( of (goods|sales))?( sold)?$")
# The reader asks one question about a line at a time, so an answer may uncover another.
_MOST_ROUNDS = 4


def suggest_for_lines(
    draft: Draft[LineSettings],
    excerpts: Sequence[Excerpt],
    closes: Mapping[date, Close],
    zone: tzinfo,
) -> SourceSuggestions:
    """`draft` has its date settings already."""
    kind = draft.kind
    items = _items(draft, dated_rows(draft, excerpts, zone), zone)
    reading = items and _reading(draft, items, closes, zone)
    for _ in range(_MOST_ROUNDS):
        recent = read_excerpts(reader_for(kind, draft.settings, zone), excerpts)
        totals, questions, problems = _outcomes(kind, draft.settings, recent)
        proposed = len(draft.proposals)
        if items and reading:
            for question, days in questions.items():
                answer(draft, question, set(days), reading, items)
        if len(draft.proposals) == proposed:
            break
    history = {day: (totals[day], closes[day]) for day in totals.keys() & closes.keys()}
    agreement = propose_check_against(draft, history)
    return SourceSuggestions(
        draft.settings,
        draft.proposals,
        mark_values(reading) if reading else {},
        [OpenQuestion(question, len(days), len(set(days))) for question, days in questions.items()],
        problems,
        agreement,
        totals,
        days=len(recent.readings),
        days_with_close=len(recent.readings.keys() & closes.keys()),
    )


def _recognized(draft: Draft[LineSettings], rows: RecentRows, zone: tzinfo) -> dict[str, Column]:
    """The columns that the reader finds under the draft's settings."""
    headers = [column.header for column in rows.columns]
    mapping = reader_for(draft.kind, draft.settings, zone).layout(headers).mapping
    return {name: column for name, header in mapping.items() if (column := rows.named(header))}


def _items(draft: Draft[LineSettings], rows: RecentRows, zone: tzinfo) -> Items | None:
    items = propose_item_columns(draft, rows, _recognized(draft, rows, zone)) if rows else None
    if items is None:
        return None
    unique, split_days = without_copies(items, _recognized(draft, rows, zone).get("date"))
    if split_days > 1:
        why = (
            f"On {split_days} days several files hold different lines, as one for each register do."
        )
        draft.propose(("files_add_up",), True, why)
    if unique is rows:
        return items
    return propose_item_columns(draft, unique, _recognized(draft, unique, zone)) if unique else None


def _reading(
    draft: Draft[LineSettings], items: Items, closes: Mapping[date, Close], zone: tzinfo
) -> ExportReading | None:
    kind, given, unit = draft.kind, draft.given, unit_name(draft.kind)
    found = _recognized(draft, items.rows, zone)
    fixed = {name: items.rows.named(header) for name, header in given.columns.items()}
    known = [found[name] for name in (unit, f"{unit}_total") if name in found]
    money = money_columns(kind, items, known)
    amounts = amounts_of(kind, items, money, fixed)
    if not amounts or (given.columns.get(unit) == "" and not fixed.get(f"{unit}_total")):
        return None
    targets = targets_of(kind, closes, given.check_against)
    reading = settle_reading(kind, given, items, amounts, money.ticket_totals, targets)
    if money.are_unlabeled and len(money.amounts) > 1 and not reading.is_amount_vouched:
        return None
    propose_reading(draft, reading, items, found)
    if kind is DataType.SALES and not {"cost", "cost_total"} & given.columns.keys():
        _propose_cost(draft, items, _recognized(draft, items.rows, zone), reading.amount.column)
    return reading


def _propose_cost(
    draft: Draft[LineSettings], items: Items, found: Mapping[str, Column], paid: Column
) -> None:
    spare = (c for c in items.spare if c.says(_COST_OF_A_SALE) and c.is_numeric and any(c.numbers))
    column = found.get("cost") or found.get("cost_total") or next(spare, None)
    if column and column is not paid:
        form = form_of(column, (), items)
        name = "cost_total" if form.is_total else "cost"
        if name not in found and (form.is_shown or column in items.spare):
            what = "the line's items" if form.is_total else "one item"
            draft.propose(
                ("columns", name), column.header, f"{column} is what {what} cost the store."
            )


def _outcomes(
    kind: DataType, settings: LineSettings, recent: RecentDays
) -> tuple[dict[date, Totals], dict[Question, list[date]], list[Problem]]:
    """The totals of the days that would go, the day of each line in question, and problems."""
    totals: dict[date, Totals] = {}
    questions = defaultdict(list)
    problems = list(recent.problems)
    for day, found in recent.readings.items():
        outcome = outcome_of(prepare(kind, day, found, settings))
        asked = [line.question for line in outcome.bad if line.question]
        for question in asked:
            questions[question].append(day)
        if not outcome.problem:
            totals |= {day: outcome.totals} if outcome.totals else {}
        elif faulty := next((line for line in outcome.bad if not line.question), None):
            title = f"{day_text(day)} has a line that cannot be sent: {faulty.reason}."
            problems.append(Problem(Cause.BAD_LINES, title, file=outcome.problem.file))
        elif not asked:
            problems.append(outcome.problem)
    return totals, questions, problems
