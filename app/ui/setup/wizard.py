"""The first run: the pages one after another, each tested before the next."""

import asyncio

from PySide6.QtCore import Qt

from app.core.readings import DataType
from app.engine.service import Service
from app.system.keys import Key
from app.ui import widgets
from app.ui.setup.controls import action
from app.ui.setup.page import Page
from app.ui.setup.paged_dialog import INDENT, PagedDialog
from app.ui.theme import Tone

# After this many seconds of a test, the person may go on without it.
PATIENCE = 3.0


class SetupWizard(PagedDialog):
    def __init__(self, service: Service, *, demo: bool = False) -> None:
        super().__init__(service, f"Set up {widgets.APP_NAME}", "Finish", demo=demo)
        self._reached = 0
        self._warned = False
        self.back = action("Back", lambda: self.go_to(self._step_before()))
        # If a settings file already has sources, the types that it leaves out stay switched off.
        wanted: set[Key | DataType] = {Key.ABLY}
        if not (self.draft.saved and self.draft.saved.sources):
            wanted.update(DataType)
        self.add_pages(wanted, first_run=True)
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
        self.back.setVisible(here > 0 and not self.page.is_optional)
        step_row = 0
        for row, page in enumerate(self.pages):
            item = self.list.item(row)
            if page.is_optional:
                item.setText(f"{INDENT}   {page.name}")
            else:
                step_row = row
                item.setText(f"{self._steps.index(page) + 1}   {page.name}")
            usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            item.setFlags(usable if step_row <= self._reached else Qt.ItemFlag.NoItemFlags)

    async def proceed(self) -> None:
        page = self.page
        await page.check()
        if page.is_optional:
            self.go_to(self._step_before())
        elif not (self._warned or await self._passes(page)):
            self._offer(anyway=True)
        elif page is self.forecast:
            await self.save(await self.checked())
        else:
            following = self._steps[self._steps.index(page) + 1]
            self._reached = max(self._reached, self.pages.index(following))
            self.start_over()
            self.go_to(following)
            following.focus_first()

    @property
    def _steps(self) -> list[Page]:
        return [page for page in self.pages if not page.is_optional]

    def _step_before(self) -> Page:
        return [page for page in self.pages[: self.list.currentRow()] if not page.is_optional][-1]

    async def _passes(self, page: Page) -> bool:
        if not page.testing:
            page.test(asked=False)
        if not page.testing:
            return True
        # These two have findings to look at, so a press never waits and then passes them unseen.
        waits = page not in (self.review, self.forecast)
        await asyncio.wait([page.testing], timeout=PATIENCE if waits else 0)
        return page.status.tone is Tone.GOOD

    def _offer(self, *, anyway: bool) -> None:
        self._warned = anyway
        if self.page.is_optional:
            self.name_button("Done")
        elif self.page is self.forecast:
            self.name_button("Finish anyway" if anyway else "Finish")
        else:
            self.name_button("Continue anyway" if anyway else "Next")

    def _test_ended(self) -> None:
        if self.page.status.tone is Tone.GOOD:
            self._offer(anyway=False)
