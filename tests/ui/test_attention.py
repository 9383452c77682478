import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.outcomes import State
from app.core.text import day_text
from app.engine.status.attention import Action
from app.system.config import load_settings
from app.system.keys import Key
from app.ui import dialogs
from app.ui.cards import wording
from app.ui.setup.settings import SettingsDialog
from app.ui.setup.wizard import SetupWizard
from tests.support.clocks import until
from tests.ui.setup import driver
from tests.ui.world import answer, appears, buttons, click_day, drawn, press, says, shown, words


async def held(world, *codes, **settings):
    for code in codes:
        world.spoil(2, code)
    await world.start(**settings)
    request_id = await world.ask(2, 2, "sales")
    await world.settled(request_id)
    world.menu("Open POS Catchup")
    page = world.controller.window.attention
    await says(page, "held")
    return page, request_id


def test_every_action_has_a_button():
    assert wording.LABELS.keys() == set(Action)


async def test_sending_the_valid_lines_is_asked_twice_and_stays_visible_as_partial(world):
    page, request_id = await held(world, "BAG")
    press(page, "Send the valid lines")
    QTest.keyClick(shown(dialogs.Notice).focusWidget(), Qt.Key.Key_Return)
    assert not shown(dialogs.Notice)
    assert world.service.views.request(request_id).counts == {State.HELD: 1}
    press(page, "Send the valid lines")
    answer("Send the valid lines")
    await says(page, "partly sent")
    assert world.store.differences(world.server.db, [world.ago(2)], ["sales"]) == []
    assert "Send the valid lines" not in buttons(page)


async def test_a_card_shows_its_rows_and_whom_to_call_and_never_offers_the_file(world):
    page, _ = await held(world, "R&D", support_contact="Call Pat on 555-0100.")
    for text in ("R&D", f"{world.sales_file(2).name}, row 26", "Call Pat on 555-0100."):
        assert text in words(page)
    assert buttons(page).keys() == {"Send the valid lines", "Set aside"}


async def test_a_day_that_is_set_aside_stops_asking_but_is_not_called_up_to_date(world):
    page, request_id = await held(world, "BAG")
    press(page, "Set aside")
    answer("Set aside")
    await says(page, "Nothing needs attention")
    assert world.service.views.request(request_id).counts == {State.CANCELLED: 1}
    await says(page.window(), "1 day not sent")
    assert "1 day not sent" in world.icon.toolTip()


async def test_with_the_internet_down_no_card_names_ably(world):
    await world.start()
    await world.server.ably.stop()
    world.service.check_now()
    page = world.page("attention")
    await says(page, "cannot hear BuyerKiosk's requests")
    assert "Ably" not in words(page.window())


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


async def maybe_missing(world):
    world.store.seed(world.server.db, set(world.store.open_days) - {world.ago(9)})
    await world.start()
    page = world.page("attention")
    press(page.window(), "Check now")
    await says(page, "may be missing")
    await says(page.window(), "Checked at")
    return page


async def test_days_that_may_be_missing_are_sent_after_a_warning(world):
    page = await maybe_missing(world)
    press(page, "Send these days")
    assert "replaces what BuyerKiosk has" in words(shown(dialogs.Notice))
    answer("Send these days")
    await says(page.window(), "Up to date")
    assert world.store.differences(world.server.db) == []


async def test_days_that_may_be_missing_stay_in_view_when_set_aside(world):
    page = await maybe_missing(world)
    press(page, "Set aside")
    await says(page, "Nothing needs attention")
    await says(page.window(), "days not sent")
    cell = await click_day(world.page("days"), world.ago(9))
    assert "May be missing" in cell.text()


async def test_each_day_that_differs_from_its_close_shows_its_own_figures(world):
    for ago in (2, 3):
        file = world.sales_file(ago)
        file.write_text("".join(file.read_text().splitlines(keepends=True)[:5]))
    await world.start()
    await world.settled(await world.ask(3, 2, "sales"))
    page = world.page("attention")
    for ago in (2, 3):
        assert f"{day_text(world.ago(ago))}: The lines come to $" in words(page)
    press(page, "Send anyway")
    answer("Send anyway")
    await until(lambda: len(world.server.db.days("sales")) == 2)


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
