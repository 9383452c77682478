"""Each problem in plain words, with the buttons that mend it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from app.core.settings import Settings
from app.core.text import plain
from app.engine.service import Action, Attention, Overview, Service
from app.system.keys import Key
from app.ui import dialogs, tasks, widgets
from app.ui.navigation import Navigation
from app.ui.theme import Tone

MOST_CARDS = 12
MOST_LINES = 4
MOST_CODES = 20
LABELS = {
    Action.API_KEY: "Enter a new API key",
    Action.ABLY_KEY: "Enter a new Ably key",
    Action.SETTINGS: "Open Settings",
    Action.OPEN_FILE: "Open the file",
    Action.IGNORE_CODE: "Always ignore a code…",
    Action.RESYNC: "Resync these days…",
    Action.SEND_VALID: "Send the valid lines",
    Action.SEND_ANYWAY: "Send anyway",
    Action.CONFIRM: "This is right, send it",
    Action.RETRY: "Try again",
    Action.CANCEL: "Don't send",
    Action.DISMISS: "Dismiss",
}
# Nothing can be taken back from BuyerKiosk, so these are asked twice.
_WARNINGS = {
    Action.SEND_VALID: "The other lines are left out, so BuyerKiosk's totals will be too low. "
    "Each day stays marked as partly sent until its lines are corrected.",
    Action.SEND_ANYWAY: "This replaces what BuyerKiosk has, and cannot be undone.",
    Action.CONFIRM: "What is sent to BuyerKiosk cannot be taken back.",
    Action.CANCEL: "POS Catchup stops trying. You can still send it later with Resync.",
}


class AttentionPage(QWidget):
    def __init__(self, service: Service, navigation: Navigation) -> None:
        super().__init__()
        self._service = service
        self._navigation = navigation
        self.cards: dict[str, Card] = {}
        self._stack = widgets.column(spacing=12)
        self._more = widgets.label(tone=Tone.MUTED)
        self._area = widgets.scrolling(widgets.column(self._stack, self._more, None))
        self.empty = widgets.EmptyState()
        self.empty.say(
            "Nothing needs attention", "If anything does, the icon by the clock changes."
        )
        self.setLayout(widgets.column(self._area, self.empty))
        self.setContentsMargins(0, 14, 0, 0)

    def refresh(self, overview: Overview) -> None:
        """A card is kept while its trouble lasts, so that no button vanishes under the pointer."""
        items = {item.key: item for item in overview.attention[:MOST_CARDS]}
        for key, card in list(self.cards.items()):
            if key not in items or _actions(items[key]) != _actions(card.item):
                self._stack.removeWidget(card)
                card.hide()
                self.cards.pop(key).deleteLater()
        for position, (key, item) in enumerate(items.items()):
            if key not in self.cards:
                self.cards[key] = Card(self._service, self._navigation, self, item)
            if self._stack.indexOf(self.cards[key]) != position:
                self._stack.removeWidget(self.cards[key])
                self._stack.insertWidget(position, self.cards[key])
            self.cards[key].show_item(item)
            self.cards[key].show()
        rest = len(overview.attention) - len(items)
        self._more.setText(f"{rest:,} more will appear as these are dealt with." if rest else "")
        self._area.setVisible(bool(items))
        self.empty.setVisible(not items)


class Card(QFrame):
    def __init__(
        self, service: Service, navigation: Navigation, page: QWidget, item: Attention
    ) -> None:
        super().__init__()
        self.item = item
        self._service = service
        self._navigation = navigation
        # Work started by a button belongs to the page, since fixing a problem removes its card.
        self._page = page
        self.setProperty("card", True)
        self.title = widgets.heading(scale=1.1)
        self.body = widgets.label(selectable=True)
        self.lines = widgets.label(tone=Tone.MUTED, selectable=True)
        self.buttons = {
            action: dialogs.button(
                LABELS[action], partial(self._act, action), primary=item.urgent and position == 0
            )
            for position, action in enumerate(_actions(item))
        }
        buttons = widgets.row(*self.buttons.values(), None)
        text = widgets.column(self.title, self.body, self.lines, spacing=6)
        self.setLayout(widgets.column(text, buttons, spacing=12, margin=16))

    def show_item(self, item: Attention) -> None:
        self.item = item
        problem = item.problem
        title = item.heading or problem.title
        widgets.set_text(
            self.title, widgets.breakable(title), Tone.BAD if item.urgent else Tone.TEXT
        )
        self.body.setText(widgets.breakable(str(problem) if item.heading else problem.remedy))
        lines = [plain(str(line), 300) for line in item.bad[:MOST_LINES]]
        if len(item.bad) > MOST_LINES:
            lines.append("There are more. Each day in Activity lists its own.")
        self.lines.setText(widgets.breakable("\n".join(lines)))
        for label in (self.body, self.lines):
            label.setVisible(bool(label.text()))
        if button := self.buttons.get(Action.IGNORE_CODE):
            codes = _codes(item)
            one = f"Always ignore {_shown(codes[0])}"
            button.setText(one if len(codes) == 1 else LABELS[Action.IGNORE_CODE])
        if not item.days and (button := self.buttons.get(Action.RESYNC)):
            button.setText("Resync…")

    def _act(self, action: Action) -> None:
        item, navigation = self.item, self._navigation
        match action:
            case Action.API_KEY:
                navigation.open_settings(Key.API)
            case Action.ABLY_KEY:
                navigation.open_settings(Key.ABLY)
            case Action.SETTINGS:
                navigation.open_settings(next(iter(item.types), None))
            case Action.RESYNC:
                navigation.open_resync(
                    (item.days[0], item.days[-1]) if item.days else None, item.types
                )
            case Action.OPEN_FILE:
                tasks.open_path(
                    self._page, *_possible_paths(item, self._service.require_settings())
                )
            case Action.IGNORE_CODE:
                self._choose_code()
            case _ if action in _WARNINGS:
                detail = f"{item.heading or item.problem.title}\n\n{_WARNINGS[action]}"
                question = "Leave this unsent?" if action is Action.CANCEL else "Send this now?"
                act = partial(self._service.act, item, action)
                dialogs.confirm(self.window(), question, detail, LABELS[action], act, no="Go back")
            case _:
                self._service.act(item, action)
                if action is Action.RETRY:
                    widgets.acknowledge(self.buttons[action], "Trying…")

    def _choose_code(self) -> None:
        codes = _codes(self.item)
        if len(codes) == 1:
            self._ask_to_ignore(codes[0])
            return
        button = self.buttons[Action.IGNORE_CODE]
        menu = QMenu(button)
        for code in codes:
            menu.addAction(_shown(code), partial(self._ask_to_ignore, code))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _ask_to_ignore(self, code: str) -> None:
        kind, page, service = self.item.types[0], self._page, self._service
        dialogs.confirm(
            self.window(),
            f"Always ignore the code {widgets.shorten(plain(code), 24)}?",
            f"{kind.label} with this code will be left out of every day from now on. That suits "
            "things like carrier bags and gift cards. It can be undone in Settings.",
            "Always ignore",
            lambda: tasks.run(page, service.ignore_code(kind, code)),
            no="Go back",
        )


def _codes(item: Attention) -> list[str]:
    return list(dict.fromkeys(line.code for line in item.bad if line.code))[:MOST_CODES]


def _possible_paths(item: Attention, settings: Settings) -> list[Path]:
    """A problem names its file from the source's folder. A source may also be one file."""
    name = item.problem.file or ""
    source = settings.sources.get(item.types[0])
    return [source.path / name, source.path] if source and source.path else [Path(name)]


def _shown(code: str) -> str:
    return widgets.shorten(plain(code), 24).replace("&", "&&")


def _actions(item: Attention) -> list[Action]:
    return [action for action in item.actions if action is not Action.IGNORE_CODE or _codes(item)]
