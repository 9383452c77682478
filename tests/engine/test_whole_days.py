"""A day goes whole, checked against the register's close, and is corrected when its source is."""

import csv
import os
import random
from datetime import datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from app.core.errors import Cause
from app.engine.catchup.sent_day_review import SentDayReview
from app.engine.service import Action
from app.practice.store import TIMEZONE
from tests.support.shop import CLOSE, SALES, TODAY, ago, span

ZONE = ZoneInfo(TIMEZONE)


def value(shop, day):
    return shop.server.db.totals(SALES, day).price


def lines_of(day):
    """A line every half hour from 09:00 to 18:30, worth 390.00 in all."""
    opening = datetime.combine(day, time(9))
    return [
        {"date": opening + timedelta(minutes=30 * n), "code": f"0{day:%j}{n:02}", "price": 10 + n}
        for n in range(20)
    ]


def write(path, rows, written_at):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    stamp = written_at.replace(tzinfo=ZONE).timestamp()
    os.utime(path, (stamp, stamp))


def only_sales(shop, path, **settings):
    shop.configure(sales={"path": str(path)}, buys=None, daily_close=None, **settings)


@pytest.fixture(autouse=True)
def reviews(shop, monkeypatch):
    """The days on which the sent sales have been looked over."""
    review, shop.reviews = SentDayReview.review, []

    async def noted(task, kind, **options):
        day = task.store_clock.today
        whole = await review(task, kind, **options)
        shop.reviews += [day] * (kind is SALES)
        return whole

    monkeypatch.setattr(SentDayReview, "review", noted)


async def reviewed(shop, day):
    await shop.until(lambda: day in shop.reviews, step=1)
    await shop.until(lambda: "queued" not in shop.service.overview().unfinished, step=0.1)


async def next_day(shop):
    day = shop.service.today + timedelta(1)
    shop.clock.advance(24 * 3600)
    await reviewed(shop, day)


async def test_a_file_cut_short_is_held_beside_its_close_and_goes_when_it_is_whole(shop):
    shop.stock(sales_per_day=100)
    whole = shop.rows(SALES, ago(3))
    shop.rewrite(SALES, ago(3), whole[:20])
    await shop.start()
    request = await shop.ask(ago(4), ago(3), [SALES])
    sent, held = shop.outcomes(request)
    assert (request.result, sent.comparison.verdict) == ("1 held, 1 sent", "agrees")
    gross = Decimal(shop.rows(CLOSE, ago(3))[0]["grossSalesRetail"])
    [item] = shop.attention(Cause.DIFFERS_FROM_CLOSE)
    assert f"{held.comparison.ours:,}" in item.problem.title
    assert f"{gross:,}" in item.problem.title
    shop.rewrite(SALES, ago(3), whole)
    await shop.completes(request)
    assert (shop.differences([ago(3)], [SALES]), shop.uploads(SALES)[ago(3)]) == ([], 1)


async def test_a_day_goes_when_it_was_its_close_that_was_wrong(shop):
    [close] = shop.rows(CLOSE, ago(3))
    shop.rewrite(CLOSE, ago(3), [close | {"grossSalesRetail": "9999.00"}])
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    assert request.counts == {"held": 1}
    shop.rewrite(CLOSE, ago(3), [close])
    await shop.completes(request)


async def test_a_day_sent_anyway_is_not_flagged_afterwards(shop):
    shop.rewrite(SALES, ago(3), shop.rows(SALES, ago(3))[:4])
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    shop.service.act(*shop.attention(), Action.SEND_ANYWAY)
    await shop.completes(request)
    await next_day(shop)
    assert shop.attention() == []


@pytest.mark.parametrize("missing", [span(6, 1), span(20, 1)], ids=["stopped", "never"])
async def test_closes_without_sales_are_missing_exports(shop, missing):
    for day in missing:
        shop.file(SALES, day).unlink()
    await shop.start()
    request = await shop.ask(ago(6), ago(1))
    assert request.result == "6 held, 12 sent"
    [item] = shop.attention(Cause.MISSING_EXPORT)
    assert (item.days, shop.service.overview().health) == (tuple(span(6, 1)), "needs_attention")
    shop.store.write_csv(shop.exports, missing)
    await shop.completes(request)
    assert shop.differences(span(6, 1)) == []


async def test_days_before_the_first_export_have_no_data(shop):
    for day in span(20, 15):
        shop.file(SALES, day).unlink()
    await shop.start()
    assert (await shop.ask(ago(20), ago(15), [SALES])).counts == {"no_data": 6}


async def test_a_day_that_rolls_out_of_a_last_7_days_file_stands_as_it_was_sent(shop):
    file = shop.exports / "week" / "last 7 days.csv"

    def export(today):
        now = datetime.combine(today, time(11))
        days = [today - timedelta(n) for n in range(7, -1, -1)]
        rows = [r for d in days for r in lines_of(d) if now - timedelta(7) <= r["date"] <= now]
        write(file, rows, now)

    export(TODAY)
    only_sales(shop, file, send_every_day=True)
    await shop.start()
    await shop.checked()
    first = await shop.ask(ago(7), ago(1), [SALES])
    assert [o.state for o in shop.outcomes(first)] == ["held", *["sent"] * 6]
    for later in range(1, 6):
        export(ago(-later))
        await next_day(shop)
    await shop.until(lambda: ago(-4) in shop.uploads(SALES))
    assert (await shop.ask(ago(2), types=[SALES])).complete
    assert (await shop.resync(ago(2), types=[SALES])).counts == {"held": 1}
    assert {day: value(shop, day) for day in shop.server.db.days(SALES)} == dict.fromkeys(
        span(6, -4), 390
    )
    # The first day has rolled out altogether, and was never sent.
    assert shop.attention(Cause.MISSING_EXPORT)[0].days == (ago(7),)


async def test_sending_every_day_passes_over_a_day_that_has_gone(shop):
    await shop.start()
    await shop.ask(ago(1), types=[SALES])
    await shop.stop()
    shop.configure(send_every_day=True)
    await shop.start()
    await shop.checked()
    assert (shop.uploads(SALES), shop.uploads(CLOSE)) == ({ago(1): 1}, {ago(1): 1})


async def test_an_export_last_written_at_one_oclock_waits(shop):
    def export(day, until):
        end = datetime.combine(day, until)
        rows = [row for row in lines_of(day) if row["date"] <= end]
        write(shop.exports / "days" / f"{day}.csv", rows, end)

    for day in span(8, 2):
        export(day, time(21))
    export(ago(1), time(13))
    only_sales(shop, shop.exports / "days")
    await shop.start()
    request = await shop.ask(ago(2), ago(1), [SALES])
    assert (request.result, list(shop.uploads(SALES))) == ("1 held, 1 sent", [ago(2)])
    assert shop.attention(Cause.PART_OF_DAY)[0].days == (ago(1),)
    export(ago(1), time(21))
    await shop.completes(request)
    assert value(shop, ago(1)) == 390


@pytest.mark.parametrize("check_against", ["grossSalesRetail", None])
async def test_an_unsorted_all_time_file_that_was_cut_is_healed(shop, check_against):
    days = span(40, 1)
    shop.stock(days=40, sales_per_day=40)
    rows = [row for day in days for row in shop.rows(SALES, day)]
    random.Random(1).shuffle(rows)
    file, cut = shop.exports / "all" / "sales.csv", len(rows) * 9 // 10
    write(file, rows[:cut], datetime.combine(TODAY, time(6)))
    sales = {"path": str(file)} | ({"check_against": check_against} if check_against else {})
    shop.store.seed(shop.server.db, types=["buys", CLOSE])
    shop.configure(sales=sales, send_every_day=True)
    await shop.start()
    await shop.ask(ago(40), ago(1), [SALES])
    if check_against:
        closes = {day: Decimal(shop.rows(CLOSE, day)[0]["grossSalesRetail"]) for day in days}
        for day in shop.uploads(SALES):
            sold = [row for row in shop.server.db.rows(SALES, day) if row["quantity"] > 0]
            gross = sum(row["price"] * row["quantity"] for row in sold)
            assert gross >= closes[day] * Decimal("0.99")
        assert len(shop.attention(Cause.DIFFERS_FROM_CLOSE)[0].days) > 30
    write(file, rows, datetime.combine(ago(-1), time(6)))
    await next_day(shop)
    await shop.until(lambda: not shop.differences(days, [SALES]))


async def test_a_correction_to_a_day_sent_three_weeks_ago_goes_again(shop):
    shop.stock(days=25)
    shop.configure(check_against="", send_every_day=True)
    await shop.start()
    await shop.ask(ago(25), ago(2), [SALES])
    for day, change in ((ago(21), {"price": "123.45"}), (ago(20), {"description": "Reworded"})):
        first, *rest = shop.rows(SALES, day)
        [name] = [name for name in first if name.lower() in change]
        shop.rewrite(SALES, day, [first | {name: change[name.lower()]}, *rest])
    await next_day(shop)
    await shop.until(lambda: shop.uploads(SALES)[ago(21)] == 2)
    assert Decimal("123.45") in [row["price"] for row in shop.server.db.rows(SALES, ago(21))]
    assert [day for day, times in shop.uploads(SALES).items() if times > 1] == [ago(21)]


async def test_a_smaller_day_goes_again_if_its_close_vouches_for_it(shop):
    shop.configure(send_every_day=True)
    await shop.start()
    await shop.ask(ago(5), types=[SALES])
    kept = [row for row in shop.rows(SALES, ago(5))[:3] if int(row["quantity"]) > 0]
    worth = sum(Decimal(row["price"]) * int(row["quantity"]) for row in kept)
    shop.rewrite(SALES, ago(5), kept)
    await next_day(shop)
    assert (shop.uploads(SALES)[ago(5)], shop.attention(Cause.DIFFERS_FROM_CLOSE)) == (1, [])
    shop.rewrite(CLOSE, ago(5), [shop.rows(CLOSE, ago(5))[0] | {"grossSalesRetail": worth}])
    await next_day(shop)
    await shop.until(lambda: value(shop, ago(5)) == worth)


async def test_a_close_that_comes_later_and_disagrees_is_flagged(shop):
    shop.file(CLOSE, ago(3)).unlink()
    shop.rewrite(SALES, ago(3), shop.rows(SALES, ago(3))[:4])
    await shop.start()
    assert (await shop.ask(ago(3), types=[SALES])).complete
    shop.store.write_csv(shop.exports / "again", [ago(3)])
    name = shop.file(CLOSE, ago(3)).relative_to(shop.exports)
    (shop.exports / "again" / name).rename(shop.exports / name)
    await next_day(shop)
    [item] = shop.attention(Cause.DIFFERS_FROM_CLOSE)
    assert item.days == (ago(3),)
    shop.service.act(item, Action.DISMISS)
    await next_day(shop)
    assert shop.attention(Cause.DIFFERS_FROM_CLOSE) == []


@pytest.mark.parametrize("action", [Action.SEND_ANYWAY, Action.DISMISS])
async def test_new_settings_show_what_would_change_and_wait_for_a_person(shop, action):
    folder = shop.exports / "taxed"
    for day in span(3, 1):
        rows = [row | {"Tax": Decimal(row["price"]) / 10} for row in lines_of(day)]
        write(folder / f"{day}.csv", rows, datetime.combine(day, time(21)))
    only_sales(shop, folder, auto_catchup=True)
    await shop.start()
    await shop.ask(ago(3), ago(1), [SALES])
    sales = {"path": str(folder), "columns": {"price": "Tax"}}
    shop.configure(sales=sales, buys=None, daily_close=None, auto_catchup=True)
    await shop.service.apply(None)
    [item] = await shop.until(lambda: shop.attention(Cause.READ_DIFFERENTLY), step=1)
    assert "$1,170.00 would become $117.00" in item.problem.title
    await next_day(shop)
    assert value(shop, ago(2)) == 390
    shop.service.act(item, action)
    await next_day(shop)
    assert shop.attention(Cause.READ_DIFFERENTLY) == []
    assert value(shop, ago(2)) == (39 if action is Action.SEND_ANYWAY else 390)


async def test_settings_that_change_no_day_ask_nothing_and_corrections_still_go(shop):
    shop.configure(check_against="", send_every_day=True)
    await shop.start()
    await shop.ask(ago(5), ago(2), [SALES])
    shop.reviews.clear()
    sales = {"path": str(shop.exports / "sales"), "check_against": "", "ignore_codes": ["NEVER"]}
    shop.configure(sales=sales, send_every_day=True)
    await shop.service.apply(None)
    await reviewed(shop, TODAY)
    first, *rest = shop.rows(SALES, ago(4))
    shop.rewrite(SALES, ago(4), [first | {"price": "123.45"}, *rest])
    await next_day(shop)
    await shop.until(lambda: shop.uploads(SALES)[ago(4)] == 2)
    assert shop.attention(Cause.READ_DIFFERENTLY) == []


@pytest.mark.parametrize("first", ["held", "sent"])
async def test_a_file_that_excel_has_stripped_of_leading_zeros_is_held(shop, first):
    file, evening = shop.exports / "zeros" / "day.csv", datetime.combine(ago(2), time(21))
    rows = lines_of(ago(2))
    write(file, [*rows[:-1], rows[-1] | {"price": "ask" if first == "held" else 29}], evening)
    only_sales(shop, file)
    await shop.start()
    assert (await shop.ask(ago(2), types=[SALES])).counts == {first: 1}
    write(file, [row | {"code": int(row["code"])} for row in rows], evening)
    request = await shop.ask(ago(2), types=[SALES])
    await shop.until(lambda: shop.attention(Cause.ZEROS_LOST))
    assert not [row for row in shop.server.db.rows(SALES, ago(2)) if row["code"][0] != "0"]
    write(file, rows, evening)
    await shop.completes(request)
    assert value(shop, ago(2)) == 390


async def test_a_morning_sent_by_hand_is_not_taken_for_the_day_once_that_is_over(shop):
    shop.stock(last_day=TODAY)
    whole = shop.rows(SALES, TODAY)
    shop.rewrite(SALES, TODAY, whole[:3])
    await shop.start()
    assert (await shop.resync(TODAY, types=[SALES])).complete
    await next_day(shop)
    [item] = await shop.until(lambda: shop.attention(Cause.DIFFERS_FROM_CLOSE))
    assert item.days == (TODAY,)
    shop.rewrite(SALES, TODAY, whole)
    await shop.until(lambda: not shop.differences([TODAY], [SALES]))


async def test_a_day_sent_anyway_goes_again_when_it_is_asked_for(shop):
    shop.rewrite(SALES, ago(3), shop.rows(SALES, ago(3))[:4])
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES])
    shop.service.act(*shop.attention(), Action.SEND_ANYWAY)
    await shop.completes(request)
    assert (await shop.resync(ago(3), types=[SALES])).complete


async def test_a_day_that_lost_its_last_line_stands_although_its_close_allows_that_much(shop):
    shop.stock(days=5, sales_per_day=300)
    await shop.start()
    await shop.ask(ago(2), types=[SALES])
    shop.rewrite(SALES, ago(2), shop.rows(SALES, ago(2))[:-1])
    assert (await shop.ask(ago(2), types=[SALES])).complete
    assert shop.differences([ago(2)], [SALES]) == []


def correct(shop, day, price):
    first, *rest = shop.rows(SALES, day)
    shop.rewrite(SALES, day, [first | {"price": price}, *rest])


def prices(shop, day):
    return [str(row["price"]) for row in shop.server.db.rows(SALES, day)]


async def test_a_correction_that_is_waiting_does_not_go_under_new_settings(shop):
    shop.configure(check_against="")
    await shop.start()
    await shop.ask(ago(3), types=[SALES])
    before = value(shop, ago(3))
    correct(shop, ago(3), "123.45")
    shop.server.faults.always(503)
    shop.service.check_now()
    await shop.until(lambda: "waiting" in shop.service.overview().unfinished, step=1)
    await shop.stop()
    shop.server.faults.clear()
    sales = {"path": str(shop.exports / "sales"), "columns": {"price": "cost", "cost": ""}}
    shop.configure(sales=sales | {"check_against": ""})
    await shop.start()
    await shop.until(lambda: shop.attention(Cause.READ_DIFFERENTLY), step=1)
    assert value(shop, ago(3)) == before


async def test_a_partly_sent_day_does_not_go_again_under_new_settings_unless_it_is_whole(shop):
    rows = shop.rows(SALES, ago(3))
    shop.rewrite(SALES, ago(3), [rows[0] | {"quantity": "some"}, *rows[1:]])
    await shop.start()
    request = await shop.resync(ago(3), types=[SALES], send_valid=True)
    sales = {"path": str(shop.exports / "sales"), "check_against": ""}
    shop.configure(sales=sales | {"columns": {"price": "cost", "cost": ""}})
    await shop.service.apply(None)
    await next_day(shop)
    await next_day(shop)
    assert shop.uploads(SALES)[ago(3)] == 1
    shop.configure(sales=sales | {"ignore_codes": [rows[0]["code"]]})
    await shop.service.apply(None)
    await shop.completes(request)


async def test_a_sent_day_is_still_corrected_after_a_resync_of_it_was_canceled(shop):
    shop.configure(check_against="", send_every_day=True)
    await shop.start()
    await shop.ask(ago(5), types=[SALES])
    shop.service.cancel(shop.service.resync(ago(5), ago(5), [SALES]))
    correct(shop, ago(5), "123.45")
    await next_day(shop)
    await shop.until(lambda: "123.45" in prices(shop, ago(5)))


async def test_a_held_correction_that_is_set_aside_stays_so_until_the_day_changes(shop):
    shop.configure(check_against="", send_every_day=True)
    await shop.start()
    await shop.ask(ago(5), types=[SALES])
    correct(shop, ago(5), "ask")
    await next_day(shop)
    [item] = await shop.until(lambda: shop.attention(Cause.BAD_LINES))
    shop.service.act(item, Action.CANCEL)
    correct(shop, ago(5), "ask")
    await next_day(shop)
    assert shop.attention(Cause.BAD_LINES) == []
    correct(shop, ago(5), "123.45")
    await next_day(shop)
    await shop.until(lambda: "123.45" in prices(shop, ago(5)))
