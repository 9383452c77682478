from datetime import timedelta

import keyring
import keyring.backends.fail
import pytest

from app.core.errors import Cause
from app.core.readings import DataType
from app.core.text import day_text, money
from app.practice.server import PracticeServer
from app.system.config import load_settings
from app.system.keys import Key, OsKeys
from app.ui import tasks
from app.ui.setup.wizard import SetupWizard
from app.ui.theme import Tone
from tests.support.clocks import until
from tests.ui.setup.driver import (
    choose,
    click,
    complete_wizard,
    fill_live,
    fill_store,
    go_on,
    passes,
    press,
    reach_last_page,
    settled,
    type_in,
)


async def test_what_the_wizard_foretells_is_what_the_first_catch_up_sends(
    show, server, store, exports, home
):
    store.seed(server.db, store.open_days[2:])
    wizard = await show(SetupWizard)
    service = wizard.draft.service
    service.start()
    forecast = await complete_wizard(wizard, server, exports)
    assert all(said.startswith("2 days, ") for said in forecast.values())
    assert OsKeys(home).get(Key.API) == server.api_key
    assert OsKeys(home).get(Key.ABLY) == server.ably.key
    assert server.api_key not in home.config.read_text()
    await server.ably.wait_attached(server.store)
    service.check_now()
    await until(lambda: not store.differences(server.db))
    sent = {day for post in server.posts if post.committed for day in post.days}
    assert sent == set(store.open_days[:2])
    await service.stop()


async def test_nothing_is_saved_or_sent_before_finish(
    show, server, store, exports, home, memory_keyring, login_entries
):
    wizard = await show(SetupWizard)
    await reach_last_page(wizard, server, exports)
    lines = [line for day in store.open_days for line in store.sales(day)]
    value = money(sum(line.quantity * line.price for line in lines))
    assert f"value {value}" in wizard.forecast.totals[DataType.SALES].text()
    click(wizard.cancel)
    assert {post.kind for post in server.posts} == {"oldestDate"}
    assert not any(home.folder.iterdir())
    assert not memory_keyring.secrets
    assert not login_entries


async def test_typing_contacts_nothing(show, server):
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    assert not wizard.store.testing
    await go_on(wizard)
    fill_live(wizard, server)
    assert not wizard.live.testing
    assert len(server.posts) == 1
    assert not server.ably.connections


async def test_a_wrong_api_key_stops_next_once(show, server):
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    type_in(wizard.store.key, "x" * 60)
    await press(wizard)
    assert "does not accept the API key" in await settled(wizard.store)
    assert wizard.primary.text() == "Continue anyway"
    type_in(wizard.store.key, "y" * 60)
    assert wizard.primary.text() == "Next"
    await press(wizard)
    assert wizard.page is wizard.store
    await go_on(wizard)


@pytest.mark.parametrize(
    ("box", "typed", "said"),
    [
        ("store", "", "Enter the store's ID"),
        ("key", "short", "60 letters and digits"),
        ("server", "127.0.0.1", "The server address must be an address that starts with https://"),
    ],
)
async def test_a_malformed_entry_is_named_and_cannot_be_passed(show, server, box, typed, said):
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    type_in(getattr(wizard.store, box), typed)
    await press(wizard)
    await press(wizard)
    assert said in wizard.complaint.text()
    assert wizard.page is wizard.store
    assert not server.posts


async def test_a_server_that_hangs_can_be_passed(show, server, monkeypatch):
    monkeypatch.setattr("app.ui.setup.wizard.PATIENCE", 0)
    server.faults.always("hang")
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    await press(wizard)
    assert wizard.store.status.tone is Tone.BUSY
    await go_on(wizard)
    click(wizard.cancel)
    await tasks.cancel_all()


async def test_ably_is_tested_with_a_key_or_a_token_address(show, server):
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    await go_on(wizard)
    page = wizard.live
    fill_live(wizard, server)
    type_in(page.key, "practice.listen:wrong")
    click(page.test_button)
    assert "key" in await settled(page)
    assert page.status.tone is Tone.BAD
    click(page.by_token)
    type_in(page.token, server.ably.auth_url)
    click(page.test_button)
    await passes(page)
    assert server.ably.tokens_issued
    assert Key.ABLY not in wizard.draft.secrets()


async def test_the_only_uploader_is_told_that_each_day_will_go(show, server, exports, store, home):
    wizard = await show(SetupWizard)
    await reach_last_page(wizard, server, exports, only_uploader=True, catch_up=False)
    assert day_text(store.open_days[-1] + timedelta(days=2)) in wizard.forecast.after.text()
    assert "no past days" in wizard.forecast.status.text()
    await press(wizard)
    settings = load_settings(home.config)
    assert settings.send_every_day
    assert not settings.auto_catchup


async def test_start_at_login_is_offered_and_set_on_finish(
    show, server, exports, home, login_entries
):
    wizard = await show(SetupWizard)
    assert wizard.sending.at_login.isChecked()
    await reach_last_page(wizard, server, exports)
    click(wizard.back)
    click(wizard.sending.at_login)
    await go_on(wizard)
    await passes(wizard.forecast)
    await press(wizard)
    assert login_entries == {home}


async def test_the_demo_does_not_offer_start_at_login(show):
    page = (await show(SetupWizard, demo=True)).sending
    assert not page.at_login.isChecked()
    assert not page.at_login.isVisibleTo(page)


async def test_an_installers_file_needs_only_its_keys_and_the_one_answer(
    show, server, configure, home
):
    before = configure(keys=False, buys=None).read_text()
    wizard = await show(SetupWizard)
    assert wizard.store.server.text() == server.base_url
    type_in(wizard.store.key, server.api_key)
    await go_on(wizard)
    type_in(wizard.live.key, server.ably.key)
    await go_on(wizard)
    await go_on(wizard)
    await passes(wizard.review)
    await go_on(wizard)
    await press(wizard)
    assert "whether another program" in wizard.complaint.text()
    click(wizard.sending.other_uploads)
    await go_on(wizard)
    await passes(wizard.forecast)
    assert wizard.forecast.days[DataType.BUYS].text() == "Not set up."
    await press(wizard)
    assert home.config.read_text() == before
    assert OsKeys(home).get(Key.API) == server.api_key


@pytest.mark.parametrize(
    "fault",
    [
        'x = "C:\\POS"',
        "color = 1",
        "[daily_close.columns]\ndate = []",
        "known_fields = 3",
        "sqlite = 'pos.db'",
        "'unclosed",
    ],
)
async def test_a_broken_file_is_explained_kept_and_replaced(
    show, server, configure, exports, home, fault
):
    broken = f"{configure(keys=False).read_text()}{fault}"
    home.config.write_text(broken)
    wizard = await show(SetupWizard)
    assert wizard.draft.broken
    assert wizard.store.store.text() == server.store
    assert wizard.store.server.text() == server.base_url
    assert wizard.data.locations[DataType.SALES].boxes["path"].text() == str(exports / "sales")
    await complete_wizard(wizard, server, exports)
    assert len(load_settings(home.config).sources) == 3
    assert (home.folder / "config.unreadable.toml").read_text() == broken


@pytest.mark.parametrize(
    "content", [b"\x00\xff\x81" * 9, b"sales = 3\nably = []", b'auto_catchup = "no"\nstore = 7']
)
async def test_the_wizard_opens_on_any_file(show, home, content):
    home.config.write_bytes(content + b"\nunknown = 1")
    wizard = await show(SetupWizard)
    assert wizard.draft.broken
    assert wizard.sending.catch_up.isChecked() == (b"auto_catchup" not in content)


async def test_with_no_keyring_the_wizard_says_so_and_saves_nothing(show, server, exports, home):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    wizard = await show(SetupWizard)
    assert "keyring is missing or locked" in wizard.store.status.text()
    await reach_last_page(wizard, server, exports)
    await press(wizard)
    assert "keyring is missing or locked" in wizard.complaint.text()
    assert wizard.primary.isEnabled()
    click(wizard.cancel)
    assert not any(home.folder.iterdir())


async def test_next_needs_each_location_and_leads_to_the_review(show, server, exports):
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    await go_on(wizard)
    click(wizard.live.off)
    await go_on(wizard)
    await press(wizard)
    assert "Sales: choose a file or folder" in wizard.complaint.text()
    sales, *others = wizard.data.locations.values()
    type_in(sales.boxes["path"], exports / "sales")
    for location in others:
        choose(location.way, "")
    await go_on(wizard)
    await passes(wizard.review)
    card = wizard.review.cards[DataType.SALES]
    assert "There is no close" in card.agreement.text()
    click(card.details)
    await passes(wizard.page)
    assert wizard.page.rows.isVisible()
    await go_on(wizard)
    assert wizard.page is wizard.review


async def test_ably_is_named_only_if_buyerkiosk_can_be_reached(show, server):
    async with PracticeServer() as gone:
        dead_server, dead_ably = gone.base_url, gone.ably.endpoint
    wizard = await show(SetupWizard)
    fill_store(wizard, server)
    await go_on(wizard)
    fill_live(wizard, server)
    type_in(wizard.live.endpoint, dead_ably)
    click(wizard.live.test_button)
    assert "Ably" in await settled(wizard.live)
    click(wizard.back)
    type_in(wizard.store.server, dead_server)
    wizard.go_to(wizard.live)
    click(wizard.live.test_button)
    said = await settled(wizard.live)
    assert "cannot reach the internet" in said and "Ably" not in said


@pytest.mark.parametrize("answer", ["later", "send", "set_aside"])
async def test_the_last_page_settles_the_days_that_may_be_missing(
    show, server, store, exports, answer
):
    hole = store.open_days[2]
    store.seed(server.db, set(store.open_days) - {hole})
    wizard = await show(SetupWizard)
    service = wizard.draft.service
    service.start()
    await reach_last_page(wizard, server, exports)
    unproved = wizard.forecast.unproved
    assert unproved.listed.isVisible() and unproved.later.isChecked()
    click(getattr(unproved, answer))
    await press(wizard)
    service.check_now()
    await until(lambda: service.last_check() and not service.views.unfinished())
    assert (not store.differences(server.db)) == (answer == "send")
    causes = [item.problem.cause for item in service.overview().attention]
    assert (Cause.SUSPECTED_GAP in causes) == (answer == "later")
    await service.stop()


async def test_finish_warns_once_when_the_forecast_is_unknown(show, server, exports, home):
    wizard = await show(SetupWizard)
    await reach_last_page(wizard, server, exports)
    server.faults.always(500)
    click(wizard.forecast.again)
    assert "up to a year back" in await settled(wizard.forecast)
    await press(wizard)
    assert wizard.primary.text() == "Finish anyway"
    assert not home.config.exists()
    await press(wizard)
    assert home.config.exists()
