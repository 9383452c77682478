"""The window that the wizard and the settings share: a list of pages, a page, and buttons."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget, QPushButton, QStackedWidget

from app.core.errors import AppError
from app.core.readings import DataType
from app.core.settings import Settings
from app.engine.service import Service
from app.system.keys import Key
from app.ui import dialogs, tasks, widgets
from app.ui.setup.controls import Status, action
from app.ui.setup.data_page import DataPage
from app.ui.setup.draft import Draft, Table
from app.ui.setup.examiner import Examiner
from app.ui.setup.forecast_page import ForecastPage
from app.ui.setup.live_page import LivePage
from app.ui.setup.monitor_page import MonitorPage
from app.ui.setup.page import Page
from app.ui.setup.review_page import ReviewPage
from app.ui.setup.sending_page import SendingPage
from app.ui.setup.source_page import SourcePage
from app.ui.setup.store_page import StorePage

_LIST_STYLE = """
QListWidget { background: palette(base); border: 0; padding: 10px 8px; outline: 0; }
QListWidget::item { padding: 5px 8px; border-radius: 6px; border: 2px solid transparent; }
QListWidget::item:selected { background: palette(highlight); color: white; }
QListWidget::item:focus { border-color: palette(text); }
"""
INDENT = " " * 6
_P = TypeVar("_P", bound=Page)


class PagedDialog(dialogs.Dialog):
    def __init__(self, service: Service, title: str, save: str, *, demo: bool) -> None:
        super().__init__(None, title)
        self.draft = Draft(service)
        self.pages: list[Page] = []
        self.work: asyncio.Task[None] | None = None
        self._demo = demo
        self.list = QListWidget()
        self.list.setAccessibleName("Pages")
        self.list.setStyleSheet(_LIST_STYLE)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._stack = QStackedWidget()
        self._right = widgets.column(self._stack, spacing=0)
        self.setLayout(widgets.row(self.list, self._right, spacing=0))
        self.complaint = Status()
        self.cancel = action("Cancel", self.reject)
        self.primary = dialogs.button(save, lambda: self._begin(self.proceed()), primary=True)
        self._save = save

    def add_pages(self, wanted: set[Key | DataType], *, first_run: bool = False) -> None:
        """A key or data type in `wanted` gets its boxes shown even if it is not set up yet."""
        draft = self.draft
        self.store = self._add(StorePage(draft))
        self.live = self._add(LivePage(draft, wants_key=Key.ABLY in wanted))
        self.data = self._add(DataPage(draft, wanted))
        examiner = self.examiner = Examiner(draft, self.data.locations, first_run=first_run)
        self.review = self._add(
            ReviewPage(draft, examiner, lambda kind: self.go_to(self.sources[kind]))
        )
        self.sources = {kind: self._add(SourcePage(draft, examiner, kind)) for kind in DataType}
        self.sending = self._add(SendingPage(draft, demo=self._demo))
        self.monitor = self._add(MonitorPage(draft))
        self.forecast = self._add(ForecastPage(draft, examiner, self._save))
        draft.follow(self._values)
        self.list.setFixedWidth(self.fontMetrics().horizontalAdvance(self.forecast.name) + 72)
        self.list.currentRowChanged.connect(self._turn)
        self.store.edited.connect(self._forget_tests)
        self.store.zone.picked.connect(self._moved)
        self.data.edited.connect(self._moved)
        for kind, source in examiner.sources.items():
            source.edited.connect(partial(self._read_again, kind))
        for page in self.pages:
            page.edited.connect(self.start_over)

    def _add(self, page: _P) -> _P:
        self.pages.append(page)
        self.list.addItem(f"{INDENT if page.is_optional else ''}{page.name}")
        layout = widgets.column()
        layout.setContentsMargins(20, 12, 20, 8)
        self._stack.addWidget(widgets.scrolling(layout))
        # The page goes in last, since each change of parent styles all its widgets again.
        layout.addWidget(page)
        return page

    def lay_out(self, *buttons: QPushButton) -> None:
        self._buttons = buttons
        footer = widgets.row(spacing=8)
        footer.setContentsMargins(20, 8, 20, 8)
        footer.addWidget(self.complaint, 100, Qt.AlignmentFlag.AlignVCenter)
        footer.addStretch(1)
        for button in buttons:
            footer.addWidget(button, 0, Qt.AlignmentFlag.AlignBottom)
        rule = QFrame()
        rule.setProperty("card", True)
        rule.setFixedHeight(1)
        self._right.addWidget(rule)
        self._right.addLayout(footer)
        self.setMinimumSize(800, 400)
        widgets.fit_screen(self, 1000, 680)

    @property
    def page(self) -> Page:
        return self.pages[self._stack.currentIndex()]

    def go_to(self, page: Page) -> None:
        self.list.setCurrentRow(self.pages.index(page))

    def start_over(self) -> None:
        """Cancel the main button's work and clear its message, after an edit or a page turn."""
        if self.work and self.work is not asyncio.current_task(self.work.get_loop()):
            self.work.cancel()
            self.work = None
        self.complaint.clear()
        self.name_button(self._save)

    def name_button(self, caption: str) -> None:
        self.primary.setText(caption)
        self.primary.setAccessibleName(caption)

    def lead_to(self, focus: Key | DataType) -> None:
        """Show the control for this key or data type. A card in the main window asks for it."""

    async def proceed(self) -> None:
        """What the main button does."""
        raise NotImplementedError

    async def checked(self) -> Settings:
        """The whole draft. A page with something wrong is shown, and its error raised."""
        for page in self.pages:
            try:
                await page.check()
            except AppError:
                self.go_to(page)
                raise
        return self.draft.settings()

    async def save(self, settings: Settings) -> None:
        self._freeze(True)
        try:
            # Once begun, saving is seen through even if the window is closed.
            await asyncio.shield(self.draft.service.apply(settings, self.draft.secrets()))
        except AppError:
            self._freeze(False)
            raise
        with dialogs.showing_errors(None):
            self.forecast.unproved.carry_out(self.draft.service)
        with dialogs.showing_errors(None):
            self.sending.save_start_at_login()
        self.work = None
        self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A stray Escape must not lose what was typed."""
        if event.key() == Qt.Key.Key_Escape and self.draft.is_edited:
            detail = "What you have entered here will be lost."
            dialogs.confirm(
                self, "Close without saving?", detail, "Close", self.reject, no="Go back"
            )
        else:
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.start_over()
        self._forget_tests()
        self.data.stop_tests()
        self.draft.service.discard_unused_cache()
        super().done(result)

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        if self.work and not self.work.done():
            work.close()
            return
        self.complaint.clear()
        self.work = tasks.run(self, work, self.complaint.fail)

    def _freeze(self, frozen: bool) -> None:
        for part in (self._stack, self.list, *self._buttons):
            part.setEnabled(not frozen)

    def _values(self) -> Table:
        return {name: value for page in self.pages for name, value in page.values().items()}

    def _forget_tests(self) -> None:
        for page in self.pages:
            page.forget_test()

    def _moved(self) -> None:
        self._forget_readings()
        self.examiner.start_afresh()

    def _read_again(self, kind: DataType, is_column: bool) -> None:
        self._forget_readings()
        self.examiner.forget(kind, suggest_again=is_column)
        self.start_over()
        self.page.entered()

    def _forget_readings(self) -> None:
        for page in (self.review, *self.sources.values()):
            page.forget_test()

    def _turn(self, row: int) -> None:
        self._stack.setCurrentIndex(row)
        self.start_over()
        self.forecast.forget_test()
        self.page.entered()
