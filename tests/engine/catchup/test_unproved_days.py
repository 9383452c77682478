"""Days that may be missing: a person, or `replace_existing`, decides."""

from app.engine.status.attention import Action
from app.system.keys import Key
from tests.support.shop import BUYS, CLOSE, SALES, ago, span

TYPES = (SALES, BUYS, CLOSE)
GAP = span(5, 1)


def with_stopped_closes(shop):
    """The server's sales and buys reach further back than the exports, and stop with its closes."""
    shop.store.seed(shop.server.db, span(20, 6))
    for kind in TYPES:
        shop.file(kind, ago(20)).unlink()


async def test_a_first_check_sends_the_closes_and_asks_once_about_their_sales_and_buys(shop):
    with_stopped_closes(shop)
    await shop.start()
    await shop.checked()
    assert [sorted(shop.uploads(kind)) for kind in TYPES] == [[], [], GAP]
    [item] = shop.attention()
    assert item.days_by_type == {SALES: GAP, BUYS: GAP}
    assert item.details == ("Sales, buys: Mar 15 to Mar 19, 2026",)
    shop.service.act(item, Action.SEND_UNPROVED)
    assert shop.attention() == []
    await shop.until(lambda: not shop.differences(span(19, 1)))
    assert all(shop.uploads(kind) == dict.fromkeys(GAP, 1) for kind in TYPES)


async def test_days_that_were_set_aside_are_neither_sent_nor_asked_about_again(shop):
    with_stopped_closes(shop)
    await shop.start()
    await shop.checked()
    shop.service.act(*shop.attention(), Action.DISMISS)
    shop.configure(auto_catchup=True, replace_existing=True)
    await shop.open_on(ago(-1), hour=9)
    assert (shop.attention(), shop.uploads(SALES)) == ([], {})


async def test_replace_existing_sends_them_but_for_a_day_with_a_made_up_code(shop):
    with_stopped_closes(shop)
    first, *rest = shop.rows(SALES, ago(3))
    shop.rewrite(SALES, ago(3), [first | {"code": "A-CODE-OF-OVER-TWENTY-CHARACTERS"}, *rest])
    shop.configure(auto_catchup=True, replace_existing=True)
    await shop.start()
    await shop.checked()
    assert (sorted(shop.uploads(BUYS)), set(shop.uploads(SALES))) == (GAP, {*GAP} - {ago(3)})
    assert [item.days_by_type for item in shop.attention()] == [{SALES: [ago(3)]}]


async def test_approve_sends_them_with_no_window(shop, program):
    with_stopped_closes(shop)
    await shop.start()
    await shop.checked()
    [item] = (await program("status", "--json")).json["attention"]
    assert item["days_by_type"] == {kind: [str(day) for day in GAP] for kind in (SALES, BUYS)}
    assert (await program("approve", item["approval"])).code == 0
    await shop.until(lambda: not shop.differences(span(19, 1)))


async def test_setup_sees_what_the_first_check_will_do_and_can_settle_it_beforehand(shop):
    with_stopped_closes(shop)
    await shop.start()
    shop.service.pause()
    trial = await shop.service.trial(shop.service.require_settings())
    forecast = await trial.forecast(shop.keys.get(Key.API))
    assert (forecast.send, forecast.unproved) == ({CLOSE: GAP}, {SALES: GAP, BUYS: GAP})
    shop.service.set_aside_unproved({BUYS: GAP})
    shop.service.send_unproved({SALES: GAP})
    await shop.checked()
    assert ([sorted(shop.uploads(kind)) for kind in TYPES], shop.attention()) == (
        [GAP, [], GAP],
        [],
    )


async def test_the_question_ends_once_buyerkiosk_has_asked_for_the_hole(shop):
    shop.store.seed(shop.server.db, span(20, 1), [SALES, BUYS])
    shop.store.seed(shop.server.db, span(20, 11) + span(8, 1), [CLOSE])
    await shop.start()
    await shop.checked()
    assert [item.days_by_type for item in shop.attention()] == [{CLOSE: span(19, 2)}]
    await shop.ask(ago(10), ago(9), types=[CLOSE])
    await shop.until(lambda: not shop.attention(), step=120)
    assert sorted(shop.uploads(CLOSE)) == span(10, 9)
