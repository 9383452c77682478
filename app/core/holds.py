"""The reasons to hold a day that can be read. Each gives its Problem, or None if it does not apply.

`prepare` says in which order they are tried, and which of them a person can overrule.
"""

from collections.abc import Collection, Sequence
from datetime import date

from app.core import reconcile, resending
from app.core.combine import code_key
from app.core.errors import Cause, Problem
from app.core.outcomes import Outcome
from app.core.readings import BadLine, Close, DataType, Lines
from app.core.reconcile import CloseCheck, Comparison, Verdict
from app.core.resending import SentDay
from app.core.text import count, some

SERVER_CLOSE_FIELDS = 113
_GOES_BY_ITSELF = "The day goes by itself once the export is right."
_HOLDS_THAT_SHOW_TRADE = frozenset(
    {
        Cause.BAD_LINES,
        Cause.QUESTION,
        Cause.ZEROS_LOST,
        Cause.PART_OF_DAY,
        Cause.DIFFERS_FROM_CLOSE,
        Cause.MISSING_EXPORT,
    }
)


def bad_lines(bad: Sequence[BadLine], file: str | None) -> Problem:
    lines = count(len(bad), "line")
    if all(line.question for line in bad):
        title = f"There is a question about {lines}, so the whole day is held."
        return Problem(Cause.QUESTION, title, "The day goes once it is answered.", file)
    title = f"{lines} cannot be sent, so the whole day is held."
    return Problem(
        Cause.BAD_LINES, title, f"{_GOES_BY_ITSELF} You can also send the valid lines.", file
    )


def only_valid_lines(bad: Sequence[BadLine], file: str | None) -> Problem:
    codes = count(len({code_key(line.code) for line in bad}), "code")
    title = f"Only the valid lines go, which leaves out {codes}."
    return Problem(Cause.BAD_LINES, title, "The rest goes by itself once it can be read.", file)


def missing_export(
    kind: DataType, day: date, check: CloseCheck, held_for: Cause | None
) -> Problem | None:
    """For a day on which the source has nothing. Before its first day, that is to be expected.

    A held day is still missing once its close, or its lines, have been archived or have rolled out
    of an export.
    """
    had_trade = held_for in _HOLDS_THAT_SHOW_TRADE
    if check.close is None:
        is_missing, title = had_trade, f"The store had {kind}, but their export is missing."
    else:
        expected = had_trade or not check.first_day or day >= check.first_day
        is_missing = expected and reconcile.shows_trade(kind, check.close, check.standard)
        title = f"The register's close shows {kind}, but their export is missing."
    remedy = f"Export the {kind} from the register again, and they go by themselves."
    return Problem(Cause.MISSING_EXPORT, title, remedy) if is_missing else None


def zeros_lost(sent: SentDay, codes: Collection[str], file: str | None) -> Problem | None:
    if not (stripped := resending.stripped_codes(sent, codes)):
        return None
    title = (
        f"Codes have lost their leading zeros ({some(stripped, 2)}), "
        "as they do when a file is saved in Excel."
    )
    remedy = "Export the day from the register again, and do not save it from Excel."
    return Problem(Cause.ZEROS_LOST, title, remedy, file)


def less_than_was_sent(lines: Lines, sent: SentDay) -> Problem:
    before = count(len(sent.extent.codes), "line")
    title = f"The export now has only {len(lines.lines):,} of the {before} that were sent."
    remedy = "BuyerKiosk still has the whole day. Send anyway only if the others were voided."
    return Problem(Cause.PART_OF_DAY, title, remedy, lines.file)


def not_whole(outcome: Outcome, lines: Lines) -> Problem | None:
    if outcome.is_vouched:
        return None
    if outcome.comparison and outcome.comparison.holds_day:
        return differs_from_close(outcome.comparison, lines.file)
    return lines.cut_short


def differs_from_close(comparison: Comparison, file: str | None = None) -> Problem:
    why = "may be incomplete" if comparison.verdict is Verdict.SHORT else "may have extra lines"
    remedy = f"The export {why}. Export the day from the register again, and it goes by itself."
    return Problem(Cause.DIFFERS_FROM_CLOSE, str(comparison), remedy, file)


def codes_gone(gone: Sequence[str], sent: SentDay, file: str | None) -> Problem | None:
    if len(gone) <= 5 or len(gone) <= (before := len({*map(code_key, sent.names)})) / 5:
        return None
    title = f"{len(gone):,} of the {before:,} codes sent before are no longer there."
    remedy = "Check that the export is whole. Sending anyway sets those codes to zero."
    return Problem(Cause.CODES_GONE, title, remedy, file)


def fields_gone(gone: list[str], close: Close) -> Problem | None:
    if not gone:
        return None
    title = f"This close lacks fields that were sent before: {some(gone)}."
    remedy = "Check that it is whole. Sending anyway blanks those fields on BuyerKiosk."
    return Problem(Cause.FIELDS_GONE, title, remedy, close.file or None)


def thin_close(close: Close) -> Problem | None:
    """For a close that would go over another program's. A POST replaces the whole row."""
    if 2 * len(close.fields) >= SERVER_CLOSE_FIELDS:
        return None
    title = (
        f"This close has {len(close.fields)} of BuyerKiosk's {SERVER_CLOSE_FIELDS} fields, "
        "and would replace one that another program sent."
    )
    remedy = "Sending it blanks the other fields for that day. You are asked only once."
    return Problem(Cause.UNCONFIRMED_MAPPING, title, remedy)
