"""The journal as the rest of the app sees it.

Nothing in this package is async, and `together` takes a plain function, so no `await` can fall
inside a transaction.
"""

import contextlib
import shutil
from collections.abc import Callable
from pathlib import Path

from app.core.clock import Clock
from app.core.errors import Cause, Problem
from app.engine.journal.day_queries import DayViews
from app.engine.journal.gap_records import GapRecords
from app.engine.journal.jobs import Jobs
from app.engine.journal.journal_file import DISK_FULL, JournalFile
from app.engine.journal.queries import Views
from app.engine.journal.requests import Requests
from app.engine.journal.saved_values import SavedValues
from app.engine.journal.sent_days import SentDays

_LEAST_FREE_BYTES = 256 * 1024


class Journal:
    """Its methods, and those of its parts, raise JournalError."""

    def __init__(
        self, path: Path, clock: Clock, on_change: Callable[[], None] = lambda: None
    ) -> None:
        """Does no I/O: the file is made when it is first used."""
        self.path = path
        self._unwritable_mark = path.with_suffix(".unwritable")
        self._file = JournalFile(path, on_change)
        self.jobs = Jobs(self._file, clock)
        self.requests = Requests(self._file, self.jobs, clock)
        self.sent_days = SentDays(self._file, clock)
        self.gaps = GapRecords(self._file, self.sent_days)
        self.saved = SavedValues(self._file)
        self.views = Views(self._file)
        self.days = DayViews(self._file)

    def together(self, changes: Callable[[], object], *, durable: bool = False) -> None:
        """Makes all of the changes or none. `durable` ones are flushed to disk at once."""
        with self._file.writing(durable=durable):
            changes()

    def look_again(self) -> None:
        """For when another process, or the passing of time, may have changed what is due."""
        self._file.close_if_replaced()
        self.jobs.sound_alarms()

    def check_structure(self) -> None:
        """Sets a damaged journal aside, and raises. Damage inside a value shows when it is read."""
        self._file.check_structure()

    def mark_unwritable(self, unwritable: bool) -> None:
        """For other processes. An empty file can be made where the journal has no room to grow."""
        with contextlib.suppress(OSError):
            if unwritable:
                self._unwritable_mark.touch()
            else:
                self._unwritable_mark.unlink(missing_ok=True)

    def write_fault(self, *, running: bool) -> Problem | None:
        """The one fault that an engine in another process cannot write down."""
        with contextlib.suppress(OSError):
            if shutil.disk_usage(self.path.parent).free < _LEAST_FREE_BYTES:
                return DISK_FULL
            if running and self._unwritable_mark.exists():
                title = "The app cannot write to its journal, so nothing is being sent."
                remedy = f"Check that the disk has room and that {self.path.parent} can be written."
                return Problem(Cause.JOURNAL, title, remedy)
        return None

    def was_damaged(self) -> bool:
        """Whether an earlier journal was set aside, and nobody has acknowledged that."""
        return bool(self._file.damaged_files())

    def acknowledge_damage(self) -> None:
        for file in self._file.damaged_files():
            file.rename(f"{file}.seen")

    def close(self) -> None:
        self._file.close()
