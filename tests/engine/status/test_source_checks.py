from app.engine.service import Action
from tests.support.shop import SALES, ago, span


async def lines(shop):
    return [str(verdict) async for verdict in shop.service.check_all()]


async def failures(shop):
    return [line for line in await lines(shop) if line.startswith("FAIL")]


async def test_a_healthy_store_matches_its_closes(shop):
    await shop.start()
    assert await failures(shop) == []
    assert any("own totals on 20 of 20 days" in line for line in await lines(shop))


async def test_a_day_that_differs_from_its_close_fails_and_is_named(shop):
    shop.rewrite(SALES, ago(3), shop.rows(SALES, ago(3))[:2])
    await shop.start()
    [failure] = await failures(shop)
    assert "1 of the last 14 days cannot be sent (Mar 17)" in failure
    assert any("19 of 20 days" in x and "Differs on Mar 17" in x for x in await lines(shop))


async def test_a_question_that_holds_every_day_fails_with_its_answer(shop):
    for day in span(20, 1):
        rows = [row | {"Type": "Sale"} for row in shop.rows(SALES, day)]
        shop.rewrite(SALES, day, [rows[0] | {"Type": "Layaway"}, *rows[1:]])
    await shop.start()
    [failure] = await failures(shop)
    assert "14 of the last 14 days" in failure and "[sales.marks.Type]" in failure

    await shop.resync(ago(20), ago(1), types=[SALES])
    [item] = shop.attention()
    assert item.problem.title.startswith("20 lines on 20 days are marked Layaway ($")


async def test_exports_that_stopped_fail(shop):
    for day in span(7, 1):
        for file in shop.exports.glob(f"*/*{day}*"):
            file.unlink()
    await shop.start()
    assert any("no sales since Mar 12" in line for line in await failures(shop))


async def test_a_day_that_a_person_set_aside_no_longer_fails(shop):
    shop.file(SALES, ago(3)).unlink()
    await shop.start()
    assert len(await failures(shop)) == 1
    await shop.resync(ago(3), types=[SALES])
    shop.service.act(*shop.attention(), Action.CANCEL)
    assert await failures(shop) == []
    assert shop.service.overview().days_not_sent == 1
