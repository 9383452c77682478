"""Works the wizard's and the settings' real widgets, as a person would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from app.practice.exports import FOLDERS, TIMEZONE
from app.ui.theme import Tone
from tests.support.clocks import until


def click(button):
    assert button.isVisible() and button.isEnabled(), button.text()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def type_in(box, text):
    assert box.isVisible(), box.accessibleName()
    box.setFocus()
    box.selectAll()
    QTest.keyClick(box, Qt.Key.Key_Delete)
    # QTest can type only ASCII, and a scratch folder's name may hold more.
    if str(text).isascii():
        QTest.keyClicks(box, str(text))
    else:
        box.insert(str(text))


def enter(box, text):
    """Type, and leave the box."""
    type_in(box, text)
    box.editingFinished.emit()


def choose(box, value):
    """Pick from a drop-down, by an entry's value."""
    assert box.isVisible(), box.accessibleName()
    index = [box.itemData(n) for n in range(box.count())].index(value)
    box.setCurrentIndex(index)
    box.activated.emit(index)


def pick_folder(location, folder):
    click(location.pick_folder)
    [picker] = [found for found in location.findChildren(QFileDialog) if found.isVisible()]
    picker.fileSelected.emit(folder.as_posix())
    picker.reject()


def reveal(more):
    if more.toggle.accessibleDescription() == "Hidden":
        click(more.toggle)


async def settled(page):
    """Wait for the page's test to end, and give what it said."""
    await until(lambda: page.testing and page.testing.done())
    return page.status.text()


async def press(dialog):
    """Press the main button, and wait until it has done all that it does."""
    click(dialog.primary)
    work = dialog.work
    await until(work.done)


async def go_on(wizard):
    page = wizard.page
    await press(wizard)
    assert wizard.page is not page, (page.status.text(), wizard.complaint.text())


async def passes(page):
    said = await settled(page)
    assert page.status.tone is Tone.GOOD, said


def fill_store(dialog, server):
    """The address goes in first, so that no test can reach the real service."""
    page = dialog.store
    reveal(page.more)
    type_in(page.server, server.base_url)
    type_in(page.store, server.store)
    choose(page.zone, TIMEZONE)
    type_in(page.key, server.api_key)


def fill_live(dialog, server):
    page = dialog.live
    reveal(page.more)
    type_in(page.endpoint, server.ably.endpoint)
    click(page.by_key)
    type_in(page.key, server.ably.key)


def locate(dialog, kind, path):
    dialog.go_to(dialog.data)
    choose(dialog.data.locations[kind].way, "path")
    type_in(dialog.data.locations[kind].boxes["path"], path)


async def details(dialog, kind):
    """The type's own page, once it has been read."""
    dialog.go_to(dialog.sources[kind])
    await settled(dialog.page)
    return dialog.page


async def reach_review(wizard, server, exports):
    fill_store(wizard, server)
    click(wizard.store.test_button)
    await passes(wizard.store)
    await go_on(wizard)
    fill_live(wizard, server)
    click(wizard.live.test_button)
    await passes(wizard.live)
    await go_on(wizard)
    for kind, folder in FOLDERS.items():
        locate(wizard, kind, exports / folder)
    await go_on(wizard)
    await settled(wizard.review)


async def reach_last_page(wizard, server, exports, *, only_uploader=False, catch_up=True):
    await reach_review(wizard, server, exports)
    await go_on(wizard)
    page = wizard.sending
    click(page.only_uploader if only_uploader else page.other_uploads)
    if page.catch_up.isChecked() != catch_up:
        click(page.catch_up)
    if page.at_login.isChecked():
        click(page.at_login)
    await go_on(wizard)
    await passes(wizard.forecast)


async def complete_wizard(wizard, server, exports, **answers):
    """Set up against a PracticeServer, with the folder that `GeneratedStore.write_csv` filled.

    The wizard must be showing its first page. `answers` are `only_uploader` and `catch_up`. Start
    at login is left off. Returns what the last page said of each type.
    """
    await reach_last_page(wizard, server, exports, **answers)
    forecast = {kind: label.text() for kind, label in wizard.forecast.days.items()}
    accepted = []
    wizard.accepted.connect(lambda: accepted.append(True))
    await press(wizard)
    assert accepted, wizard.complaint.text()
    return forecast
