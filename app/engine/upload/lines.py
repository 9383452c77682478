"""Getting prepared days onto the server, and recording what came of each."""

import json
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from app.core.backoff import QUICK_TRIES
from app.core.errors import Cause, Problem, RejectedError, ServerError, TooLargeError
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.text import count, money, some
from app.core.wire import Records
from app.engine.context import Context
from app.engine.journal import saved_values
from app.engine.journal.journal import Job
from app.engine.journal.sent_days import pack, unpack
from app.engine.upload.prepared_day import PreparedDay

log = logging.getLogger(__name__)
_T = TypeVar("_T")

NARROWING_POSTS = 40
# Records that the server fails are tried in this many passes, in case the fault is its own.
PARTIAL_PASSES = 8


class _SupersededError(Exception):
    """A person cancelled or changed a job. What still stands stays due, and is taken up anew."""


def record(context: Context, kind: DataType, job: Job, outcome: Outcome, due: float | None) -> None:
    failed = due is not None and outcome.state is not State.DAY_OPEN
    context.journal.settle(job, outcome, due=due, failed=failed)
    if outcome.state not in (State.SENT, State.WAITING):
        context.wake()  # for the watcher
    level = logging.DEBUG if job.failures and failed else logging.INFO
    totals = outcome.totals
    noun = "field" if kind is DataType.DAILY_CLOSE else "record"
    figures = totals and f"{count(totals.records, noun)}, value {money(totals.value)}."
    remarks = " ".join(str(part) for part in (figures, outcome.problem, *outcome.notes) if part)
    log.log(level, "%s %s: %s. %s", job.day, kind, outcome.state.label, remarks)
    for line in outcome.bad[:10]:
        log.log(level, "  %s", line)


class Delivery:
    """Raises TransientError or BlockedError, and leaves the unsettled parcels to its caller."""

    def __init__(self, context: Context, kind: DataType, tries: int = QUICK_TRIES) -> None:
        self._context = context
        self._kind = kind
        self._tries = tries
        # The parcels that the next POST carries, and whether some of them has been stored.
        self._parcels: Sequence[PreparedDay] = ()
        self._begun = False

    async def send(self, parcels: Sequence[PreparedDay]) -> None:
        with self._context.journal.db.writing():
            for parcel in parcels:
                self._context.ledger.intend(self._kind, parcel.job.day, parcel.names_in_doubt)
        try:
            await self._send(parcels)
        except _SupersededError:
            pass
        finally:
            # Or a code that the server never got would later be sent to it as voided.
            for parcel in parcels:
                if not parcel.reached:
                    self._context.ledger.intend(self._kind, parcel.job.day, parcel.names_before)

    async def _try(self, post: Callable[[], Awaitable[_T]]) -> _T:
        async def attempt() -> _T:
            # A day that is under way in parts is finished: the server never asks for the rest.
            stands = self._context.journal.stands
            if not self._begun and not all(stands(parcel.job) for parcel in self._parcels):
                raise _SupersededError
            reached = True
            try:
                return await post()
            except ServerError as error:
                reached = error.in_doubt
                raise
            finally:
                for parcel in self._parcels:
                    parcel.reached |= reached

        result = await self._context.sender.send(attempt, self._tries)
        self._begun = True
        return result

    async def _send(self, parcels: Sequence[PreparedDay]) -> None:
        self._parcels, self._begun, first = parcels, False, parcels[0]
        path = self._context.path(first.job, self._kind).replace("{date}", str(first.job.day))
        try:
            if self._kind is DataType.DAILY_CLOSE:
                return await self._close(path, first)
            if len(parcels) == 1:
                return await self._day(path, first)
            if not await self._post(path, Records.joined([parcel.records for parcel in parcels])):
                with self._context.journal.db.writing():
                    for parcel in parcels:
                        self._accept(parcel, parcel.outcome)
                return None
        except RejectedError as error:
            if len(parcels) == 1:
                failed = replace(first.outcome, state=State.FAILED, problem=error.problem)
                first.settled = True
                return record(self._context, self._kind, first.job, failed, None)
        # Something in the batch is at fault, and must not take the other days with it.
        half = len(parcels) // 2
        await self._send(parcels[:half])
        return await self._send(parcels[half:])

    async def _post(self, path: str, records: Records) -> int:
        client = self._context.client
        return await self._try(lambda: client.send_lines(path, records.array(), records.count))

    async def _post_in_parts(self, path: str, records: Records) -> int:
        try:
            return await self._post(path, records)
        except TooLargeError:
            if records.count == 1:
                raise
        first, second = records.halves()
        return await self._post_in_parts(path, first) + await self._post_in_parts(path, second)

    async def _day(self, path: str, parcel: PreparedDay) -> None:
        records = parcel.records
        failed = await self._post_in_parts(path, records)
        if failed:
            failed = await self._post_in_parts(path, records)
        lost: list[str] = []
        if failed:
            lost, failed = await self._narrow(path, records, failed)
        if not failed:
            return self._accept(parcel, parcel.outcome)
        codes = f": {some(lost, 10)}" if lost else ""
        title = f"BuyerKiosk could not store {failed:,} of {count(records.count, 'record')}{codes}."
        problem = Problem(Cause.REJECTED, title, "Check those items, or ask BuyerKiosk why.")
        passes = parcel.job.failures + 1
        due = self._context.later(passes) if passes < PARTIAL_PASSES else None
        partial = replace(parcel.outcome, state=State.PARTIAL, problem=problem)
        never_stored = {*lost} - {*unpack(parcel.names_before)}
        parcel.names = pack({*unpack(parcel.names_in_doubt)} - never_stored)
        return self._accept(parcel, partial, due)

    async def _narrow(self, path: str, records: Records, failed: int) -> tuple[list[str], int]:
        """The codes that are known to fail, and how many fail in all."""
        named: list[str] = []
        suspects = deque([(records, failed)])
        posts = 0
        while suspects and (posts < NARROWING_POSTS or suspects[-1][1] >= suspects[-1][0].count):
            part, failed = suspects.pop()
            if failed >= part.count:
                named += [record["code"] for record in json.loads(part.array())]
                continue
            for half in part.halves():
                posts += 1
                if failed := await self._post_in_parts(path, half):
                    suspects.append((half, failed))
        return named, len(named) + sum(failed for _, failed in suspects)

    async def _close(self, path: str, parcel: PreparedDay) -> None:
        context, body = self._context, parcel.records.text
        reply = await self._try(lambda: context.client.send_close(path, body))
        outcome = parcel.outcome
        assert outcome.totals
        assert context.data.settings.daily_close
        sent = outcome.totals.records
        notes = [f"BuyerKiosk warns: {warning}" for warning in reply.warnings]
        knows = f"BuyerKiosk knew {reply.parsed:,} of the {count(sent, 'field')} in the close"
        if reply.parsed < sent:
            notes.append(f"{knows}.")
        mapping = context.data.settings.daily_close.mapping_id
        with context.journal.db.writing():
            if mapping not in (mappings := saved_values.MAPPINGS.get(context.journal.db)):
                doubt = Problem(
                    Cause.UNCONFIRMED_MAPPING,
                    f"{knows} that went first, so further closes are held.",
                    "A close replaces BuyerKiosk's whole day. Check the field names in Settings, "
                    "or confirm that they are right.",
                )
                verdict = doubt if reply.parsed < sent / 2 else None
                saved_values.MAPPINGS.set(context.journal.db, {**mappings, mapping: verdict})
            self._accept(parcel, replace(outcome, notes=(*outcome.notes, *notes)))

    def _accept(self, parcel: PreparedDay, outcome: Outcome, due: float | None = None) -> None:
        context, job = self._context, parcel.job
        with context.journal.db.writing():
            context.ledger.accept(
                self._kind,
                job.day,
                outcome,
                names=parcel.names,
                lacking=job.lacking,
                now=context.clock.now(),
            )
            record(context, self._kind, job, outcome, due)
            # The reply may have shown that this PC's clock is ahead.
            if parcel.early or job.day >= context.today:
                context.journal.follow_up(self._kind, job)
            elif parcel.provisional:
                context.journal.reopen(job, parcel.provisional)
        parcel.settled = True
