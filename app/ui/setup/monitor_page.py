"""The Healthchecks ping URL, by which an owner hears that a store needs help."""

from app.core.errors import SettingsError
from app.system.keys import Key
from app.ui.setup.controls import action, field
from app.ui.setup.draft import Draft
from app.ui.setup.page import Page
from app.ui.setup.secret import SecretBox


class MonitorPage(Page):
    is_optional = True

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "Monitor")
        self.url = SecretBox(draft, Key.MONITOR, "Healthchecks ping URL", "https://hc-ping.com/…")
        self.test_button = action("Test", self.test, "Test the ping URL")
        self.forget = action("Forget", self._forget, "Forget the stored ping URL")
        self.forget.hide()
        note = "Kept in this user's keyring. Leave it empty for no monitor."
        self.lay_out(
            "Tell the owner when this store needs help",
            "Healthchecks shows all your stores on one page, and sends alerts. It is told the "
            "store, the last day sent and what needs attention, but no amounts or keys.",
            field(self.url, note, self.test_button, self.forget),
            self.status,
        )
        self.url.textEdited.connect(self.touch)
        self.url.looked_up.connect(lambda: self.forget.setVisible(self.url.is_stored))

    async def check(self) -> None:
        await self.draft.require_consent(Key.MONITOR, self.draft.settings("store"))

    async def trial(self, *, asked: bool) -> None:
        settings = self.draft.settings("store")
        if not (url := await self.draft.secret(Key.MONITOR, settings)):
            raise SettingsError("Enter the ping URL.")
        self.report(await self.draft.service.check_monitor(settings, url))

    def _forget(self) -> None:
        self.url.forget()
        self.touch()
