"""Ties the service to the tray, and opens windows when they are asked for.

A window exists only while it is open, so the app costs little in the tray. Every Qt object has a
parent or is held until Qt deletes it: the garbage collector may run on any thread, and Qt objects
must end on this one.
"""

import contextlib
from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from app.buyerkiosk.client import NO_KEY
from app.core.errors import AppError
from app.core.readings import DataType
from app.engine.service import Service
from app.system.keys import Key
from app.ui import dialogs, tasks, theme, widgets
from app.ui.manual_check import ManualCheck
from app.ui.notifications import Notification, Notifier
from app.ui.tray import Tray

if TYPE_CHECKING:
    from app.ui.setup.paged_dialog import PagedDialog
    from app.ui.window import MainWindow

REFRESH_MS = 250
# Views also go stale with no change in the journal: a lasting problem becomes urgent, and
# "today" becomes "yesterday".
IDLE_REFRESH_MS = 60_000
_W = TypeVar("_W", bound=QWidget)


class Controller:
    def __init__(self, service: Service, icon: QSystemTrayIcon, *, demo: bool = False) -> None:
        self.service = service
        self.demo = demo
        self.tray = Tray(icon, service, self)
        self._notifier = Notifier()
        self._check = ManualCheck(service)
        self._open: dict[str, QWidget] = {}
        self._closed = False
        self._refresh_soon = widgets.single_shot_timer(icon, REFRESH_MS, self.refresh)
        self._idle_refresh = QTimer(icon)
        self._idle_refresh.timeout.connect(self.refresh)
        self._idle_refresh.start(IDLE_REFRESH_MS)
        service.subscribe(self._changed)
        self.refresh()

    @property
    def window(self) -> "MainWindow | None":
        return cast("MainWindow | None", self._open.get("window"))

    def refresh(self) -> None:
        service = self.service
        overview = service.overview()
        self.tray.show(overview)
        if notification := self._notifier.about_problems(overview.attention, service.clock.now()):
            self.tray.announce(notification)
        # The overview has reported any trouble with the settings or the journal.
        with contextlib.suppress(AppError):
            # An open window shows the result itself.
            if (found := self._check.poll()) and not self.window:
                good = not (found.problem or found.unproved)
                self.tray.announce(Notification("Checked with BuyerKiosk", found.text, good=good))
            for notification in self._notifier.about_resyncs(service.views.request):
                self.tray.announce(notification)
        if self.window and not self.window.isMinimized():
            self.window.refresh(overview)

    def open_window(self, request_id: str | None = None) -> None:
        """The window, at this request or at what needs attention. On first run, the wizard."""
        if self._first_run:
            self.open_settings()
            return
        from app.ui.window import MainWindow

        self._present(
            "window", lambda: MainWindow(self.service, self, self._check, demo=self.demo)
        ).lead_to(request_id)

    def open_attention(self) -> None:
        if window := self.window:
            window.tabs.setCurrentWidget(window.attention)

    def check_now(self) -> None:
        self._check.start()
        self.refresh()

    def open_resync(self, span: tuple[date, date] | None = None) -> None:
        from app.ui.resync import ResyncDialog

        dialog = self._present("resync", lambda: ResyncDialog(self.service, self._resync_begun))
        if span:
            dialog.choose(*span)

    def open_settings(self, focus: Key | DataType | None = None) -> None:
        """Settings, or the setup wizard until the store is set up."""
        already_open = self._open.get("settings")
        dialog = self._present("settings", lambda: self._settings_dialog(focus))
        if focus and dialog is already_open:
            dialog.lead_to(focus)

    def toggle_pause(self) -> None:
        if self.service.overview().paused_until:
            self.service.resume()
        else:
            self.service.pause()

    def ask_to_quit(self) -> None:
        detail = (
            "While it is closed, BuyerKiosk's requests for missing days go unanswered. "
            "Anything unfinished is sent when it starts again."
        )
        title, end = f"Quit {widgets.APP_NAME}?", self.service.quit_asked.set
        self._present("quit", lambda: dialogs.confirm(None, title, detail, "Quit", end))

    async def close(self) -> None:
        """After this, nothing here touches the service."""
        self._closed = True
        self._refresh_soon.stop()
        self._idle_refresh.stop()
        self.tray.icon.hide()
        for window in self._open.values():
            window.hide()
        for part in (*self._open.values(), self.tray.menu, self.tray.icon):
            part.deleteLater()
        self._open.clear()
        await tasks.cancel_all()

    @property
    def _first_run(self) -> bool:
        return self.service.settings is None and not self.service.home.config.exists()

    @property
    def _awaits_first_key(self) -> bool:
        """An installer wrote the settings, and nobody has yet seen what they will send."""
        overview = self.service.overview()
        return overview.last_success is None and any(
            item.problem == NO_KEY for item in overview.attention
        )

    def _changed(self) -> None:
        if not self._closed and not self._refresh_soon.isActive():
            self._refresh_soon.start()

    def _settings_dialog(self, focus: Key | DataType | None) -> "PagedDialog":
        from app.ui.setup.settings import SettingsDialog
        from app.ui.setup.wizard import SetupWizard

        if self._first_run or self._awaits_first_key:
            wizard = SetupWizard(self.service, demo=self.demo)
            wizard.accepted.connect(self.open_window)
            return wizard
        return SettingsDialog(self.service, focus=focus, demo=self.demo)

    def _resync_begun(self, request_id: str) -> None:
        self._notifier.follow(request_id)
        self.open_window(request_id)

    def _present(self, name: str, make: Callable[[], _W]) -> _W:
        """There is one window of each name, which is raised if it is open."""
        theme.follow_system()
        window = cast("_W | None", self._open.get(name))
        if window is None or not window.isVisible():
            window = self._open[name] = make()
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            window.destroyed.connect(lambda: self._forget(name, window))
        _raise(window)
        return window

    def _forget(self, name: str, window: QWidget | None) -> None:
        if self._open.get(name) is window:
            del self._open[name]


def _raise(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
