"""Proposes a store's settings from its recent data."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from app.core.errors import Problem, SourceError
from app.core.readings import DataType
from app.core.settings import CloseSettings, LineSettings
from app.core.suggestions import Progress, SourceSuggestions, Suggestions
from app.sources.opening import open_source
from app.sources.source import Excerpt, Source
from app.sources.suggest.date_column import propose_dates
from app.sources.suggest.draft import Draft
from app.sources.suggest.for_closes import RecentCloses
from app.sources.suggest.for_lines import suggest_for_lines

Section = LineSettings | CloseSettings

_MOST_ROWS = 30_000
_MOST_PROBLEMS = 5
_CLOSE, _SALES = DataType.DAILY_CLOSE, DataType.SALES


def suggest(
    sections: Mapping[DataType, Section],
    sources: Mapping[DataType, Source],
    zone: tzinfo,
    progress: Progress = lambda done, steps, doing: None,
) -> Suggestions:
    """Blocks. A source that cannot be read gets no proposals, and has that among its problems."""
    steps = 2 * len(sections)
    drafts: dict[DataType, Draft[Any]] = {}
    excerpts: dict[DataType, Sequence[Excerpt]] = {}
    found: dict[DataType, SourceSuggestions] = {}
    for done, kind in enumerate(kind for kind in DataType if kind in sections):
        progress(done, steps, f"Reading the {kind.label.lower()}")
        try:
            excerpts[kind] = sources[kind].excerpts(_MOST_ROWS)
            drafts[kind] = Draft[Any](kind, sections[kind])
        except SourceError as error:
            found[kind] = SourceSuggestions(sections[kind], problems=[error.problem])

    propose_dates([(draft, excerpts[kind]) for kind, draft in drafts.items()], zone)
    closes = RecentCloses(drafts[_CLOSE], excerpts[_CLOSE], zone) if _CLOSE in drafts else None
    if closes and closes.if_added_up and _SALES in drafts:
        tried = suggest_for_lines(
            deepcopy(drafts[_SALES]), excerpts[_SALES], closes.if_added_up, zone
        )
        if tried.agreement and tried.agreement.is_reliable:
            closes.add_up("A day has several closes, and its sales equal their sum.")

    for done, (kind, draft) in enumerate(drafts.items(), steps - len(drafts)):
        progress(done, steps, f"Working out the {kind.label.lower()}")
        if closes and kind is _CLOSE:
            result = closes.suggestions(found[_SALES].totals if _SALES in found else {})
        else:
            result = suggest_for_lines(draft, excerpts[kind], closes.by_day if closes else {}, zone)
        unseen = None if result.problems else _folder_problem(kind, result.settings, zone)
        found[kind] = replace(result, problems=_distinct([*result.problems, unseen]))
    progress(steps, steps, "Done")
    return Suggestions({kind: found[kind] for kind in sections})


def _folder_problem(kind: DataType, settings: Section, zone: tzinfo) -> Problem | None:
    """What rows in memory cannot show: that there are no files, or that one does not read whole."""
    if settings.query:
        return None
    return open_source(kind, settings, zone=zone, cache=None).sample().problem


def _distinct(problems: Sequence[Problem | None]) -> list[Problem]:
    """Of those that one remedy would fix, only the first."""
    first: dict[object, Problem] = {}
    for problem in filter(None, problems):
        first.setdefault((problem.cause, problem.remedy), problem)
    return list(first.values())[:_MOST_PROBLEMS]
