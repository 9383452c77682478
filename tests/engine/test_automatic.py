import pytest

from app.core.errors import Cause
from app.engine import facts
from app.engine.attention import Action
from app.system.keys import Key
from tests.support.shop import BUYS, CLOSE, SALES, TODAY, ago, span

TYPES = (SALES, BUYS, CLOSE)


@pytest.fixture
def shop(shop):
    shop.configure(auto_catchup=True)
    return shop


async def checked(shop, day=TODAY):
    """Waits for the day's check, and for what it sends."""
    db = shop.service._journal.db
    await shop.until(lambda: any(check.day == day for check in facts.CHECKS.get(db)), step=1)
    await shop.until(lambda: not shop.service.overview().unfinished, step=0.1)


async def test_one_start_fills_the_last_ten_days_and_offers_a_span_for_an_older_hole(shop):
    shop.stock(days=120, repeats=True)
    hole = span(42, 40)
    shop.store.seed(shop.server.db, [day for day in span(120, 11) if day not in hole])
    shop.server.job.run(TODAY)
    await shop.start()
    await checked(shop)
    assert all(shop.uploads(kind) == dict.fromkeys(span(10, 2), 1) for kind in TYPES)
    assert shop.differences(span(10, 2)) == []
    [gap] = shop.attention()
    assert (gap.problem.cause, gap.types) == (Cause.SUSPECTED_GAP, TYPES)
    assert set(hole) <= set(gap.days)
    await shop.resync(gap.days[0], gap.days[-1], gap.types)
    assert (shop.differences(span(120, 2)), shop.attention()) == ([], [])


async def test_a_second_start_sends_nothing_again(shop):
    await shop.start()
    await checked(shop)
    assert shop.differences(span(20, 2)) == []
    await shop.stop()
    shop.server.posts.clear()
    await shop.start()
    await shop.until(lambda: len(shop.server.posts) >= 3, step=1)
    await shop.ask(ago(1), types=[SALES])
    assert [post.days for post in shop.server.posts if post.committed] == [(ago(1),)]


async def test_it_needs_no_ably_key(shop):
    shop.keys.set(Key.ABLY, None)
    await shop.start()
    await checked(shop)
    overview = shop.service.overview()
    assert (overview.link_text, overview.health) == ("Live requests are off", "up_to_date")
    assert shop.differences(span(20, 2)) == []


async def test_after_a_night_asleep_it_checks_again(shop):
    await shop.start()
    await checked(shop)
    shop.clock.advance(20 * 3600)
    await checked(shop, ago(-1))
    assert shop.differences() == []


async def test_sales_that_another_program_kept_sending_are_not_overwritten(shop):
    shop.store.seed(shop.server.db, types=[SALES, BUYS])
    shop.store.seed(shop.server.db, span(20, 8), [CLOSE])
    await shop.start()
    await checked(shop)
    assert [sorted(shop.uploads(kind)) for kind in TYPES] == [[], [], span(7, 2)]


async def test_sales_that_could_not_be_read_at_the_check_go_when_they_can(shop):
    shop.store.seed(shop.server.db, span(20, 8))
    (shop.exports / "sales").rename(shop.exports / "away")
    await shop.start()
    await checked(shop)
    (shop.exports / "away").rename(shop.exports / "sales")
    await shop.until(lambda: not shop.differences(span(20, 2)))
    assert sorted(shop.uploads(SALES)) == span(7, 2)


async def test_a_corrected_export_of_the_last_two_weeks_goes_again(shop):
    await shop.start()
    await checked(shop)
    for day in (ago(5), ago(18)):
        first, *rest = shop.rows(SALES, day)
        shop.rewrite(SALES, day, [first | {"price": "123.45"}, *rest])
    shop.clock.advance(24 * 3600)
    await checked(shop, ago(-1))
    assert [day for day, times in shop.uploads(SALES).items() if times > 1] == [ago(5)]


async def test_a_dismissed_suspicion_stays_dismissed(shop):
    shop.store.seed(shop.server.db, [day for day in span(20, 1) if day != ago(9)])
    await shop.start()
    await checked(shop)
    shop.service.act(*shop.attention(), Action.DISMISS)
    shop.clock.advance(24 * 3600)
    await checked(shop, ago(-1))
    assert (shop.attention(), shop.uploads(CLOSE)) == ([], {})


async def test_send_every_day_sends_each_day_as_it_ends(shop):
    shop.stock(last_day=TODAY)
    shop.configure(send_every_day=True)
    await shop.start()
    await shop.until(lambda: not shop.differences([ago(1)]), step=1)
    assert shop.server.db.days(SALES) == [ago(1)]
    shop.clock.advance(12 * 3600)
    await shop.until(lambda: not shop.differences([TODAY]), step=1)


async def test_exports_that_stopped_need_attention(shop):
    for day in span(8, 1):
        shop.file(SALES, day).unlink()
    await shop.start()
    await checked(shop)
    assert "no sales since Mar 11, 2026" in shop.attention(Cause.EXPORTS_STOPPED)[0].problem.title
    assert shop.service.overview().health == "needs_attention"
