"""One type's part of the review: its totals against the close, and what a person must settle."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from app.core.questions import Asked, Question
from app.core.readings import DataType
from app.core.text import count, day_text, money, plain
from app.ui import widgets
from app.ui.setup.controls import More, Status, action, group, link, text
from app.ui.setup.day_totals import totals_text
from app.ui.setup.examiner import Examiner
from app.ui.setup.findings import Findings
from app.ui.setup.marks import Marks
from app.ui.setup.wording import listing, proposal_text
from app.ui.theme import Tone

_BY_HAND = "Compare a day's totals with the register's report, under Columns and options."


class ReviewCard(QWidget):
    def __init__(self, examiner: Examiner, kind: DataType, open_details: Callable[[], object]):
        super().__init__()
        self._examiner, self._kind = examiner, kind
        self._source = examiner.sources[kind]
        self.details = link("Columns and options…", open_details, f"{kind.label}: columns")
        self.totals = text()
        self.status, self.agreement, self.faults = Status(), Status(), Status()
        self._questions = widgets.column(spacing=10)
        self._questions.setContentsMargins(0, 2, 0, 2)
        # By each button's words.
        self.answers: dict[str, QPushButton] = {}
        self.marks = Marks(self._source)
        self.offered = text(tone=Tone.MUTED)
        self.accept = action("Use these suggestions", self._accept)
        self._offer = group(self.offered, widgets.row(self.accept, None), spacing=4)
        self.reasons = text(tone=Tone.MUTED)
        self._why = More("What was filled in, and why", self.reasons)
        top = widgets.row(widgets.heading(kind.label, 1.1, wrap=False), spacing=12)
        top.addWidget(self.totals, 1)
        top.addWidget(self.details)
        # What can grow long is below the marks, so that they stay in place while they are changed.
        parts = (top, self.status, self.agreement, self.marks, self._questions, self.faults)
        card = widgets.card(*parts, self._offer, self._why, spacing=4, margin=10)
        self.setLayout(widgets.column(card))
        self.clear()

    @property
    def is_settled(self) -> bool:
        return self.status.tone is Tone.GOOD and self.agreement.tone is not Tone.WARN

    def clear(self) -> None:
        for status in (self.status, self.agreement, self.faults):
            status.clear()
        self.totals.clear()
        widgets.clear(self._questions)
        self.answers.clear()
        for part in (self.marks, self._offer, self._why):
            part.hide()

    def fill(self, findings: Findings) -> None:
        self.status.say(*findings.status)
        self.totals.setText(self._totals_text(findings))
        self._compare(findings)
        self.faults.clear()
        faults = findings.faults
        if found := findings.agreement:
            faults += [f"{day_text(day)}: {found.days[day]}" for day in found.differing]
        if faults:
            self.faults.say(listing(faults), Tone.WARN)
        widgets.clear(self._questions)
        self.answers.clear()
        for question, asked in findings.questions.items():
            self._questions.addWidget(self._question(question, asked))
        suggested = self._examiner.suggestions.get(self._kind)
        self.marks.fill(suggested, has_tickets="ticket" in findings.sample.mapping)
        offered = [proposal_text(*proposal) for proposal in self._examiner.offered(self._kind)]
        self.offered.setText(listing(["The data suggests:", *offered]))
        self._offer.setVisible(bool(offered))
        filled_in = [
            proposal_text(change, reason)
            for change, reason in self._source.filled_in
            if self._source.get(*change.keys[1:]) == change.value
        ]
        self.reasons.setText(listing(filled_in))
        self._why.setVisible(bool(filled_in))

    def _totals_text(self, findings: Findings) -> str:
        if not findings.totals.records:
            return ""
        totals = totals_text(self._kind, findings.totals)
        return f"Last {count(len(findings.recent), 'day')}:  {totals}"

    def _compare(self, findings: Findings) -> None:
        self.agreement.clear()
        if self._kind is DataType.DAILY_CLOSE or not findings.totals.records:
            return
        found, suggested = findings.agreement, self._examiner.suggestions.get(self._kind)
        if found and found.days:
            self.agreement.say(str(found), Tone.WARN if found.differing else Tone.GOOD)
        elif self._source.get("check_against") == "":
            self.agreement.say("The check against the register's close is turned off.", Tone.MUTED)
        elif not (suggested and suggested.days_with_close):
            self.agreement.say(f"There is no close for these days. {_BY_HAND}", Tone.MUTED)
        elif not findings.questions:
            # Many closes have no figure for buys, but every one has some figure for sales.
            tone = Tone.WARN if self._kind is DataType.SALES else Tone.MUTED
            self.agreement.say(f"No figure of the register's close agrees. {_BY_HAND}", tone)

    def _question(self, question: Question, asked: Sequence[Asked]) -> QWidget:
        lines, amount = sum(day.lines for day in asked), sum((d.amount for d in asked), Decimal(0))
        which = f"{count(lines, 'line')} on {count(len(asked), 'day')}"
        statement = question.statement_for(lines)
        words = text(plain(f"{which} {statement} ({money(amount)}). {question.text}", 500))
        words.setFont(widgets.bold(words.font()))
        buttons = {
            answer.label: action(
                widgets.shorten(answer.label, 70), partial(self._source.change, answer.changes)
            )
            for answer in question.answers
        }
        self.answers |= buttons
        if not buttons:
            return group(words, text("Answer below, or under Columns and options.", Tone.MUTED))
        # Long answers, side by side, would be wider than the page.
        fit_in_a_row = sum(len(label) + 6 for label in buttons) <= 104
        rows = [buttons.values()] if fit_in_a_row else [[button] for button in buttons.values()]
        return group(words, *(widgets.row(*row, None) for row in rows), spacing=4)

    def _accept(self) -> None:
        self._source.change([proposal.change for proposal in self._examiner.offered(self._kind)])
