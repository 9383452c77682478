"""The icon, its tooltip, its menu and its notifications."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from app.core.link import LinkState
from app.engine.status.overview import Health, Overview
from app.ui import kit, theme, words
from app.ui.announcer import Announcement
from app.ui.icons import state_icon

if TYPE_CHECKING:
    from app.ui.controller import Controller

# Some desktops read a notification as markup, and others would show an escape as it is.
_NO_MARKUP = str.maketrans(
    {"<": "\N{FULLWIDTH LESS-THAN SIGN}", ">": "\N{FULLWIDTH GREATER-THAN SIGN}"}
)


class Tray:
    def __init__(self, icon: QSystemTrayIcon, shell: "Controller") -> None:
        self.icon = icon
        self.menu = QMenu()
        self._shell = shell
        self._health: Health | None = None
        self._announced: Announcement | None = None
        self._lines = [self.menu.addAction("") for _ in range(3)]
        for line in self._lines:
            line.setEnabled(False)
        self.menu.addSeparator()
        self.menu.setDefaultAction(self._add(f"Open {kit.APP_NAME}", shell.open))
        self._working = [
            self._add("Resync…", shell.resync),
            self._add("Check now", shell.service.check_now),
            self._add("Pause for an hour", shell.toggle_pause),
        ]
        self.menu.addSeparator()
        self._add("Settings", shell.settings)
        self._add("Quit", shell.ask_to_quit)
        self.menu.aboutToShow.connect(theme.follow_system)
        icon.setContextMenu(self.menu)
        icon.activated.connect(self._activated)
        icon.messageClicked.connect(self._message_clicked)

    def show(self, overview: Overview) -> None:
        if overview.health is not self._health:
            self._health = overview.health
            self.icon.setIcon(state_icon(overview.health))
        state = words.state_text(overview)
        lines = [state, "", ""]
        if overview.store:
            lines = [
                f"{overview.store}: {state}",
                words.last_sent_text(overview, self._shell.service),
                "" if overview.link is LinkState.CONNECTED else overview.link_text,
            ]
        for action, line in zip(self._lines, lines, strict=True):
            action.setText(line)
            action.setVisible(bool(line))
        tip = "\n".join(filter(None, [kit.APP_NAME, *lines]))
        if tip != self.icon.toolTip():
            self.icon.setToolTip(tip)
        for action in self._working:
            action.setEnabled(overview.store is not None)
        self._working[-1].setText("Resume" if overview.paused_until else "Pause for an hour")

    def announce(self, news: Announcement) -> None:
        self._announced = news
        icon = state_icon(Health.UP_TO_DATE if news.good else Health.ATTENTION)
        self.icon.showMessage(news.title, news.body.translate(_NO_MARKUP), icon)

    def _add(self, text: str, act: Callable[[], object]) -> QAction:
        def triggered() -> None:
            with kit.reporting(None):
                act()

        action = self.menu.addAction(text)
        action.triggered.connect(triggered)
        return action

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is not QSystemTrayIcon.ActivationReason.Context:
            self._shell.open()

    def _message_clicked(self) -> None:
        self._shell.open(self._announced.request_id if self._announced else None)
