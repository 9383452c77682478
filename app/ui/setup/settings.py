"""The wizard's pages, in any order."""

from app.core.readings import DataType
from app.core.settings import Settings
from app.engine.service import Service
from app.system.keys import Key
from app.ui import widgets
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
        if self.page is not self.forecast and _may_send_more(self.draft.saved, settings):
            self.go_to(self.forecast)
            self.complaint.say("Check what this will send, then press Save.", Tone.WARN)
        else:
            await self.save(settings)

    def lead_to(self, focus: Key | DataType | None) -> None:
        databases = [page for page in self.sources.values() if page.location.values().get("odbc")]
        if isinstance(focus, DataType):
            self.go_to(self.sources[focus])
            self.page.focus_first()
        elif focus is Key.ABLY:
            self.go_to(self.live)
            (self.live.token if self.live.by_token.isChecked() else self.live.key).setFocus()
        elif focus is Key.ODBC and databases:
            self.go_to(databases[0])
            databases[0].location.password.setFocus()
        else:
            self.go_to(self.store)
            (self.store.key if focus is Key.API else self.list).setFocus()


def _may_send_more(old: Settings | None, new: Settings) -> bool:
    """Whether saving starts a catch-up of data, or to a store, that has had none."""

    def caught_up(settings: Settings) -> set[object]:
        return {
            (settings.store, settings.base_url, kind, source.path, source.sqlite, source.odbc)
            for kind, source in settings.sources.items()
            if settings.auto_catchup
        }

    return bool(caught_up(new) - (caught_up(old) if old else set()))
