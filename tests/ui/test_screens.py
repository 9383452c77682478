"""What holds for every screen."""

import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from app.core.errors import SettingsError
from app.ui import dialogs, tasks
from app.ui.crash_dialog import CrashDialog
from app.ui.resync import ResyncDialog
from app.ui.setup.settings import SettingsDialog
from app.ui.window import TABS
from tests.support.clocks import until
from tests.ui.world import appears, buttons, drawn, press, save_to, says, shown

# 1366 by 768 at 150%, less a title bar and a taskbar.
ROOM = (910, 512 - 32 - 48)
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QLineEdit,
    QPlainTextEdit,
)


def by_menu(text, kind):
    return lambda world: world.menu(text) or shown(kind)


def by_button(page, text, kind):
    return lambda world: press(world.page(page), text) or shown(kind)


def crash_dialog(world):
    dialog = CrashDialog("KeyError", fatal=False)
    dialog.show()
    return dialog


OURS = {
    **{
        name: lambda world, name=name: world.page(name).window()
        for name in ("activity", "attention", "days", "support")
    },
    "resync": by_menu("Resync…", ResyncDialog),
    "quit": by_menu("Quit", dialogs.Notice),
    "stop": by_button("activity", "Stop sending", dialogs.Notice),
    "valid lines": by_button("attention", "Send the valid lines", dialogs.Notice),
    "crash": crash_dialog,
}
SCREENS = {
    **OURS,
    "settings": by_menu("Settings", SettingsDialog),
    "export": by_button("activity", "Export CSV…", QFileDialog),
    "bundle": by_button("support", "Save a support bundle…", QFileDialog),
}


@pytest.fixture
async def uploading(world):
    """A held day, and a request whose uploads the server is sitting on."""
    world.spoil(15)
    await world.start()
    await world.settled(await world.ask(15, 15, "sales"))
    world.server.faults.hold(after=3)
    request_id = await world.ask(10, 1)
    await world.server.faults.wait_held()
    return request_id


@pytest.mark.parametrize("screen", SCREENS)
async def test_an_upload_finishes_behind_any_open_screen(world, uploading, screen):
    window = SCREENS[screen](world) or await appears(SettingsDialog)
    world.server.faults.release()
    assert (await world.settled(uploading)).complete
    assert (await world.settled(await world.ask(11, 11))).complete
    assert window.isVisible()
    assert world.store.differences(world.server.db, world.store.open_days[-11:]) == []


@pytest.mark.parametrize("screen", OURS)
async def test_each_screen_fits_and_each_control_is_named_and_reached_by_tab(
    world, uploading, screen
):
    window = OURS[screen](world)
    await drawn()
    window.resize(1, 1)
    size = window.size().expandedTo(window.minimumSizeHint())
    assert size.width() <= ROOM[0] and size.height() <= ROOM[1]
    controls = {
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled()
        # Not the parts of another control.
        if not isinstance(widget.parent(), CONTROLS)
    }
    for control in controls:
        assert control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())
    window.activateWindow()
    await until(window.isActiveWindow)
    reached = set()
    for _ in range(60):
        QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert controls and controls <= reached


async def test_the_tests_button_reports_each_part_and_can_be_pressed_again(world):
    await world.start()
    page = world.page("support")
    press(page, "Run the tests")
    await says(page, "Everything that is set up works.")
    await says(page, "accepts the key for pc80586")
    (world.exports / "buys").rename(world.exports / "moved")
    press(page, "Run the tests")
    await says(page, "Something is not working.")


async def test_the_support_bundle_is_saved_without_keys(world, tmp_path):
    await world.start()
    page = world.page("support")
    press(page, "Save a support bundle…")
    save_to(tmp_path / "help.zip")
    await says(page, "Saved help.zip")
    with zipfile.ZipFile(tmp_path / "help.zip") as bundle:
        text = b"".join(map(bundle.read, bundle.namelist())).decode()
    assert "pc80586" in text and world.server.api_key not in text
    assert buttons(page)["Save a support bundle…"].isEnabled()


async def test_closing_a_window_ends_the_work_that_it_began(world):
    await world.start()
    page = world.page("support")
    task = tasks.run(page, until(lambda: False))
    page.window().close()
    await until(task.cancelled)


async def test_an_error_in_a_windows_work_is_shown_in_plain_words(world):
    async def fail():
        raise SettingsError("<b>It</b> cannot be done.", "Try this.")

    await world.start()
    await tasks.run(world.page("support"), fail())
    await says(shown(dialogs.Notice), "<b>It</b> cannot be done.\nTry this.")


@pytest.mark.parametrize("page", TABS)
async def test_the_window_cannot_be_shrunk_until_a_page_is_clipped(world, uploading, page):
    window = world.page(page).window()
    window.resize(1, 1)
    await drawn()
    assert window.height() >= window.minimumSizeHint().height()
    assert window.tabs.tabBar().width() >= window.tabs.tabBar().sizeHint().width()
