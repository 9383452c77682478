"""Keeps a file from being read while another program writes it."""

import time
from collections.abc import Iterable

from app.core.clock import Clock
from app.sources.errors import GrowingError
from app.sources.folder.listing import File

# Seconds without a change: before any file is read, and before one that was seen growing is.
QUIET = 1.0
QUIET_AFTER_GROWING = 5.0
# A share's clock may be ahead of this PC's, so a time up to this far ahead counts as now.
_MOST_CLOCK_SKEW = 600
_POLL_SECONDS = 0.02


class WriteGuard:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._seen_growing: dict[str, float] = {}

    def wait(self, files: Iterable[File]) -> None:
        """Gives the files that were just written a moment in which to change, all in one wait."""
        now = self._clock.now()
        fresh = [f.modified for f in files if -QUIET < f.modified - now < _MOST_CLOCK_SKEW]
        until = min(max(fresh, default=0), now) + QUIET
        while now < until:
            time.sleep(_POLL_SECONDS)
            before, now = now, self._clock.now()
            # A clock that was set back would make the wait endless.
            if now <= before:
                return

    def is_fresh(self, file: File) -> bool:
        """Whether it was written so lately that more may be on its way."""
        return -QUIET_AFTER_GROWING < file.modified - self._clock.now() < _MOST_CLOCK_SKEW

    def check(self, file: File) -> None:
        """Raises GrowingError if it has changed since it was listed, or did so a moment ago."""
        if file.as_it_is_now().stamp != file.stamp:
            self.note_growing(file)
        self.check_not_seen_growing(file)

    def note_growing(self, file: File) -> None:
        self._seen_growing[file.name] = self._clock.now()

    def check_not_seen_growing(self, file: File) -> None:
        if (seen := self._seen_growing.get(file.name)) is not None:
            if 0 <= self._clock.now() - seen < QUIET_AFTER_GROWING:
                raise GrowingError
            self._seen_growing.pop(file.name, None)
