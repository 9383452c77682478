import json
import sqlite3
from collections import Counter
from contextlib import closing

from app.core.outcomes import State
from tests.support.messages import REFUSED
from tests.support.shop import BUYS, CLOSE, SALES, TODAY, ago, span


async def test_a_request_leaves_the_server_with_those_days_and_no_others(shop):
    shop.stock(repeats=True, sales_per_day=80)
    await shop.start()
    request = await shop.ask(ago(10), ago(3))
    assert request.result == "Done: 24 sent"
    assert shop.differences(span(10, 3)) == []
    assert all(shop.server.db.days(kind) == span(10, 3) for kind in (SALES, BUYS, CLOSE))
    assert Counter(post.kind for post in shop.server.posts)[BUYS] == 1


async def test_the_totals_shown_are_the_servers(shop):
    shop.stock(repeats=True, sales_per_day=200)
    await shop.start()
    [outcome] = shop.outcomes(await shop.ask(ago(3), types=[SALES]))
    totals = outcome.totals
    held = shop.server.db.totals(SALES, ago(3))
    assert (totals.records, totals.quantity, totals.value, totals.cost) == held
    assert f"Combined {200 - held.records} lines" in outcome.notes[0]


async def test_after_each_refusal_the_next_good_request_is_served(shop):
    await shop.start(listening=True)
    for number, (payload, words) in enumerate(REFUSED.values()):
        if isinstance(payload, dict) and payload["requestId"]:
            payload = payload | {"requestId": f"bad_{number}"}
        await shop.server.publish(payload)
        assert (await shop.ask(ago(15), types=[SALES])).complete
        refused = shop.service.views.requests(limit=2)[1]
        assert (refused.result, words in refused.refusal) == ("Refused", True)
    assert {post.days for post in shop.server.posts} == {(ago(15),)}


async def test_a_string_payload_with_an_unknown_type_is_served(shop):
    await shop.start(listening=True)
    message = shop.server.request_message(ago(3), ago(3), ["refunds", "buys"])
    await shop.server.publish(json.dumps(message))
    request = await shop.tried(message["requestId"])
    assert (request.result, "refunds" in request.notes[0]) == ("Done: 1 sent", True)


async def test_the_messages_own_path_is_used(shop):
    await shop.start(listening=True)
    message = shop.server.request_message(ago(3), ago(3), [BUYS])
    message["endpoints"]["buys"] = "/api/pc80586/v2/buys"
    await shop.server.publish(message)
    [outcome] = shop.outcomes(await shop.tried(message["requestId"]))
    assert "(404)" in outcome.problem.title


async def test_a_request_is_on_disk_before_anything_is_sent(shop):
    shop.server.faults.hold()
    await shop.start()
    request_id = await shop.publish(ago(3))
    await shop.server.faults.wait_held()
    with closing(sqlite3.connect(next(shop.home.folder.glob("*.sqlite3")))) as journal:
        assert journal.execute("SELECT request_id FROM requests").fetchall() == [(request_id,)]


async def test_a_repeated_id_is_one_request_and_a_new_id_sends_again(shop):
    await shop.start()
    for request_id in ("first", "first", "second"):
        await shop.ask(ago(3), types=[SALES], request_id=request_id)
    assert (shop.service.views.request_count(), shop.uploads(SALES)) == (2, {ago(3): 2})


async def test_a_burst_of_overlapping_requests_sends_each_day_once_or_twice(shop):
    shop.clock.skip = 0
    await shop.start(listening=True)
    for n in range(50):
        last = await shop.publish(ago(20 - n % 5), ago(1 + n % 7))
        await shop.until(lambda last=last: shop.request(last), step=0.02)
    await shop.until(lambda: all(r.complete for r in shop.service.views.requests()), step=0.1)
    assert shop.differences() == []
    assert {n for kind in (SALES, BUYS, CLOSE) for n in shop.uploads(kind).values()} <= {1, 2}


async def test_a_day_that_has_not_ended_waits_until_it_has(shop):
    shop.stock(last_day=TODAY)
    await shop.start()
    request = await shop.ask(TODAY, types=[SALES])
    assert (request.counts, shop.server.posts) == ({State.DAY_OPEN: 1}, [])
    shop.clock.advance(11 * 3600)
    await shop.ask(ago(3), types=[BUYS])
    assert shop.uploads(SALES) == {}
    shop.clock.advance(3600)
    await shop.completes(request)
    assert shop.differences([TODAY], [SALES]) == []


async def test_today_sent_by_hand_goes_again_once_it_is_over(shop):
    shop.stock(last_day=TODAY)
    whole = shop.rows(SALES, TODAY)
    shop.rewrite(SALES, TODAY, whole[:3])
    await shop.start()
    assert (await shop.resync(TODAY, types=[SALES])).complete
    assert shop.server.db.count(SALES) == 3
    shop.rewrite(SALES, TODAY, whole)
    shop.clock.advance(12 * 3600)
    await shop.until(lambda: not shop.differences([TODAY], [SALES]))


async def test_a_day_with_no_data_sends_nothing_until_its_export_turns_up(shop):
    for kind in (SALES, CLOSE):
        shop.file(kind, ago(3)).unlink()
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    assert (request.counts, shop.server.posts) == ({State.NO_DATA: 1}, [])
    shop.store.write_csv(shop.exports, [ago(3)])
    await shop.until(lambda: not shop.differences([ago(3)], [SALES]), step=60)


async def test_a_type_with_no_source_is_shown_and_goes_once_it_has_one(shop):
    shop.configure(buys=None)
    await shop.start()
    request = await shop.ask(ago(3))
    assert (request.result, request.complete) == ("1 not set up, 2 sent", False)
    shop.configure()
    await shop.completes(request)
    assert shop.differences([ago(3)]) == []


async def test_cancelling_spares_the_days_that_another_request_wants(shop):
    await shop.start()
    shop.service.pause()
    first, second = await shop.publish(ago(6), ago(4)), await shop.publish(ago(4), ago(3))
    await shop.until(lambda: shop.request(second), step=0)
    shop.service.cancel(first)
    shop.service.resume()
    assert (await shop.tried(second)).complete
    assert (shop.request(first).result, list(shop.uploads(SALES).values())) == (
        "6 canceled, 3 sent",
        [1, 1],
    )
    shop.service.retry(first)
    assert (await shop.tried(first)).complete
    assert shop.differences(span(6, 3)) == []


async def test_a_pause_ends_by_itself(shop):
    await shop.start()
    shop.service.pause()
    request_id = await shop.publish(ago(3))
    await shop.until(lambda: shop.request(request_id), step=0)
    assert (shop.service.overview().health, shop.server.posts) == ("paused", [])
    shop.clock.advance(3600)
    assert (await shop.tried(request_id)).complete


async def test_the_boundary_is_reported_once_and_waits_for_an_unreadable_source(shop):
    (shop.exports / "buys").rename(shop.exports / "away")
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES], report_boundary=True)
    assert (request.counts[State.WAITING], shop.server.db.boundary) == (1, None)
    (shop.exports / "away").rename(shop.exports / "buys")
    await shop.completes(request)
    assert shop.server.db.boundary == ago(20)
    assert [post.kind for post in shop.server.posts].count("boundary") == 1


async def test_earliest_date_overrides_the_boundary(shop):
    shop.configure(earliest_date=ago(400))
    await shop.start()
    await shop.ask(ago(3), types=[], report_boundary=True)
    assert shop.server.db.boundary == ago(400)
