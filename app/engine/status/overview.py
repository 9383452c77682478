"""The whole app's state, in one glance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from app.core.link import LinkState
from app.core.outcomes import State
from app.engine.status.attention import OFFLINE, Attention


class Health(StrEnum):
    NOT_SET_UP = "not_set_up"
    ATTENTION = "needs_attention"
    PAUSED = "paused"
    SENDING = "sending"
    OFFLINE = "offline"
    UP_TO_DATE = "up_to_date"


@dataclass(frozen=True, slots=True)
class Overview:
    store: str | None
    attention: Sequence[Attention] = ()
    link: LinkState = LinkState.OFF
    paused_until: float | None = None
    unfinished: Mapping[State, int] = field(default_factory=dict)
    last_success: float | None = None
    # The newest day that the server has accepted from this app.
    last_day_sent: date | None = None
    # When the upload that has been tried again for longest first failed.
    waiting_since: float | None = None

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
        return Health.SENDING if State.WAITING in self.unfinished else Health.UP_TO_DATE

    @property
    def headline(self) -> str:
        if self.health is Health.SENDING:
            left = self.unfinished.get(State.QUEUED)
            return f"Sending, {left:,} to go" if left else "Waiting to try again"
        return self.health.replace("_", " ").capitalize()

    @property
    def link_text(self) -> str:
        return {
            LinkState.OFF: "Live requests are off",
            LinkState.CONNECTING: "Connecting for live requests",
            LinkState.CONNECTED: "Listening for BuyerKiosk's requests",
            LinkState.DOWN: "Cannot hear BuyerKiosk's requests",
        }[self.link]
