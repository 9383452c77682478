"""From a day's reading to what is sent, or to the reason why nothing is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from hashlib import sha256

from app.core import holds, reconcile, resending, wire
from app.core.combine import Combined, code_key, combine
from app.core.errors import Problem
from app.core.outcomes import Outcome, State
from app.core.questions import Asked, Question
from app.core.readings import BadLine, Close, Conflict, DataType, Lines, NoData, Reading, Unreadable
from app.core.reconcile import CloseCheck
from app.core.resending import Extent, SentDay
from app.core.settings import CloseSettings, LineSettings
from app.core.text import some
from app.core.totals import Totals

# Raise it whenever a release reads the same data into other records. Days that were sent under
# another number are then shown to a person, and not sent again unasked.
READING_VERSION = 2
_SERVER_STYLE = re.compile(r"[a-z][a-z0-9]*([A-Z][a-z0-9]*)+")


@dataclass(frozen=True, slots=True)
class DayOptions:
    """What, besides the store's data, decides how a day is prepared."""

    sent: SentDay = SentDay()  # noqa: RUF009
    send_valid: bool = False
    # The digest of the day as it was when a person chose to send it anyway.
    approved: str = ""
    by_person: bool = False
    # A person asked for the day before it had ended, so it is not expected to be whole.
    still_open: bool = False
    # A close would go over another program's, and nobody has agreed to that.
    replaces_unconfirmed: bool = False


@dataclass(frozen=True, slots=True)
class Upload:
    """A day that is ready to go. `outcome` holds once the server has accepted all of it."""

    records: list[str]
    outcome: Outcome
    # The codes, or the close's fields, that the server then holds from this app.
    names: list[str]
    extent: Extent = Extent()  # noqa: RUF009


NEW_DAY = DayOptions()


def prepare(
    kind: DataType,
    day: date,
    reading: Reading,
    settings: LineSettings | CloseSettings,
    options: DayOptions = NEW_DAY,
    check: CloseCheck | None = None,
) -> Upload | Outcome:
    """`check` is given for a day of sales or buys that has a close."""
    match reading:
        case Unreadable(problem):
            return Outcome(State.WAITING, problem)
        case Conflict(problem):
            return Outcome(State.HELD, problem, digest=_digest([problem.title]))
        case NoData():
            return _no_data(kind, day, options, check)
        case Close():
            return _close(day, reading, options)
        case Lines():
            assert isinstance(settings, LineSettings)
            return _lines(
                kind, day, reading, combined(kind, day, reading, settings), options, check
            )


def combined(kind: DataType, day: date, lines: Lines, settings: LineSettings) -> Combined:
    return combine(
        kind, day, lines, ignore_codes=settings.ignore_codes, combine_lines=settings.combine_lines
    )


def outcome_of(prepared: Upload | Outcome) -> Outcome:
    return prepared.outcome if isinstance(prepared, Upload) else prepared


def _no_data(kind: DataType, day: date, options: DayOptions, check: CloseCheck | None) -> Outcome:
    if options.sent.names:
        kept = "What this PC sent for the day before stays on BuyerKiosk."
        return Outcome(State.NO_DATA, notes=(kept,))
    if check and not options.still_open and (problem := holds.missing_export(kind, day, check)):
        return Outcome(State.HELD, problem, digest=_digest([problem.cause]))
    return Outcome(State.NO_DATA)


def _lines(
    kind: DataType,
    day: date,
    lines: Lines,
    result: Combined,
    options: DayOptions,
    check: CloseCheck | None,
) -> Upload | Outcome:
    records, notes = wire.encode_records(kind, day, result.records)
    names = [record.first.code for record in result.records]
    outcome = _outcome_of_lines(lines, result, records, notes)
    if result.bad:
        if not (options.send_valid and records):
            return _held(outcome, holds.bad_lines(result.bad, lines.file), names)
        partly = holds.only_valid_lines(result.bad, lines.file)
        outcome = replace(outcome, state=State.PARTIAL, problem=partly)
    elif check and check.standard and not options.still_open:
        comparison = reconcile.compare(check.standard, result.totals, check.close)
        outcome = replace(outcome, comparison=comparison)

    sent = options.sent
    absent = _absent(sent.names, names)
    gone = [code for code in absent if not result.withholds(code)]
    # Sending what the server already has from this app can do no harm.
    unchanged = sent.outcome is not None and sent.outcome.digest == outcome.digest
    if not unchanged and options.approved != outcome.digest:
        smaller = resending.lost_only_its_ends(sent, lines, result.totals.lines)
        if smaller and not outcome.is_vouched and not options.by_person:
            return _what_was_sent_stands(sent)
        problem = (
            holds.zeros_lost(sent, names, lines.file)
            or (None if options.still_open else holds.not_whole(outcome, lines, sent, smaller))
            or (None if smaller else holds.codes_gone(gone, sent, lines.file))
        )
        if problem:
            return _held(outcome, problem, names)

    if gone:
        records += [wire.encode_voided(kind, day, code) for code in gone]
        note = f"Set to zero, being no longer in the store's data: {some(gone)}."
        outcome = replace(outcome, notes=(*outcome.notes, note))
    if not records:
        return replace(outcome, state=State.NO_DATA)
    return Upload(records, outcome, [*names, *filter(result.withholds, absent)], Extent.of(lines))


def _outcome_of_lines(
    lines: Lines, result: Combined, records: Sequence[str], notes: Sequence[str]
) -> Outcome:
    bad = tuple(BadLine(x.file, x.row, "", x.reason) if x.cells_shifted else x for x in result.bad)
    figures = [f"{r.first.code} {r.quantity} {r.price!s} {r.cost!s}" for r in result.records]
    return Outcome(
        State.SENT,
        totals=result.totals,
        notes=(*lines.notes, *result.notes, *notes),
        bad=bad,
        digest=_digest([*records, *(f"{line.code} {line.reason}" for line in result.bad)]),
        figures_digest=_digest(figures),
        questions=_asked(bad),
        made_up_codes=result.made_up_codes,
    )


def _asked(bad: Sequence[BadLine]) -> tuple[Asked, ...]:
    amounts: dict[Question, list[Decimal]] = {}
    for line in bad:
        if line.question:
            amounts.setdefault(line.question, []).append(line.amount or Decimal(0))
    return tuple(Asked(asked, len(each), sum(each, Decimal(0))) for asked, each in amounts.items())


def _absent(before: Collection[str], now: Collection[str]) -> list[str]:
    present = set(map(code_key, now)) if before else set()
    return [code for key, code in {code_key(c): c for c in before}.items() if key not in present]


def _what_was_sent_stands(sent: SentDay) -> Outcome:
    assert sent.outcome
    note = "The export now has only part of this day, so what was sent before stands."
    return replace(sent.outcome, notes=(note,))


def _close(day: date, close: Close, options: DayOptions) -> Upload | Outcome:
    record = wire.encode_close(day, close.fields)
    gross = close.fields.get(reconcile.GROSS_SALES, Decimal(0))
    outcome = Outcome(
        State.SENT,
        totals=Totals(lines=1, records=len(close.fields), value=gross),
        notes=tuple(close.notes),
        digest=_digest([record]),
    )
    # The server keeps only names in its own style, so losing any other blanks nothing. A field
    # that went under the source's name, and has since been renamed, is still there.
    kept = {
        *close.fields,
        *(name for ours, name in close.recognised.items() if ours in close.fields),
    }
    gone = sorted(filter(_SERVER_STYLE.fullmatch, {*options.sent.names} - kept))
    replaces = options.replaces_unconfirmed and not options.sent.names
    problem = close.problem
    if not problem and options.approved != outcome.digest:
        problem = holds.fields_gone(gone, close) or (holds.thin_close(close) if replaces else None)
    return _held(outcome, problem) if problem else Upload([record], outcome, list(close.fields))


def _held(outcome: Outcome, problem: Problem, codes: Collection[str] = ()) -> Outcome:
    zero_codes = resending.zero_codes(codes)
    return replace(outcome, state=State.HELD, problem=problem, zero_codes=zero_codes)


def _digest(parts: list[str]) -> str:
    # Sorted, because a query may return the same rows in another order.
    return sha256("\n".join(sorted(parts)).encode(errors="replace")).hexdigest()[:32]
