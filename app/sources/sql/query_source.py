"""An integrator's SELECT as a source."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TypeVar

from app.core.readings import FIRST_REAL_DAY, Reading, Sample, Survey, Unreadable
from app.sources.errors import MappingError, ReadError
from app.sources.folder.export_file import SAMPLE_ROWS, sample_of
from app.sources.formats.sheets import Row
from app.sources.sql.connection import BusyError, PosDatabase
from app.sources.sql.query import DatedQuery, NonIsoDates, RowsByDay
from app.sources.tables.layout import Layout, Reader, Rows

_T = TypeVar("_T")
_SUBJECT = "The query"
_TRIES = 3
# Days are fetched in groups, so that nothing stays open on the database while they are uploaded.
_GROUP_ROWS = 20_000
_FIRST_GROUP, _LARGEST_GROUP = 7, 124
_SELECT = re.compile(r"(\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with)\b", re.IGNORECASE | re.DOTALL)
# Quotations and comments are matched too, and kept, so that a semicolon in one is passed over.
_TERMINATOR = re.compile(
    r"""('[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/)"""
    r"""|(?:;|\n\s*go\b)(?:[\s;]|go\b|--[^\n]*|/\*.*?\*/)*+\Z""",
    re.IGNORECASE | re.DOTALL,
)
_UNDATED = "The query's rows without a date"


class QuerySource:
    def __init__(self, database: PosDatabase, select: str, reader: Reader) -> None:
        self._database = database
        self._select = _TERMINATOR.sub(r"\1", select).strip()
        self._reader = reader

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        left = sorted(set(days))
        try:
            non_iso = (
                self._run(lambda query: query.non_iso_dates(set(left))) if left else NonIsoDates()
            )
            span = _FIRST_GROUP
            while left:
                group = [day for day in left[:span] if (day - left[0]).days < span]
                layout, found = self._run(partial(_fetch, group, non_iso))
                busiest = max(1, *map(len, found.values()))
                span = max(1, min(_GROUP_ROWS // busiest, span * 4, _LARGEST_GROUP))
                for day in group:
                    reading = self._reading(
                        layout, day, found.pop(day), non_iso.undated or found[None]
                    )
                    yield left.pop(0), reading
        except ReadError as error:
            yield from ((day, Unreadable(error.problem(_SUBJECT))) for day in left)

    def survey(self) -> Survey:
        def survey(query: DatedQuery) -> Survey:
            # A day for each readable date, True for an unreadable one with a digit in it, and
            # False for one without, which may only be the label of a total row.
            found = {
                day or bool(re.search(r"\d", str(value))) for day, value in query.distinct_dates()
            }
            days = frozenset(d for d in found if isinstance(d, date) and d >= FIRST_REAL_DAY)
            problems = []
            if True in found or (False in found and query.non_iso_dates(()).undated):
                remedy = "Correct them, or leave them out with a WHERE."
                fault = MappingError("gives rows whose date is blank or cannot be read", remedy)
                problems.append(fault.problem(_SUBJECT))
            return Survey(days, problems, query.layout.mapping)

        try:
            return self._run(survey)
        except ReadError as error:
            return Survey(problems=[error.problem(_SUBJECT)])

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        return dict.fromkeys(days, self._database.stamp())

    def sample(self) -> Sample:
        def sample(query: DatedQuery) -> Sample:
            shown = sample_of("", query.layout, query.newest(SAMPLE_ROWS)[::-1])
            return replace(shown, problem=query.fault.problem(_SUBJECT) if query.fault else None)

        try:
            return self._run(sample, mapped=False)
        except ReadError as error:
            return Sample(problem=error.problem(_SUBJECT))

    def release(self) -> None:
        self._reader.release()

    def _run(
        self, work: Callable[[DatedQuery], _T], *, mapped: bool = True, tries: int = _TRIES
    ) -> _T:
        if not _SELECT.match(self._select):
            raise MappingError(
                "is not a SELECT", "The app only reads. Start the query with SELECT."
            )
        try:
            with self._database.session() as session:
                query = DatedQuery(session, self._select, self._reader)
                if mapped and query.fault:
                    raise query.fault.with_traceback(None)
                return work(query)
        except BusyError:
            if tries == 1:
                raise
        return self._run(work, mapped=mapped, tries=tries - 1)

    def _reading(self, layout: Layout, day: date, rows: list[Row], undated: list[Row]) -> Reading:
        place = f"The query's rows for {day}"
        parts = layout.read(Rows(place, rows, range(1, len(rows) + 1)))
        parts += layout.read(Rows(_UNDATED, (), (), list(enumerate(undated, 1))))
        return self._reader.merge({place: parts})


def _fetch(days: list[date], non_iso: NonIsoDates, query: DatedQuery) -> tuple[Layout, RowsByDay]:
    return query.layout, query.fetch(days, non_iso)
