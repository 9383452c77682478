"""The cards, the most urgent first."""

from PySide6.QtWidgets import QWidget

from app.engine.service import Overview, Service
from app.ui import widgets
from app.ui.cards.card import Card
from app.ui.navigation import Navigation
from app.ui.theme import Tone

MOST_CARDS = 12


class AttentionPage(QWidget):
    def __init__(self, service: Service, navigation: Navigation) -> None:
        super().__init__()
        self._service = service
        self._navigation = navigation
        self.cards: dict[str, Card] = {}
        self._stack = widgets.column(spacing=10)
        self._more = widgets.label(tone=Tone.MUTED)
        self._area = widgets.scrolling(widgets.column(self._stack, self._more, None))
        self.empty = widgets.EmptyState()
        self.empty.say(
            "Nothing needs attention", "If anything does, the icon by the clock changes."
        )
        self.setLayout(widgets.column(self._area, self.empty))

    def refresh(self, overview: Overview) -> None:
        """A card is kept while its problem lasts, so that no button vanishes under the pointer."""
        items = {item.key: item for item in overview.attention[:MOST_CARDS]}
        for key, card in list(self.cards.items()):
            if key not in items or not card.has_buttons_for(items[key]):
                self._stack.removeWidget(card)
                card.hide()
                self.cards.pop(key).deleteLater()
        for position, (key, item) in enumerate(items.items()):
            if key not in self.cards:
                self.cards[key] = Card(self._service, self._navigation, item)
            if self._stack.indexOf(self.cards[key]) != position:
                self._stack.removeWidget(self.cards[key])
                self._stack.insertWidget(position, self.cards[key])
            self.cards[key].show_item(item)
            self.cards[key].show()
        rest = len(overview.attention) - len(items)
        self._more.setText(f"{rest:,} more will appear as these are dealt with." if rest else "")
        self._area.setVisible(bool(items))
        self.empty.setVisible(not items)
