"""Where the sales, the buys and the daily close are."""

from collections.abc import Collection

from app.core.readings import DataType
from app.system.keys import Key
from app.ui.setup.draft import Draft
from app.ui.setup.location import SourceLocation
from app.ui.setup.page import Page


class DataPage(Page):
    """All three are asked for at once, because the closes show how to read the other two."""

    def __init__(self, draft: Draft, wanted: Collection[object]) -> None:
        super().__init__(draft, "Store data")
        self.locations = {
            kind: SourceLocation(draft, kind, wanted=kind in wanted) for kind in DataType
        }
        self.lay_out(
            "Where is the store's data?",
            "Choose all three. The app works out how to read them, and checks the result against "
            "the register's own totals.",
            *self.locations.values(),
            spacing=12,
        )
        for location in self.locations.values():
            location.edited.connect(self.touch)
            location.asked.connect(self.touch)
            location.password.textEdited.connect(self.entered)

    def entered(self) -> None:
        for location in self.locations.values():
            location.refresh()

    def stop_tests(self) -> None:
        for location in self.locations.values():
            location.forget_test()

    async def check(self) -> None:
        for kind, location in self.locations.items():
            location.check()
            await self.draft.require_consent(Key.ODBC, self.draft.settings(kind.section))
