"""What the automatic check has found, in words: for Needs attention, and for `check`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

from app.core.errors import Cause, Problem
from app.core.gaps.evidence import Evidence
from app.core.gaps.read_back import growth, read_back
from app.core.readings import DataType
from app.core.text import count, span_text
from app.engine.catchup.findings import UNUSABLE_ANSWERS
from app.engine.catchup.forecast import DaysByType
from app.engine.journal.journal import Journal

UNPROVED = Problem(
    Cause.SUSPECTED_GAP,
    "BuyerKiosk may lack some of these days. Its counts do not prove which.",
    "Send them to be sure, which replaces what BuyerKiosk has for them, or set them aside.",
)


def days_by_type_lines(days: DaysByType) -> list[str]:
    """Every day. Types that have the same days share a line."""
    types: dict[tuple[date, ...], list[str]] = {}
    for kind, some in days.items():
        types.setdefault(tuple(some), []).append(kind.label.lower())
    return [f"{', '.join(names).capitalize()}: {_runs(some)}" for some, names in types.items()]


def _runs(days: Sequence[date]) -> str:
    # Along a run of consecutive days, the day's number less its place stays the same.
    runs = groupby(enumerate(days), lambda placed: placed[1].toordinal() - placed[0])
    spans = ([day for _, day in run] for _, run in runs)
    return "; ".join(span_text(span[0], span[-1]) for span in spans)


def unusable_answers(kinds: Iterable[DataType]) -> Problem:
    types = " and ".join(kind.label.lower() for kind in kinds)
    return Problem(
        Cause.SERVER_COUNTS,
        f"BuyerKiosk's counts or dates ({types}) have made no sense for over a day, so fewer"
        " missing days can be found.",
        "Ask BuyerKiosk whether rows were deleted, or a daily close is dated in the future.",
    )


def read_backs(journal: Journal) -> Iterator[tuple[str, str, Problem | None]]:
    """A name, what was seen and what is wrong, for each thing that the recent counts show."""
    if kinds := journal.saved.get(UNUSABLE_ANSWERS):
        yield "Counts", "", unusable_answers(kinds)
    for kind in DataType:
        history = journal.gaps.checks(kind)
        if not history:
            continue
        sent, lost = read_back(history)
        name, rows = f"{kind.label} read-back", count(sent, "row")
        if lost:
            title = (
                f"This PC sent {rows} for missing days, and BuyerKiosk's count grew by {lost:,}"
                " fewer. It lost or merged rows, or had them already."
            )
            remedy = "Compare a day that was sent with BuyerKiosk's report, and tell BuyerKiosk."
            yield name, "", Problem(Cause.SERVER_COUNTS, title, remedy)
        elif sent:
            yield name, f"BuyerKiosk's count grew by all {rows} sent for missing days.", None
        seen = growth(Evidence(kind, history).spans, journal.gaps.sizes(kind, date.min))
        if any(seen):
            detail = (
                "Where a code was on several lines, the other program's daily growth equaled this"
                f" PC's records (one for each code) {count(seen.records, 'time')}, its lines"
                f" {count(seen.lines, 'time')}, and neither {count(seen.neither, 'time')}."
            )
            yield f"{kind.label} growth", detail, None
