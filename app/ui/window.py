"""The main window: the state at a glance, above four pages."""

import contextlib
from typing import Protocol, cast

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from app.core.errors import AppError
from app.core.link import LinkState
from app.engine.service import Overview, Service
from app.ui import dialogs, formatting, widgets
from app.ui.activity.page import ActivityPage
from app.ui.cards.page import AttentionPage
from app.ui.days.page import DaysPage
from app.ui.icons import state_icon
from app.ui.manual_check import ManualCheck
from app.ui.navigation import Navigation
from app.ui.support import SupportPage
from app.ui.theme import Tone

_ICON = QSize(40, 40)
# Each page's attribute on the window, and its tab's title.
TABS = {
    "days": "Days",
    "attention": "Needs attention",
    "activity": "Activity",
    "support": "Support",
}


class Page(Protocol):
    def refresh(self, overview: Overview) -> None:
        """Called only for the page in view. It may raise AppError."""


class MainWindow(QWidget):
    def __init__(
        self, service: Service, navigation: Navigation, check: ManualCheck, *, demo: bool
    ) -> None:
        super().__init__()
        self._service = service
        self.setWindowTitle(f"{widgets.APP_NAME} (demo)" if demo else widgets.APP_NAME)
        self._check = check
        self._icon = widgets.label()
        self._icon.setFixedSize(_ICON)
        self.headline = widgets.heading(scale=1.5, wrap=False)
        self.summary = widgets.label(tone=Tone.MUTED)
        self.link = widgets.label(tone=Tone.MUTED, wrap=False)
        self.link.setContentsMargins(0, 0, 0, 9)
        self._pause = dialogs.button("Pause", navigation.toggle_pause)
        self._working = [
            dialogs.button("Resync…", navigation.open_resync, primary=True),
            dialogs.button("Check now", navigation.check_now),
            self._pause,
        ]
        header = widgets.row(
            self._icon,
            widgets.column(None, self.headline, self.summary, None, spacing=0),
            widgets.row(*self._working, dialogs.button("Settings", navigation.open_settings)),
            spacing=14,
        )
        header.setStretch(1, 1)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Pages")
        self.tabs.tabBar().setAccessibleName("Pages")
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tabs.setCornerWidget(self.link)
        layout = widgets.column(header, self.tabs, spacing=4, margin=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.activity = ActivityPage(service)
        self.attention = AttentionPage(service, navigation)
        self.days = DaysPage(service, navigation)
        self.support = SupportPage(service, navigation)
        for name, title in TABS.items():
            page = getattr(self, name)
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, title)
        self._refresh_soon = widgets.single_shot_timer(self, 2, self._refresh_now)
        self.tabs.currentChanged.connect(self._refresh_now)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(navigation.ask_to_quit)
        self.tabs.setFocus()
        # This fits 1366 by 768 at 150%. Any smaller, and the month's days are clipped.
        self.setMinimumSize(880, 420)
        widgets.fit_screen(self, 1060, 540)

    def lead_to(self, request_id: str | None) -> None:
        """Show this request. With none, show what needs attention, if anything does."""
        overview = self._service.overview()
        if request_id:
            self.activity.reveal(request_id)
            self.tabs.setCurrentWidget(self.activity)
        elif any(item.urgent for item in overview.attention) or overview.store is None:
            self.tabs.setCurrentWidget(self.attention)
        self.refresh(overview)

    def refresh(self, overview: Overview) -> None:
        self._refresh_header(overview)
        page = cast(Page, self.tabs.currentWidget())
        # The overview has reported any trouble with the settings or the journal.
        with contextlib.suppress(AppError):
            page.refresh(overview)

    def _refresh_header(self, overview: Overview) -> None:
        set_up = overview.store is not None
        self._icon.setPixmap(state_icon(overview.health).pixmap(_ICON, self.devicePixelRatio()))
        self.headline.setText(formatting.state_text(overview))
        widgets.set_text(self.summary, *self._summary(overview))
        tone = Tone.WARN if overview.link is LinkState.DOWN else Tone.MUTED
        widgets.set_text(self.link, overview.link_text if set_up else "", tone)
        self._working[1].setText("Checking…" if self._check.is_running else "Check now")
        self._pause.setText("Resume" if overview.paused_until else "Pause")
        for button in self._working:
            button.setEnabled(set_up)
        for name in ("activity", "days"):
            self.tabs.setTabEnabled(list(TABS).index(name), set_up)
        number = f" ({len(overview.attention):,})" if overview.attention else ""
        self.tabs.setTabText(list(TABS).index("attention"), TABS["attention"] + number)

    def _summary(self, overview: Overview) -> tuple[str, Tone]:
        if overview.store is None:
            return "Nothing is sent until Settings are complete.", Tone.MUTED
        if found := self._check.recent_result:
            text = f"Checked at {formatting.time_text(found.at)}. {found.text}"
            return widgets.shorten(text, 130), Tone.WARN if found.problem else Tone.TEXT
        last_sent = formatting.last_sent_text(overview, self._service)
        return f"Store {overview.store}  ·  {last_sent}", Tone.MUTED

    def changeEvent(self, event: QEvent) -> None:
        changes = (QEvent.Type.WindowStateChange, QEvent.Type.PaletteChange)
        if event.type() in changes and self.isVisible() and not self.isMinimized():
            self._refresh_soon.start()

    def _refresh_now(self) -> None:
        self.refresh(self._service.overview())
