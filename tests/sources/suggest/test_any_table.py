"""Whatever a table holds, the proposals are valid, leave the given settings alone, and settle."""

import random

import pytest

from app.core.readings import DataType
from tests.sources.suggest.registers import HEADERS
from tests.sources.suggest.trying import suggestions, table

ODD_HEADERS = ["", "*", "Name", "Returned", "Debit/Credit", "Price", "Notes", "Lineitem discount"]
CELLS = [
    ["1", "1", "2", "-1", "0", "1.5", ""],
    ["10.00", "4.99", "-3.00", "0.00", "$25", "(2.00)", ""],
    ["0", "0", "10%", "2.00"],
    ["Sale", "Sale", "Sale", "Void", "Return", "RTN2", "Refunded", "*", ""],
    ["A1", "A2", "007", "Gift Card", "Total", ""],
    ["TRUE", "FALSE", "2026-03-04", "13/03/2026", "1e400", "nan"],
    [""],
]
GIVEN = [{}, {}, {"no_code": "skip"}, {"columns": {"discount": ""}}, {"ignore_codes": ["A1"]}]


@pytest.mark.parametrize("seed", range(40))
def test_any_table(tmp_path, seed):
    rng = random.Random(seed)
    days = [f"2026-03-{n:02}" for n in range(2, rng.choice([3, 8, 14]))]
    for folder in ("sales", "buys"):
        names = [*ODD_HEADERS, *(name for names in HEADERS.values() for name in names)]
        headers = ["SKU", "Amount", *rng.sample(names, rng.randint(0, 9))]
        cells = [CELLS[4], CELLS[1], *(rng.choice(CELLS) for _ in headers[2:])]
        rows = [",".join([day, *map(rng.choice, cells)]) for day in days for _ in range(4)]
        table(tmp_path / folder / "a.csv", ",".join(["Date", *headers]), rows)
    closes = [f"{day},{rng.choice([0, 20, 25])},{rng.choice([10, 20])},2,10" for day in days]
    table(tmp_path / "closes" / "z.csv", "Date,Gross,Net,Items,Buys", closes)
    given = rng.choice(GIVEN)

    found = suggestions(tmp_path, sales=given)

    settings = found.sources[DataType.SALES].settings.model_dump(mode="json")
    for name, value in given.items():
        assert settings[name] == (settings[name] | value if name == "columns" else value)
    assert len({change.keys for change in found.changes}) == len(found.changes)
