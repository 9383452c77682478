import csv
import tomllib
from datetime import date, datetime, timedelta
from decimal import Decimal
from statistics import mean
from zoneinfo import ZoneInfo

import pytest

from app.core.settings import Settings
from app.practice.contract import TYPES
from app.practice.expected import line_rows
from app.practice.scene import set_the_scene
from app.practice.server_data import ServerData
from app.practice.store import TIMEZONE, Line, generate_store, write_config

LAST = date(2026, 4, 9)


def line(code, quantity, price, cost="1.00", description="Scarf"):
    return Line(code, description, quantity, Decimal(price), Decimal(cost), 1, 2, 3, None, 5, LAST)


def test_a_day_depends_on_its_seed_alone():
    year, week = generate_store(LAST), generate_store(LAST, days=7)
    assert (year.sales(LAST), year.close(LAST)) == (week.sales(LAST), week.close(LAST))
    assert generate_store(LAST, seed=1).sales(LAST) != year.sales(LAST)


def test_a_year_has_holidays_busy_saturdays_returns_and_repeated_codes():
    store = generate_store(LAST)
    shut = [date(2025, 7, 4), date(2025, 11, 27), date(2025, 12, 25), date(2026, 1, 1)]
    assert len(store.open_days) == 361
    assert not any(store.expected(kind, day) for kind in TYPES for day in shut)
    sales = {day: store.sales(day) for day in store.open_days}
    usual = [mean(len(sales[day]) for day in sales if day.weekday() == n) for n in range(7)]
    assert max(usual) == usual[5] > 1.5 * usual[1]
    lines = [line for day in sales.values() for line in day]
    rows = [row for day in sales for row in store.expected("sales", day)]
    assert len(rows) < len(lines)
    assert {-1, 0, 1, 2} <= {row["quantity"] for row in rows}
    assert any(line.code.startswith("0") for line in lines)


def test_a_close_agrees_with_the_lines():
    store = generate_store(LAST, days=30)
    for day in store.open_days:
        close, sales = store.close(day), store.sales(day)
        paid = close["buyPaidCash"] + close["buyPaidDigital"] + close["buyPaidGiftCard"]
        assert close["grossSalesRetail"] == sum(line.quantity * line.price for line in sales)
        assert paid == sum(line.quantity * line.cost for line in store.buys(day))
        assert close["cashActual"] - close["cashExpected"] == close["cashVariance"]


def test_without_closed_days_the_counts_are_exact():
    store = generate_store(date(2026, 1, 2), days=9, sales_per_day=60, closed_days=False)
    assert [len(store.expected("sales", day)) for day in store.open_days] == [60] * 9
    assert [len(store.buys(day)) for day in store.open_days] == [12] * 9


def test_a_very_busy_day_still_fits_the_server():
    store, db = generate_store(LAST, days=1, sales_per_day=6000, buys_per_day=4000), ServerData()
    store.seed(db)
    assert db.totals("sales").quantity == store.close(LAST)["grossSalesNumber"]


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ([line("a", 1, "1.00"), line(" A ", 1, "1.01", description="Belt")], (2, "1.01", "1.00")),
        ([line("a", 3, "2.00", "0.50"), line("a", 1, "6.00", "0.10")], (4, "3.00", "0.40")),
        ([line("a", 1, "5.00"), line("a", -1, "4.00", "2.00")], (0, "5.00", "1.00")),
        ([line("a", 3, "1.00"), line("a", -1, "3.01")], (2, "-0.01", "1.00")),
    ],
)
def test_lines_of_one_code_are_expected_as_one_row(lines, wanted):
    [row] = line_rows("buys", lines)
    assert (row["quantity"], str(row["price"]), str(row["cost"])) == wanted
    assert (row["Description"], row["deptID"], row["sizeID"]) == ("Scarf", "1", None)


def test_differences_name_missing_wrong_and_invented_rows(server):
    store, db = generate_store(LAST, days=3), server.db
    store.seed(db)
    assert store.differences(db) == []
    gone, changed, *rest = store.expected("sales", LAST)
    db.delete("sales", LAST)
    db.put("sales", LAST, [changed | {"quantity": 99}, *rest])
    db.put("buys", date(2020, 1, 1), [{"code": "GHOST"}])
    db.delete("dailyClose", LAST)
    assert store.differences(db) == [
        f"sales {LAST}: {gone['code']} is missing",
        f"sales {LAST}: {changed['code']} is wrong: quantity is 99, not {changed['quantity']}",
        "buys 2020-01-01: GHOST is invented",
        f"dailyClose {LAST}: missing",
    ]
    assert store.differences(db, [LAST], ["buys"]) == store.differences(db, []) == []


def test_exports_hold_each_days_lines_and_date_from_its_evening(tmp_path):
    def read(name):
        with (tmp_path / name / f"{name}-{LAST}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    store = generate_store(LAST, days=2)
    store.write_csv(tmp_path)
    for name, lines in (("sales", store.sales(LAST)), ("buys", store.buys(LAST))):
        found = [(r["date"], r["code"], r["description"], Decimal(r["cost"])) for r in read(name)]
        assert found == [(str(LAST), line.code, line.description, line.cost) for line in lines]
    [close] = read("closes")
    assert close.pop("closingDate") == str(LAST)
    assert {name: Decimal(value) for name, value in close.items()} == store.close(LAST)
    paths = list(tmp_path.glob("*/*.csv"))
    assert len(paths) == 6
    for path in paths:
        written = datetime.fromtimestamp(path.stat().st_mtime, ZoneInfo(TIMEZONE))
        assert path.stem.endswith(str(written.date())) and written.hour == 21


def test_the_config_is_valid_and_takes_changes(server, tmp_path):
    path = write_config(tmp_path / "home", server, tmp_path, auto_catchup=False, buys=None)
    settings = Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    assert (settings.base_url, settings.ably.endpoint) == (server.base_url, server.ably.endpoint)
    assert (settings.auto_catchup, settings.buys) == (False, None)
    assert settings.sales.path == tmp_path.resolve() / "sales"


@pytest.mark.parametrize("days", [30, 365])
async def test_the_scene_ends_with_every_gap_resolved_or_unavailable(server, days):
    store, today = generate_store(LAST, days=days), LAST + timedelta(1)
    scene = set_the_scene(server, store, today)
    messages = await server.run_job(today)
    assert messages[0]["reportBoundary"]
    for message in messages:
        first, last = map(date.fromisoformat, message["dateRange"].values())
        asked = [day for day in store.open_days if first <= day <= last]
        store.seed(server.db, asked, message["dataTypes"])
    server.db.set_boundary(store.open_days[0])
    assert await server.run_job(today) == []
    resolved = dict.fromkeys(scene.missing, "resolved")
    assert server.db.gaps() == resolved | dict.fromkeys(scene.unavailable, "unavailable")
    assert server.db.resyncs() == {scene.stale: "resolved"}
    assert store.differences(server.db) == []
