"""Each file in `released` is a dump of a journal that a release wrote. None is ever edited."""

import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest

from app.core.outcomes import Outcome, State
from app.core.prepare import DayOptions, prepare
from app.core.readings import Close
from app.core.resending import SentDay
from app.core.review import says_the_same
from app.core.settings import CloseSettings
from app.core.totals import Totals
from app.engine.service import Service
from app.system.home import Home
from app.system.keys import Key, OsKeys
from tests.support.shop import BUYS, CLOSE, SALES, ago

DUMPS = sorted(Path(__file__).with_name("released").glob("*.sql"))


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_a_released_journal_opens_whole_and_its_work_resumes(shop, dump):
    file = shop.home.journal(shop.server.store, shop.server.base_url)
    with closing(sqlite3.connect(file)) as journal:
        journal.executescript(dump.read_text())
    shop.store.seed(shop.server.db, [ago(8), ago(6), ago(5), ago(2)])
    shop.stock(days=8, sales_per_day=3, buys_per_day=2)
    await shop.start()
    results = {request.request_id: request.result for request in shop.service.views.requests()}
    assert (len(results), results["refused"], results["held"]) == (4, "Refused", "1 held, 2 sent")
    assert {item.problem.cause for item in shop.attention()} >= {"bad_lines", "suspected_gap"}
    await shop.until(lambda: not shop.service.overview().unfinished)
    assert (shop.uploads(SALES), shop.uploads(BUYS)) == ({ago(3): 1}, {ago(4): 1})
    shop.service.check_now()
    await shop.until(lambda: any(post.kind == "oldestDate" for post in shop.server.posts))
    await shop.checked()
    assert not shop.attention("journal")


@pytest.mark.parametrize("changed", [False, True])
async def test_a_provisional_day_of_format_1_goes_again_only_if_it_has_changed(shop, changed):
    shop.stock(days=8, sales_per_day=3, buys_per_day=2)
    shop.configure(check_against="")
    days = Service(shop.home, keys=shop.keys).preview(ago(4), ago(4), [SALES])
    [digest] = [outcome.digest async for *_, outcome in days]
    file = shop.home.journal(shop.server.store, shop.server.base_url)
    with closing(sqlite3.connect(file)) as journal, journal:
        journal.executescript(DUMPS[0].read_text())
        day = f"digest = '{digest}' WHERE kind = 'sales' AND day = '{ago(4)}'"
        journal.execute(f"UPDATE jobs SET state = 'queued', due = 0, provisional = 'a1', {day}")
        journal.execute(f"UPDATE jobs SET outcome = json_set(outcome, '$.digest', digest), {day}")
        journal.execute(f"UPDATE sent SET {day}")
    if changed:
        rows = shop.rows(SALES, ago(4))
        shop.rewrite(SALES, ago(4), [*rows, rows[0] | {"code": "LATE-1"}])
    await shop.start()
    await shop.until(lambda: shop.request("held").complete)
    assert shop.uploads(SALES)[ago(4)] == changed


def test_the_names_of_stored_things_stay(memory_keyring):
    home = Home(Path("home"), is_default=True)
    memory_keyring.set_password("POS Catchup (api key)", "api", "secret")
    assert OsKeys(home).get(Key.API) == "secret"
    assert home.journal("pc1", "https://buyerkiosk.com").name == "journal-pc1-984efb57.sqlite3"


def released_journal(shop, *changes):
    file = shop.home.journal(shop.server.store, shop.server.base_url)
    with closing(sqlite3.connect(file)) as journal, journal:
        journal.executescript(DUMPS[0].read_text())
        for change in changes:
            journal.execute(*change)


async def test_a_persons_close_that_was_held_for_confirmation_still_is(shop):
    shop.stock(days=25)
    released_journal(
        shop,
        ["UPDATE requests SET origin = 'person' WHERE id = 1"],
        ["DELETE FROM sent WHERE kind = 'dailyClose'"],
        [
            "UPDATE jobs SET state = 'held', cause = 'unconfirmed_mapping', lacking = 0"
            " WHERE kind = 'dailyClose'"
        ],
    )
    await shop.start()
    await shop.until(lambda: shop.attention("unconfirmed_mapping") or shop.uploads(CLOSE), step=1)
    assert not shop.uploads(CLOSE)


@pytest.mark.parametrize(("gross", "same"), [("100", True), ("90", False)])
def test_a_close_is_the_same_without_the_names_that_the_server_dropped(gross, same):
    went = Outcome(State.SENT, totals=Totals(1, 2, value=Decimal(100)), digest="old")
    options = DayOptions(SentDay(["grossSalesRetail", "Manager PIN"], went))
    close = Close({"grossSalesRetail": Decimal(gross)}, {})
    now = prepare(CLOSE, ago(1), close, CloseSettings(path="."), options).outcome
    assert says_the_same(went, now) is same
