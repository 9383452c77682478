"""The state of the live connection on which requests arrive."""

from dataclasses import dataclass
from enum import StrEnum

from app.core.errors import Problem


class LinkState(StrEnum):
    OFF = "off"  # no Ably key and no auth_url
    CONNECTING = "connecting"  # the first try has not ended
    CONNECTED = "connected"  # a recent ping, and an attached channel
    DOWN = "down"


@dataclass(frozen=True, slots=True)
class Link:
    state: LinkState
    problem: Problem | None = None
