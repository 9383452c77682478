import pytest

from app.core.errors import Cause
from app.core.outcomes import State
from app.practice.faults import TRANSIENT_FAULTS
from app.system.keys import Key
from tests.support.shop import BUYS, CLOSE, SALES, ago, span


@pytest.mark.parametrize("fault", [*TRANSIENT_FAULTS, "redirect"])
async def test_a_passing_fault_is_met_with_quick_tries(shop, fault):
    shop.server.faults.next(fault, kind=SALES)
    shop.server.faults.next(fault, kind=BUYS)
    await shop.start()
    assert (await shop.resync(ago(5), ago(3))).complete
    assert shop.differences(span(5, 3)) == []
    assert all(post.path.startswith("/api/pc80586/") for post in shop.server.posts)


async def test_a_server_that_never_answers_is_given_up_on_and_tried_again(shop, monkeypatch):
    monkeypatch.setattr("app.buyerkiosk.client.TIMEOUT", 0.2)
    shop.server.faults.next("hang")
    await shop.start()
    await shop.completes(await shop.resync(ago(3), types=[SALES]))
    assert shop.server.posts[0].status is None


async def test_a_sign_in_page_is_no_success_and_is_named(shop):
    shop.server.faults.always("html")
    await shop.start()
    request = await shop.resync(ago(3), types=[SALES])
    assert (request.counts, shop.service.overview().health) == ({State.WAITING: 1}, "offline")
    assert "sign-in" in shop.attention(Cause.PORTAL)[0].problem.title


async def test_eight_posts_are_in_flight_and_never_more(shop):
    shop.server.faults.hold(SALES)
    await shop.start()
    request_id = shop.service.resync(ago(20), ago(1), [SALES, BUYS, CLOSE])
    await shop.server.faults.wait_held(8)
    shop.server.faults.release()
    assert (await shop.tried(request_id)).complete
    assert shop.server.peak_in_flight == 8


async def test_fewer_are_in_flight_after_the_server_was_busy(shop):
    shop.server.faults.next(503, times=3)
    await shop.start()
    await shop.completes(await shop.resync(ago(1), types=[SALES]))
    shop.server.delay, shop.server.peak_in_flight = 0.02, 0
    await shop.resync(ago(7), ago(2), [SALES])
    assert shop.server.peak_in_flight <= 4


async def test_nothing_is_sent_before_a_long_retry_after_has_passed(shop):
    shop.server.faults.retry_after = 600
    shop.server.faults.next(429)
    await shop.start()
    began = shop.clock.now()
    first = await shop.resync(ago(3), types=[SALES])
    second = await shop.resync(ago(3), types=[BUYS])
    await shop.until(lambda: len(shop.server.posts) > 1, step=20)
    assert shop.clock.now() - began >= 600
    await shop.completes(first)
    await shop.completes(second)


async def test_an_expired_key_is_told_once_and_a_new_one_resumes_the_work(shop):
    shop.server.api_key = "n" * 60
    await shop.start()
    request = await shop.ask(ago(20), ago(1))
    assert request.counts == {State.WAITING: 60}
    assert [(item.problem.cause, item.urgent) for item in shop.attention()] == [("api_key", True)]
    assert len(shop.server.posts) < 25
    await shop.service.apply(None, {Key.API: "n" * 60})
    await shop.completes(request, step=0)
    assert (shop.differences(), shop.attention()) == ([], [])


@pytest.mark.parametrize("status", [401, 403, 404])
async def test_a_block_is_probed_until_it_lifts(shop, status):
    shop.server.faults.always(status)
    await shop.start()
    request = await shop.resync(ago(10), ago(1), [SALES])
    tried = len(shop.server.posts)
    await shop.until(lambda: len(shop.server.posts) > tried + 2)
    shop.server.faults.clear()
    await shop.completes(request)
    assert shop.differences(span(10, 1), [SALES]) == []


async def test_after_72_hours_down_the_work_goes_unaided(shop):
    await shop.server.stop_listening()
    await shop.start()
    request = await shop.ask(ago(20), ago(1))
    end = shop.clock.now() + 72 * 3600
    await shop.until(lambda: shop.clock.now() > end, step=3600)
    await shop.server.listen()
    await shop.completes(request, step=30)
    assert shop.differences() == []


async def test_a_400_fails_one_day_alone_and_retry_sends_it(shop):
    shop.server.faults.next(400, kind=SALES)
    await shop.start()
    request = await shop.resync(ago(5), ago(3), [SALES])
    assert request.result == "1 failed, 2 sent"
    shop.service.retry(request.request_id)
    assert (await shop.tried(request.request_id)).complete
    assert set(shop.uploads(SALES).values()) == {1}


async def test_a_record_that_the_server_fails_is_named_and_its_day_stays_partial(shop):
    code = shop.rows(BUYS, ago(4))[2]["code"]
    shop.server.faults.fail_codes(code)
    await shop.start()
    request = await shop.resync(ago(5), ago(3), [BUYS])
    assert request.result == "1 partly sent, 2 sent"
    assert f"1 of 6 records: {code}." in shop.attention()[0].problem.title
    shop.server.faults.clear()
    await shop.completes(request)
    assert shop.differences(span(5, 3), [BUYS]) == []


async def test_narrowing_down_is_bounded(shop):
    shop.stock(days=3, sales_per_day=600)
    shop.server.faults.fail_codes(*(row["code"] for row in shop.rows(SALES, ago(3))[::3]))
    await shop.start()
    [outcome] = shop.outcomes(await shop.resync(ago(3), types=[SALES]))
    assert "200 of 600 records" in outcome.problem.title
    assert len(shop.server.posts) <= 44


async def test_a_day_is_split_only_after_a_413(shop):
    shop.server.max_body = 700
    await shop.start()
    assert (await shop.resync(ago(5), ago(3), [SALES, BUYS])).complete
    assert shop.differences(span(5, 3), [SALES, BUYS]) == []
    assert shop.server.posts[0].status == 413


async def test_buys_share_a_post_in_whole_days_up_to_5000_records(shop):
    shop.stock(days=5, buys_per_day=2000)
    await shop.start()
    await shop.resync(ago(5), ago(1), [BUYS])
    assert sorted(post.records for post in shop.server.posts) == [2000, 4000, 4000]


async def test_a_clock_set_back_does_not_stretch_retry_after(shop):
    shop.server.faults.retry_after = 30
    shop.server.faults.next(429)
    await shop.start()
    request = await shop.resync(ago(3), types=[SALES])
    shop.clock.advance(-86400)
    shop.service.check_now()
    await shop.completes(request, step=1)
