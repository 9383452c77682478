"""An integrator's SELECT as a source."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from app.core.clock import Clock
from app.core.errors import SourceError
from app.core.readings import Lines, Reading, Sample, Survey, Unreadable
from app.sources.errors import ReadError
from app.sources.source import Excerpt
from app.sources.sql.connection import SUBJECT, PosDatabase
from app.sources.sql.excerpt import newest_rows
from app.sources.sql.runner import DayRows, QueryRunner
from app.sources.sql.stamps import DayStamps
from app.sources.sql.subquery import Subquery
from app.sources.sql.survey import QuerySurvey
from app.sources.tables.layout import Reader, Rows
from app.sources.tables.sample import SAMPLE_ROWS, sample_of

_UNDATED = "The query's rows without a date"


class QuerySource:
    def __init__(self, database: PosDatabase, query: str, reader: Reader, clock: Clock) -> None:
        self._reader = reader
        self._runner = QueryRunner(database, query, reader)
        self._survey = QuerySurvey(self._runner, clock)
        self._stamps = DayStamps(self._runner, clock)

    def read(self, days: Collection[date]) -> Iterator[tuple[date, Reading]]:
        left = sorted(set(days))
        try:
            for found in self._runner.by_day(list(left)):
                reading = self._reading(found)
                yield left.pop(0), reading
        except ReadError as error:
            yield from ((day, Unreadable(error.problem(SUBJECT))) for day in left)

    def survey(self) -> Survey:
        try:
            return self._survey.take()
        except ReadError as error:
            return Survey(problems=[error.problem(SUBJECT)])

    def stamps(self, days: Collection[date]) -> Mapping[date, str]:
        return self._stamps.of(days)

    def sample(self) -> Sample:
        def sample(subquery: Subquery) -> Sample:
            layout = self._reader.layout(subquery.headers)
            rows = subquery.first_rows(SAMPLE_ROWS, descending_by=layout.date)
            fault = self._runner.fault(layout)
            problem = fault.problem(SUBJECT) if fault else None
            return replace(sample_of("", layout, rows[::-1]), problem=problem)

        try:
            return self._runner.run(sample)
        except ReadError as error:
            return Sample(problem=error.problem(SUBJECT))

    def excerpts(self, most_rows: int) -> Sequence[Excerpt]:
        try:
            return [self._runner.run(lambda query: newest_rows(query, self._reader, most_rows))]
        except ReadError as error:
            raise SourceError(error.problem(SUBJECT)) from None

    def release(self) -> None:
        self._runner.release()
        self._reader.release()

    def _reading(self, found: DayRows) -> Reading:
        place = f"The query's rows for {found.day}"
        parts = found.layout.read(Rows(place, found.rows, range(1, len(found.rows) + 1)))
        parts += found.layout.read(Rows(_UNDATED, (), (), list(enumerate(found.undated, 1))))
        reading = self._reader.merge({place: parts})
        if isinstance(reading, Lines) and (span := found.date_column.time_span(found.rows)):
            return replace(reading, first_time=span.first, last_time=span.last)
        return reading
