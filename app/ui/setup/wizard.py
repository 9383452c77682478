"""The first run: the pages one after another, each tested before the next."""

import asyncio

from PySide6.QtCore import Qt

from app.core.readings import DataType
from app.engine.service import Service
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.controls import action
from app.ui.setup.paged_dialog import PagedDialog
from app.ui.theme import Tone

# After this many seconds of a test, the person may go on without it.
PATIENCE = 3.0


class SetupWizard(PagedDialog):
    def __init__(self, service: Service, *, demo: bool = False) -> None:
        super().__init__(service, f"Set up {widgets.APP_NAME}", "Finish", demo=demo)
        self._reached = 0
        self._warned = False
        self.back = action("Back", lambda: self.list.setCurrentRow(self.list.currentRow() - 1))
        # If a settings file already has sources, the types that it leaves out stay switched off.
        wanted: set[Key | DataType] = {Key.ABLY}
        if not (self.draft.saved and self.draft.saved.sources):
            wanted.update(DataType)
        self.add_pages(wanted)
        self.sending.insist_on_answer()
        self.lay_out(self.cancel, self.back, self.primary)
        for page in self.pages:
            page.tested.connect(self._test_ended)
        self.go_to(self.store)
        (self.store.key if self.store.store.text() else self.store.store).setFocus()

    def start_over(self) -> None:
        super().start_over()
        self._offer(anyway=False)
        here = self.list.currentRow()
        self._reached = max(self._reached, here)
        self.back.setVisible(here > 0)
        for row, page in enumerate(self.pages):
            item = self.list.item(row)
            item.setText(f"{row + 1}   {page.name}")
            usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            item.setFlags(usable if row <= self._reached else Qt.ItemFlag.NoItemFlags)

    async def proceed(self) -> None:
        page = self.page
        await page.check()
        if not self._warned:
            unseen = page.shows_findings and not page.testing
            if not page.testing:
                page.test(asked=False)
            if page.testing:
                # The forecast can take long, so "Finish anyway" is offered at once.
                last = page is self.forecast
                await asyncio.wait([page.testing], timeout=0 if last else PATIENCE)
                if page.status.tone is not Tone.GOOD:
                    self._offer(anyway=True)
                    return
                if unseen:
                    return
        if page is self.forecast:
            await self.save(await self.checked())
        else:
            self._reached = max(self._reached, self.list.currentRow() + 1)
            self.start_over()
            self.list.setCurrentRow(self.list.currentRow() + 1)
            self.page.focus_first()

    def _offer(self, *, anyway: bool) -> None:
        self._warned = anyway
        if self.page is self.forecast:
            self.name_button("Finish anyway" if anyway else "Finish")
        else:
            self.name_button("Continue anyway" if anyway else "Next")

    def _test_ended(self) -> None:
        if self.page.status.tone is Tone.GOOD:
            self._offer(anyway=False)
