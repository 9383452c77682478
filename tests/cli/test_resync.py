import asyncio
from decimal import Decimal

import pytest

from app.cli.main import main
from tests.support.clocks import until
from tests.support.shop import BUYS, SALES, ago, span


async def test_it_sends_the_range_and_prints_the_servers_totals(shop, program):
    shop.stock(repeats=True, sales_per_day=90)
    result = await program("resync", ago(9), ago(3), "--json")
    assert (result.code, result.json["complete"], len(result.json["days"])) == (0, True, 21)
    assert shop.differences(span(9, 3)) == []
    totals, held = result.json["totals"]["sales"], shop.server.db.totals(SALES)
    assert (totals["records"], Decimal(totals["value"])) == (held.records, held.price)


async def test_a_held_day_exits_1_and_send_valid_leaves_it_partial(shop, program):
    shop.spoil(SALES, ago(3))
    held = await program("resync", ago(3), ago(3), "--types", "sales")
    assert (held.code, shop.server.posts) == (1, [])
    assert f"sales-{ago(3)}.csv, row 2:" in held.out
    partial = await program("resync", ago(3), ago(3), "--types", "Sales", "--send-valid")
    assert (partial.code, "Partly sent" in partial.out, shop.server.db.count(SALES)) == (1, True, 9)


async def test_a_dry_run_needs_no_key_and_sends_and_records_nothing(shop, program):
    shop.spoil(BUYS, ago(4))
    program.env["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    result = await program("resync", ago(4), ago(3), "--dry-run")
    value = sum(row["price"] * row["quantity"] for row in shop.store.expected(SALES, ago(3)))
    [row] = [row for row in result.out.splitlines() if row.startswith(f"{ago(3)}  Sales")]
    assert (row.split()[2:4], row.split()[5]) == (["10", "10"], f"${value:,.2f}")
    assert (result.code, "Would be held" in result.out, "row 2:" in result.out) == (1, True, True)
    assert (shop.server.posts, list(shop.home.folder.glob("*.sqlite3"))) == ([], [])


async def test_what_cannot_go_stays_in_the_journal_and_goes_at_the_next_start(shop, program):
    shop.server.faults.always(500)
    assert (await program("resync", ago(20), ago(1))).code == 1
    status = await program("status", "--json")
    assert (status.code, status.json["running"]) == (1, False)
    assert status.json["open_work"] == {"waiting": 60}
    shop.server.faults.clear()
    await program.start("run")
    await until(lambda: not shop.differences())


async def test_it_hands_its_request_to_a_running_app(shop, program):
    await shop.start()
    result = await program("resync", ago(5), ago(3), "--json")
    assert (result.code, shop.request(result.json["request_id"]).complete) == (0, True)
    assert set(shop.uploads(SALES).values()) == {1}


async def test_two_at_once_both_finish(shop, program):
    both = program("resync", ago(20), ago(11)), program("resync", ago(10), ago(1))
    assert [result.code for result in await asyncio.gather(*both)] == [0, 0]
    assert shop.differences() == []


async def test_with_no_key_it_says_how_to_store_one(shop, program):
    await program("set-key", "api", "--remove")
    result = await program("resync", ago(3), ago(3))
    assert (result.code, "set-key api" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("2026-02-30 2026-03-01", "YYYY-MM-DD"),
        ("03/01/2026 03/02/2026", "YYYY-MM-DD"),
        ("2026-03-02 2026-03-01", "before the first"),
        ("2010-01-01 2026-03-01", "ten years"),
        ("2026-03-01 2026-03-01 --types refunds", "not one of sales, buys, dailyClose"),
        ("2026-03-01 2026-03-01 --types buys", "No source is set up for buys"),
    ],
)
def test_wrong_usage_exits_2(tmp_path, capsys, args, words):
    (tmp_path / "config.toml").write_text('store = "a"\ntimezone = "UTC"\n[sales]\npath = "."')
    try:
        code = main(["--home", str(tmp_path), "resync", "--dry-run", *args.split()])
    except SystemExit as stop:
        code = stop.code
    assert (code, words in capsys.readouterr().err) == (2, True)


async def test_a_dry_run_foresees_a_hold_and_approve_lifts_it(shop, program):
    args = ("resync", ago(3), ago(3), "--types", "sales", "--json")
    await program(*args)
    shop.rewrite(SALES, ago(3), shop.rows(SALES, ago(3))[:2])
    results = [await program(*args, "--dry-run"), await program(*args)]
    assert [(result.code, result.json["days"][0]["state"]) for result in results] == [
        (1, "held")
    ] * 2
    [item] = (await program("status", "--json")).json["attention"]
    assert (await program("approve", "other")).code == 2
    assert (await program("approve", item["approval"])).code == 0
    assert (await program(*args)).code == 0


async def test_a_mistyped_year_can_be_cancelled(program):
    waiting = await program("resync", "2099-01-01", "2099-01-02", "--json")
    assert (await program("cancel", waiting.json["request_id"])).code == 0
    assert (waiting.code, (await program("status")).code) == (1, 0)
