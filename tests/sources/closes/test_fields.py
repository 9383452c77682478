"""Which figures leave the PC, and when a close is held."""

from decimal import Decimal as D

import pytest

from app.core.outcomes import State
from tests.sources.exports import CLOSE, DAY, put, read, uploads

GROSS = "grossSalesRetail=9\n"


def test_only_renamed_known_and_server_style_names_are_sent(given):
    close = read(
        given(
            "Gross Sales_retail=$1,138.00\nLayaway Taken=5\nlayawayPaid=0\ncashActual=N/A\nblank=\n"
            "tips=2\nTaxFree=1\nclerk=Jane Doe\ntax collected=3\nDrawer=(1.50)\npinDebitSales=7\n",
            known_fields=["taxCollected"],
            columns={"cashVariance": "drawer"},
        )
    )
    assert close.problem is None
    assert close.fields == {
        "grossSalesRetail": 1138,
        "layawayPaid": 0,
        "taxCollected": 3,
        "cashVariance": D("-1.5"),
        "pinDebitSales": 7,
    }
    assert close.recognized["cashVariance"] == "Drawer"
    assert close.notes == ["Left out, not being numbers: cashActual."]


@pytest.mark.parametrize(
    "line",
    [
        "Manager PIN=4821",
        "Manager PIN: 4821x",
        "managerPin=4821",
        "managerPIN=48-21",
        "pinCode=4821",
        "safeCombination=4821",
        "overridePassword=4821",
        "alarmCode=4821",
        "cashierId=4821",
        "employeeNumber=4821",
        "closedBy=4821",
        "cardNumber=4821",
        "lastCaller=5550104821",
        "[Staff PINs]\njaneDoe=4821",
        "Jane Doe=4821",
        "Jane Doe: called 4821",
    ],
)
def test_a_pin_reaches_no_upload_note_or_cache(given, tmp_path_factory, line):
    cache = tmp_path_factory.mktemp("cache")
    close = read(given(f"{GROSS}{line}\n", cache=cache))
    assert (close.fields, close.problem, list(close.notes)) == ({"grossSalesRetail": 9}, None, [])
    assert "4821" not in repr(close)
    assert not any(b"4821" in file.read_bytes()[-30:] for file in cache.iterdir())


def test_the_settings_can_send_a_name_that_looks_private(given):
    assert read(given(f"{GROSS}discountCode=4\n", known_fields=["discountCode"])).fields == {
        "grossSalesRetail": 9,
        "discountCode": 4,
    }


@pytest.mark.parametrize("line", ["cashActual=12.5O", "cashActual=12 or 13", "taxPaid=1.2.3,4"])
def test_unreadable_digits_in_a_figure_to_be_sent_hold_the_close(given, line):
    assert "is not a number" in read(given(f"{GROSS}{line}\n")).problem.title


@pytest.mark.parametrize(
    "line",
    [
        "cashActual=N/A",
        "Tips=12.5O",
        "closeTime=21:05",
        "printedAt=2026-03-05T09:00:00",
        "lastBackup=3/1/2026",
        "appVersion=1.2.3",
        "storeAddress=12 Main St",
    ],
)
def test_text_and_figures_that_are_not_sent_hold_nothing(given, line):
    close = read(given(f"{GROSS}{line}\n"))
    assert (close.fields, close.problem) == ({"grossSalesRetail": 9}, None)


@pytest.mark.parametrize("content", ["", "Gross=\n", "Gross=N/A\n", "Gross Total=9\n"])
def test_a_close_without_gross_sales_is_held_unless_the_settings_say_so(tmp_path, content):
    path = put(tmp_path / f"{DAY}.txt", f"{content}cashActual=4\n")
    held = uploads(CLOSE, [DAY], path=path, columns={"grossSalesRetail": "Gross"})[DAY]
    assert held.state is State.HELD
    assert 'no gross sales under "Gross"' in held.problem.title
    [record] = uploads(CLOSE, [DAY], path=path, columns={"grossSalesRetail": ""})[DAY]
    assert '"cashActual":4' in record.replace(" ", "")


def test_a_close_with_nothing_to_send_is_held(given):
    close = read(given("Gross=4\n", columns={"grossSalesRetail": ""}))
    assert "would blank the day" in close.problem.title


def test_a_known_field_can_be_left_out(given):
    close = read(given(f"{GROSS}cashActual=1\n", columns={"cashActual": ""}))
    assert close.fields == {"grossSalesRetail": 9}
