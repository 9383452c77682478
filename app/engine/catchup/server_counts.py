"""Asks the server for its counts, and keeps the answers in the journal."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from functools import partial

from app.buyerkiosk.client import Client
from app.core.clock import Clock
from app.core.gaps.checks import Check, with_answer
from app.core.gaps.evidence import Evidence
from app.core.readings import DataType
from app.engine.journal.journal import Journal
from app.engine.store_clock import StoreClock
from app.engine.upload.throttle import Throttle


def store_time(clock: Clock, zone: tzinfo) -> datetime:
    """By this PC's clock, which is most likely the one that stamps the store's lines."""
    return datetime.fromtimestamp(clock.now(), zone).replace(tzinfo=None)


@dataclass
class ServerCounts:
    journal: Journal
    client: Client
    throttle: Throttle
    store_clock: StoreClock

    def __post_init__(self) -> None:
        self._histories: dict[DataType, Sequence[Check]] = {}
        # Two answers that crossed on the way would look like a count that fell.
        self._turns = defaultdict[DataType, asyncio.Lock](asyncio.Lock)

    def history(self, kind: DataType) -> Sequence[Check]:
        return self._histories.get(kind) or self.journal.gaps.checks(kind)

    async def ask(self, kind: DataType, tries: int = 2) -> Sequence[Check]:
        """The type's checks, ending with a new one. Raises ServerError.

        There are none while this PC's date may be wrong.
        """
        async with self._turns[kind]:
            old = self.history(kind)
            if old and old[-1].newest:
                self.journal.gaps.count_closes_as_added(after=old[-1].newest)
            own = self.journal.gaps.own_rows(kind)
            answer = await self.throttle.send(partial(self.client.coverage, kind), tries)
            if self.store_clock.date_may_be_wrong:
                return ()
            own = own.until(self.journal.gaps.own_rows(kind))
            now = store_time(self.store_clock.clock, self.store_clock.zone)
            new = with_answer(old, now, answer, own)
            self.journal.gaps.replace_checks(kind, old, new)
            self._histories[kind] = new
            return new

    async def still_missing(self, kind: DataType, proved: Collection[date]) -> set[date]:
        """Those of the days whose proof stands at this moment. Raises ServerError."""
        history = await self.ask(kind)
        if not history:
            return set()
        own = self.journal.gaps.own_rows(kind)
        # Each day was proved by a check made after it had ended. A quiet run that starts within
        # the day includes that check, so the time of the day's first line no longer matters.
        evidence = Evidence(kind, history, own, first_times=dict.fromkeys(proved, time.max))
        # A day that was accepted in part is this app's to finish.
        return evidence.proved(proved) | (own.accepted.keys() & proved)
