"""The icon, its tooltip, its menu and its notifications."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from app.core.link import LinkState
from app.engine.service import Health, Overview, Service
from app.ui import dialogs, formatting, theme, widgets
from app.ui.icons import state_icon
from app.ui.navigation import Navigation
from app.ui.notifications import Notification

# Some desktops read a notification as markup, and others would show an escape as it is.
_NO_MARKUP = str.maketrans(
    {"<": "\N{FULLWIDTH LESS-THAN SIGN}", ">": "\N{FULLWIDTH GREATER-THAN SIGN}"}
)


class Tray:
    def __init__(self, icon: QSystemTrayIcon, service: Service, navigation: Navigation) -> None:
        self.icon = icon
        self.menu = QMenu()
        self._service = service
        self._navigation = navigation
        self._health: Health | None = None
        self._last_notification: Notification | None = None
        self._lines = [self.menu.addAction("") for _ in range(3)]
        for line in self._lines:
            line.setEnabled(False)
        self.menu.addSeparator()
        self.menu.setDefaultAction(self._add(f"Open {widgets.APP_NAME}", navigation.open_window))
        self._working = [
            self._add("Resync…", navigation.open_resync),
            self._add("Check now", navigation.check_now),
            self._add("Pause for an hour", navigation.toggle_pause),
        ]
        self.menu.addSeparator()
        self._add("Settings", navigation.open_settings)
        self._add("Quit", navigation.ask_to_quit)
        self.menu.aboutToShow.connect(theme.follow_system)
        icon.setContextMenu(self.menu)
        icon.activated.connect(self._activated)
        icon.messageClicked.connect(self._message_clicked)

    def show(self, overview: Overview) -> None:
        if overview.health is not self._health:
            self._health = overview.health
            self.icon.setIcon(state_icon(overview.health))
        state = formatting.state_text(overview)
        lines = [state, "", ""]
        if overview.store:
            lines = [
                f"{overview.store}: {state}",
                formatting.last_sent_text(overview, self._service),
                "" if overview.link is LinkState.CONNECTED else overview.link_text,
            ]
        for action, line in zip(self._lines, lines, strict=True):
            action.setText(line)
            action.setVisible(bool(line))
        tip = "\n".join(filter(None, [widgets.APP_NAME, *lines]))
        if tip != self.icon.toolTip():
            self.icon.setToolTip(tip)
        for action in self._working:
            action.setEnabled(overview.store is not None)
        self._working[-1].setText("Resume" if overview.paused_until else "Pause for an hour")

    def announce(self, notification: Notification) -> None:
        self._last_notification = notification
        icon = state_icon(Health.UP_TO_DATE if notification.good else Health.ATTENTION)
        self.icon.showMessage(notification.title, notification.body.translate(_NO_MARKUP), icon)

    def _add(self, text: str, act: Callable[[], object]) -> QAction:
        def triggered() -> None:
            with dialogs.showing_errors(None):
                act()

        action = self.menu.addAction(text)
        action.triggered.connect(triggered)
        return action

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is not QSystemTrayIcon.ActivationReason.Context:
            self._navigation.open_window()

    def _message_clicked(self) -> None:
        self._navigation.open_window(
            self._last_notification.request_id if self._last_notification else None
        )
