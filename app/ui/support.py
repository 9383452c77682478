"""What someone on the phone to support is asked to do."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app import __version__
from app.core.errors import AppError
from app.engine.service import Overview, Service, Verdict
from app.ui import dialogs, formatting, tasks, widgets
from app.ui.navigation import Navigation
from app.ui.theme import Tone


class SupportPage(QWidget):
    def __init__(self, service: Service, navigation: Navigation) -> None:
        super().__init__()
        self._service = service
        self._test = dialogs.button("Run the tests", lambda: tasks.run(self, self._run_tests()))
        self._save = dialogs.button("Save a support bundle…", self._ask_where)
        self.verdict = widgets.label(
            "Tries the settings, the keys, BuyerKiosk and the store's data. It sends no sales.",
            Tone.MUTED,
        )
        self._results = QGridLayout()
        self._results.setHorizontalSpacing(16)
        self._results.setVerticalSpacing(8)
        self._results.setColumnStretch(2, 1)
        self.saved = widgets.label(
            "The bundle holds the settings and logs. It has no keys and no customer details.",
            Tone.MUTED,
        )
        self._contact = widgets.label(selectable=True)
        logs = dialogs.button("Open the logs", lambda: tasks.open_folder(self, service.home.logs))
        about = widgets.label(
            f"{widgets.APP_NAME} {__version__}", Tone.MUTED, wrap=False, selectable=True
        )
        tests = _section("Is everything working?", self.verdict, self._test)
        cards = widgets.column(
            widgets.card(tests, self._results, spacing=14),
            widgets.card(
                _section(
                    "Ask for help",
                    widgets.column(self._contact, self.saved, spacing=4),
                    logs,
                    self._save,
                )
            ),
            None,
            widgets.row(
                about, None, dialogs.button(f"Quit {widgets.APP_NAME}", navigation.ask_to_quit)
            ),
            spacing=12,
        )
        self.setLayout(widgets.column(widgets.scrolling(cards)))

    def refresh(self, overview: Overview) -> None:
        """The tests' results stay as they were when the tests ran."""
        self._contact.setText(formatting.contact(self._service.settings))

    async def _run_tests(self) -> None:
        widgets.clear(self._results)
        widgets.set_text(self.verdict, "Testing…", Tone.BUSY)
        verdicts: list[Verdict] = []
        with widgets.disabled(self._test):
            async for verdict in self._service.check_all():
                self._add(len(verdicts), verdict)
                verdicts.append(verdict)
        if any(verdict.problem for verdict in verdicts):
            widgets.clear(self._results)
            for row, verdict in enumerate(sorted(verdicts, key=lambda each: not each.problem)):
                self._add(row, verdict)
            widgets.set_text(
                self.verdict, "Something is not working. Each line says what to do.", Tone.BAD
            )
        else:
            widgets.set_text(self.verdict, "Everything that is set up works.", Tone.GOOD)

    def _add(self, row: int, verdict: Verdict) -> None:
        word, tone = ("Off", Tone.MUTED) if verdict.off else ("OK", Tone.GOOD)
        if verdict.problem:
            word, tone = "Problem", Tone.BAD
        mark = widgets.heading(scale=1, wrap=False)
        widgets.set_text(mark, word, tone)
        ink = Tone.TEXT if verdict.problem else Tone.MUTED
        detail = formatting.problem_text(verdict.problem) if verdict.problem else verdict.detail
        text = widgets.label(widgets.breakable(detail), ink, selectable=True)
        for column, label in enumerate((mark, widgets.label(verdict.name, wrap=False), text)):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._results.addWidget(label, row, column)

    def _ask_where(self) -> None:
        dialogs.save_as(
            self.window(),
            "Save a support bundle",
            "pos-catchup-support.zip",
            lambda file: tasks.run(self, self._write(file)),
        )

    async def _write(self, file: Path) -> None:
        widgets.set_text(self.saved, "Saving…", Tone.BUSY)
        try:
            with widgets.disabled(self._save):
                await self._service.write_bundle(file)
        except AppError as error:
            widgets.set_text(self.saved, widgets.breakable(str(error)), Tone.BAD)
        else:
            widgets.set_text(
                self.saved, f"Saved {file.name}. Send that file to support.", Tone.GOOD
            )


def _section(title: str, detail: widgets.Part, *buttons: QWidget) -> widgets.Part:
    row = widgets.row(widgets.column(widgets.heading(title, 1.1), detail, spacing=4), *buttons)
    row.setStretch(0, 1)
    return row
