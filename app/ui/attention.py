"""Each problem in plain words, with the buttons that mend it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from app.core.settings import Settings
from app.core.text import plain
from app.engine.status.attention import Action, Attention
from app.engine.status.overview import Overview
from app.system.keys import Key
from app.ui import kit
from app.ui.theme import Tone

if TYPE_CHECKING:
    from app.ui.controller import Controller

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
    def __init__(self, shell: "Controller") -> None:
        super().__init__()
        self._shell = shell
        self.cards: dict[str, Card] = {}
        self._stack = kit.column(spacing=12)
        self._more = kit.label(tone=Tone.MUTED)
        self._area = kit.scrolling(kit.column(self._stack, self._more, None))
        self.empty = kit.Blank()
        self.empty.say(
            "Nothing needs attention", "If anything does, the icon by the clock changes."
        )
        self.setLayout(kit.column(self._area, self.empty))
        self.setContentsMargins(0, 14, 0, 0)

    def refresh(self, overview: Overview) -> None:
        """A card is kept while its trouble lasts, so that no button vanishes under the pointer."""
        items = {item.key: item for item in overview.attention[:MOST_CARDS]}
        for key, card in list(self.cards.items()):
            if key not in items or _actions(items[key]) != _actions(card.item):
                self._stack.removeWidget(card)
                card.hide()
                self.cards.pop(key).deleteLater()
        for place, (key, item) in enumerate(items.items()):
            if key not in self.cards:
                self.cards[key] = Card(self._shell, self, item)
            if self._stack.indexOf(self.cards[key]) != place:
                self._stack.removeWidget(self.cards[key])
                self._stack.insertWidget(place, self.cards[key])
            self.cards[key].show_item(item)
            self.cards[key].show()
        rest = len(overview.attention) - len(items)
        self._more.setText(f"{rest:,} more will appear as these are dealt with." if rest else "")
        self._area.setVisible(bool(items))
        self.empty.setVisible(not items)


class Card(QFrame):
    def __init__(self, shell: "Controller", page: QWidget, item: Attention) -> None:
        super().__init__()
        self.item = item
        self._shell = shell
        # A cure can outlast its card.
        self._page = page
        self.setProperty("card", True)
        self.title = kit.heading(scale=1.1)
        self.body = kit.label(selectable=True)
        self.lines = kit.label(tone=Tone.MUTED, selectable=True)
        self.buttons = {
            action: kit.button(
                LABELS[action], partial(self._act, action), primary=item.urgent and place == 0
            )
            for place, action in enumerate(_actions(item))
        }
        buttons = kit.row(*self.buttons.values(), None)
        text = kit.column(self.title, self.body, self.lines, spacing=6)
        self.setLayout(kit.column(text, buttons, spacing=12, margin=16))

    def show_item(self, item: Attention) -> None:
        self.item = item
        problem = item.problem
        title = item.heading or problem.title
        kit.say(self.title, kit.breakable(title), Tone.BAD if item.urgent else Tone.TEXT)
        self.body.setText(kit.breakable(str(problem) if item.heading else problem.remedy))
        lines = [plain(str(line), 300) for line in item.bad[:MOST_LINES]]
        if len(item.bad) > MOST_LINES:
            lines.append("There are more. Each day in Activity lists its own.")
        self.lines.setText(kit.breakable("\n".join(lines)))
        for label in (self.body, self.lines):
            label.setVisible(bool(label.text()))
        if button := self.buttons.get(Action.IGNORE_CODE):
            codes = _codes(item)
            one = f"Always ignore {_shown(codes[0])}"
            button.setText(one if len(codes) == 1 else LABELS[Action.IGNORE_CODE])
        if not item.days and (button := self.buttons.get(Action.RESYNC)):
            button.setText("Resync…")

    def _act(self, action: Action) -> None:
        item, shell = self.item, self._shell
        match action:
            case Action.API_KEY:
                shell.settings(Key.API)
            case Action.ABLY_KEY:
                shell.settings(Key.ABLY)
            case Action.SETTINGS:
                shell.settings(next(iter(item.types), None))
            case Action.RESYNC:
                shell.resync((item.days[0], item.days[-1]) if item.days else None, item.types)
            case Action.OPEN_FILE:
                kit.open_path(self._page, *_places(item, shell.service.data.settings))
            case Action.IGNORE_CODE:
                self._choose_code()
            case _ if action in _WARNINGS:
                detail = f"{item.heading or item.problem.title}\n\n{_WARNINGS[action]}"
                question = "Leave this unsent?" if action is Action.CANCEL else "Send this now?"
                act = partial(shell.service.act, item, action)
                kit.confirm(self.window(), question, detail, LABELS[action], act, no="Go back")
            case _:
                shell.service.act(item, action)
                if action is Action.RETRY:
                    kit.acknowledge(self.buttons[action], "Trying…")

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
        kind, page, service = self.item.types[0], self._page, self._shell.service
        kit.confirm(
            self.window(),
            f"Always ignore the code {kit.shorten(plain(code), 24)}?",
            f"{kind.label} with this code will be left out of every day from now on. That suits "
            "things like carrier bags and gift cards. It can be undone in Settings.",
            "Always ignore",
            lambda: kit.run(page, service.ignore_code(kind, code)),
            no="Go back",
        )


def _codes(item: Attention) -> list[str]:
    return list(dict.fromkeys(line.code for line in item.bad if line.code))[:MOST_CODES]


def _places(item: Attention, settings: Settings) -> list[Path]:
    """A problem names its file from the source's folder. A source may also be one file."""
    name = (item.problem.file or "").partition(" (sheet ")[0]
    source = settings.sources.get(item.types[0])
    return [source.path / name, source.path] if source and source.path else [Path(name)]


def _shown(code: str) -> str:
    return kit.shorten(plain(code), 24).replace("&", "&&")


def _actions(item: Attention) -> list[Action]:
    return [action for action in item.actions if action is not Action.IGNORE_CODE or _codes(item)]
