"""A close that is out of reach, or gone, never lets part of a day through."""

import shutil

import pytest

from app.core.errors import Cause
from app.practice.exports import FOLDERS
from tests.support.shop import CLOSE, SALES, ago


def cut(shop, day):
    whole = shop.rows(SALES, day)
    shop.rewrite(SALES, day, whole[:3])
    return whole


def move_closes(shop, *, back=False):
    places = [shop.exports / FOLDERS[CLOSE], shop.exports.parent / "elsewhere"]
    shutil.move(*reversed(places) if back else places)


async def retried(shop, request):
    shop.service.retry(request.request_id)
    return await shop.tried(request.request_id)


@pytest.mark.parametrize("gone", ["folder", "file"])
async def test_a_short_day_stays_held_when_its_close_goes_and_goes_when_it_is_whole(shop, gone):
    whole = cut(shop, ago(3))
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    await shop.stop()
    move_closes(shop) if gone == "folder" else shop.file(CLOSE, ago(3)).unlink()
    await shop.start()
    assert (await retried(shop, request)).counts == {"held": 1}
    shop.rewrite(SALES, ago(3), whole)
    await shop.completes(request)
    assert (shop.differences([ago(3)], [SALES]), shop.uploads(SALES)[ago(3)]) == ([], 1)


async def test_a_short_day_goes_once_the_check_is_turned_off(shop):
    cut(shop, ago(3))
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    shop.configure(check_against="")
    await shop.service.apply(None)
    await shop.completes(request)


async def test_a_day_waits_for_a_close_that_is_out_of_reach(shop):
    cut(shop, ago(3))
    move_closes(shop)
    await shop.start()
    assert (await shop.ask(ago(3), types=[SALES])).counts == {"waiting": 1}
    move_closes(shop, back=True)
    await shop.until(lambda: shop.attention(Cause.DIFFERS_FROM_CLOSE))
    assert not shop.uploads(SALES)


async def test_closes_that_stay_out_of_reach_do_not_stop_the_sales(shop):
    move_closes(shop)
    await shop.start()
    await shop.completes(await shop.ask(ago(3), types=[SALES]), step=300)
    [request] = shop.service.views.requests()
    assert "Not checked against the register's close" in shop.outcomes(request)[0].notes[-1]
    assert shop.differences([ago(3)], [SALES]) == []


async def test_an_export_stays_missing_when_its_close_is_archived(shop):
    shop.file(SALES, ago(3)).unlink()
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    shop.file(CLOSE, ago(3)).unlink()
    await retried(shop, request)
    assert shop.attention(Cause.MISSING_EXPORT)[0].days == (ago(3),)


async def test_a_held_day_whose_export_and_close_are_archived_is_missing(shop):
    shop.spoil(SALES, ago(20))
    await shop.start()
    await shop.ask(ago(20), types=[SALES])
    for kind in (CLOSE, SALES):
        shop.file(kind, ago(20)).unlink()
    await shop.until(lambda: shop.attention(Cause.MISSING_EXPORT))


async def test_a_sent_day_is_not_replaced_by_less_once_its_close_is_archived(shop):
    await shop.start()
    await shop.ask(ago(3), types=[SALES])
    shop.file(CLOSE, ago(3)).unlink()
    rows = shop.rows(SALES, ago(3))
    shop.rewrite(SALES, ago(3), [*rows[:3], *rows[6:]])
    assert (await shop.ask(ago(3), types=[SALES])).counts == {"held": 1}
    assert shop.differences([ago(3)], [SALES]) == []
