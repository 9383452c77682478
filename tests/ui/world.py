"""The tray app on a practice store, and the hands that work its widgets."""

import asyncio
import contextlib
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSystemTrayIcon,
)

from app.core.clock import Clock
from app.core.link import LinkState
from app.core.readings import DataType
from app.engine.service import Service
from app.practice.exports import FOLDERS
from app.practice.server import PracticeServer
from app.practice.store import TIMEZONE, generate_store, write_config
from app.system.home import Home
from app.system.keys import Key, MemoryKeys
from app.ui import dialogs
from app.ui.controller import Controller
from app.ui.window import TABS
from tests.support.clocks import until


class ShiftedClock(Clock):
    """Runs ahead of the PC's, so that files written just now count as settled."""

    ahead = 60.0

    def now(self):
        return super().now() + self.ahead


class Icon(QSystemTrayIcon):
    """Keeps its notifications, which no desktop gives back."""

    def __init__(self):
        super().__init__()
        self.messages = []

    def showMessage(self, title, body, icon):
        self.messages.append((title, body))


class World:
    def __init__(self, folder, server, days, **store):
        self.server = server
        self.home = Home(folder / "home")
        self.exports = folder / "exports"
        self.clock = ShiftedClock()
        self.today = datetime.fromtimestamp(self.clock.now(), ZoneInfo(TIMEZONE)).date()
        self.store = generate_store(self.ago(1), days=days, **{"closed_days": False, **store})
        self.store.write_csv(self.exports)
        self.keys = MemoryKeys({})
        self.kinds = tuple(DataType)
        self.service = self.controller = None

    def ago(self, days):
        return self.today - timedelta(days)

    def configure(self, **settings):
        write_config(self.home.folder, self.server, self.exports, **settings)
        self.keys.set(Key.API, self.server.api_key)
        self.keys.set(Key.ABLY, self.server.ably.key)

    def launch(self):
        self.service = Service(self.home, keys=self.keys, clock=self.clock, rng=random.Random(0))
        self.service.start()
        self.icon = Icon()
        self.controller = Controller(self.service, self.icon)

    async def start(self, **settings):
        """Set up, running and listening. It sends nothing unasked."""
        self.configure(**{"auto_catchup": False, **settings})
        self.launch()
        await self.listening()

    async def listening(self):
        await until(lambda: self.service.overview().link is LinkState.CONNECTED)

    async def stop(self):
        if self.controller:
            await self.controller.close()
            await self.service.stop()
            self.controller = None
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible():
                widget.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    async def ask(self, first, last, *types, request_id=None):
        """BuyerKiosk asks, over Ably, for the days from `first` days ago to `last` days ago."""
        span = (self.ago(first), self.ago(last))
        message = self.server.request_message(*span, types or FOLDERS, request_id=request_id)
        await self.server.publish(message)
        await until(lambda: self.service.views.request(message["requestId"]))
        return message["requestId"]

    async def settled(self, request_id):
        await until(lambda: not self.service.views.request(request_id).sending)
        self.controller.refresh()
        return self.service.views.request(request_id)

    def sales_file(self, ago):
        return next((self.exports / FOLDERS["sales"]).glob(f"*{self.ago(ago)}*"))

    def spoil(self, ago, code="BAG"):
        """Add a sale whose quantity cannot be read."""
        file = self.sales_file(ago)
        header, *rows = file.read_text("utf-8-sig").splitlines()
        cells = {"date": str(self.ago(ago)), "code": code, "quantity": "two", "price": "0.10"}
        bad = ",".join(cells.get(name.lower(), "") for name in header.split(","))
        file.write_text("\n".join([header, *rows, bad, ""]), "utf-8")

    def menu(self, text):
        action = next(a for a in self.controller.tray.menu.actions() if a.text() == text)
        menu = self.controller.tray.menu
        menu.popup(QPoint(0, 0))
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    def page(self, name):
        """Open the window, and click on a page's tab."""
        self.menu("Open POS Catchup")
        window = self.controller.window
        bar = window.tabs.tabBar()
        spot = bar.tabRect(list(TABS).index(name)).center()
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=spot)
        self.controller.refresh()
        page = getattr(window, name)
        assert page.isVisible()
        return page


@contextlib.asynccontextmanager
async def practice_world(folder, days=20, **store):
    async with PracticeServer() as server:
        world = World(folder, server, days, **store)
        try:
            yield world
        finally:
            server.faults.release()
            await world.stop()


def shown(kind):
    """The one window of this class that is open, if there is one."""
    found = [w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()]
    assert len(found) <= 1
    return found[0] if found else None


async def appears(kind):
    await until(lambda: shown(kind))
    return shown(kind)


def buttons(widget):
    return {b.text(): b for b in widget.findChildren(QAbstractButton) if b.isVisible()}


def press(widget, text):
    button = buttons(widget)[text]
    assert button.isEnabled(), text
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def answer(text):
    press(shown(dialogs.Notice), text)


def save_to(file):
    dialog = shown(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
    dialog.accept()


def words(widget):
    """All that its labels say."""
    labels = [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]
    return "\n".join(labels).replace("\N{ZERO WIDTH SPACE}", "")


async def says(widget, text):
    try:
        await until(lambda: text in words(widget), timeout=20)
    except TimeoutError:
        raise AssertionError(f"{text!r} is not in:\n{words(widget)}") from None


async def drawn():
    """Let Qt lay out, paint and delete."""
    for _ in range(3):
        await asyncio.sleep(0.005)


async def click_day(page, day):
    """On the Days page: click its month, and then the day. Returns the day's cell."""
    month = page.months.findItems(f"{day:%b %Y}", Qt.MatchFlag.MatchStartsWith)[0]
    page.months.setCurrentItem(month)
    await drawn()
    grid = page.grid
    spot = grid.visualItemRect(grid.item(*grid.cell_of(day))).center()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    return grid.currentItem()
