"""The main window: the state at a glance, above four pages."""

import contextlib
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from app.core.errors import AppError
from app.core.link import LinkState
from app.engine.status.overview import Overview
from app.ui import kit, words
from app.ui.icons import state_icon
from app.ui.theme import Tone

if TYPE_CHECKING:
    from app.ui.activity.page import ActivityPage
    from app.ui.attention import AttentionPage
    from app.ui.calendar import CalendarPage
    from app.ui.controller import Controller
    from app.ui.support import SupportPage

_ICON = QSize(48, 48)
# By the property that makes each page, when it is first looked at.
TABS = {
    "activity": "Activity",
    "attention": "Needs attention",
    "calendar": "Calendar",
    "support": "Support",
}
_W = TypeVar("_W", bound=QWidget)


class Page(Protocol):
    def refresh(self, overview: Overview) -> None:
        """Called only for the page in view. It may raise AppError."""


class MainWindow(QWidget):
    def __init__(self, shell: "Controller") -> None:
        super().__init__()
        self._shell = shell
        self._service = shell.service
        self.setWindowTitle(f"{kit.APP_NAME} (demo)" if shell.demo else kit.APP_NAME)
        self._icon = kit.label()
        self._icon.setFixedSize(_ICON)
        self.headline = kit.heading(scale=1.6, wrap=False)
        self.summary = kit.label(tone=Tone.MUTED)
        self.link = kit.label(tone=Tone.MUTED, wrap=False)
        self._pause = kit.button("Pause", shell.toggle_pause)
        self._working = [
            kit.button("Resync…", shell.resync, primary=True),
            kit.button("Check now", self._check_now),
            self._pause,
        ]
        header = kit.row(
            self._icon,
            kit.column(None, self.headline, self.summary, None, spacing=2),
            kit.row(*self._working, kit.button("Settings", shell.settings)),
            spacing=14,
        )
        header.setStretch(1, 1)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Pages")
        self.tabs.tabBar().setAccessibleName("Pages")
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tabs.setCornerWidget(self.link)
        self.link.setContentsMargins(0, 0, 0, 9)
        layout = kit.column(header, self.tabs, spacing=12, margin=20)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._holders = {name: QWidget() for name in TABS}
        for name, holder in self._holders.items():
            self.tabs.addTab(holder, TABS[name])
        self._soon = kit.once(self, 2, self._look)
        self.tabs.currentChanged.connect(self._look)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(shell.ask_to_quit)
        self.tabs.setFocus()
        # Any smaller, and a request's days and notes are clipped.
        self.setMinimumSize(900, 540)
        self.resize(QSize(1040, 620).boundedTo(self.screen().availableSize() - QSize(20, 50)))

    @cached_property
    def activity(self) -> "ActivityPage":
        from app.ui.activity.page import ActivityPage

        return self._hold("activity", ActivityPage(self._service))

    @cached_property
    def attention(self) -> "AttentionPage":
        from app.ui.attention import AttentionPage

        return self._hold("attention", AttentionPage(self._shell))

    @cached_property
    def calendar(self) -> "CalendarPage":
        from app.ui.calendar import CalendarPage

        return self._hold("calendar", CalendarPage(self._shell))

    @cached_property
    def support(self) -> "SupportPage":
        from app.ui.support import SupportPage

        return self._hold("support", SupportPage(self._shell))

    def lead_to(self, request_id: str | None) -> None:
        """The page follows the header after a moment, so that neither is a long stall."""
        overview = self._service.overview()
        with QSignalBlocker(self.tabs):
            if request_id:
                self.activity.reveal(request_id)
                self.tabs.setCurrentWidget(self._holders["activity"])
            elif any(item.urgent for item in overview.attention):
                self.tabs.setCurrentWidget(self._holders["attention"])
            self._refresh_header(overview)
        self._soon.start()

    def refresh(self, overview: Overview) -> None:
        self._refresh_header(overview)
        page = cast(Page, getattr(self, list(TABS)[self.tabs.currentIndex()]))
        # The overview has reported any trouble with the settings or the journal.
        with contextlib.suppress(AppError):
            page.refresh(overview)

    def _hold(self, name: str, page: _W) -> _W:
        self._holders[name].setLayout(kit.column(page))
        page.show()
        return page

    def _refresh_header(self, overview: Overview) -> None:
        set_up = overview.store is not None
        self._icon.setPixmap(state_icon(overview.health).pixmap(_ICON, self.devicePixelRatio()))
        self.headline.setText(words.state_text(overview))
        summary = f"Store {overview.store}  ·  {words.last_sent_text(overview, self._service)}"
        self.summary.setText(summary if set_up else "Nothing is sent until Settings are complete.")
        tone = Tone.WARN if overview.link is LinkState.DOWN else Tone.MUTED
        kit.say(self.link, overview.link_text if set_up else "", tone)
        self._pause.setText("Resume" if overview.paused_until else "Pause")
        for button in self._working:
            button.setEnabled(set_up)
        for name in ("activity", "calendar"):
            self.tabs.setTabEnabled(list(TABS).index(name), set_up)
        number = f" ({len(overview.attention):,})" if overview.attention else ""
        self.tabs.setTabText(list(TABS).index("attention"), TABS["attention"] + number)

    def changeEvent(self, event: QEvent) -> None:
        changes = (QEvent.Type.WindowStateChange, QEvent.Type.PaletteChange)
        if event.type() in changes and self.isVisible() and not self.isMinimized():
            self._soon.start()

    def _look(self) -> None:
        self.refresh(self._service.overview())

    def _check_now(self) -> None:
        self._service.check_now()
        kit.acknowledge(self._working[1], "Checking…")
