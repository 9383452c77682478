"""Uploading sales and buys, and finding the records that the server will not store."""

import json
from collections import deque
from dataclasses import replace

from app.buyerkiosk.client import Client
from app.core.errors import Cause, Problem, RejectedError, TooLargeError
from app.core.outcomes import State
from app.core.readings import DataType
from app.core.text import count, some
from app.core.wire import Records, json_array
from app.engine.upload.posting import Posting
from app.engine.upload.results import Results

BUYS_IN_A_BATCH = 5000
NARROWING_POSTS = 40
# Records that the server fails are tried in this many passes, in case the fault is its own.
PARTIAL_PASSES = 8


class LineUploader:
    def __init__(self, kind: DataType, client: Client, results: Results) -> None:
        # A sale's day is in the URL, and a buy's in its record.
        self.batch_records = BUYS_IN_A_BATCH if kind is DataType.BUYS else 0
        self._client = client
        self._results = results

    async def upload(self, posting: Posting) -> None:
        days = posting.days
        if len(days) == 1:
            try:
                await self._upload_day(posting)
            except RejectedError as error:
                self._results.rejected(days[0], error)
        elif await self._is_all_stored(posting):
            self._results.accepted(*days)
        else:
            # Something in the batch is at fault, and must not take the other days with it.
            half = len(days) // 2
            await self.upload(posting.of(days[:half]))
            await self.upload(posting.of(days[half:]))

    async def _is_all_stored(self, posting: Posting) -> bool:
        try:
            return not await self._post(posting, *(day.records for day in posting.days))
        except RejectedError:
            return False

    async def _upload_day(self, posting: Posting) -> None:
        [prepared] = posting.days
        records = prepared.records
        failed = await self._post_in_parts(posting, records)
        if failed:
            failed = await self._post_in_parts(posting, records)
        lost: list[str] = []
        if failed:
            lost, failed = await self._narrow_down(posting, records, failed)
        if not failed:
            self._results.accepted(prepared)
            return
        codes = f": {some(lost, 10)}" if lost else ""
        title = f"BuyerKiosk could not store {failed:,} of {count(records.count, 'record')}{codes}."
        problem = Problem(Cause.REJECTED, title, "Check those items, or ask BuyerKiosk why.")
        prepared.outcome = replace(prepared.outcome, state=State.PARTIAL, problem=problem)
        never_stored = {*lost} - {*prepared.names_before}
        prepared.names = {*prepared.names_if_unconfirmed} - never_stored
        goes_on = prepared.job.failures + 1 < PARTIAL_PASSES
        self._results.accepted(
            prepared, due=self._results.next_pass(prepared.job) if goes_on else None
        )

    async def _post(self, posting: Posting, *parts: Records) -> int:
        """How many of the records the server could not store."""
        path, total = posting.days[0].path, sum(part.count for part in parts)
        return await posting.post(lambda: self._client.send_lines(path, json_array(*parts), total))

    async def _post_in_parts(self, posting: Posting, records: Records) -> int:
        try:
            return await self._post(posting, records)
        except TooLargeError:
            if records.count == 1:
                raise
        return sum([await self._post_in_parts(posting, half) for half in records.halves()])

    async def _narrow_down(
        self, posting: Posting, records: Records, failed: int
    ) -> tuple[list[str], int]:
        """The codes that are known to fail, and how many fail in all.

        The server says only how many records of a POST failed. So each part with a failure is
        sent again in halves, until every record of a part fails or the POSTs are used up.
        """
        named: list[str] = []
        suspects = deque([(records, failed)])
        posts = 0
        while suspects:
            part, failed = suspects[-1]
            if failed < part.count and posts >= NARROWING_POSTS:
                break
            suspects.pop()
            if failed >= part.count:
                named += [record["code"] for record in json.loads(json_array(part))]
                continue
            for half in part.halves():
                posts += 1
                if failed := await self._post_in_parts(posting, half):
                    suspects.append((half, failed))
        return named, len(named) + sum(failed for _, failed in suspects)
