"""Wording and colors that several screens share."""

from datetime import datetime

from app.core.errors import Problem
from app.core.outcomes import Outcome, State
from app.core.readings import BadLine, DataType
from app.core.settings import Settings
from app.core.text import day_text, money, plain, span_text
from app.core.totals import Totals
from app.engine.service import Health, Overview, RequestView, Service
from app.ui.theme import Tone

TONES = {
    State.QUEUED: Tone.BUSY,
    State.WAITING: Tone.BUSY,
    State.DAY_OPEN: Tone.BUSY,
    State.HELD: Tone.BAD,
    State.PARTIAL: Tone.WARN,
    State.FAILED: Tone.BAD,
    State.NO_SOURCE: Tone.WARN,
    State.CANCELLED: Tone.MUTED,
    State.WITHDRAWN: Tone.MUTED,
    State.NO_DATA: Tone.MUTED,
    State.SENT: Tone.GOOD,
}


def time_text(at: float) -> str:
    """By this PC's clock, which is the one beside the icon."""
    moment = datetime.fromtimestamp(at)
    return f"{moment.hour % 12 or 12}:{moment:%M} {'AM' if moment.hour < 12 else 'PM'}"


def when_text(at: float, now: float) -> str:
    day = datetime.fromtimestamp(at).date()
    age = (datetime.fromtimestamp(now).date() - day).days
    return f"{ {0: 'today', 1: 'yesterday'}.get(age, day_text(day)) } at {time_text(at)}"


def state_text(overview: Overview) -> str:
    if overview.health is Health.PAUSED and overview.paused_until:
        return f"Paused until {time_text(overview.paused_until)}"
    return overview.headline


def last_sent_text(overview: Overview, service: Service) -> str:
    if overview.last_success is None:
        return "Nothing sent yet"
    return f"Last sent {when_text(overview.last_success, service.clock.now())}"


def amount_text(kind: DataType, totals: Totals) -> str:
    """The figure that a manager knows each type by."""
    if kind is DataType.BUYS:
        return f"{money(totals.cost)} paid"
    return f"{money(totals.value)} {'sold' if kind is DataType.SALES else 'gross'}"


def request_title(request: RequestView) -> str:
    if request.start and request.end:
        return span_text(request.start, request.end)
    return "A request that was refused"


def request_tone(request: RequestView) -> Tone:
    if request.refusal:
        return Tone.BAD
    if request.sending:
        return Tone.BUSY
    if request.complete:
        return Tone.GOOD
    tones = {TONES[state] for state in request.counts}
    return next((tone for tone in (Tone.BAD, Tone.WARN, Tone.BUSY) if tone in tones), Tone.MUTED)


def remedy_text(problem: Problem) -> str:
    """A remedy that names a setting is written for config.toml, so it is not shown."""
    return "This is fixed in Settings." if problem.setting else problem.remedy


def problem_text(problem: Problem) -> str:
    return f"{problem.title} {remedy_text(problem)}".strip()


def bad_line_text(line: BadLine) -> str:
    """The reason of a line with a question is written for config.toml, so it is not shown."""
    return f"{line.file}, row {line.row}" if line.question else str(line)


def reasons(outcome: Outcome) -> list[str]:
    """Why a day did not go, and its bad lines."""
    problem = [problem_text(outcome.problem)] if outcome.problem else []
    asked = [f"Some lines {each.question.statement}." for each in outcome.questions]
    return [*problem, *asked, *map(bad_line_text, outcome.bad)]


def remarks(outcome: Outcome) -> list[str]:
    return [*reasons(outcome), *outcome.notes]


def contact(settings: Settings | None) -> str:
    """A sentence that says whom to call."""
    text = plain(settings.support_contact or "", 300) if settings else ""
    return text or "Call whoever set up POS Catchup for this store."
