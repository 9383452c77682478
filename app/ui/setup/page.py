"""What every page of the wizard and of the settings has in common."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.core.errors import AppError
from app.core.suggestions import Progress
from app.engine.service import Verdict
from app.ui import tasks, widgets
from app.ui.setup.controls import Status, hint
from app.ui.setup.draft import Draft, Table
from app.ui.theme import Tone


class Page(QWidget):
    edited = Signal()
    # A test has ended, either way.
    tested = Signal()
    # The wizard's Next passes over it. It belongs to the page before it.
    is_optional = False

    def __init__(self, draft: Draft, name: str) -> None:
        super().__init__()
        self.draft = draft
        self.name = name
        self.status = Status()
        self.testing: asyncio.Task[None] | None = None

    def lay_out(self, title: str, lead: str, *parts: widgets.Part, spacing: int = 16) -> None:
        top = widgets.column(widgets.heading(title), *([hint(lead)] if lead else []), spacing=4)
        self.setLayout(widgets.column(top, *parts, None, spacing=spacing))

    def values(self) -> Table:
        """This page's part of config.toml."""
        return {}

    def entered(self) -> None:
        """The page has come into view."""

    def focus_first(self) -> None:
        self.setFocus()
        self.focusNextChild()

    async def check(self) -> None:
        """Raises AppError for what cannot be saved. It contacts nothing."""

    def trial(self, *, asked: bool) -> Coroutine[Any, Any, None] | None:
        """The page's test, which reports in `status`, or None if there is nothing to test."""
        return None

    def test(self, *, asked: bool = True) -> None:
        """Only a test that was `asked` for may take a stored key to a new address."""
        self.forget_test()
        if trial := self.trial(asked=asked):
            self.status.say("Testing", Tone.BUSY)
            self.testing = tasks.run(self, self._run(trial))
            self.testing.add_done_callback(lambda _: trial.close())

    def forget_test(self) -> None:
        if self.testing:
            self.testing.cancel()
        self.testing = None
        self.status.clear()

    def touch(self) -> None:
        self.forget_test()
        self.edited.emit()

    def progress(self) -> Progress:
        """For the present test. Its thread may outlive it, and is then no longer listened to."""
        test = self.testing

        def show(done: int, steps: int, doing: str) -> None:
            if test and test is self.testing and not test.done():
                self.status.progress(done, steps, doing)

        return show

    def report(self, verdict: Verdict) -> None:
        if verdict.problem:
            self.status.fail(verdict.problem)
        else:
            self.status.say(verdict.text, Tone.GOOD)

    async def _run(self, trial: Coroutine[Any, Any, None]) -> None:
        try:
            await trial
        except AppError as error:
            self.status.fail(error.problem)
        self.tested.emit()
