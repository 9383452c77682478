from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.day_status import Presence
from app.core.text import day_text, money
from app.ui.resync import ResyncDialog
from tests.support.clocks import until
from tests.ui.world import answer, click_day, press, says, shown, words


def sold(world, ago):
    return money(sum(line.price * line.quantity for line in world.store.sales(world.ago(ago))))


async def test_each_day_says_where_it_stands(world):
    world.spoil(2)
    await world.start()
    await world.settled(await world.ask(4, 2, "sales"))
    await world.settled(await world.ask(25, 25))
    world.service.pause()
    await world.ask(4, 4, "buys")
    page = world.page("days")
    expected = {
        2: Presence.MISSING,
        3: Presence.SENT,
        4: Presence.ON_ITS_WAY,
        6: Presence.UNKNOWN,
        25: Presence.NO_DATA,
    }
    for ago, presence in expected.items():
        cell = await click_day(page, world.ago(ago))
        assert cell.text().startswith(f"{day_text(world.ago(ago))}. {presence.value}")
        assert presence.value in words(page.detail)


async def test_a_day_that_this_pc_never_sent_shows_the_stores_own_amounts(world):
    await world.start()
    page = world.page("days")
    await click_day(page, world.ago(5))
    await says(page.detail, f"{sold(world, 5)} sold\nNot known")
    assert not world.server.posts


async def test_a_month_with_trouble_is_marked_and_opens_on_that_day(world):
    world.spoil(19)
    await world.start()
    await world.settled(await world.ask(19, 19))
    page = world.page("days")
    texts = [page.months.item(row).text() for row in range(page.months.count())]
    [marked] = [text for text in texts if "●" in text]
    assert marked == f"{world.ago(19):%b %Y}  ● 1"
    page.months.setCurrentRow(5)
    page.months.setCurrentRow(texts.index(marked))
    assert page.day == world.ago(19) and "row 26" in words(page.detail)
    press(page, "What to do")
    assert page.window().attention.isVisible()


async def test_setting_a_partial_day_aside_keeps_what_was_sent_in_view(world):
    world.spoil(2)
    await world.start()
    await world.settled(
        world.service.resync(world.ago(2), world.ago(2), world.kinds, send_valid=True)
    )
    press(world.page("attention"), "Set aside")
    answer("Set aside")
    page = world.page("days")
    await click_day(page, world.ago(2))
    assert f"{sold(world, 2)} sold\nPartly sent" in words(page.detail)
    assert "(set aside)" in words(page.detail)
    assert world.page("activity").detail.days.item(0, 4).text() == sold(world, 2)


async def test_a_day_is_reached_by_keys_and_resent(world):
    await world.start()
    page = world.page("days")
    day = (world.today.replace(day=1) - timedelta(1)).replace(day=20)
    await click_day(page, day)
    QTest.keyClick(page.grid, Qt.Key.Key_Up)
    press(page, "Resend…")
    assert shown(ResyncDialog).span == (day - timedelta(7), day - timedelta(7))


async def test_every_month_of_three_years_is_listed_and_only_one_is_loaded(world):
    first = world.ago(1100)
    (world.exports / "buys" / "old.csv").write_text(f"date,code,quantity,cost\n{first},A,1,2.00\n")
    await world.start()
    request_id = world.service.resync(first, first, [world.kinds[1]])
    await until(lambda: world.service.views.request(request_id).complete)
    page = world.page("days")
    page.months.setCurrentRow(page.months.count() - 1)
    await until(lambda: page.grid.days[first].presence is Presence.SENT)
    assert len(page.grid.days) <= 31
