import csv
from contextlib import closing
from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from app.core.outcomes import State
from app.core.text import day_text, money
from app.engine.journal.journal import Journal
from tests.support.clocks import until
from tests.ui.world import answer, buttons, drawn, press, save_to, says, words


def click_row(table, row):
    spot = table.visualRect(table.model().index(row, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def texts(table, row):
    return [table.item(row, column).text() for column in range(table.columnCount())]


async def test_a_request_shows_its_progress_and_then_its_days_and_totals(world):
    await world.start()
    page = world.page("activity")
    assert "No activity yet" in words(page)
    world.server.faults.hold("sales")
    await world.ask(3, 2)
    await says(page, "Sending: 0 of 2 days")
    progress = page.detail.progress
    await until(lambda: (progress.value(), progress.maximum()) == (4, 6))
    assert progress.isVisible()
    world.server.faults.release()
    sold = {
        ago: sum(line.price * line.quantity for line in world.store.sales(world.ago(ago)))
        for ago in (3, 2)
    }
    await says(page, f"Sales {money(sum(sold.values()))} sold")
    assert "Done: 2 days sent" in words(page) and not progress.isVisible()
    first = texts(page.detail.days, 0)
    assert first[:5] == [day_text(world.ago(3)), "Sales", "Sent", "24", money(sold[3])]


async def test_requests_are_listed_newest_first_after_a_restart_and_can_be_searched(world):
    await world.start()
    for ago, name in ((9, "older"), (2, "newer")):
        await world.settled(await world.ask(ago, ago, request_id=name))
    await world.stop()
    world.launch()
    page = world.page("activity")
    assert [request.request_id for request in page.list.rows.values()] == ["newer", "older"]
    assert "BuyerKiosk, today at" in texts(page.list, 0)[0]
    QTest.keyClicks(page.search, str(world.ago(9)))
    await says(page, "older")
    assert page.list.rowCount() == 1
    press(page, "Copy ID")
    assert QApplication.clipboard().text() == "older"
    QTest.keyClicks(page.search, "%")
    await says(page, "Nothing matches")


@pytest.mark.parametrize("form", ["{0:%b} {0.day}", "{0.month}/{0.day}/{0.year}", "{0:%m/%d}"])
async def test_a_day_is_searched_for_as_people_write_it(world, form):
    await world.start()
    for ago, name in ((10, "older"), (3, "newer")):
        await world.settled(await world.ask(ago, ago - 2, "buys", request_id=name))
    page = world.page("activity")
    QTest.keyClicks(page.search, form.format(world.ago(9)))
    await says(page, "older")
    assert page.list.rowCount() == 1


async def test_the_chosen_request_stays_chosen_as_others_arrive(world):
    await world.start()
    for name in ("first", "second"):
        await world.settled(await world.ask(2, 2, "buys", request_id=name))
    page = world.page("activity")
    click_row(page.list, 1)
    await world.settled(await world.ask(3, 3, request_id="third"))
    assert page.detail.request.request_id == "first"
    assert page.list.selectedRanges()[0].topRow() == 2


async def test_a_stopped_request_can_be_tried_again(world):
    await world.start()
    world.service.pause()
    request_id = await world.ask(3, 2)
    page = world.page("activity")
    press(page, "Stop sending")
    answer("Stop sending")
    await says(page, "2 days canceled")
    assert "Done" not in words(page)
    press(page, "Try again")
    assert (await world.settled(request_id)).counts == {State.SENT: 6}
    assert not {"Try again", "Stop sending"} & buttons(page).keys()


async def test_a_held_day_never_reads_as_done_and_gives_its_reason(world):
    world.spoil(2)
    await world.start()
    await world.settled(await world.ask(2, 2))
    page = world.page("activity")
    assert "1 day held" in words(page) and "Done" not in words(page)
    click_row(page.detail.days, 0)
    assert page.detail.notes.isVisible()
    assert f"{world.sales_file(2).name}, row 26" in page.detail.notes.toPlainText()


async def test_a_refused_request_is_listed_with_its_reason(world):
    await world.start()
    page = world.page("activity")
    await world.server.publish({"requestId": "stray", "category": "pc00"})
    await says(page, "The message is for another store.")
    assert not {"Try again", "Stop sending", "Export CSV…"} & buttons(page).keys()


async def test_outside_text_stays_text_on_screen_and_in_the_export(world, tmp_path):
    name = "=1+1<h1>big</h1>/../" + "W" * 170
    await world.start()
    window = world.page("activity").window()
    await world.settled(await world.ask(3, 2, request_id=name))
    await says(window, "=1+1<h1>big</h1>")
    await drawn()
    assert window.minimumSizeHint().width() <= 1040
    assert {label.textFormat() for label in window.findChildren(QLabel)} == {Qt.PlainText}
    press(window, "Export CSV…")
    save_to(tmp_path / "out.csv")
    await until(lambda: "Saved" in buttons(window))
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows[1:]] == [f"'{name}"] * 6


async def test_a_long_log_and_a_ten_year_request_hold_only_the_rows_in_view(world):
    await world.start()
    settings = world.service.settings
    path = world.service.home.journal(settings.store, settings.base_url)
    with closing(Journal(path, world.service.clock)) as journal:
        reason = "The message is for another store."
        journal.together(lambda: [journal.requests.refuse(f"old_{n}", reason) for n in range(9999)])
    first = world.ago(1) - timedelta(3652)
    world.service.resync(first, world.ago(1), world.kinds)
    world.service.pause()
    page = world.page("activity")
    days = page.detail.days
    assert (page.list.rowCount(), days.rowCount()) == (10_000, 3653 * 3)
    await drawn()
    for table in (days, page.list):
        table.setFocus()
        QTest.keyClick(table, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
        assert table.rowCount() - 1 in table.rows and len(table.rows) < 30
        assert table.item(0, 0) is None
        if table is days:
            last = texts(days, days.rowCount() - 1)
            assert last[:2] == [day_text(world.ago(1)), "Daily close"]
    assert page.detail.request.request_id == "old_0"


async def test_a_page_out_of_view_is_not_refreshed(world):
    await world.start()
    window = world.page("support").window()
    await world.settled(await world.ask(2, 2))
    assert window.activity.list.rowCount() == 0
    assert world.page("activity").list.rowCount() == 1
