"""The wizard's pages, in any order."""

from app.core.readings import DataType
from app.core.settings import Settings
from app.engine.service import Service
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.page import Page
from app.ui.setup.paged_dialog import PagedDialog
from app.ui.theme import Tone


class SettingsDialog(PagedDialog):
    def __init__(
        self, service: Service, *, focus: Key | DataType | None = None, demo: bool = False
    ) -> None:
        super().__init__(service, f"{widgets.APP_NAME} settings", "Save", demo=demo)
        self.add_pages({focus} if focus else set())
        self.lay_out(self.cancel, self.primary)
        self.lead_to(focus)

    async def proceed(self) -> None:
        settings = await self.checked()
        # A review that has begun is not waited for: its source may be a share that hangs.
        if self.examiner.has_unseen_source and not self.review.testing:
            self._show_first(self.review, "Check how the new source is read, then press Save.")
        elif await self._has_unseen_changes(settings):
            self._show_first(self.forecast, "This changes days already sent. Press Save to go on.")
        elif self.page is not self.forecast and _may_send_more(self.draft.saved, settings):
            self._show_first(self.forecast, "Check what this will send, then press Save.")
        else:
            await self.save(settings)

    async def _has_unseen_changes(self, settings: Settings) -> bool:
        changes = self.forecast.changes
        was_shown = self.page is self.forecast and changes.settings == settings
        self.complaint.say("Checking the days that were already sent", Tone.BUSY)
        await changes.work_out(settings)
        self.complaint.clear()
        return bool(changes.found) and not was_shown

    def _show_first(self, page: Page, words: str) -> None:
        self.go_to(page)
        self.complaint.say(words, Tone.WARN)

    def lead_to(self, focus: Key | DataType | None) -> None:
        locations = self.data.locations
        databases = [place for place in locations.values() if place.values().get("odbc")]
        if isinstance(focus, DataType) and self.draft.source_start(focus):
            self.go_to(self.review)
            self.review.cards[focus].details.setFocus()
        elif isinstance(focus, DataType):
            self.go_to(self.data)
            locations[focus].way.setFocus()
        elif focus is Key.MONITOR:
            self.go_to(self.monitor)
            self.monitor.url.setFocus()
        elif focus is Key.ABLY:
            self.go_to(self.live)
            (self.live.token if self.live.by_token.isChecked() else self.live.key).setFocus()
        elif focus is Key.ODBC and databases:
            self.go_to(self.data)
            databases[0].password.setFocus()
        else:
            self.go_to(self.store)
            (self.store.key if focus is Key.API else self.list).setFocus()


def _may_send_more(old: Settings | None, new: Settings) -> bool:
    """Whether saving starts a catch-up of data, or to a store, that has had none, or widens it."""

    if old and new.replace_existing and not old.replace_existing:
        return True

    def caught_up(settings: Settings) -> set[object]:
        return {
            (settings.store, settings.base_url, kind, source.path, source.sqlite, source.odbc)
            for kind, source in settings.sources.items()
            if settings.auto_catchup
        }

    return bool(caught_up(new) - (caught_up(old) if old else set()))
