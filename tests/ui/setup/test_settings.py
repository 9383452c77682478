from datetime import date

import pytest
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QLabel, QLineEdit

from app.core.questions import Change
from app.core.readings import DataType
from app.core.settings import LINE_COLUMNS, AblySettings, CloseSettings, LineSettings, Settings
from app.practice.server import PracticeServer
from app.system.config import load_settings
from app.system.keys import Key, OsKeys
from app.ui.setup.settings import SettingsDialog
from tests.support.clocks import until
from tests.ui.setup.driver import (
    choose,
    click,
    details,
    enter,
    passes,
    press,
    reveal,
    settled,
    type_in,
)

HAND_WRITTEN = """\
# Set up for the front register.
store = "pc80586"
base_url = "{url}"   # the practice server
timezone = "US/Central"
earliest_date = 2025-01-15
replace_existing = true
support_contact = ' Call us '

[sales]
path = 'exports/../sales'  # relative
ignore_codes = ["BAG, LARGE", " padded ", 'say "x"']
date_order = "dmy"
combine_lines = false
no_code = "Skip"
price_is_each = true
check_against = "net sales"

[sales.columns]
catID = ""
discount = "Off"
ticket = "No."
ticket_discount = "Coupon"

[sales.marks.Type]
Void = "SKIP_TICKET"
"*" = "ask"

[buys]
path = 'tables'
query = "SELECT *\\r\\nFROM\u00a0buys  "
files_add_up = true
columns = {{ buyDate = "Day" }}

[daily_close]
odbc = " Driver=None "
query = "SELECT * FROM closes"
known_fields = ["taxCollected"]
add_up = true

[daily_close.columns]
closingDate = "Day"
tips = "Tips"
"""


async def test_a_save_changes_only_what_was_touched(show, server, home):
    text = HAND_WRITTEN.format(url=server.base_url)
    home.config.write_text(text, encoding="utf-8")
    dialog = await show(SettingsDialog)
    for page in (dialog.data, dialog.review, *dialog.sources.values(), dialog.sending):
        dialog.go_to(page)
        if page.testing:
            await settled(page)
    assert not dialog.draft.is_edited
    await press(dialog)
    assert home.config.read_text(encoding="utf-8") == text

    dialog = await show(SettingsDialog, focus=DataType.SALES)
    options = (await details(dialog, DataType.SALES)).options
    reveal(options.more)
    choose(options.choices["date_order"], "mdy")
    await press(dialog)
    assert home.config.read_text(encoding="utf-8") == text.replace('date_order = "dmy"\n', "")


async def test_a_code_is_added_without_splitting_one_that_holds_a_comma(show, configure, home):
    configure(sales={"path": "sales", "ignore_codes": ["BAG, LARGE", 'a"b']})
    dialog = await show(SettingsDialog, focus=DataType.SALES)
    options = (await details(dialog, DataType.SALES)).options
    reveal(options.more)
    enter(options.names, options.names.text() + ",GIFT, ")
    await press(dialog)
    assert load_settings(home.config).sales.ignore_codes == ("BAG, LARGE", 'a"b', "GIFT")


async def test_a_change_made_elsewhere_meanwhile_survives(show, configure, home):
    configure()
    dialog = await show(SettingsDialog)
    await dialog.draft.service.change_settings([Change(("sales", "ignore_codes"), ("BAG",))])
    choose(dialog.store.zone, "America/Denver")
    await press(dialog)
    settings = load_settings(home.config)
    assert (settings.timezone, settings.sales.ignore_codes) == ("America/Denver", ("BAG",))


async def test_every_setting_has_a_control(show, configure):
    configure()
    dialog = await show(SettingsDialog)
    values = {name: value for page in dialog.pages for name, value in page.values().items()}
    assert values.keys() == Settings.model_fields.keys()
    assert values["ably"].keys() == AblySettings.model_fields.keys()
    for kind, page in dialog.sources.items():
        options, location = page.options, dialog.data.locations[kind].values()
        names = {*location, *options.choices, *options.ticks, options.list_name, "columns"}
        if kind is DataType.DAILY_CLOSE:
            assert names == CloseSettings.model_fields.keys()
        else:
            assert options.marks and names | {"marks"} == LineSettings.model_fields.keys()
    assert dialog.sources[DataType.SALES].columns.boxes.keys() == set(LINE_COLUMNS)


async def test_the_monitor_is_tested_stored_and_forgotten(show, configure, server, home):
    configure()
    dialog = await show(SettingsDialog, focus=Key.MONITOR)
    type_in(dialog.monitor.url, "hc-ping")
    await press(dialog)
    assert "ping URL" in dialog.complaint.text()
    type_in(dialog.monitor.url, server.ping_url)
    click(dialog.monitor.test_button)
    await passes(dialog.monitor)
    await press(dialog)
    assert OsKeys(home).get(Key.MONITOR) == server.ping_url
    dialog = await show(SettingsDialog, focus=Key.MONITOR)
    click(dialog.monitor.forget)
    await press(dialog)
    assert OsKeys(home).get(Key.MONITOR) is None


async def test_rare_settings_are_saved_and_apply_at_once(show, configure, home, login_entries):
    configure()
    login_entries.add(home)
    dialog = await show(SettingsDialog, focus=DataType.BUYS)
    service, sending = dialog.draft.service, dialog.sending
    options = (await details(dialog, DataType.BUYS)).options
    reveal(options.more)
    for box in options.ticks.values():
        click(box)
    choose(options.choices["no_code"], "description")
    choose(options.choices["check_against"], "")
    dialog.go_to(dialog.store)
    type_in(dialog.store.contact, "Call the office")
    dialog.go_to(dialog.data)
    choose(dialog.data.locations[DataType.DAILY_CLOSE].way, "")
    dialog.go_to(sending)
    reveal(sending.more)
    click(sending.own_start)
    sending.earliest.setDate(QDate(2025, 1, 15))
    click(sending.at_login)
    click(sending.replace)
    await press(dialog)
    await passes(dialog.forecast)
    await press(dialog)
    settings = service.settings
    assert (settings.support_contact, settings.replace_existing) == ("Call the office", True)
    assert (settings.buys.no_code, settings.buys.check_against) == ("description", "")
    assert settings.buys.price_is_each
    assert (settings.buys.combine_lines, settings.buys.files_add_up) == (False, True)
    assert (settings.daily_close, settings.earliest_date) == (None, date(2025, 1, 15))
    assert not login_entries


async def test_stored_keys_are_never_shown_and_stay_unless_replaced(show, configure, server, home):
    configure()
    dialog = await show(SettingsDialog, focus=Key.API)
    assert dialog.focusWidget() is dialog.store.key
    assert dialog.live.by_key.isChecked()
    click(dialog.store.test_button)
    await passes(dialog.store)
    shown = [part.text() for kind in (QLineEdit, QLabel) for part in dialog.findChildren(kind)]
    assert not [text for text in shown if server.api_key in text or server.ably.key in text]
    assert dialog.store.key.placeholderText().startswith("Stored")
    type_in(dialog.store.key, f" {'n' * 60} ")
    await press(dialog)
    assert OsKeys(home).get(Key.API) == "n" * 60
    assert OsKeys(home).get(Key.ABLY) == server.ably.key


async def test_not_listening_removes_the_ably_key(show, configure, home):
    configure()
    dialog = await show(SettingsDialog, focus=Key.ABLY)
    click(dialog.live.off)
    await press(dialog)
    assert OsKeys(home).get(Key.ABLY) is None


async def test_a_stored_api_key_goes_to_a_new_address_only_when_asked(
    show, configure, server, home
):
    configure()
    async with PracticeServer(api_key=server.api_key) as other:
        dialog = await show(SettingsDialog)
        type_in(dialog.store.server, other.base_url)
        dialog.go_to(dialog.forecast)
        assert "Press Test" in await settled(dialog.forecast)
        await press(dialog)
        assert "Press Test" in dialog.complaint.text()
        assert dialog.page is dialog.store
        dialog.go_to(dialog.live)
        click(dialog.live.by_token)
        type_in(dialog.live.token, f"{other.base_url}/auth")
        click(dialog.live.test_button)
        assert "Press Test" in await settled(dialog.live)
        assert not other.posts
        assert load_settings(home.config).base_url == server.base_url

        click(dialog.live.off)
        dialog.go_to(dialog.store)
        click(dialog.store.test_button)
        await passes(dialog.store)
        await press(dialog)
        await passes(dialog.forecast)
        await press(dialog)
        assert load_settings(home.config).base_url == other.base_url


async def test_a_stored_ably_key_goes_to_a_new_address_only_when_asked(show, configure):
    configure()
    async with PracticeServer() as other:
        dialog = await show(SettingsDialog, focus=Key.ABLY)
        type_in(dialog.live.endpoint, other.ably.endpoint)
        await press(dialog)
        assert "Press Test" in dialog.complaint.text()
        assert not other.ably.connections


async def test_a_new_source_is_not_saved_until_its_catch_up_is_shown(
    show, configure, exports, home
):
    configure(buys=None)
    dialog = await show(SettingsDialog, focus=DataType.BUYS)
    type_in(dialog.data.locations[DataType.BUYS].boxes["path"], exports / "buys")
    await press(dialog)
    await passes(dialog.review)
    await press(dialog)
    await passes(dialog.forecast)
    assert dialog.forecast.days[DataType.BUYS].text().startswith("5 days")
    assert load_settings(home.config).buys is None
    await press(dialog)
    assert load_settings(home.config).buys.path == exports / "buys"


async def test_the_forecast_does_not_take_an_unreadable_source_for_an_empty_one(show, configure):
    configure(buys={"path": "gone"})
    dialog = await show(SettingsDialog)
    dialog.go_to(dialog.forecast)
    assert "cannot be read" in await settled(dialog.forecast)
    assert dialog.forecast.warnings[DataType.BUYS].isVisible()
    assert "Nothing to send" not in dialog.forecast.days[DataType.BUYS].text()


async def test_a_failed_save_is_told_and_can_be_tried_again(show, configure, home):
    configure()
    blocker = home.config.with_suffix(".new")
    blocker.mkdir()
    dialog = await show(SettingsDialog)
    choose(dialog.store.zone, "America/Denver")
    await press(dialog)
    assert "could not be saved" in dialog.complaint.text()
    blocker.rmdir()
    await press(dialog)
    assert load_settings(home.config).timezone == "America/Denver"


@pytest.mark.parametrize("save", [False, True])
async def test_an_upload_finishes_although_the_settings_are_opened(
    show, configure, server, store, save
):
    configure(auto_catchup=False)
    service = (await show(SettingsDialog)).draft.service
    service.start()
    server.faults.hold("sales")
    service.resync(store.open_days[0], store.open_days[-1], list(DataType))
    await server.faults.wait_held()
    dialog = SettingsDialog(service, focus=DataType.SALES)
    dialog.open()
    await passes(dialog.page)
    if save:
        await press(dialog)
    server.faults.release()
    await until(lambda: not store.differences(server.db))
    if not save:
        dialog.reject()
    await service.stop()
