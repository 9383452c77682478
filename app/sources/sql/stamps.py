"""A stamp for each day that changes only when that day's rows do.

A trading store's database changes all the time, so its own stamp says nothing about a past day.
The day's rows are fetched and digested instead, and since that has a cost, it is rationed.
"""

import threading
import time
from collections.abc import Collection
from datetime import date
from hashlib import sha256

from app.core.clock import Clock
from app.sources.errors import ReadError
from app.sources.sql.runner import QueryRunner

# Each second of CPU spent on a look puts the next one off by this many seconds: 0.2% of a core.
_REST_FACTOR = 500
# However much a look costs, a fix to a held day is noticed within this many seconds.
_LONGEST_REST = 300
# Up to this many seconds of rest taken earlier count too, so that cheap looks are never put off.
_MOST_REST_SAVED = 60


class DayStamps:
    def __init__(self, runner: QueryRunner, clock: Clock) -> None:
        self._runner = runner
        self._clock = clock
        self._lock = threading.Lock()
        self._stamps: dict[date, str] = {}
        # The database's stamp at the last look that succeeded.
        self._seen: str | None = None
        self._next_look = 0.0

    def of(self, days: Collection[date]) -> dict[date, str]:
        with self._lock:
            if not self._stamps.keys() >= set(days) or self._is_due():
                self._look(sorted(set(days)))
            return {day: self._stamps[day] for day in days}

    def _is_due(self) -> bool:
        # A longer wait than any rest means that the clock was set back.
        if 0 < self._next_look - self._clock.now() <= _LONGEST_REST:
            return False
        try:
            return self._runner.database_stamp() != self._seen
        except ReadError:
            return True

    def _look(self, days: list[date]) -> None:
        began = time.thread_time()
        try:
            # Taken first, so that a change during the look leads to another.
            self._seen = self._runner.database_stamp()
            self._stamps = {
                found.day: sha256(ascii((found.rows, found.undated)).encode()).hexdigest()[:16]
                for found in self._runner.by_day(days)
            }
        except ReadError as error:
            self._seen, self._stamps = None, dict.fromkeys(days, error.predicate)
        self._runner.release()
        now, rest = self._clock.now(), (time.thread_time() - began) * _REST_FACTOR
        rested_from = max(min(self._next_look, now), now - _MOST_REST_SAVED)
        self._next_look = min(rested_from + rest, now + _LONGEST_REST)
