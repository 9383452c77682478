"""Uploading a daily close."""

from dataclasses import replace

from app.buyerkiosk.client import Client
from app.core.errors import RejectedError
from app.core.text import count
from app.engine.upload.posting import Posting
from app.engine.upload.results import Results


class CloseUploader:
    batch_records = 0

    def __init__(self, client: Client, results: Results) -> None:
        self._client = client
        self._results = results

    async def upload(self, posting: Posting) -> None:
        [prepared] = posting.days
        try:
            reply = await posting.post(
                lambda: self._client.send_close(prepared.path, prepared.records.text)
            )
        except RejectedError as error:
            self._results.rejected(prepared, error)
            return
        notes = [f"BuyerKiosk warns: {warning}" for warning in reply.warnings]
        sent = len(prepared.names)
        if reply.parsed < sent:
            notes.append(
                f"BuyerKiosk knew {reply.parsed:,} of the {count(sent, 'field')} in the close."
            )
        prepared.outcome = replace(prepared.outcome, notes=(*prepared.outcome.notes, *notes))
        self._results.accepted(prepared)
