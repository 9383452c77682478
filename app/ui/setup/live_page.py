"""How this PC hears BuyerKiosk's requests."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from app.core.errors import AppError, Cause, Problem, SettingsError
from app.core.settings import Settings
from app.engine.service import Verdict
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.controls import More, action, field, group, hint, line, option
from app.ui.setup.draft import Draft, Table
from app.ui.setup.page import Page
from app.ui.setup.secret import SecretBox

_OFFLINE = Problem(
    Cause.NETWORK,
    "This PC cannot reach the internet.",
    "Check the connection, or go on: the app connects by itself once it is back.",
)


class LivePage(Page):
    def __init__(self, draft: Draft, *, wants_key: bool) -> None:
        super().__init__(draft, "Live requests")
        start = draft.start.get("ably", {})
        self._chosen = False
        self.by_key = option("Listen with an Ably key")
        self.by_token = option("Listen with a token address")
        self.off = option("Do not listen")
        self.key = SecretBox(draft, Key.ABLY, "Ably key", "name.id:secret")
        self.token = line("Token address", start.get("auth_url"), "https://")
        self.endpoint = line("Ably address", start.get("endpoint"), "Ably's own servers")
        self.test_button = action("Test", self.test, "Test live requests")
        self._details = {
            self.by_key: field(self.key, "A key that may only subscribe is enough."),
            self.by_token: field(self.token, "An address that hands out Ably tokens."),
            self.off: hint("Automatic catch-up and Resync still work."),
        }
        self.more = More(
            "More options",
            field(self.endpoint, "Sends all Ably traffic to this one address. Usually left empty."),
            shown=bool(self.endpoint.text()),
        )
        self.lay_out(
            "Hear BuyerKiosk's requests",
            "BuyerKiosk asks for missing days through a service called Ably. "
            "Use whichever it gave you.",
            widgets.column(self.by_key, self.by_token, self.off),
            group(*self._details.values()),
            widgets.row(self.test_button, None),
            self.status,
            self.more,
        )
        first = self.by_token if self.token.text() else self.by_key if wants_key else self.off
        first.setChecked(True)
        self._show_details()
        for way in self._details:
            way.clicked.connect(self._choose)
        for box in (self.key, self.token, self.endpoint):
            box.textEdited.connect(self.touch)
        self.key.looked_up.connect(self._follow_keyring)

    def values(self) -> Table:
        token = self.token.text().strip() if self.by_token.isChecked() else ""
        return {
            "ably": {"auth_url": token or None, "endpoint": self.endpoint.text().strip() or None}
        }

    async def check(self) -> None:
        await self.draft.require_consent(Key.ABLY, await self._settings())

    def trial(self, *, asked: bool) -> Coroutine[Any, Any, None] | None:
        return None if self.off.isChecked() else self._listen(asked)

    async def _listen(self, asked: bool) -> None:
        draft, settings = self.draft, await self._settings()
        if asked:
            draft.allow(Key.ABLY, settings)
        api_key = await draft.secret(Key.API, settings) if settings.ably.auth_url else None
        ably_key = await draft.secret(Key.ABLY, settings)
        verdict = await draft.service.check_ably(settings, ably_key, api_key)
        if _is_unreachable(verdict) and await self._is_server_unreachable(settings):
            self.status.fail(_OFFLINE)
        else:
            self.report(verdict)

    async def _is_server_unreachable(self, settings: Settings) -> bool:
        """If BuyerKiosk answers, it is Ably alone that the network blocks, and that is said."""
        try:
            api_key = await self.draft.secret(Key.API, settings)
        except AppError:
            return False
        return _is_unreachable(await self.draft.service.check_server(settings, api_key))

    async def _settings(self) -> Settings:
        await asyncio.wait([self.key.lookup])
        if self.by_key.isChecked() and not (self.key.text() or self.key.is_stored):
            raise SettingsError("Enter the Ably key, or choose “Do not listen”.")
        if self.by_token.isChecked() and not self.token.text().strip():
            raise SettingsError("Enter the token address, or choose “Do not listen”.")
        return self.draft.settings("ably")

    def _choose(self) -> None:
        self._chosen = True
        unwanted = None if self.key.is_stored else ""
        self.draft.typed[Key.ABLY] = self.key.text() if self.by_key.isChecked() else unwanted
        self._show_details()
        self.touch()

    def _follow_keyring(self) -> None:
        if self._chosen:
            self._choose()
        elif self.key.is_stored and self.off.isChecked():
            self.by_key.setChecked(True)
            self._show_details()

    def _show_details(self) -> None:
        for way, details in self._details.items():
            details.setVisible(way.isChecked())
        self.test_button.setVisible(not self.off.isChecked())


def _is_unreachable(verdict: Verdict) -> bool:
    return verdict.problem is not None and verdict.problem.cause in (Cause.NETWORK, Cause.PORTAL)
