import time
from types import SimpleNamespace

import pytest

from app.core.errors import Cause
from app.engine.status.attention import Action
from app.system.keys import Key
from tests.support.shop import BUYS, CLOSE, SALES, TODAY, ago, span

TYPES = (SALES, BUYS, CLOSE)
ASKED = {SALES: span(10, 2), BUYS: span(10, 2)}


async def test_one_start_fills_the_last_closes_and_one_answer_fills_the_rest(shop):
    shop.stock(days=60, repeats=True)
    hole = span(42, 40)
    shop.store.seed(shop.server.db, [day for day in span(60, 11) if day not in hole])
    await shop.start()
    await shop.checked()
    assert [sorted(shop.uploads(kind)) for kind in TYPES] == [[], [], span(10, 1)]
    [gap] = shop.attention()
    assert all({*hole, *span(10, 1)} <= {*gap.days_by_type[kind]} for kind in (SALES, BUYS))
    shop.service.act(gap, Action.SEND_UNPROVED)
    await shop.until(lambda: not shop.service.overview().unfinished, step=0.1)
    assert (shop.differences(), shop.attention()) == ([], [])


async def test_a_second_start_sends_nothing_again(shop):
    await shop.start()
    await shop.checked()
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
    await shop.checked()
    overview = shop.service.overview()
    assert (overview.link_text, overview.health) == ("Live requests are off", "up_to_date")
    assert shop.differences(span(20, 2)) == []


async def test_after_a_night_asleep_it_checks_again(shop):
    await shop.start()
    await shop.checked()
    shop.clock.advance(20 * 3600)
    await shop.checked(ago(-1))
    assert shop.differences() == []


async def test_sales_that_another_program_kept_sending_are_not_overwritten(shop):
    shop.store.seed(shop.server.db, types=[SALES, BUYS])
    shop.store.seed(shop.server.db, span(20, 8), [CLOSE])
    await shop.start()
    await shop.checked()
    assert [sorted(shop.uploads(kind)) for kind in TYPES] == [[], [], span(7, 1)]
    assert shop.attention() == []


async def test_sales_that_could_not_be_read_at_the_check_go_when_they_can(shop):
    shop.store.seed(shop.server.db, span(8, 1))
    (shop.exports / "sales").rename(shop.exports / "away")
    await shop.start()
    await shop.checked()
    (shop.exports / "away").rename(shop.exports / "sales")
    await shop.until(lambda: not shop.differences(span(20, 2)))
    assert sorted(shop.uploads(SALES)) == span(20, 9)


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
    await shop.checked()
    assert "no sales since Mar 11, 2026" in shop.attention(Cause.EXPORTS_STOPPED)[0].problem.title
    assert shop.service.overview().health == "needs_attention"


async def test_send_every_day_does_not_hide_the_days_missed_before(shop):
    shop.store.seed(shop.server.db, span(20, 11))
    shop.configure(auto_catchup=True, send_every_day=True)
    await shop.start()
    await shop.checked()
    assert shop.uploads(CLOSE) == dict.fromkeys(span(10, 1), 1)
    assert [item.days_by_type for item in shop.attention()] == [ASKED]


async def test_a_trial_resync_of_yesterday_does_not_hide_the_days_missed_before(shop):
    shop.store.seed(shop.server.db, span(20, 11))
    shop.configure(auto_catchup=False)
    await shop.start()
    await shop.resync(ago(1))
    await shop.stop()
    shop.configure(auto_catchup=True)
    await shop.start()
    await shop.checked()
    assert sorted(shop.uploads(CLOSE)) == span(10, 1)
    assert [item.days_by_type for item in shop.attention()] == [ASKED]


async def test_a_quiet_night_does_not_overwrite_another_programs_sales(shop):
    shop.stock(days=60)
    shop.store.seed(shop.server.db, types=[SALES, BUYS])
    shop.store.seed(shop.server.db, span(60, 30), [CLOSE])
    for day in span(60, 41):
        shop.file(SALES, day).unlink()
    shop.configure(auto_catchup=True, daily_close=None)
    shop.clock.advance(10 * 3600)
    await shop.start()
    await shop.checked()
    shop.clock.advance(3 * 3600)
    await shop.checked(ago(-1))
    assert shop.uploads(SALES) == {}


async def test_an_old_hole_does_not_hide_another_programs_recent_sales(shop):
    shop.stock(days=60)
    there = span(60, 46) + span(37, 1)
    shop.store.seed(shop.server.db, there, [SALES, BUYS])
    shop.store.seed(shop.server.db, there[:-7], [CLOSE])
    await shop.start()
    await shop.checked()
    assert (shop.uploads(SALES), sorted(shop.uploads(CLOSE))) == ({}, span(7, 1))


@pytest.mark.parametrize(
    ("kind", "there"), [(SALES, []), (CLOSE, span(20, 11))], ids=["old", "new"]
)
async def test_a_file_that_is_unreadable_at_the_check_goes_when_it_is_fixed(shop, kind, there):
    shop.configure(auto_catchup=True, check_against="")
    shop.store.seed(shop.server.db, there)
    shop.file(kind, ago(5)).write_bytes(b"PK\x03\x04" + bytes(200))
    await shop.start()
    await shop.checked()
    assert ago(5) not in shop.uploads(kind)
    shop.store.write_csv(shop.exports, [ago(5)])
    await shop.until(lambda: not shop.differences(span(20, 1), [kind]))


async def test_a_source_that_hangs_does_not_stop_the_others_catching_up(shop, monkeypatch, hang):
    shop.store.seed(shop.server.db, span(9, 1))
    await shop.start()
    await shop.resync(ago(9), types=[BUYS])
    monkeypatch.setattr("app.engine.source_reader.LONGEST_SILENCE", 1)
    hang(BUYS)
    shop.service.check_now()
    await shop.until(lambda: not shop.differences(span(20, 2), [SALES]), step=0.1)


async def test_a_clock_that_was_wrong_for_a_moment_resends_no_history(shop):
    shop.configure(send_every_day=True)
    await shop.start()
    await shop.checked()
    for years, day in ((-5, ago(5 * 365)), (5, TODAY)):
        await shop.stop()
        shop.clock.advance(years * 365 * 86400)
        await shop.start()
        await shop.checked(day)
    assert shop.uploads(CLOSE) == {ago(1): 1}


async def test_nothing_goes_unasked_while_the_server_says_the_date_is_wrong(shop, monkeypatch):
    ahead = SimpleNamespace(time=lambda: time.time() + 3 * 86400)
    monkeypatch.setattr("app.buyerkiosk.client.time", ahead)
    await shop.start()
    await shop.checked()
    assert ([item.problem.cause for item in shop.attention()], shop.uploads(SALES)) == (
        ["clock"],
        {},
    )
    assert (await shop.ask(ago(2), types=[SALES])).counts == {"day_open": 1}


async def test_check_now_is_tried_again_though_automatic_checks_are_off(shop):
    shop.configure(auto_catchup=False)
    await shop.start()
    await shop.checked()
    shop.server.faults.always(500)
    shop.service.check_now()
    await shop.until(lambda: shop.attention(Cause.SERVER), step=0.1)
    shop.server.faults.clear()
    await shop.until(lambda: not shop.differences(span(20, 2)))
