"""Files that a person hands to someone else: a request as CSV, and the support bundle."""

import csv
import json
import platform
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from app import __version__
from app.core.errors import AppError, SettingsError
from app.core.totals import Totals
from app.engine.active_settings import Store
from app.engine.journal.queries import JobView
from app.engine.status.overview import Overview
from app.engine.status.verdict import Verdict
from app.system.home import Home
from app.system.logs import scrub
from app.system.threads import in_thread

_HEADER = (
    "Request",
    "Day",
    "Type",
    "Result",
    "Lines",
    "Records",
    "Quantity",
    "Value",
    "Cost",
    "Notes",
)


def export_csv(file: Path, requests: Iterable[tuple[str, Sequence[JobView]]]) -> None:
    """A row for each job of each request ID."""
    try:
        with file.open("w", encoding="utf-8-sig", newline="") as out:
            table = csv.writer(out)
            table.writerow(_HEADER)
            for request_id, jobs in requests:
                table.writerows(map(_inert, _row(request_id, job)) for job in jobs)
    except OSError as error:
        raise _unwritable(file, error) from None


def _row(request_id: str, job: JobView) -> list[object]:
    outcome = job.outcome
    t = outcome.totals or Totals()
    figures = [t.lines, t.records, t.quantity, t.value, t.cost] if outcome.totals else [""] * 5
    notes = " ".join(str(note) for note in (outcome.problem, *outcome.notes, *outcome.bad) if note)
    return [request_id, job.day or "", job.label, outcome.state.label, *figures, notes]


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell


async def write(
    file: Path, home: Home, store: Store | None, verdicts: Sequence[Verdict], overview: Overview
) -> None:
    """Settings, logs, `check` and recent results. No key, and none of the store's rows."""
    lines = [f"POS Catchup {__version__} on {platform.platform()}", ""]
    lines += map(str, verdicts)
    lines += ["", overview.headline, overview.link_text]
    lines += [f"{item.heading} {item.problem}".strip() for item in overview.attention]
    try:
        requests = store.journal.views.requests() if store else []
        lines += ["", *(f"{r.request_id}: {r.result} {r.refusal}" for r in requests)]
    except AppError as error:
        lines.append(str(error))
    # The checked settings, and not the file, whose comments may hold anything.
    table = store.data.settings.for_support() if store else None
    settings = json.dumps(table, indent=2, ensure_ascii=False)

    def write_zip() -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
            bundle.writestr("summary.txt", scrub("\n".join(lines)))
            bundle.writestr("settings.json", scrub(settings))
            for log in home.logs.glob("pos-catchup.log*"):
                bundle.writestr(log.name, scrub(log.read_text("utf-8", "replace")))

    try:
        await in_thread(write_zip)
    except OSError as error:
        raise _unwritable(file, error) from None


def _unwritable(file: Path, error: OSError) -> SettingsError:
    return SettingsError(f"{file} cannot be written: {error.strerror}.", "Choose another place.")
