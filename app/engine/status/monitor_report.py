"""What a ping tells the store's owner.

It is built from causes, data types and days. A problem's own words are never used, since they may
hold an amount, an item or a file name.
"""

from dataclasses import dataclass

from app import __version__
from app.core.errors import Cause
from app.core.text import count, span_text
from app.engine.status.attention import Attention
from app.engine.status.overview import Health, Overview

STUCK_AFTER = 24 * 3600
MOST_PROBLEMS = 10
# Nobody at the store can end these, and they usually pass. They alert once work is stuck.
_OUTAGES = (Cause.NETWORK, Cause.SERVER)
_WORDS = {
    Cause.SETTINGS: "the settings have a mistake",
    Cause.KEYRING: "the stored keys cannot be read",
    Cause.JOURNAL: "the app's journal is damaged, or its disk is full",
    Cause.REFUSED: "a request from BuyerKiosk was refused",
    Cause.INTERNAL: "the app has a fault of its own; get a support bundle",
    Cause.UNREADABLE: "the source cannot be read",
    Cause.STILL_WRITING: "an export is still being written",
    Cause.MAPPING: "the source's columns do not fit the settings",
    Cause.CONFLICT: "two exports disagree",
    Cause.BAD_LINES: "some lines cannot be read",
    Cause.QUESTION: "a question about some lines needs an answer",
    Cause.DIFFERS_FROM_CLOSE: "the total does not match the daily close",
    Cause.MISSING_EXPORT: "the export is missing",
    Cause.PART_OF_DAY: "the export covers only part of the day",
    Cause.ZEROS_LOST: "item codes have lost their leading zeros",
    Cause.READ_DIFFERENTLY: "days already sent now read differently",
    Cause.CODES_GONE: "many items that were sent have gone from the source",
    Cause.FIELDS_GONE: "figures that were sent have gone from the source",
    Cause.UNCONFIRMED_MAPPING: "replacing BuyerKiosk's closes needs confirming",
    Cause.UNCONFIRMED_BOUNDARY: "the store's earliest date needs confirming",
    Cause.EXPORTS_STOPPED: "the exports have stopped",
    Cause.SERVER_COUNTS: "BuyerKiosk's counts make no sense",
    Cause.SUSPECTED_GAP: "BuyerKiosk may be missing days",
    Cause.NETWORK: "a network connection is failing",
    Cause.SERVER: "BuyerKiosk's service is busy or has a fault",
    Cause.PORTAL: "the network wants a sign-in",
    Cause.CERTIFICATE: "the PC does not trust the server's certificate",
    Cause.CLOCK: "the PC's clock is wrong",
    Cause.API_KEY: "the API key is missing or not accepted",
    Cause.ABLY_KEY: "the Ably key is not accepted",
    Cause.NOT_FOUND: "BuyerKiosk does not know the store ID or address",
    Cause.REJECTED: "BuyerKiosk refused an upload",
}


@dataclass(frozen=True, slots=True)
class Report:
    failing: bool
    health: Health
    causes: frozenset[Cause]
    body: str

    def has_news_since(self, earlier: "Report") -> bool:
        """The body alone is no news: it changes with each day of a long upload."""
        now = self.failing, self.health, self.causes
        return now != (earlier.failing, earlier.health, earlier.causes)


def report_of(overview: Overview, now: float) -> Report:
    urgent = [item for item in overview.attention if item.urgent]
    causes = frozenset(item.problem.cause for item in urgent)
    waited = 0 if overview.waiting_since is None else now - overview.waiting_since
    stuck = waited >= STUCK_AFTER
    failing = stuck or overview.store is None or not causes.issubset(_OUTAGES)
    lines = [
        f"Store: {overview.store or 'not set up'}",
        f"Version: POS Catchup {__version__}",
        f"Status: {overview.health.replace('_', ' ')}",
        f"Last day sent: {overview.last_day_sent or 'none'}",
    ]
    if overview.days_not_sent:
        lines.append(f"Days not sent: {overview.days_not_sent}")
    if stuck:
        lines.append(f"Stuck: uploads have been waiting for {int(waited // 3600)} hours")
    # Work can be stuck on a problem that is not urgent, and support needs to know which.
    problems = list(dict.fromkeys(map(_describe, overview.attention if stuck else urgent)))
    lines += [f"Needs attention: {problem}" for problem in problems[:MOST_PROBLEMS]]
    if len(problems) > MOST_PROBLEMS:
        lines.append(f"And {len(problems) - MOST_PROBLEMS} more")
    return Report(failing, overview.health, causes, "\n".join(lines))


def _describe(item: Attention) -> str:
    about = [kind.label.lower() for kind in item.types]
    if item.days:
        about += [count(len(set(item.days)), "day"), span_text(min(item.days), max(item.days))]
    words = _WORDS.get(item.problem.cause, item.problem.cause.replace("_", " "))
    return f"{words} ({'; '.join(about)})" if about else words
