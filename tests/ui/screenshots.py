"""Takes pictures of the app at work on a practice store.

    python -m tests.ui.screenshots            the pictures in docs/images
    python -m tests.ui.screenshots FOLDER     every screen, light and dark

Set QT_SCALE_FACTOR=1.5 for 150%.
"""

import asyncio
import contextlib
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from app.engine.status.overview import Health
from app.ui import dialogs, theme
from app.ui.crash_dialog import CrashDialog
from app.ui.icons import draw
from app.ui.loop import make_loop
from app.ui.resync import ResyncDialog
from tests.ui.world import drawn, practice_world, press, says, shown

DOCS = Path(__file__).parents[2] / "docs" / "images"
IN_DOCS = {"main-window", "attention", "calendar", "resync", "menu"}


async def tour(world, snap):
    server, store = world.server, world.store
    store.seed(server.db, set(store.open_days) - {world.ago(40), world.ago(41)})
    await world.start()
    await snap("empty", world.page("activity").window())
    window = world.controller.window
    await snap("no-attention", world.page("attention").window())

    for hours, first in ((-77, 290), (-53, 260), (-29, 230)):
        world.clock.ahead = hours * 3600
        await world.settled(await world.ask(first, first - 29))
    world.clock.ahead = 60
    await world.settled(world.service.resync(world.ago(200), world.ago(45), world.kinds))
    await world.settled(world.service.resync(world.ago(7), world.ago(1), world.kinds))
    await world.settled(await world.ask(30, 8))
    await says(world.page("activity"), "sold")
    await snap("main-window", window)
    await snap("menu", world.controller.tray.menu)
    world.menu("Resync…")
    await says(shown(ResyncDialog), "Ready to send")
    await snap("resync", shown(ResyncDialog))
    QTest.keyClick(shown(ResyncDialog).first, Qt.Key_Down)
    await snap("day-picker", shown(QMenu))
    shown(QMenu).close()
    press(shown(ResyncDialog), "Cancel")

    spoiled = (world.today - store.open_days[-3]).days
    world.spoil(spoiled)
    held = await world.ask(spoiled + 1, spoiled - 1)
    await world.settled(held)
    world.service.check_now()
    await says(world.page("attention"), "may be missing")
    await snap("attention", window)
    press(window.attention, "Send the valid lines")
    await snap("confirm", shown(dialogs.Notice))
    press(shown(dialogs.Notice), "Go back")
    world.page("activity").detail.days.selectRow(3)
    await snap("held", window)
    world.menu("Resync…")
    press(shown(ResyncDialog), "Last 7 days")
    await says(shown(ResyncDialog), "held back")
    await snap("resync-held", shown(ResyncDialog))
    press(shown(ResyncDialog), "Cancel")

    await server.publish({"requestId": "another_stores", "category": "pc00"})
    server.faults.hold(after=30)
    world.controller.open_window(await world.ask(330, 300))
    await server.faults.wait_held()
    await snap("sending", window)
    await snap("calendar", world.page("calendar").window())
    server.faults.release()

    press(world.page("support"), "Run the tests")
    await says(window, "Everything that is set up works")
    await snap("support", window)
    world.menu("Quit")
    await snap("quit", shown(dialogs.Notice))
    await snap("crash", CrashDialog("POS Catchup 1.0\n\nKeyError: 'sales'", fatal=False))

    await world.stop()
    world.home.config.write_text("store = ")
    world.launch()
    await snap("broken-settings", world.page("attention").window())


def icon_sheet(file, background, ink, size):
    image = QImage(120 * len(Health), size + 48, QImage.Format.Format_RGB32)
    image.fill(QColor(background))
    with QPainter(image) as painter:
        painter.setPen(QColor(ink))
        for place, health in enumerate(Health):
            painter.drawImage(120 * place + 60 - size // 2, 12, draw(health, size))
            name = health.replace("_", " ").capitalize()
            painter.drawText(QRect(120 * place, size + 18, 120, 24), Qt.AlignCenter, name)
    image.save(str(file))


async def main(folder):
    (folder or DOCS).mkdir(parents=True, exist_ok=True)

    async def snap(name, widget):
        if not folder and name not in IN_DOCS:
            return
        for dark in (False, True) if folder else (False,):
            theme.apply(dark=dark)
            world.controller.refresh()
            await drawn()
            file = folder / f"{name}-{'dark' if dark else 'light'}" if folder else DOCS / name
            image = widget.grab().toImage()
            if not folder and name == "attention":
                image = image.copy(0, 0, image.width(), image.height() * 2 // 3)
            image.save(f"{file}.png", quality=0)

    # Relative paths keep this PC's folders out of the pictures.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        async with practice_world(Path(), 365, closed_days=True, sales_per_day=120) as world:
            await tour(world, snap)
    if folder:
        icon_sheet(folder / "icons-light.png", "#f3f3f3", "black", 16)
        icon_sheet(folder / "icons-dark.png", "#202020", "white", 16)
    else:
        icon_sheet(DOCS / "icons.png", "#f4f6f9", "#1b2230", 32)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    # Windows's own font, or one that is like it.
    app.setFont(QFont(["Segoe UI", "Open Sans"], 9))
    app.setQuitOnLastWindowClosed(False)
    with asyncio.Runner(loop_factory=lambda: make_loop(app)) as runner:
        runner.run(main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None))
