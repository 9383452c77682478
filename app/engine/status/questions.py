"""One item for each question, however many lines and days it holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal

from app.core.errors import Cause, Problem
from app.core.questions import Asked, Question
from app.core.readings import DataType
from app.core.text import count, day_text, money, span_text
from app.engine.journal.journal import Journal
from app.engine.journal.queries import StuckJob
from app.engine.status.attention import Action, Attention

_DAYS_WITH_ROWS_SHOWN = 5


def question_items(journal: Journal) -> Iterator[Attention]:
    held: dict[tuple[DataType, Question], dict[StuckJob, Asked]] = defaultdict(dict)
    for job, questions in journal.views.open_questions().items():
        for asked in questions:
            held[DataType(job.kind), asked.question][job] = asked
    for (kind, question), jobs in held.items():
        yield _item(journal, kind, question, jobs)


def _item(
    journal: Journal, kind: DataType, question: Question, held: Mapping[StuckJob, Asked]
) -> Attention:
    days = tuple(sorted(job.day for job in held if job.day))
    shown = (journal.views.job(job.id) for job in list(held)[:_DAYS_WITH_ROWS_SHOWN])
    rows = [line for job in shown if job for line in job.outcome.bad if line.question == question]

    lines = sum(asked.lines for asked in held.values())
    amount = sum((asked.amount for asked in held.values()), Decimal(0))
    statement = question.statement_for(lines)
    when = count(len(days), "day") if len(days) > 1 else day_text(days[0])
    worth = f" ({money(amount)})" if amount else ""
    title = f"{count(lines, 'line')} on {when} {statement}{worth}. {question.text}"
    return Attention(
        f"question {kind} {question.topic} {question.column} {question.statement}",
        Problem(Cause.QUESTION, title),
        (Action.CANCEL,) if question.answers else (Action.SETTINGS, Action.CANCEL),
        heading=f"{kind.label} for {span_text(days[0], days[-1])}: held",
        types=(kind,),
        days=days,
        jobs=tuple(job.id for job in held),
        bad=tuple(rows),
        question=question,
    )
