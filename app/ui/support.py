"""What someone on the phone to support is asked to do."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app import __version__
from app.core.errors import AppError
from app.engine.status.diagnostics import Verdict, check_all
from app.engine.status.overview import Overview
from app.engine.status.support_bundle import write_bundle
from app.ui import kit
from app.ui.theme import Tone

if TYPE_CHECKING:
    from app.ui.controller import Controller


class SupportPage(QWidget):
    def __init__(self, shell: "Controller") -> None:
        super().__init__()
        self._service = service = shell.service
        self._test = kit.button("Run the tests", lambda: kit.run(self, self._run_tests()))
        self._save = kit.button("Save a support bundle…", self._ask_where)
        self.verdict = kit.label(
            "Tries the settings, the keys, BuyerKiosk and the store's data. It sends no sales.",
            Tone.MUTED,
        )
        self._results = QGridLayout()
        self._results.setHorizontalSpacing(16)
        self._results.setVerticalSpacing(8)
        self._results.setColumnStretch(2, 1)
        self.saved = kit.label(
            "The bundle holds the settings and logs. It has no keys and no customer details.",
            Tone.MUTED,
        )
        logs = kit.button("Open the logs", lambda: kit.open_path(self, service.home.logs))
        about = kit.label(f"{kit.APP_NAME} {__version__}", Tone.MUTED, wrap=False, selectable=True)
        tests = _section("Is everything working?", self.verdict, self._test)
        cards = kit.column(
            kit.card(tests, self._results, spacing=14),
            kit.card(_section("Ask for help", self.saved, logs, self._save)),
            None,
            kit.row(about, None, kit.button(f"Quit {kit.APP_NAME}", shell.ask_to_quit)),
            spacing=12,
        )
        self.setLayout(kit.column(kit.scrolling(cards)))
        self.setContentsMargins(0, 14, 0, 0)

    def refresh(self, overview: Overview) -> None:
        """Results stay as they were when the tests ran."""

    async def _run_tests(self) -> None:
        while item := self._results.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        kit.say(self.verdict, "Testing…", Tone.BUSY)
        verdicts: list[Verdict] = []
        with kit.disabled(self._test):
            async for verdict in check_all(self._service):
                self._add(len(verdicts), verdict)
                verdicts.append(verdict)
        if any(verdict.problem for verdict in verdicts):
            kit.say(self.verdict, "Something is not working. Each line says what to do.", Tone.BAD)
        else:
            kit.say(self.verdict, "Everything that is set up works.", Tone.GOOD)

    def _add(self, row: int, verdict: Verdict) -> None:
        word, tone = ("Off", Tone.MUTED) if verdict.off else ("OK", Tone.GOOD)
        if verdict.problem:
            word, tone = "Problem", Tone.BAD
        mark = kit.heading(scale=1, wrap=False)
        kit.say(mark, word, tone)
        ink = Tone.TEXT if verdict.problem else Tone.MUTED
        text = kit.label(kit.breakable(verdict.text), ink, selectable=True)
        for column, label in enumerate((mark, kit.label(verdict.name, wrap=False), text)):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._results.addWidget(label, row, column)

    def _ask_where(self) -> None:
        kit.save_as(
            self.window(),
            "Save a support bundle",
            "pos-catchup-support.zip",
            lambda file: kit.run(self, self._write(file)),
        )

    async def _write(self, file: Path) -> None:
        kit.say(self.saved, "Saving…", Tone.BUSY)
        try:
            with kit.disabled(self._save):
                await write_bundle(self._service, file)
        except AppError as error:
            kit.say(self.saved, kit.breakable(str(error)), Tone.BAD)
        else:
            kit.say(self.saved, f"Saved {file.name}. Send that file to support.", Tone.GOOD)


def _section(title: str, detail: QWidget, *buttons: QWidget) -> kit.Part:
    row = kit.row(kit.column(kit.heading(title, 1.1), detail, spacing=4), *buttons)
    row.setStretch(0, 1)
    return row
