"""Takes pictures of the app at work on a practice store.

    python -m tests.ui.screenshots            the pictures in docs/images
    python -m tests.ui.screenshots FOLDER     every screen, light and dark

For a 1366 by 768 screen at 150%, set QT_SCALE_FACTOR=1.5 and QT_QPA_PLATFORM=xcb, and run it under
`xvfb-run -s "-screen 0 1366x696x24"`, which leaves out the taskbar.
"""

import asyncio
import contextlib
import os
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from app.engine.status.overview import Health
from app.practice.register_store import RegisterStore
from app.practice.store import generate_store
from app.ui import dialogs, theme
from app.ui.cards.answer import AnswerDialog
from app.ui.crash_dialog import CrashDialog
from app.ui.icons import draw
from app.ui.loop import make_loop
from app.ui.resync import ResyncDialog
from tests.support.clocks import ManualClock, until
from tests.ui.test_fortnight import Fortnight, at, cut_short, with_layaways
from tests.ui.world import buttons, click_day, drawn, practice_world, press, says, shown, words

DOCS = Path(__file__).parents[2] / "docs" / "images"
IN_DOCS = {"main-window", "days", "attention", "answer", "activity", "resync", "menu"}
TODAY = date(2026, 3, 24)


async def some_weeks_of_trade(world):
    """Another program uploads each night but three. The app is switched on for the last nights."""
    world.clock = ManualClock(at(TODAY, 9), skip=1.5)
    world.today, world.exports = TODAY, Path("POS")
    world.store = store = RegisterStore.of(generate_store(world.ago(1), days=70, sales_per_day=90))
    run, server = Fortnight(world), world.server
    *early, missed, usual, marked, cut = store.open_days
    for day in early:
        run.export(day)
    store.seed(server.db, early)
    contact = "Call head office at 555-0100."
    world.configure(**store.settings(world.exports), support_contact=contact)
    await run.switch_on(missed)
    yield run
    for day in (missed, usual, marked, cut):
        run.export(day, {marked: with_layaways, cut: cut_short}.get(day, bytes))
        if day == usual:
            store.seed(server.db, [day])
        await run.switch_on(day + timedelta(1))
    yield run


async def tour(world, snap):
    stages = some_weeks_of_trade(world)
    run = await anext(stages)
    await snap("no-activity", world.page("activity").window())
    await snap("no-attention", world.page("attention").window())

    await anext(stages)
    await world.settled(await world.ask(21, 15))
    page = world.page("days")
    window, server = page.window(), world.server
    await until(lambda: all(t.totals for t in page.grid.days[world.ago(11)].types.values()))
    await snap("days", window)
    await says(world.page("activity"), "sold")
    await snap("activity", window)

    await snap("attention", world.page("attention").window())
    answers = list(buttons(window.attention))
    for name, label in (("wrong-answer", answers[0]), ("answer", answers[2])):
        press(window.attention, label)
        await until(shown(AnswerDialog).save.isEnabled)
        await snap(name, shown(AnswerDialog))
        press(shown(AnswerDialog), "Go back")
    press(window.attention, "Send anyway")
    await snap("confirm", shown(dialogs.Notice))
    press(shown(dialogs.Notice), "Go back")

    world.menu("Resync…")
    await says(shown(ResyncDialog), "of 113")
    await snap("resync-held", shown(ResyncDialog))
    press(shown(ResyncDialog), "Last month")
    await says(shown(ResyncDialog), "Ready to send")
    await snap("resync", shown(ResyncDialog))
    QTest.keyClick(shown(ResyncDialog).first, Qt.Key_Down)
    await snap("day-picker", shown(QMenu))
    shown(QMenu).close()
    press(shown(ResyncDialog), "Cancel")

    press(world.page("support"), "Run the tests")
    await says(window, "Something is not working")
    await snap("support", window)
    world.controller.open_window(await world.ask(3, 1, "sales"))
    await run.until(lambda: not world.service.overview().days_to_go)
    window.activity.detail.days.selectRow(2)
    await snap("held-request", window)

    await server.publish({"requestId": "another_stores", "category": "pc00"})
    server.faults.hold(after=12)
    world.controller.open_window(await world.ask(45, 30))
    await server.faults.wait_held()
    await snap("sending", window)
    server.faults.release()
    await run.until(lambda: not world.service.overview().days_to_go)

    press(world.page("attention"), answers[2])
    await until(shown(AnswerDialog).save.isEnabled)
    press(shown(AnswerDialog), "Save this answer")
    run.export(world.ago(1), now=world.clock.now())
    await run.all_is_well()
    await click_day(world.page("days"), world.ago(18))
    await until(lambda: all(t.totals for t in page.grid.days[world.ago(11)].types.values()))
    await snap("main-window", window)
    await snap("menu", world.controller.tray.menu)

    server.api_key = "n" * 60
    press(window, "Check now")
    await run.until(lambda: "Checked at" in words(window))
    await snap("refused-key", world.page("attention").window())
    world.menu("Quit")
    await snap("quit", shown(dialogs.Notice))
    await snap("crash", CrashDialog("POS Catchup 1.0\n\nKeyError: 'sales'", fatal=False))

    await world.stop()
    world.home.config.write_text("store = ")
    world.launch()
    await snap("broken-settings", world.page("attention").window())


def icon_sheet(file, background, ink, size):
    image = QImage(104 * len(Health), size + 48, QImage.Format.Format_RGB32)
    image.fill(QColor(background))
    with QPainter(image) as painter:
        painter.setPen(QColor(ink))
        for place, health in enumerate(Health):
            painter.drawImage(104 * place + 52 - size // 2, 12, draw(health, size))
            name = health.replace("_", " ").capitalize()
            painter.drawText(QRect(104 * place, size + 18, 104, 24), Qt.AlignCenter, name)
    image.save(str(file))


async def main(folder):
    (folder or DOCS).mkdir(parents=True, exist_ok=True)

    async def snap(name, widget):
        if not folder and name not in IN_DOCS:
            return
        if not folder and widget is world.controller.window:
            widget.resize(1060, 540)
        for dark in (False, True) if folder else (False,):
            theme.apply(dark=dark)
            world.controller.refresh()
            await drawn()
            file = folder / f"{name}-{'dark' if dark else 'light'}" if folder else DOCS / name
            widget.grab().save(f"{file}.png", quality=0)

    # Relative paths keep this PC's folders out of the pictures.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        async with practice_world(Path(), 1) as world:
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
