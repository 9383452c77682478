"""From a day's reading to what is sent, or to the reason why nothing is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from hashlib import sha256

from app.core import holds, reconcile, resending, wire
from app.core.combine import Combined, code_key, combine
from app.core.errors import Cause, Problem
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
    # Why it was held when it was last read, if it was.
    held_for: Cause | None = None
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
    # Set if the day would have been checked against its close, could that be read.
    close_unreadable: Problem | None = None


NEW_DAY = DayOptions()


def prepare(
    kind: DataType,
    day: date,
    reading: Reading,
    settings: LineSettings | CloseSettings,
    options: DayOptions = NEW_DAY,
    check: CloseCheck | None = None,
) -> Upload | Outcome:
    """`check` is given for a day of sales or buys, if such days are checked against closes."""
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
            # With the comparison turned off, a close still shows that an export is missing.
            check = None if settings.check_against == "" else check
            result = combined(kind, day, reading, settings)
            return _lines(kind, day, reading, result, options, check)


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
    problem = holds.missing_export(kind, day, check or CloseCheck(), options.held_for)
    if problem and not options.still_open:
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
    sent, close_unreadable = options.sent, None
    if result.bad:
        if not (options.send_valid and records):
            return _held(outcome, holds.bad_lines(result.bad, lines.file), names)
        partly = holds.only_valid_lines(result.bad, lines.file)
        outcome = replace(outcome, state=State.PARTIAL, problem=partly)
    elif check and not options.still_open:
        outcome = replace(outcome, comparison=check.judge(result.totals, sent.comparison))
        close_unreadable = None if outcome.comparison else check.unreadable

    absent = _absent(sent.names, names)
    gone = [code for code in absent if not result.withholds(code)]
    if _is_approved(outcome, options):
        outcome = replace(outcome, approved=True)
    elif instead := _instead_of_sending(outcome, lines, names, gone, options):
        return instead

    if close_unreadable:
        note = "Not checked against the register's close, which cannot be read."
        outcome = replace(outcome, notes=(*outcome.notes, note))
    if gone:
        records += [wire.encode_voided(kind, day, code) for code in gone]
        note = f"Set to zero, being no longer in the store's data: {some(gone)}."
        outcome = replace(outcome, notes=(*outcome.notes, note))
    if not records:
        return replace(outcome, state=State.NO_DATA)
    on_server = [*names, *filter(result.withholds, absent)]
    return Upload(records, outcome, on_server, Extent.of(lines), close_unreadable)


def _is_approved(outcome: Outcome, options: DayOptions) -> bool:
    """A person's word also covers later requests, for as long as the day says the same."""
    last = options.sent.outcome
    return outcome.digest in (options.approved, last and last.approved and last.digest)


def _instead_of_sending(
    outcome: Outcome, lines: Lines, names: Sequence[str], gone: Sequence[str], options: DayOptions
) -> Outcome | None:
    """The holds on lines that a person can overrule, in the order in which they are tried."""
    assert outcome.totals
    sent = options.sent
    zeros_lost = holds.zeros_lost(sent, names, lines.file)
    if not resending.lost_only_its_ends(sent, lines, outcome.totals.lines):
        problem = (
            zeros_lost
            or (None if options.still_open else holds.not_whole(outcome, lines))
            or holds.codes_gone(gone, sent, lines.file)
        )
    elif resending.close_backs_smaller_day(sent, outcome):
        problem = zeros_lost
    elif options.by_person:
        problem = holds.less_than_was_sent(lines, sent)
    else:
        return _what_was_sent_stands(sent)
    return _held(outcome, problem, names) if problem else None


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
        figures_digest=_digest([record]),
    )
    if options.sent.outcome and _only_drops_unknown_names(close, gross, options.sent):
        outcome = replace(outcome, digest=options.sent.outcome.digest)
    # The server keeps only names in its own style, so losing any other blanks nothing. A field
    # that went under the source's name, and has since been renamed, is still there.
    kept = {
        *close.fields,
        *(name for ours, name in close.recognized.items() if ours in close.fields),
    }
    gone = sorted(filter(_SERVER_STYLE.fullmatch, {*options.sent.names} - kept))
    replaces = options.replaces_unconfirmed and not options.sent.names
    problem = close.problem
    if not problem and options.approved != outcome.digest:
        problem = holds.fields_gone(gone, close) or (holds.thin_close(close) if replaces else None)
    return _held(outcome, problem) if problem else Upload([record], outcome, list(close.fields))


def _only_drops_unknown_names(close: Close, gross: Decimal, sent: SentDay) -> bool:
    """0.1.0 sent every figure, and the server dropped most, so its row is the same without them.

    Of the figures that went, the journal has only the gross sales to compare.
    """
    totals = sent.outcome and sent.outcome.totals
    if sent.reading_id or not totals or totals.value != gross:
        return False
    known = {*filter(_SERVER_STYLE.fullmatch, sent.names)}
    return known <= close.fields.keys() < {*sent.names}


def _held(outcome: Outcome, problem: Problem, codes: Collection[str] = ()) -> Outcome:
    zero_codes = resending.zero_codes(codes)
    return replace(outcome, state=State.HELD, problem=problem, zero_codes=zero_codes)


def _digest(parts: list[str]) -> str:
    # Sorted, because a query may return the same rows in another order.
    return sha256("\n".join(sorted(parts)).encode(errors="replace")).hexdigest()[:32]
