"""Signs that an export stops or starts inside a day.

The server never asks again for a day that has any row, so part of a day must not go unnoticed.
But a false alarm holds a whole day, so each sign is measured against the store's own habits.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median

from app.core.errors import Cause, Problem

FEWEST_OTHER_DAYS = 4
DAYS_COMPARED = 28
_WELL_BEFORE_USUAL = timedelta(hours=3)
_EARLIEST_WITH_NO_HABIT = time(17)
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class ExportFacts:
    """One file that holds at least one day. All times are the store's."""

    name: str
    written: datetime
    days: Collection[date]
    # The times of each day's first and last line, where its lines have times.
    times: Mapping[date, tuple[time, time]]
    # None unless it is text.
    ends_with_line_end: bool | None = None
    # The day of its very last row. None if that row is a total or a footer.
    last_row_day: date | None = None


class PartialDays:
    """Judges a source's days by the facts of its files, with no I/O."""

    def __init__(self, files: Sequence[ExportFacts], *, files_add_up: bool = False) -> None:
        self._files = sorted(files, key=lambda file: max(file.days))
        self._last_days = [max(file.days) for file in self._files]
        self._files_add_up = files_add_up
        self._files_by_day: dict[date, list[ExportFacts]] = defaultdict(list)
        for file in files:
            for day in file.days:
                self._files_by_day[day].append(file)
        self._first_day = min(self._files_by_day, default=None)

    def problem(self, day: date) -> Problem | None:
        """Why the day, which has ended, seems not to be all there."""
        files = self._files_by_day.get(day)
        if not files or len(self._files_by_day) <= FEWEST_OTHER_DAYS:
            return None
        # A later export of the day makes up for an early one.
        newest = max(files, key=lambda file: file.written)
        if self._written_early(day, newest):
            sign = f"was last written at {_clock(newest.written.time())} on this day"
            return _problem(newest, f"{sign}, earlier than usual", "the store closed early")
        if day == self._first_day and all(_starts_late(day, file) for file in files):
            sign = f"starts at {_clock(newest.times[day][0])} on this day, later than on any other"
            return _problem(newest, sign, "the store opened late")
        unended = [file for file in files if self._stops_inside_a_line(day, file)]
        # Where files repeat each other, one that is whole is enough.
        if unended and (self._files_add_up or len(unended) == len(files)):
            sign = "stops without ending its last line, unlike the other exports"
            return _problem(unended[0], sign, "the day is all there")
        return None

    def _written_early(self, day: date, file: ExportFacts) -> bool:
        if file.written.date() != day:
            return False
        previous = (self._last_line(day - n * _DAY) for n in range(1, DAYS_COMPARED + 1))
        last_lines = list(filter(None, previous))
        own_last_line = self._last_line(day)
        if len(last_lines) >= FEWEST_OTHER_DAYS:
            # A line later than the file's own time shows that a clock is wrong, not the export.
            return max(file.written.time(), own_last_line or time.min) < min(last_lines)
        if own_last_line:
            return False
        if (usual := self._usual_writing_time(day, file)) is None:
            return file.written.time() < _EARLIEST_WITH_NO_HABIT
        return _since_midnight(day, file.written) < usual - _WELL_BEFORE_USUAL

    def _last_line(self, day: date) -> time | None:
        files = self._files_by_day.get(day, ())
        return max((file.times[day][1] for file in files if day in file.times), default=None)

    def _usual_writing_time(self, day: date, file: ExportFacts) -> timedelta | None:
        """How long after the start of its last day a file is usually written."""
        delays: list[float] = []
        on_this_weekday: list[float] = []
        for last_day, other in self._neighbors(day, file):
            delay = _since_midnight(last_day, other.written)
            # History that was exported or copied long afterward shows no habit.
            if timedelta() <= delay < 2 * _DAY:
                # However long after midnight, it says only that the whole day is waited for.
                delays.append(min(delay, _DAY).total_seconds())
                if last_day.weekday() == day.weekday():
                    on_this_weekday.append(delays[-1])
        if not delays:
            return None
        # A store that closes early every Sunday also exports early every Sunday.
        return timedelta(seconds=min(median(delays), median(on_this_weekday or delays)))

    def _stops_inside_a_line(self, day: date, file: ExportFacts) -> bool:
        if file.ends_with_line_end is not False or file.last_row_day != day:
            return False
        ends = [other.ends_with_line_end for _, other in self._neighbors(day, file)]
        # Not all of them, or two files that were cut off would excuse each other.
        return ends.count(True) >= max(3 * ends.count(False), 1)

    def _neighbors(self, day: date, file: ExportFacts) -> list[tuple[date, ExportFacts]]:
        """The other files that end nearest the day, each with its last day. Habits change."""
        at = bisect_left(self._last_days, day)
        near = slice(max(at - DAYS_COMPARED, 0), at + DAYS_COMPARED + 1)
        pairs = zip(self._last_days[near], self._files[near], strict=True)
        return [(last_day, other) for last_day, other in pairs if other is not file]


def _starts_late(day: date, file: ExportFacts) -> bool:
    others = [first for other, (first, _) in file.times.items() if other != day]
    enough = day in file.times and len(others) >= FEWEST_OTHER_DAYS
    return enough and file.times[day][0] > max(others)


def _since_midnight(day: date, moment: datetime) -> timedelta:
    return moment - datetime.combine(day, time())


def _clock(at: time) -> str:
    return f"{at.hour % 12 or 12}:{at.minute:02} {'AM' if at.hour < 12 else 'PM'}"


def _problem(file: ExportFacts, sign: str, excuse: str) -> Problem:
    return Problem(
        Cause.PART_OF_DAY,
        f"{file.name} {sign}, so it may hold only part of the day.",
        f"Export the whole day again, and it goes by itself. If {excuse}, send it anyway.",
        file.name,
    )
