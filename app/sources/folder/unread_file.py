"""A file that could not be read, and which days must wait for it."""

from datetime import date, timedelta
from typing import NamedTuple

from app.core.errors import Problem
from app.sources.errors import DateOrderError, OtherTableError, ReadError
from app.sources.folder.listing import File


class NameDrift(NamedTuple):
    """The furthest that any readable file's days fall before, and after, those in its name."""

    before: timedelta = timedelta()
    after: timedelta = timedelta()


class UnreadFile(NamedTuple):
    """A file, or a subfolder that could not be listed."""

    file: File
    error: ReadError
    # What the file, or the files in the folder, held when last read.
    last_days: frozenset[date]

    @property
    def problem(self) -> Problem:
        return self.error.problem(self.file.name, self.file.name)

    def blocks(self, day: date, drift: NameDrift, *, found: bool, files_add_up: bool) -> bool:
        """Whether it may hold the day. `found` says that a readable file has the day.

        Blocking too little sends part of a day, or calls it empty. Blocking too much lets one
        stray file stop a whole store. So the evidence is weighed from the strongest down.
        """
        period = self.file.period
        # It is named for the day, or had the day before.
        if day in self.last_days or (period and period.first <= day <= period.last):
            return True
        # A table about something else, such as a list of customers, adds nothing to a day.
        unrelated = isinstance(self.error, OtherTableError)
        # Another file has the day, and files repeat each other. Only a file of which nothing at
        # all is known could still be a fuller version.
        if found and not files_add_up:
            return not (period or self.last_days or unrelated)
        # From here on it may be the day's only file, or one more register's. It could hold any
        # day if its name has no date, or a date that the wrong order may have misread.
        if not period or isinstance(self.error, DateOrderError):
            return not (found and unrelated)
        # It is named for other days, but names may be off by as much as the other files' are:
        # some stores name each export for the morning after.
        return period.first - day <= drift.before and day - period.last <= drift.after
