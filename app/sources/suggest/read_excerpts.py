"""The recent days as an upload would read them, under settings that are only being tried."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from app.core.errors import Problem, Setting
from app.core.readings import FIRST_REAL_DAY, Reading
from app.sources.errors import MappingError, OtherTableError, ReadError
from app.sources.formats.sheets import HEAD_ROWS
from app.sources.source import Excerpt
from app.sources.tables.date_column import DateColumn
from app.sources.tables.layout import Part, Reader, Rows


class RecentDays(NamedTuple):
    readings: dict[date, Reading]
    # What each day's files have, before they are merged.
    parts: dict[date, list[Part]]
    # Of the tables that do not fit the settings.
    problems: list[Problem]


def read_excerpts(reader: Reader, excerpts: Sequence[Excerpt]) -> RecentDays:
    parts: dict[date, dict[str, list[Part]]] = defaultdict(lambda: defaultdict(list))
    errors: list[tuple[ReadError, str]] = []
    for n, excerpt in enumerate(excerpts):
        if reader.layout(excerpt.headers).itemized and any(
            _is_copy(excerpt, e) for e in excerpts[:n]
        ):
            continue
        try:
            for day, found in _parts(reader, excerpt).items():
                parts[day][excerpt.file] += found
        except ReadError as error:
            errors.append((error, excerpt.file))
    # A workbook may have a sheet of notes or totals beside its data.
    read = {file for files in parts.values() for file in files}
    return RecentDays(
        {day: reader.merge(parts[day]) for day in sorted(parts)},
        {day: [part for found in files.values() for part in found] for day, files in parts.items()},
        [
            error.problem(file or "The query", file or None)
            for error, file in errors
            if not (isinstance(error, OtherTableError) and file in read)
        ],
    )


def _is_copy(first: Excerpt, second: Excerpt) -> bool:
    """A folder counts identical files of lines once, however few lines they have."""
    return first.named_day == second.named_day and first.rows == second.rows


def _parts(reader: Reader, excerpt: Excerpt) -> dict[date, list[Part]]:
    layout, rows = reader.layout(excerpt.header_cells or excerpt.headers), excerpt.rows
    if layout.fault:
        raise layout.fault
    head = rows[:HEAD_ROWS]
    if layout.date is not None:
        days = DateColumn(reader.dates, layout.headers, layout.date, head).days(rows)
    elif excerpt.named_day or not rows:
        days = [excerpt.named_day] * len(rows)
    else:
        raise MappingError("has no date column", "Choose it in Settings.", Setting.DATE_COLUMN)
    numbers = defaultdict(list)
    for number, day in enumerate(days, 1):
        if day and day >= FIRST_REAL_DAY:
            numbers[day].append(number)
    place = excerpt.file or "The query"
    return {
        day: layout.read(
            Rows(place, [rows[n - 1] for n in own], own, (), head, excerpt.delimiter, excerpt.file)
        )
        for day, own in numbers.items()
    }
