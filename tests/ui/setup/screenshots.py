"""Takes pictures of the wizard and the settings, on a generated store.

    python -m tests.ui.setup.screenshots           the setup pictures in docs/images
    python -m tests.ui.setup.screenshots FOLDER    every page, light and dark

Set QT_SCALE_FACTOR=1.5 for 150%.
"""

import asyncio
import contextlib
import os
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from app.core.readings import DataType
from app.engine.service import Service
from app.practice.register_store import RegisterStore
from app.practice.server import PracticeServer
from app.practice.store import generate_store
from app.system.home import Home
from app.system.keys import MemoryKeys
from app.ui import theme
from app.ui.loop import make_loop
from app.ui.setup.settings import SettingsDialog
from app.ui.setup.wizard import SetupWizard
from tests.support.clocks import until
from tests.ui.setup.driver import choose, click, details, go_on, press, reach_review, settled
from tests.ui.world import drawn

DOCS = Path(__file__).parents[3] / "docs" / "images"
IN_DOCS = {"setup-data", "setup-review", "setup-source", "setup-forecast"}


async def tour(server, snap):
    last = date.today() - timedelta(days=2)
    store = RegisterStore.of(generate_store(last, days=40, sales_per_day=120))
    # Relative paths keep this PC's folders out of the pictures.
    store.write_csv(Path("Exports"))
    store.seed(server.db, {*store.open_days[20:30], *store.open_days[32:]})
    service = Service(Home(Path.cwd()), keys=MemoryKeys({}))
    service.start()
    wizard = SetupWizard(service, demo=True)
    wizard.show()
    await snap("setup-store", wizard)
    await reach_review(wizard, server, Path("Exports"))
    await snap("setup-review", wizard)
    for page, name in ((wizard.live, "live"), (wizard.data, "data")):
        wizard.go_to(page)
        for location in wizard.data.locations.values() if page is wizard.data else ():
            click(location.test_button)
            await settled(location)
        await snap(f"setup-{name}", wizard)
    for kind, name in zip(DataType, ("source", "buys", "close"), strict=True):
        await details(wizard, kind)
        await snap(f"setup-{name}", wizard)
    await go_on(wizard)
    await settled(wizard.review)
    await go_on(wizard)
    click(wizard.sending.other_uploads)
    await snap("setup-sending", wizard)
    wizard.go_to(wizard.monitor)
    await snap("setup-monitor", wizard)
    await go_on(wizard)
    await go_on(wizard)
    await settled(wizard.forecast)
    await snap("setup-forecast", wizard)
    await press(wizard)
    service.check_now()
    await until(lambda: service.last_check() and not service.views.unfinished())

    dialog = SettingsDialog(service, focus=DataType.SALES, demo=True)
    dialog.show()
    await settled(dialog.review)
    marks = dialog.review.cards[DataType.SALES].marks
    for meaning, name in (("ask", "question"), ("count", "mismatch")):
        choose(marks.boxes["Type", "Void"], meaning)
        await settled(dialog.review)
        await snap(f"settings-{name}", dialog)
    await press(dialog)
    await settled(dialog.forecast)
    await snap("settings-changes", dialog)
    page = await details(dialog, DataType.SALES)
    click(page.options.more.toggle)
    await asyncio.sleep(0.1)
    await snap("settings-options", dialog)
    dialog.go_to(dialog.data)
    for location, way in zip(dialog.data.locations.values(), ("odbc", "sqlite", ""), strict=True):
        choose(location.way, way)
    await snap("settings-databases", dialog)
    dialog.reject()
    await service.stop()


async def main(folder):
    async def snap(name, dialog):
        for dark in (False, True) if folder else (False,) if name in IN_DOCS else ():
            theme.apply(dark=dark)
            await drawn()
            file = folder / f"{name}-{'dark' if dark else 'light'}" if folder else DOCS / name
            dialog.grab().toImage().save(f"{file}.png", quality=0)

    (folder or DOCS).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        async with PracticeServer() as server:
            await tour(server, snap)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    # Windows's own font, or one that is like it.
    app.setFont(QFont(["Segoe UI", "Open Sans"], 9))
    app.setQuitOnLastWindowClosed(False)
    with asyncio.Runner(loop_factory=lambda: make_loop(app)) as runner:
        runner.run(main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None))
