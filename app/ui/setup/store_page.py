"""Which store this is, and its API key."""

import zoneinfo

from app.core.errors import SettingsError
from app.core.settings import Settings
from app.system.config import zone_of
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.controls import Choice, More, action, even, field, line, text
from app.ui.setup.draft import Draft, Table
from app.ui.setup.page import Page
from app.ui.setup.secret import SecretBox
from app.ui.theme import Tone

_USUAL_SERVER = Settings.model_fields["base_url"].default
_COMMON_ZONES = {
    "America/New_York": "Eastern",
    "America/Chicago": "Central",
    "America/Denver": "Mountain",
    "America/Phoenix": "Arizona",
    "America/Los_Angeles": "Pacific",
}


class StorePage(Page):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "Store")
        start = draft.start
        self.store = line("Store ID", start.get("store"))
        self.zone = Choice("Time zone", _zones(start.get("timezone")), start.get("timezone"))
        self.key = SecretBox(draft, Key.API, "API key", "60 letters and digits")
        self.server = line("Server address", start.get("base_url", _USUAL_SERVER), _USUAL_SERVER)
        self.contact = line(
            "Whom staff should call", start.get("support_contact"), "Call head office at 555-0100"
        )
        self.test_button = action("Test", self.test, "Test the API key")
        self.more = More(
            "More options",
            field(self.server, "The only address that gets the API key."),
            shown=self.server.text() != _USUAL_SERVER,
        )
        self.lay_out(
            "Which store is this?",
            "POS Catchup sends BuyerKiosk the sales, buys and daily closes that it lacks.",
            *self._damage(),
            even(
                field(self.store, "The store's ID at BuyerKiosk, such as pc80586."),
                field(self.zone, "A day runs from midnight to midnight there."),
            ),
            field(self.key, "Kept in this user's keyring, never in a file.", self.test_button),
            self.status,
            field(self.contact, "Optional. Shown with any problem that staff cannot fix."),
            self.more,
            spacing=12,
        )
        for box in (self.store, self.key, self.server):
            box.textEdited.connect(self.touch)
        self.zone.picked.connect(self.touch)
        self.key.looked_up.connect(self._tell_of_keyring)

    def values(self) -> Table:
        return {
            "store": self.store.text().strip(),
            "base_url": self.server.text().strip() or _USUAL_SERVER,
            "timezone": self.zone.currentData(),
            "support_contact": self.contact.text().strip() or None,
        }

    async def check(self) -> None:
        settings = self.draft.settings("store")
        try:
            zone_of(settings)
        except SettingsError as error:
            raise SettingsError(error.problem.title, "Choose the store's time zone.") from None
        await self.draft.require_consent(Key.API, settings)

    async def trial(self, *, asked: bool) -> None:
        settings = self.draft.settings("store")
        if asked:
            self.draft.allow(Key.API, settings)
        if not (key := await self.draft.secret(Key.API, settings)):
            raise SettingsError("Enter the API key.", "Nothing can be sent without it.")
        self.report(await self.draft.service.check_server(settings, key))

    def _tell_of_keyring(self) -> None:
        if self.key.trouble:
            self.status.fail(self.key.trouble)

    def _damage(self) -> list[widgets.Part]:
        if not self.draft.broken:
            return []
        filled = "What could be read is filled in; check each page."
        if self.draft.saved:
            filled = "The settings from before the mistake are still in use, and are filled in."
        kept = f"{filled} Saving keeps the old file as config.unreadable.toml."
        title = widgets.heading("The settings file has a mistake", 1)
        return [
            widgets.card(
                title,
                text(widgets.breakable(self.draft.broken.title), Tone.WARN),
                text(kept),
                margin=12,
            )
        ]


def _zones(chosen: str | None) -> list[tuple[str, str | None]]:
    try:
        own = f"Same as this PC ({zone_of(Settings.model_construct(store=''))})"
    except SettingsError:
        own = "Same as this PC"
    names = {name for name in zoneinfo.available_timezones() if "/" in name} | {chosen or "UTC"}
    return [
        (own, None),
        *((f"{words} ({name})", name) for name, words in _COMMON_ZONES.items()),
        *((name, name) for name in sorted(names - _COMMON_ZONES.keys())),
    ]
