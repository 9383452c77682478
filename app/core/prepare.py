"""From a day's reading to what is sent, or to the reason why nothing is."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from hashlib import sha256

from app.core import wire
from app.core.combine import Combined, code_key, combine
from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome, State
from app.core.readings import BadLine, Close, Conflict, DataType, Lines, NoData, Reading, Unreadable
from app.core.settings import CloseSettings, LineSettings
from app.core.text import count, some
from app.core.totals import Totals

SERVER_CLOSE_FIELDS = 113


@dataclass(frozen=True, slots=True)
class Upload:
    """A day that is ready to go. `outcome` holds once the server has accepted all of it."""

    records: list[str]
    outcome: Outcome
    # The codes, or the close's fields, that the server then holds from this app.
    names: list[str]


def prepare(
    kind: DataType,
    day: date,
    reading: Reading,
    settings: LineSettings | CloseSettings,
    *,
    sent_before: Collection[str] = (),
    send_valid: bool = False,
    approved: str = "",
    replaces_unconfirmed: bool = False,
) -> Upload | Outcome:
    """`approved` is the digest of a day that a person chose to send although parts have gone."""
    match reading:
        case Unreadable(problem):
            return Outcome(State.WAITING, problem)
        case Conflict(problem):
            return Outcome(State.HELD, problem, digest=_digest([problem.title]))
        case NoData():
            kept = "What this PC sent for the day before stays on BuyerKiosk."
            return Outcome(State.NO_DATA, notes=(kept,) if sent_before else ())
        case Close():
            return _close(day, reading, sent_before, approved, replaces_unconfirmed)
        case Lines():
            assert isinstance(settings, LineSettings)
            combined = combine(
                kind,
                day,
                reading,
                ignore_codes=settings.ignore_codes,
                combine_lines=settings.combine_lines,
            )
            return _lines(kind, day, reading, combined, sent_before, send_valid, approved)


def outcome_of(prepared: Upload | Outcome) -> Outcome:
    return prepared.outcome if isinstance(prepared, Upload) else prepared


def _lines(
    kind: DataType,
    day: date,
    reading: Lines,
    combined: Combined,
    sent_before: Collection[str],
    send_valid: bool,
    approved: str,
) -> Upload | Outcome:
    records, notes = wire.encode_records(kind, day, combined.records)
    bad = combined.bad
    outcome = Outcome(
        State.SENT,
        totals=combined.totals,
        notes=(*reading.notes, *combined.notes, *notes),
        bad=tuple(BadLine(x.file, x.row, "", x.reason) if x.cells_shifted else x for x in bad),
        digest=_digest([*records, *(f"{line.code} {line.reason}" for line in bad)]),
    )
    spoiled = {code_key(line.code) for line in bad}
    if bad:
        mend = "Mend the export and the day goes by itself"
        if not (send_valid and records):
            title = f"{count(len(bad), 'line')} cannot be sent, so the whole day is held."
            ignorable = ", or ignore a code" if any(line.code for line in outcome.bad) else ""
            remedy = f"{mend}. You can also send the valid lines{ignorable}."
            return _held(outcome, Problem(Cause.BAD_LINES, title, remedy, reading.file))
        title = f"Only the valid lines go, which leaves out {count(len(spoiled), 'code')}."
        problem = Problem(Cause.BAD_LINES, title, f"{mend}.", reading.file)
        outcome = replace(outcome, state=State.PARTIAL, problem=problem)

    names = [record.first.code for record in combined.records]
    if sent_before:
        before = {code_key(code): code for code in sent_before}
        present = {code_key(code) for code in names}
        absent = [code for key, code in before.items() if key not in present]
        gone = [code for code in absent if not combined.withholds(code)]
        if approved != outcome.digest and len(gone) > max(5, len(before) / 5):
            title = f"{len(gone):,} of the {len(before):,} codes sent before are no longer there."
            remedy = "Check that the export is whole. Sending anyway sets those codes to zero."
            return _held(outcome, Problem(Cause.CODES_GONE, title, remedy, reading.file))
        if gone:
            records += [wire.encode_voided(kind, day, code) for code in gone]
            note = f"Set to zero, being no longer in the store's data: {some(gone)}."
            outcome = replace(outcome, notes=(*outcome.notes, note))
        names += filter(combined.withholds, absent)
    return Upload(records, outcome, names) if records else replace(outcome, state=State.NO_DATA)


def _close(
    day: date, close: Close, sent_before: Collection[str], approved: str, replaces_unconfirmed: bool
) -> Upload | Outcome:
    record = wire.encode_close(day, close.fields)
    gross = close.fields.get("grossSalesRetail", Decimal(0))
    outcome = Outcome(
        State.SENT,
        totals=Totals(lines=1, records=len(close.fields), value=gross),
        notes=tuple(close.notes),
        digest=_digest([record]),
    )
    if close.problem:
        return _held(outcome, close.problem)
    if not close.recognised.keys() & close.fields.keys():
        title = "BuyerKiosk knows none of this close's fields, and would blank the day."
        remedy = "Match its fields in Settings, or under [daily_close.columns]."
        return _held(outcome, Problem(Cause.MAPPING, title, remedy, close.file or None))
    # A field that went under the source's name, and has since been renamed, is still there.
    renamed = {theirs for ours, theirs in close.recognised.items() if ours in close.fields}
    gone = sorted(set(sent_before) - close.fields.keys() - renamed)
    if gone and approved != outcome.digest:
        title = f"This close lacks fields that were sent before: {some(gone)}."
        remedy = "Check that it is whole. Sending anyway blanks those fields on BuyerKiosk."
        return _held(outcome, Problem(Cause.FIELDS_GONE, title, remedy, close.file or None))
    if replaces_unconfirmed and not sent_before and 2 * len(close.fields) < SERVER_CLOSE_FIELDS:
        title = (
            f"This close has {len(close.fields)} of BuyerKiosk's {SERVER_CLOSE_FIELDS} fields, "
            "and would replace one that another program sent."
        )
        remedy = "Sending it blanks the other fields for that day. Confirm once to send them all."
        return _held(outcome, Problem(Cause.UNCONFIRMED_MAPPING, title, remedy))
    return Upload([record], outcome, list(close.fields))


def _held(outcome: Outcome, problem: Problem) -> Outcome:
    return replace(outcome, state=State.HELD, problem=problem)


def _digest(parts: list[str]) -> str:
    # Sorted, because a query may return the same rows in another order.
    return sha256("\n".join(sorted(parts)).encode(errors="replace")).hexdigest()[:32]
