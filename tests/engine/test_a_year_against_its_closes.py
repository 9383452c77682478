"""A generated year with sale days, early closings, and closes that are a little off."""

import os
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from app.core.clock import Clock, days_between
from app.core.readings import DataType
from app.engine.store_data import StoreData
from app.system.config import validate_settings
from app.system.keys import MemoryKeys

YEAR = days_between(date(2025, 1, 1), date(2025, 12, 31))
ZONE = "America/Chicago"
CENT = Decimal("0.01")


def trade(day, rng):
    """Each line's time, quantity, price and discount."""
    hours = 4 if rng.random() < 0.05 else 9
    sale_day = rng.random() < 0.08
    count = rng.randrange(3, 6) * hours * (2 if sale_day else 1)
    for minute in sorted(rng.randrange(hours * 60) for _ in range(count)):
        price = Decimal(rng.choice([4, 6, 8, 12, 18, 25, 40]))
        rate = Decimal("0.5") if sale_day else Decimal(rng.choice([0, 0, 0, 20])) / 100
        quantity = -1 if rng.random() < 0.03 else 1
        when = datetime.combine(day, time(10)) + timedelta(minutes=minute)
        yield when, quantity, price, price * rate


def figures(lines):
    net = sum(quantity * (price - off) for _, quantity, price, off in lines)
    return {"Net": net, "Gross": sum(price for _, quantity, price, _ in lines if quantity > 0)}


def write_year(folder, rng):
    """Returns, for each day, the close's figures and those of the lines that were exported."""
    for name in ("sales", "closes"):
        (folder / name).mkdir()
    truth = {}
    for day in YEAR:
        lines = list(trade(day, rng))
        off_by = Decimal(1000 + rng.randrange(-9, 10)) / 1000
        close = {name: (value * off_by).quantize(CENT) for name, value in figures(lines).items()}
        kept = lines[: -rng.randrange(1, len(lines) // 2)] if rng.random() < 0.06 else lines
        rows = [f"{w},T{day:%j}{n},{q},{p},{d}" for n, (w, q, p, d) in enumerate(kept)]
        file = folder / "sales" / f"{day}.csv"
        file.write_text("\n".join(["Date,SKU,Qty,Price,Discount", *rows, ""]))
        report = folder / "closes" / f"{day}.txt"
        report.write_text(f"Gross Sales: {close['Gross']}\nNet Sales: {close['Net']}\n")
        # Both are written as the store closes, however early that is.
        closed = (lines[-1][0] + timedelta(minutes=10)).replace(tzinfo=ZoneInfo(ZONE)).timestamp()
        for path in (file, report):
            os.utime(path, (closed, closed))
        truth[day] = close, figures(kept), kept is lines
    return truth


@pytest.mark.parametrize(("check_against", "figure"), [("Net Sales", "Net"), (None, "Gross")])
async def test_no_whole_day_is_held_and_every_short_one_is(tmp_path, check_against, figure):
    truth = write_year(tmp_path, random.Random(figure))
    sales = {"path": "sales", "columns": {"discount": "Discount"}, "check_against": check_against}
    closes = {"path": "closes", "columns": {"grossSalesRetail": "Gross Sales"}}
    table = {"store": "pc1", "timezone": ZONE, "sales": sales, "daily_close": closes}
    data = StoreData.open(validate_settings(table, tmp_path), MemoryKeys({}), None, Clock())
    outcomes = await data.outcomes(DataType.SALES, YEAR)
    held = {day for day, outcome in outcomes.items() if outcome.state != "sent"}
    whole = {day for day, (_, _, is_whole) in truth.items() if is_whole}
    short = {d for d, (close, ours, _) in truth.items() if ours[figure] * 100 < close[figure] * 98}
    assert len(short) > 10
    assert (held & whole, short - held) == (set(), set())
    print(f"{len(whole)} whole days, none held; {len(short)} over 2% short, all held")
