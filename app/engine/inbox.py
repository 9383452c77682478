"""What the listener has heard. It outlives an engine, which stops while the disk is full."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Mapping

from app.core.clock import Clock
from app.core.errors import RequestRefusedError
from app.core.link import Link, LinkState
from app.core.request import Request, parse_message
from app.core.settings import Settings
from app.system.keys import Key

log = logging.getLogger(__name__)

MOST_UNFILED = 10_000


class Inbox:
    def __init__(self) -> None:
        self.messages: deque[Request | RequestRefusedError] = deque(maxlen=MOST_UNFILED)
        self.link = Link(LinkState.OFF)
        self.may_have_missed = False
        self.changed = asyncio.Event()
        self.check_link: Callable[[], None] = lambda: None

    async def listen(
        self, settings: Settings, secrets: Mapping[Key, str | None], clock: Clock
    ) -> None:
        from app.buyerkiosk.ably.listener import Listener

        def on_request(message: object) -> None:
            try:
                self.messages.append(parse_message(message, settings.store))
            except RequestRefusedError as refusal:
                self.messages.append(refusal)
            self.changed.set()

        listener = Listener(
            settings,
            ably_key=secrets[Key.ABLY],
            api_key=secrets[Key.API],
            clock=clock,
            on_request=on_request,
            on_link=self._on_link,
            on_gap=self._on_gap,
        )
        self.check_link = listener.check_now
        await listener.run()

    def _on_link(self, link: Link) -> None:
        log.info("Live requests: %s. %s", link.state, link.problem or "")
        self.link = link
        self.changed.set()

    def _on_gap(self) -> None:
        self.may_have_missed = True
        self.changed.set()
