"""The whole app's state, in one glance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum

from app.core.day_status import INCOMPLETE
from app.core.link import LinkState
from app.core.outcomes import State
from app.core.settings import Settings
from app.core.text import count
from app.engine.catchup.findings import LAST_CHECK
from app.engine.journal.journal import Journal
from app.engine.status.attention import OFFLINE, Attention
from app.engine.status.live import Live
from app.engine.status.questions import question_items
from app.engine.status.sent_day_flags import flag_items

# BuyerKiosk asks for nothing older, so an older missing day no longer counts against the store.
_COUNTED = timedelta(days=365)


class Health(StrEnum):
    NOT_SET_UP = "not_set_up"
    ATTENTION = "needs_attention"
    PAUSED = "paused"
    SENDING = "sending"
    OFFLINE = "offline"
    CHECKING = "checking"
    # Nothing needs a person, but some days were set aside or have not been asked for.
    DAYS_NOT_SENT = "days_not_sent"
    UP_TO_DATE = "up_to_date"


@dataclass(frozen=True, slots=True)
class Overview:
    store: str | None
    attention: Sequence[Attention] = ()
    link: LinkState = LinkState.OFF
    paused_until: float | None = None
    # Jobs, by state.
    unfinished: Mapping[State, int] = field(default_factory=dict)
    last_success: float | None = None
    last_day_sent: date | None = None
    # Since when the job that has been retrying the longest has done so.
    waiting_since: float | None = None
    # Whether an automatic check is still due since the app started or the PC woke.
    checking: bool = False
    days_to_go: int = 0
    # Days that are not all on the server, and not on their way.
    days_not_sent: int = 0
    troubled_days: Sequence[date] = ()

    @property
    def health(self) -> Health:
        if self.store is None:
            return Health.NOT_SET_UP
        if any(item.urgent for item in self.attention):
            return Health.ATTENTION
        if self.paused_until:
            return Health.PAUSED
        if State.QUEUED in self.unfinished:
            return Health.SENDING
        if any(item.problem.cause in OFFLINE for item in self.attention):
            return Health.OFFLINE
        if State.WAITING in self.unfinished:
            return Health.SENDING
        # A problem that is not urgent yet is a source that could not be read just now.
        if self.checking or self.attention:
            return Health.CHECKING
        return Health.DAYS_NOT_SENT if self.days_not_sent else Health.UP_TO_DATE

    @property
    def headline(self) -> str:
        if self.health is Health.SENDING:
            if State.QUEUED not in self.unfinished:
                return "Waiting to try again"
            return (
                f"Sending, {count(self.days_to_go, 'day')} to go" if self.days_to_go else "Sending"
            )
        if self.health is Health.DAYS_NOT_SENT:
            return f"{count(self.days_not_sent, 'day')} not sent"
        return self.health.replace("_", " ").capitalize()

    @property
    def link_text(self) -> str:
        return {
            LinkState.OFF: "Live requests are off",
            LinkState.CONNECTING: "Connecting for live requests",
            LinkState.CONNECTED: "Listening for BuyerKiosk's requests",
            LinkState.DOWN: "Cannot hear BuyerKiosk's requests",
        }[self.link]


def overview_of(
    journal: Journal, live: Live, settings: Settings, today: date, attention: Sequence[Attention]
) -> Overview:
    troubled = journal.days.troubled(settings.sources)
    items = [*attention, *question_items(journal), *flag_items(journal)]
    last_check = journal.saved.get(LAST_CHECK)
    # An engine that only serves one command never checks, so any earlier check will do.
    since = live.awake_since if live.resident else 0
    checked = last_check is not None and last_check.at >= since
    flagged = {day for item in items if item.about_sent_days for day in item.days}
    return Overview(
        settings.store,
        # A problem with no days of its own, such as a refused key, stops all of them.
        sorted(items, key=lambda item: (not item.urgent, bool(item.days), not item.question)),
        live.link.state,
        live.paused_until,
        journal.views.unfinished(),
        journal.views.last_success(),
        last_day_sent=journal.views.last_day_sent(),
        waiting_since=journal.views.waiting_since(),
        checking=settings.auto_catchup and not checked,
        days_to_go=journal.days.count_to_go(),
        days_not_sent=sum(
            status.presence in INCOMPLETE and status.day >= today - _COUNTED for status in troubled
        ),
        troubled_days=sorted(flagged.union(status.day for status in troubled)),
    )
