import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from app.core.outcomes import State
from app.engine.status.attention import Action
from app.system.config import load_settings
from app.system.keys import Key
from app.ui import attention, dialogs, tasks
from app.ui.setup.settings import SettingsDialog
from app.ui.setup.wizard import SetupWizard
from tests.support.clocks import until
from tests.ui.setup import driver
from tests.ui.world import answer, appears, buttons, drawn, press, says, shown, words


@pytest.fixture
def opened(qapp):
    """The files that the app asks the system to open."""

    class Desktop(QObject):
        @Slot(QUrl)
        def open(self, url):
            urls.append(url)

    urls, desktop = [], Desktop()
    QDesktopServices.setUrlHandler("file", desktop, "open")
    yield urls
    QDesktopServices.unsetUrlHandler("file")


async def held(world, *codes):
    for code in codes:
        world.spoil(2, code)
    await world.start()
    request_id = await world.ask(2, 2, "sales")
    await world.settled(request_id)
    world.menu("Open POS Catchup")
    page = world.controller.window.attention
    await says(page, "held")
    return page, request_id


def test_every_action_has_a_button():
    assert attention.LABELS.keys() == set(Action)


async def test_sending_the_valid_lines_is_asked_twice_and_stays_visible_as_partial(world):
    page, request_id = await held(world, "BAG")
    press(page, "Send the valid lines")
    answer("Go back")
    assert world.service.views.request(request_id).counts == {State.HELD: 1}
    press(page, "Send the valid lines")
    answer("Send the valid lines")
    await says(page, "partly sent")
    assert world.store.differences(world.server.db, [world.ago(2)], ["sales"]) == []
    assert "Send the valid lines" not in buttons(page)


async def test_one_of_several_codes_can_be_ignored(world):
    page, _ = await held(world, "BAG", "R&D")
    press(page, "Always ignore a code…")
    menu = shown(QMenu)
    assert [action.text() for action in menu.actions()] == ["BAG", "R&&D"]
    menu.actions()[1].trigger()
    menu.close()
    answer("Always ignore")
    await until(lambda: "Always ignore BAG" in buttons(page))
    assert world.service.settings.sales.ignore_codes == ("R&D",)


async def test_a_line_with_no_code_offers_none_to_ignore_and_can_be_left_unsent(world):
    page, request_id = await held(world, "")
    assert not any("ignore" in text for text in buttons(page))
    press(page, "Don't send")
    answer("Don't send")
    await says(page, "Nothing needs attention")
    assert world.service.views.request(request_id).counts == {State.CANCELLED: 1}


async def test_open_the_file_opens_the_export_with_the_bad_line(world, opened):
    page, _ = await held(world, "BAG")
    press(page, "Open the file")
    await until(lambda: opened)
    assert opened == [QUrl.fromLocalFile(world.sales_file(2))]


async def test_a_file_that_might_run_is_shown_in_its_folder_and_a_missing_one_is_said(
    world, opened, tmp_path
):
    page, _ = await held(world, "BAG")
    (tmp_path / "sales.bat").touch()
    tasks.open_path(page, tmp_path / "sales.bat")
    await until(lambda: opened)
    assert opened == [QUrl.fromLocalFile(tmp_path)]
    tasks.open_path(page, tmp_path / "gone.csv")
    await says(await until(lambda: shown(dialogs.Notice)), "gone.csv")


async def test_a_refused_key_is_mended_from_its_card(world):
    world.configure(auto_catchup=False)
    world.keys.set(Key.API, "x" * 60)
    world.launch()
    await world.listening()
    request_id = await world.ask(3, 2)
    page = world.page("attention")
    await until(lambda: "Enter a new API key" in buttons(page))
    press(page, "Enter a new API key")
    dialog = await appears(SettingsDialog)
    driver.type_in(dialog.store.key, world.server.api_key)
    await driver.press(dialog)
    await until(lambda: world.service.views.request(request_id).complete)
    await says(page, "Nothing needs attention")
    assert len(world.icon.messages) == 1


@pytest.mark.parametrize(("has_sent", "kind"), [(False, SetupWizard), (True, SettingsDialog)])
async def test_a_missing_key_is_said_plainly_and_a_first_one_goes_through_the_wizard(
    world, has_sent, kind
):
    await world.start()
    if has_sent:
        await world.settled(await world.ask(1, 1))
    await world.stop()
    world.keys.set(Key.API, None)
    world.launch()
    page = world.page("attention")
    await says(page, "No API key is stored")
    press(page, "Enter a new API key")
    dialog = await appears(kind)
    assert dialog.page is dialog.store and dialog.store.store.text() == world.server.store


async def test_a_suspected_gap_can_be_dismissed(world):
    world.store.seed(world.server.db, set(world.store.open_days) - {world.ago(9)})
    await world.start()
    world.menu("Check now")
    page = world.page("attention")
    await says(page, "Some days may be missing")
    press(page, "Dismiss")
    await says(page, "Nothing needs attention")


async def test_a_damaged_journal_is_set_aside_and_said(world):
    world.configure(auto_catchup=False)
    world.home.journal(world.server.store, world.server.base_url).write_bytes(b"damaged" * 999)
    world.launch()
    page = world.page("attention")
    await says(page, "journal was damaged")
    press(page, "Dismiss")
    await says(page, "Nothing needs attention")


async def test_settings_that_cannot_be_read_are_said_and_lead_to_settings(world):
    world.configure()
    world.home.config.write_text("store = ")
    world.launch()
    world.menu("Open POS Catchup")
    window = world.controller.window
    await says(window, "config.toml cannot be read")
    assert not buttons(window)["Resync…"].isEnabled()
    press(window, "Open Settings")
    assert await appears(SettingsDialog)


@pytest.mark.parametrize("mistake", ["store = \n{}", "stoer = 1\n{}", None])
async def test_a_file_spoiled_while_running_is_cured_by_saving_the_settings_in_force(
    world, mistake
):
    await world.start()
    config, before = world.home.config, world.service.settings
    if mistake:
        config.write_text(mistake.format(config.read_text("utf-8")), "utf-8")
    else:
        config.unlink()
    world.service.check_now()
    page = world.page("attention")
    press(page, "Open Settings")
    dialog = await appears(SettingsDialog)
    assert ("still in use" in words(dialog)) == bool(mistake)
    await driver.press(dialog)
    await says(page, "Nothing needs attention")
    assert load_settings(config).model_dump() == before.model_dump()
    assert config.with_suffix(".unreadable.toml").exists() == bool(mistake)


async def test_a_card_leads_settings_that_are_already_open_to_its_key(world):
    await world.start()
    world.menu("Settings")
    world.menu("Settings")
    dialog = await appears(SettingsDialog)
    world.controller.open_settings(Key.ABLY)
    await drawn()
    assert shown(SettingsDialog) is dialog and dialog.page is dialog.live
