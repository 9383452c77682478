"""Days that go with no click, beside another program that uploads at night."""

from app.core.errors import Cause
from app.core.gaps.evidence import Standing
from app.engine.status.attention import Action
from tests.support.shop import BUYS, CLOSE, SALES, TODAY, ago

TYPES = (SALES, BUYS, CLOSE)


async def working_until_yesterday(shop):
    """Exports run three days ahead, and the app has made today's first check."""
    shop.stock(days=24, last_day=ago(-3))
    shop.store.seed(shop.server.db, [day for day in shop.store.open_days if day < TODAY])
    await shop.open_on(TODAY, hour=6)


def sent(shop):
    return [sorted(shop.uploads(kind)) for kind in TYPES]


async def test_one_failed_night_is_filled_the_next_morning(shop):
    await working_until_yesterday(shop)
    await shop.open_on(ago(-1), hour=9)
    assert (sent(shop), shop.differences([TODAY]), shop.attention()) == ([[TODAY]] * 3, [], [])
    assert shop.service.last_check().text == "Found 1 day to send."
    journal = shop.journal()
    assert journal.gaps.standings(SALES, ago(1), TODAY) == {
        ago(1): Standing.THERE,
        TODAY: Standing.MISSING,
    }
    journal.close()


async def test_only_the_type_that_failed_is_sent(shop):
    await working_until_yesterday(shop)
    shop.store.seed(shop.server.db, [TODAY], [SALES, CLOSE])
    await shop.open_on(ago(-1), hour=14)
    assert (sent(shop), shop.attention()) == ([[], [TODAY], []], [])


async def test_a_held_day_that_the_other_program_back_fills_is_left_alone(shop):
    await working_until_yesterday(shop)
    rows = shop.spoil(SALES, TODAY)
    await shop.open_on(ago(-1), hour=9)
    assert shop.attention(Cause.BAD_LINES)
    shop.store.seed(shop.server.db, [TODAY], [SALES])
    shop.rewrite(SALES, TODAY, rows)
    await shop.until(lambda: not shop.attention(Cause.BAD_LINES) and shop.service.last_check())
    await shop.checked(ago(-1))
    assert shop.uploads(SALES) == {}


async def test_a_day_whose_proof_ends_while_it_is_held_is_asked_about(shop):
    await working_until_yesterday(shop)
    rows = shop.spoil(SALES, TODAY)
    await shop.open_on(ago(-1), hour=9)
    await shop.stop()
    shop.store.seed(shop.server.db, [ago(-1)])
    shop.rewrite(SALES, TODAY, rows)
    await shop.open_on(ago(-2), hour=14)
    [item] = await shop.until(lambda: shop.attention(Cause.SUSPECTED_GAP))
    assert (item.days_by_type, shop.uploads(SALES)) == ({SALES: [TODAY]}, {})
    shop.service.act(item, Action.SEND_UNPROVED)
    await shop.until(lambda: not shop.differences([TODAY]))


async def test_an_export_that_comes_late_in_the_day_still_goes(shop):
    await working_until_yesterday(shop)
    for kind in TYPES:
        shop.file(kind, TODAY).unlink()
    await shop.open_on(ago(-1), hour=9)
    assert sent(shop) == [[], [], []]
    shop.store.write_csv(shop.exports, [TODAY])
    await shop.until(lambda: not shop.differences([TODAY]), step=120)
    assert shop.service.today == ago(-1)


async def test_a_missing_export_is_requested_once_however_many_checks_follow(shop):
    await working_until_yesterday(shop)
    shop.file(SALES, TODAY).unlink()
    for hour in (9, 12, 15):
        await shop.open_on(ago(-1), hour=hour)
    [request] = shop.service.views.requests()
    assert (set(request.types), sent(shop)) == ({*TYPES}, [[], [TODAY], [TODAY]])


async def test_the_hourly_check_reads_nothing_while_it_has_no_day_to_judge(shop, monkeypatch):
    await working_until_yesterday(shop)
    shop.store.seed(shop.server.db, [TODAY])
    await shop.open_on(ago(-1), hour=14)
    touched = []
    monkeypatch.setattr("os.scandir", touched.append)
    for _ in range(4):
        before = shop.service.last_check()
        await shop.until(lambda before=before: shop.service.last_check() != before, step=55)
        assert shop.service.last_check().at - before.at < 3700
    assert touched == []


async def test_a_reply_lost_in_a_backfill_does_not_end_the_proof(shop):
    shop.server.faults.always("lost_reply", kind=SALES)
    await shop.start()
    await shop.until(lambda: "waiting" in shop.service.overview().unfinished, step=0.5)
    shop.server.faults.clear()
    await shop.until(lambda: not shop.service.overview().unfinished)
    assert (shop.differences(), shop.attention()) == ([], [])


async def test_one_count_of_zero_overwrites_nothing(shop):
    await working_until_yesterday(shop)
    shop.server.db.clear()
    await shop.open_on(TODAY, hour=15)
    assert (sent(shop), shop.attention()) == ([[], [], []], [])


async def test_a_close_dated_in_the_future_stops_no_filling_and_is_reported(shop):
    shop.server.db.put_close(ago(-3000), {})
    await working_until_yesterday(shop)
    await shop.open_on(ago(-1), hour=9)
    assert sent(shop) == [[TODAY]] * 3
    [item] = shop.attention()
    assert item.problem.cause is Cause.SERVER_COUNTS
    shop.service.act(item, Action.DISMISS)
    await shop.open_on(ago(-2), hour=9)
    assert shop.attention() == []


async def test_check_says_whether_the_server_kept_every_row(shop):
    await working_until_yesterday(shop)
    put_lines = shop.server.db.put_lines
    shop.server.db.put_lines = lambda kind, *rest: kind == BUYS or put_lines(kind, *rest)
    await shop.open_on(ago(-1), hour=9)

    async def read_backs():
        return {v.name: v async for v in shop.service.check_all() if "read-back" in v.name}

    journal = shop.journal()
    await shop.until(lambda: all(journal.gaps.checks(kind)[-1].added for kind in TYPES), step=0.5)
    journal.close()
    verdicts, buys = await read_backs(), len(shop.store.expected(BUYS, TODAY))
    assert verdicts["Sales read-back"].problem is None
    assert f"grew by {buys} fewer" in verdicts["Buys read-back"].problem.title
