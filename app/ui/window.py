"""The main window: the state at a glance, above four pages."""

import contextlib
from typing import TYPE_CHECKING, Protocol, cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from app.core.errors import AppError
from app.core.link import LinkState
from app.engine.overview import Overview
from app.ui import kit, words
from app.ui.activity.page import ActivityPage
from app.ui.attention import AttentionPage
from app.ui.calendar import CalendarPage
from app.ui.icons import state_icon
from app.ui.support import SupportPage
from app.ui.theme import Tone

if TYPE_CHECKING:
    from app.ui.shell import Shell

_ICON = QSize(48, 48)


class Page(Protocol):
    def refresh(self, overview: Overview) -> None:
        """Called only for the page in view. It may raise AppError."""


class MainWindow(QWidget):
    def __init__(self, shell: "Shell") -> None:
        super().__init__()
        self._service = service = shell.service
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
        self.activity = ActivityPage(service)
        self.attention = AttentionPage(shell)
        self.calendar = CalendarPage(shell)
        self.support = SupportPage(shell)
        self.tabs.addTab(self.activity, "Activity")
        self.tabs.addTab(self.attention, "Needs attention")
        self.tabs.addTab(self.calendar, "Calendar")
        self.tabs.addTab(self.support, "Support")
        self.tabs.currentChanged.connect(self._look)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(shell.ask_to_quit)
        self.tabs.setFocus()
        self.resize(QSize(1040, 620).boundedTo(self.screen().availableSize() - QSize(20, 50)))

    def lead_to(self, request_id: str | None) -> None:
        overview = self._service.overview()
        if request_id:
            self.activity.reveal(request_id)
            self.tabs.setCurrentWidget(self.activity)
        elif any(item.urgent for item in overview.attention):
            self.tabs.setCurrentWidget(self.attention)
        self.refresh(overview)

    def refresh(self, overview: Overview) -> None:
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
        for page in (self.activity, self.calendar):
            self.tabs.setTabEnabled(self.tabs.indexOf(page), set_up)
        number = f" ({len(overview.attention):,})" if overview.attention else ""
        self.tabs.setTabText(self.tabs.indexOf(self.attention), f"Needs attention{number}")
        # The overview has reported any trouble with the settings or the journal.
        with contextlib.suppress(AppError):
            cast(Page, self.tabs.currentWidget()).refresh(overview)

    def changeEvent(self, event: QEvent) -> None:
        changes = (QEvent.Type.WindowStateChange, QEvent.Type.PaletteChange)
        if event.type() in changes and self.isVisible() and not self.isMinimized():
            self._look()

    def _look(self) -> None:
        self.refresh(self._service.overview())

    def _check_now(self) -> None:
        self._service.check_now()
        kit.acknowledge(self._working[1], "Checking…")
