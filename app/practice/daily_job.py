"""BuyerKiosk's daily job: find gaps and stale closes, and ask the store for them.

A gap goes detected -> commanded -> resolved, and is asked for on each run until then. It becomes
persistent when that takes too long, and unavailable when a boundary passes it; neither is asked for
again, and either resolves if the data comes. A stale close is asked for once only.
"""

import secrets
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from app.practice.contract import DAILY_CLOSE, EVENT, STALE_FIELDS, TYPES
from app.practice.server_data import CATCHUP, RESYNC, ServerData, Status, WantedDay

Message = dict[str, Any]


def new_request_id(store: str, purpose: str) -> str:
    return f"{store}_{purpose}_{secrets.token_hex(7)}.{secrets.randbelow(10**8):08}"


def request_message(
    store: str, start: date, end: date, types: Iterable[str], report_boundary: bool, request_id: str
) -> Message:
    return {
        "action": EVENT,
        "category": store,
        "timestamp": int(time.time()),
        "source": "catchup",
        "requestId": request_id,
        "version": 1,
        "dataTypes": [str(kind) for kind in types],
        "dateRange": {"startDate": str(start), "endDate": str(end)},
        "reportBoundary": report_boundary,
        "endpoints": {
            "sales": f"/api/{store}/sales/salesDay/{{date}}",
            "buys": f"/api/{store}/buys/buysDay",
            "dailyClose": f"/api/{store}/daily-close",
            "boundary": f"/api/{store}/drs/catchup/boundary",
        },
    }


@dataclass
class DailyJob:
    """The defaults are the guide's production settings."""

    store: str
    db: ServerData
    lookback_days: int = 365
    chunk_days: int = 30
    buffer_days: int = 1
    persistent_days: int = 7
    max_commands: int = 50
    resync_persistent_days: int = 14

    def run(self, today: date) -> list[Message]:
        """The messages to publish. Their days are already marked as commanded."""
        first = max(today - timedelta(self.lookback_days), self.db.boundary or date.min)
        last = today - timedelta(self.buffer_days)
        present = {kind: set(self.db.days(kind)) for kind in TYPES}

        def missing(day: date) -> tuple[str, ...]:
            return tuple(kind for kind in TYPES if day not in present[kind])

        def within(days: Iterable[date]) -> list[date]:
            return [day for day in days if first <= day <= last]

        gaps = self._review(CATCHUP, today, within(self.db.open_days), missing)
        stale = self._review(RESYNC, today, within(present[DAILY_CLOSE]), self._stale)
        messages: list[Message] = []
        for purpose, due in ((CATCHUP, gaps), (RESYNC, stale)):
            for chunk in self._chunks(due):
                if len(messages) < self.max_commands:
                    messages.append(self._command(purpose, chunk, is_first=not messages))
        return messages

    def _stale(self, day: date) -> tuple[str, ...]:
        filled = (row[name] for row in self.db.rows(DAILY_CLOSE, day) for name in STALE_FIELDS)
        return (DAILY_CLOSE,) if all(value is None for value in filled) else ()

    def _review(
        self,
        purpose: str,
        today: date,
        days: Collection[date],
        lacking: Callable[[date], tuple[str, ...]],
    ) -> list[WantedDay]:
        """Brings every state up to date, and gives those to ask for now."""
        repeats = purpose == CATCHUP
        persistent_after = timedelta(
            self.persistent_days if repeats else self.resync_persistent_days
        )
        wanted = self.db.wanted_days(purpose)
        for day, entry in wanted.items():
            if not (types := lacking(day)):
                wanted[day] = replace(entry, status=Status.RESOLVED)
            elif entry.status is Status.COMMANDED and today - entry.detected >= persistent_after:
                wanted[day] = replace(entry, types=types, status=Status.PERSISTENT)
            else:
                wanted[day] = replace(entry, types=types)
        for day in days:
            new = day not in wanted or (repeats and wanted[day].status is Status.RESOLVED)
            if new and (types := lacking(day)):
                wanted[day] = WantedDay(day, types, Status.DETECTED, today)
        self.db.save_wanted_days(purpose, wanted.values())
        due = (Status.DETECTED, Status.COMMANDED) if repeats else (Status.DETECTED,)
        return [wanted[day] for day in sorted(days) if day in wanted and wanted[day].status in due]

    def _chunks(self, wanted: Iterable[WantedDay]) -> Iterator[list[WantedDay]]:
        """Runs of neighboring days that lack the same types."""
        chunk: list[WantedDay] = []
        for entry in wanted:
            if chunk and (
                len(chunk) == self.chunk_days
                or entry.day - chunk[-1].day != timedelta(1)
                or entry.types != chunk[0].types
            ):
                yield chunk
                chunk = []
            chunk.append(entry)
        if chunk:
            yield chunk

    def _command(self, purpose: str, chunk: list[WantedDay], is_first: bool) -> Message:
        request_id = new_request_id(self.store, purpose)
        commanded = [
            replace(
                entry, status=Status.COMMANDED, commands=entry.commands + 1, request_id=request_id
            )
            for entry in chunk
        ]
        self.db.save_wanted_days(purpose, commanded)
        report = is_first and self.db.boundary is None
        first, last = chunk[0], chunk[-1]
        return request_message(self.store, first.day, last.day, first.types, report, request_id)
