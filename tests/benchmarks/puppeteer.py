"""Works the tray app from inside, on orders from standard input, and times its stalls."""

import asyncio
import sys
import time
from datetime import date, timedelta

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLineEdit

from app.core.readings import DataType
from app.system.threads import in_thread
from app.ui.controller import Controller
from tests.benchmarks.subject import report, report_peak

PULSE_MS = 10


class Puppeteer:
    def __init__(self, controller, watching):
        self.controller = controller
        self.pulse = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=PULSE_MS)
        self.pulse.timeout.connect(self.beat)
        self.watching = watching
        self.longest = 0
        self.task = asyncio.ensure_future(self.run())
        self.task.add_done_callback(lambda task: task.cancelled() or QApplication.quit())

    def beat(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    async def run(self):
        while self.controller.service.overview().link != "connected":
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.5)
        if self.watching:
            self.last = time.perf_counter()
            self.pulse.start()
        report("ready", True)
        while order := (await in_thread(sys.stdin.readline)).split():
            await getattr(self, f"do_{order[0]}")(*order[1:])

    async def do_await(self, requests):
        views = self.controller.service.views
        while views.unfinished().get("queued") or len(views.requests()) < int(requests):
            await asyncio.sleep(0.25)
        assert not views.unfinished()
        report("stall_ms", self.longest * 1000)
        report_peak()

    async def do_resync(self, first, last):
        """Sends with the preview under way, as someone in a hurry would."""
        self.controller.open_resync((date.fromisoformat(first), date.fromisoformat(last)))
        await asyncio.sleep(1)
        [dialog] = [w for w in QApplication.topLevelWidgets() if hasattr(w, "send")]
        report("clicked", time.time())
        dialog.send.click()

    async def do_browse(self):
        """Opens the window anew, and on each page scrolls through every list and searches."""
        self.controller.window.close()
        await asyncio.sleep(0.2)
        self.controller.open_window()
        tabs = self.controller.window.tabs
        for index in range(tabs.count()):
            await asyncio.sleep(0.3)
            tabs.setCurrentIndex(index)
            for area in tabs.currentWidget().findChildren(QAbstractScrollArea):
                for share in (0.3, 1, 0):
                    await asyncio.sleep(0.1)
                    bar = area.verticalScrollBar()
                    bar.setValue(int(bar.maximum() * share))
            for field in tabs.currentWidget().findChildren(QLineEdit):
                for text in ("2", "catchup_77", ""):
                    field.setText(text)
                    await asyncio.sleep(0.5)

    async def do_months(self):
        window = self.controller.window
        window.tabs.setCurrentWidget(window.days)
        for month in range(36):
            await asyncio.sleep(0.3)
            window.days.show_day(date.today() - timedelta(30 * month))
        await self.report_stall()

    async def do_settings(self):
        self.controller.open_settings()
        await self.report_stall()

    async def do_change(self):
        """Takes in the lines with no code, which every day has, and presses Save."""
        [dialog] = [w for w in QApplication.topLevelWidgets() if hasattr(w, "forecast")]
        page = dialog.sources[DataType.SALES]
        dialog.go_to(page)
        await page.testing
        page.source.set("no_code", "description")
        await asyncio.sleep(0.5)
        dialog.primary.click()
        await dialog.work
        assert dialog.forecast.changes.found
        await self.report_stall()

    async def report_stall(self):
        """The longest since the last report."""
        await asyncio.sleep(1)
        report("stall_ms", self.longest * 1000)
        self.longest = 0


def take_over(watching):
    begin = Controller.__init__

    def begun(controller, *args, **options):
        begin(controller, *args, **options)
        controller.puppeteer = Puppeteer(controller, watching)

    Controller.__init__ = begun
