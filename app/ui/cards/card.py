"""One problem or question, with its rows, whom to call, and the buttons that settle it."""

from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from app.core.questions import Answer
from app.core.readings import BadLine
from app.core.text import money, plain
from app.engine.service import Action, Attention, Service
from app.system.keys import Key
from app.ui import dialogs, formatting, widgets
from app.ui.cards import wording
from app.ui.cards.answer import AnswerDialog
from app.ui.navigation import Navigation
from app.ui.text_table import TextTable
from app.ui.theme import Tone

WIDEST_ROW = 800
MOST_ROWS = 4
MOST_DETAILS = 12


class Card(QFrame):
    def __init__(self, service: Service, navigation: Navigation, item: Attention) -> None:
        super().__init__()
        self.item = item
        self._service = service
        self._navigation = navigation
        self.setProperty("card", True)
        self.heading = widgets.heading(scale=1)
        self.title = widgets.heading(scale=1.2)
        self.body = widgets.label(selectable=True)
        self._rows = TextTable(("Item", "Description", "Amount", "Where"), right_aligned={2})
        self._details = widgets.label(selectable=True)
        self._more_rows = widgets.label(tone=Tone.MUTED)
        self._help = widgets.label(tone=Tone.MUTED, selectable=True)
        # No answer is the primary button: the app does not know which is right.
        answers = [
            dialogs.button(answer.label, partial(self._show_effect, answer))
            for answer in _answers(item)
        ]
        self.buttons = {
            action: dialogs.button(
                wording.label(item, action),
                partial(self._act, action),
                primary=position == 0 and wording.is_recommended(item, action),
            )
            for position, action in enumerate(item.actions)
        }
        text = widgets.column(
            widgets.column(self.heading, self.title, spacing=2),
            self.body,
            self._details,
            self._rows,
            self._more_rows,
            self._help,
            spacing=6,
        )
        buttons = _wrapped([*answers, *self.buttons.values()])
        self.setLayout(widgets.column(text, buttons, spacing=10, margin=14))

    def has_buttons_for(self, item: Attention) -> bool:
        def buttons(of: Attention) -> object:
            return of.actions, _answers(of), of.urgent

        return buttons(item) == buttons(self.item)

    def show_item(self, item: Attention) -> None:
        self.item = item
        widgets.set_text(self.heading, item.heading, Tone.BAD if item.urgent else Tone.MUTED)
        tone = Tone.BAD if item.urgent and not item.heading else Tone.TEXT
        widgets.set_text(self.title, widgets.breakable(item.problem.title), tone)
        self.body.setText(widgets.breakable(wording.remedy(item)))
        self._rows.show_rows([_row(line) for line in item.bad[:MOST_ROWS]])
        self._details.setText("\n".join(_shortened(item.details)))
        # A question's title already counts its lines.
        more = len(item.bad) > MOST_ROWS and not item.question
        self._more_rows.setText("There are more. Each day lists its own." if more else "")
        self._help.setText(wording.help_text(item, formatting.contact(self._service.settings)))
        for label in (self.heading, self.body, self._details, self._more_rows, self._help):
            label.setVisible(bool(label.text()))

    def _show_effect(self, answer: Answer) -> None:
        AnswerDialog(self.window(), self._service, self.item, answer)

    def _act(self, action: Action) -> None:
        item, navigation = self.item, self._navigation
        act = partial(self._service.act, item, action)
        if action is Action.API_KEY:
            navigation.open_settings(Key.API)
        elif action is Action.ABLY_KEY:
            navigation.open_settings(Key.ABLY)
        elif action is Action.SETTINGS:
            navigation.open_settings(next(iter(item.types), None))
        elif action is Action.RESYNC:
            navigation.open_resync()
        elif confirmation := wording.confirmation(item, action):
            yes = wording.label(item, action)
            dialogs.confirm(self.window(), *confirmation, yes, act, no="Go back", cautious=True)
        else:
            act()
            if action is Action.RETRY:
                widgets.acknowledge(self.buttons[action], "Trying…")


def _answers(item: Attention) -> tuple[Answer, ...]:
    return item.question.answers if item.question else ()


def _wrapped(buttons: list[QPushButton]) -> widgets.Part:
    """In as many rows as they need. An answer's label can hold a long column name."""
    rows: list[list[QPushButton]] = [[]]
    for button in buttons:
        if sum(each.sizeHint().width() + 20 for each in (*rows[-1], button)) > WIDEST_ROW:
            rows.append([])
        rows[-1].append(button)
    return widgets.column(*(widgets.row(*row, None) for row in rows))


def _shortened(details: tuple[str, ...]) -> list[str]:
    left_out = len(details) - MOST_DETAILS
    return [*details[:MOST_DETAILS], *([f"And {left_out:,} more."] if left_out > 0 else [])]


def _row(line: BadLine) -> list[str]:
    return [
        widgets.shorten(plain(line.code), 24),
        widgets.shorten(plain(line.description), 32),
        "" if line.amount is None else money(line.amount),
        plain(formatting.bad_line_text(line), 300),
    ]
