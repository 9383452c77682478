from app.ui.resync import ResyncDialog
from app.ui.setup.wizard import SetupWizard
from tests.support.clocks import until
from tests.ui.setup.driver import complete_wizard
from tests.ui.world import answer, appears, press, says, shown, words


async def test_a_store_goes_from_first_run_to_a_server_that_has_every_day(world):
    store, server = world.store, world.server
    hole = [world.ago(12), world.ago(11)]
    asked = [world.ago(5), world.ago(4)]
    store.seed(server.db, set(store.open_days) - set(hole))
    server.db.mark_open(store.open_days)

    world.launch()
    assert "Not set up" in world.icon.toolTip()
    world.controller.open_window()
    await complete_wizard(await appears(SetupWizard), server, world.exports)
    window = world.controller.window
    await says(window, "Listening for BuyerKiosk's requests")

    # BuyerKiosk asks over Ably.
    request_id = await world.ask(5, 4)
    await says(world.page("activity"), "Done: 2 days sent")
    assert request_id in words(window.activity)
    assert store.differences(server.db, asked) == []

    # The server counts fewer closes than this PC has.
    press(window, "Check now")
    await until(lambda: "Needs attention" in world.icon.toolTip())
    attention = world.page("attention")
    await says(attention, "may be missing")
    press(attention, "Send these days")
    answer("Send these days")
    await says(window, "Up to date")
    assert store.differences(server.db) == []

    # A bad line holds a day, until the export is right again.
    whole = world.sales_file(3).read_bytes()
    world.spoil(3)
    held = await world.ask(3, 3, "sales")
    await until(lambda: "Needs attention" in world.icon.toolTip())
    await says(world.page("attention"), ": held")
    world.sales_file(3).write_bytes(whole)
    press(window, "Check now")
    await says(attention, "Nothing needs attention")
    await until(lambda: world.service.views.request(held).complete)

    # "Resend last week": the icon, Resync, and Send.
    window.close()
    before = len(server.posts)
    world.menu("Resync…")
    press(shown(ResyncDialog), "Send")
    await says(world.controller.window, "Done: 7 days sent")
    assert len(server.posts) > before
    assert store.differences(server.db) == []
    assert [title for title, _ in world.icon.messages] == [
        "POS Catchup needs attention",
        "POS Catchup needs attention",
        "Resync finished",
    ]
