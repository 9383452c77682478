"""Getting prepared days onto the server, and recording what came of each."""

import json
import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.core import wire
from app.core.backoff import QUICK_TRIES
from app.core.errors import Cause, Problem, RejectedError, TooLargeError
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.request import automatic_request
from app.core.text import count, money, some
from app.engine import facts
from app.engine.context import Context
from app.engine.journal import Job

log = logging.getLogger(__name__)

NARROWING_POSTS = 40
# Records that the server fails are tried in this many passes, in case the fault is its own.
PARTIAL_PASSES = 8


@dataclass(slots=True)
class Parcel:
    job: Job
    records: list[str]
    outcome: Outcome
    # The ledger's packed names for the day: while it is in doubt, and once it is accepted.
    names_in_doubt: bytes
    names: bytes
    # The day had not ended when it was read.
    early: bool
    settled: bool = False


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

    async def send(self, parcels: Sequence[Parcel]) -> None:
        with self._context.journal.db.writing():
            for parcel in parcels:
                self._context.ledger.intend(self._kind, parcel.job.day, parcel.names_in_doubt)
        await self._send(parcels)

    async def _send(self, parcels: Sequence[Parcel]) -> None:
        first = parcels[0]
        path = self._context.path(first.job, self._kind).replace("{date}", str(first.job.day))
        try:
            if self._kind is DataType.DAILY_CLOSE:
                return await self._close(path, first)
            if len(parcels) == 1:
                return await self._day(path, first)
            if not await self._post(path, [r for parcel in parcels for r in parcel.records]):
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

    async def _post(self, path: str, records: Sequence[str]) -> int:
        client = self._context.client
        return await self._context.sender.send(
            lambda: client.send_lines(path, wire.array(records), len(records)), self._tries
        )

    async def _post_in_parts(self, path: str, records: Sequence[str]) -> int:
        try:
            return await self._post(path, records)
        except TooLargeError:
            if len(records) == 1:
                raise
        first, second = _halves(records)
        return await self._post_in_parts(path, first) + await self._post_in_parts(path, second)

    async def _day(self, path: str, parcel: Parcel) -> None:
        records = parcel.records
        failed = await self._post_in_parts(path, records)
        if failed:
            failed = await self._post_in_parts(path, records)
        named: list[str] = []
        if failed:
            named, failed = await self._narrow(path, records, failed)
        if not failed:
            return self._accept(parcel, parcel.outcome)
        codes = f": {some([json.loads(text)['code'] for text in named], 10)}" if named else ""
        title = f"BuyerKiosk could not store {failed:,} of {count(len(records), 'record')}{codes}."
        problem = Problem(Cause.REJECTED, title, "Check those items, or ask BuyerKiosk why.")
        passes = parcel.job.failures + 1
        due = self._context.later(passes) if passes < PARTIAL_PASSES else None
        partial = replace(parcel.outcome, state=State.PARTIAL, problem=problem)
        return self._accept(parcel, partial, due, whole=False)

    async def _narrow(
        self, path: str, records: Sequence[str], failed: int
    ) -> tuple[list[str], int]:
        """The records that are known to fail, and how many fail in all."""
        named: list[str] = []
        suspects = deque([(records, failed)])
        posts = 0
        while suspects and (posts < NARROWING_POSTS or suspects[-1][1] >= len(suspects[-1][0])):
            part, failed = suspects.pop()
            if failed >= len(part):
                named += part
                continue
            for half in _halves(part):
                posts += 1
                if failed := await self._post_in_parts(path, half):
                    suspects.append((half, failed))
        return named, len(named) + sum(failed for _, failed in suspects)

    async def _close(self, path: str, parcel: Parcel) -> None:
        context, body = self._context, parcel.records[0].encode("ascii")
        reply = await context.sender.send(
            lambda: context.client.send_close(path, body), self._tries
        )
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
            if mapping not in (mappings := facts.MAPPINGS.get(context.journal.db)):
                doubt = Problem(
                    Cause.UNCONFIRMED_MAPPING,
                    f"{knows} that went first, so further closes are held.",
                    "A close replaces BuyerKiosk's whole day. Check the field names in Settings, "
                    "or confirm that they are right.",
                )
                verdict = doubt if reply.parsed < sent / 2 else None
                facts.MAPPINGS.set(context.journal.db, {**mappings, mapping: verdict})
            self._accept(parcel, replace(outcome, notes=(*outcome.notes, *notes)))

    def _accept(
        self, parcel: Parcel, outcome: Outcome, due: float | None = None, *, whole: bool = True
    ) -> None:
        context, job = self._context, parcel.job
        with context.journal.db.writing():
            context.ledger.accept(
                self._kind,
                job.day,
                outcome,
                names=parcel.names if whole else None,
                lacking=job.lacking,
                now=context.clock.now(),
            )
            record(context, self._kind, job, outcome, due)
            if parcel.early:
                why = "Sends the day again once it is over."
                context.journal.add(automatic_request({self._kind: [job.day]}, why))
        parcel.settled = True


def _halves(records: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    return records[: len(records) // 2], records[len(records) // 2 :]
