"""What the app makes of the store's data, for a person to confirm."""

from collections.abc import Callable
from functools import partial

from app.core.errors import SettingsError
from app.core.questions import Change
from app.core.readings import DataType
from app.core.text import plain
from app.ui import widgets
from app.ui.setup.controls import action
from app.ui.setup.draft import Draft
from app.ui.setup.examiner import Examiner
from app.ui.setup.page import Page
from app.ui.setup.review_card import ReviewCard
from app.ui.theme import Tone


class ReviewPage(Page):
    def __init__(
        self, draft: Draft, examiner: Examiner, open_details: Callable[[DataType], object]
    ) -> None:
        super().__init__(draft, "Review")
        self._examiner = examiner
        self.cards = {
            kind: ReviewCard(examiner, kind, partial(open_details, kind)) for kind in DataType
        }
        self.one_list = action("", self._divide_by_dates, "One list has the sales and the buys")
        self.one_list.hide()
        self.lay_out(
            "Check what the app found",
            "",
            self.status,
            self.one_list,
            *self.cards.values(),
            spacing=8,
        )

    def entered(self) -> None:
        if not self.testing:
            self.test(asked=False)

    async def check(self) -> None:
        self.draft.settings("sales", "buys")

    async def trial(self, *, asked: bool) -> None:
        kinds = self._examiner.kinds
        self.one_list.hide()
        for kind, card in self.cards.items():
            card.setVisible(kind in kinds)
            if kind not in self._examiner.suggestions:
                card.clear()
        if not kinds:
            raise SettingsError("No source is set up.", "Choose one under Store data.")
        await self._examiner.read(
            kinds, self.progress(), lambda found: self.cards[found.kind].fill(found)
        )
        try:
            await self.check()
        except SettingsError:
            self._offer_one_list()
            raise
        if unsettled := [kind.label for kind in kinds if not self.cards[kind].is_settled]:
            self.status.say(f"Look at what is marked below: {', '.join(unsettled)}.", Tone.WARN)
        else:
            self.status.say("The recent days can all be sent.", Tone.GOOD)

    def _dates(self) -> dict[DataType, str]:
        """The date column that the sales are read by, and the one for the buys."""
        found = self._examiner.findings
        return {
            kind: found[kind].sample.mapping.get("date", "") if kind in found else ""
            for kind in (DataType.SALES, DataType.BUYS)
        }

    def _offer_one_list(self) -> None:
        sold, bought = (widgets.shorten(plain(name), 24) for name in self._dates().values())
        if sold and bought and sold != bought:
            words = f"It is one list of items: sold on “{sold}”, and bought on “{bought}”"
            self.one_list.setText(words.replace("&", "&&"))
            self.one_list.show()

    def _divide_by_dates(self) -> None:
        for kind, header in self._dates().items():
            self._examiner.sources[kind].change([Change((kind.section, "columns", "date"), header)])
