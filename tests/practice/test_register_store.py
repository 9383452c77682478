import json
from datetime import date
from decimal import Decimal

import pytest

from app.core.reconcile import figure_of
from app.practice.register_store import RegisterStore
from app.practice.store import generate_store
from tests.sources.exports import BUYS, CLOSE, SALES, read, source, uploads

LAST = date(2026, 4, 9)
STORE = RegisterStore.of(generate_store(LAST, days=30, sales_per_day=60))


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    STORE.write_csv(folder)
    return STORE.settings(folder)


def test_a_month_has_voids_returns_discounts_and_bags():
    lines = [line for day in STORE.open_days for line in STORE.tickets(day)]
    assert {line.type for line in lines} == {"Sale", "Return", "Void"}
    assert {line.type for line in lines if line.discount} == {"Sale", "Return", "Void"}
    assert any(not line.item.code for line in lines)


@pytest.mark.parametrize("kind", [SALES, BUYS, CLOSE])
def test_its_settings_give_the_expected_rows(settings, kind):
    for day, records in uploads(kind, STORE.open_days, **settings[kind.section]).items():
        assert isinstance(records, list), records
        sent = [json.loads(record, parse_float=Decimal) for record in records]
        expected = STORE.expected(kind.value, day)
        assert {
            frozenset((k, v) for k, v in row.items() if k != "closingDate") for row in sent
        } == {
            frozenset((k, str(v) if k == "buyDate" else v) for k, v in row.items() if v is not None)
            for row in expected
        }


def test_its_z_reports_agree_with_its_lines(settings):
    closes = source(kind=CLOSE, **settings["daily_close"])
    for day in STORE.open_days:
        close, sales = read(closes, day), STORE.sales(day)
        value = sum(line.quantity * line.price for line in sales)
        paid = sum(line.quantity * line.cost for line in STORE.buys(day))
        assert figure_of(close, settings["sales"]["check_against"]) == value
        assert figure_of(close, settings["buys"]["check_against"]) == paid
        assert sum(close.figures[name] for name in ("Gross Sales", "Discounts", "Returns")) == value
