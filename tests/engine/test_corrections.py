"""The store's data, or a person's mind, changes while a day is under way."""

from decimal import Decimal

import pytest

from app.core.errors import Cause
from app.engine.status.attention import Action
from tests.support.shop import SALES, TODAY, ago

DAY = ago(18)


@pytest.fixture
def shop(shop):
    shop.configure(check_against="")
    return shop


def correct(shop):
    first, *rest = shop.rows(SALES, DAY)
    shop.rewrite(SALES, DAY, [first | {"price": "123.45"}, *rest])


def corrected(shop):
    return Decimal("123.45") in [row["price"] for row in shop.server.db.rows(SALES, DAY)]


@pytest.mark.parametrize("cancel", [False, True])
async def test_a_resync_after_a_correction_follows_the_upload_under_way(shop, cancel):
    await shop.start()
    shop.server.faults.hold()
    first = shop.service.resync(DAY, DAY, [SALES])
    await shop.server.faults.wait_held()
    if cancel:
        shop.service.cancel(first)
    correct(shop)
    second = shop.service.resync(DAY, DAY, [SALES])
    shop.server.faults.next(500)
    shop.server.faults.release()
    assert (await shop.tried(second)).complete
    assert (corrected(shop), shop.server.peak_in_flight, len(shop.server.posts)) == (True, 1, 2)


async def test_a_code_that_the_server_never_stored_can_be_mended(shop):
    first, *rest = shop.rows(SALES, DAY)
    shop.rewrite(SALES, DAY, [first | {"code": "BROKEN"}, *rest])
    shop.server.faults.fail_codes("BROKEN")
    await shop.start()
    assert (await shop.resync(DAY, types=[SALES])).counts == {"partial": 1}
    shop.rewrite(SALES, DAY, [first, *rest])
    assert (await shop.resync(DAY, types=[SALES])).complete


@pytest.mark.parametrize("fault", [401, 429, "offline"])
async def test_an_upload_that_never_arrived_leaves_no_voided_row_later(shop, fault):
    rows = shop.rows(SALES, DAY)
    shop.rewrite(SALES, DAY, [*rows, rows[0] | {"code": "NEVER-SENT"}])
    if fault == "offline":
        await shop.server.stop_listening()
    else:
        shop.server.faults.always(fault)
    await shop.start()
    request = await shop.resync(DAY, types=[SALES])
    await shop.stop()
    shop.rewrite(SALES, DAY, rows)
    shop.server.faults.clear()
    await shop.server.listen()
    await shop.start()
    await shop.completes(request)
    assert shop.differences([DAY], [SALES]) == []


async def test_send_anyway_covers_only_what_was_shown(shop):
    shop.stock(sales_per_day=30)
    rows = shop.rows(SALES, DAY)
    await shop.start()
    await shop.resync(DAY, types=[SALES])
    shop.rewrite(SALES, DAY, rows[:11] + rows[19:])
    request = await shop.resync(DAY, types=[SALES])
    [shown] = shop.attention(Cause.CODES_GONE)
    shop.rewrite(SALES, DAY, rows[::29])
    await shop.until(lambda: any("28 of" in item.problem.title for item in shop.attention()))
    shop.service.act(shown, Action.SEND_ANYWAY)
    assert (await shop.tried(request.request_id)).counts == {"held": 1}


async def test_the_valid_lines_of_today_show_as_sent_and_go_again_at_its_end(shop):
    shop.stock(last_day=TODAY)
    shop.spoil(SALES, TODAY)
    await shop.start()
    request = await shop.resync(TODAY, types=[SALES], send_valid=True)
    assert request.counts == {"partial": 1}
    shop.clock.advance(12 * 3600)
    await shop.until(lambda: shop.uploads(SALES) == {TODAY: 2})


async def test_no_day_goes_before_every_file_that_may_hold_it_has_been_read(shop):
    shop.stock(days=200)
    late = shop.rows(SALES, ago(50))
    shop.rewrite(SALES, ago(50), [*late, late[0] | {"date": ago(150)}])
    await shop.start()
    assert (await shop.resync(ago(150), types=[SALES])).counts == {"held": 1}
    assert shop.uploads(SALES) == {}
