import json
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core import wire
from app.core.errors import Cause, Problem
from app.core.outcomes import State
from app.core.prepare import DayOptions, prepare
from app.core.readings import BadLine, Close, Conflict, DataType, Lines, NoData, Unreadable
from app.core.resending import SentDay
from app.core.settings import CloseSettings, LineSettings
from tests.support.lines import DAY, line

BAD = [BadLine("day.csv", 5, "x", "the price cannot be read")]


def given_that(sent_before=(), **more):
    return DayOptions(SentDay(sent_before), **more)


def lines(*items, bad=(), kind=DataType.SALES, **options):
    return prepare(kind, DAY, Lines(items, bad), LineSettings(path="."), given_that(**options))


def close(recognized=("cashActual",), **fields):
    options = {name: fields.pop(name) for name in ("sent_before", "approved") if name in fields}
    names = recognized if isinstance(recognized, dict) else {name: name for name in recognized}
    reading = Close({name: Decimal(value) for name, value in fields.items()}, names)
    return prepare(
        DataType.DAILY_CLOSE, DAY, reading, CloseSettings(path="."), given_that(**options)
    )


def body(upload):
    return json.loads(wire.json_array(wire.Records.of(upload.records)), parse_float=Decimal)


def test_a_sale_has_the_guides_fields_and_types():
    ids = {"dept_id": "5", "cat_id": "012", "sub_cat_id": "33", "size_id": "7", "brand_id": "41"}
    sale = line("007", 2, "49.99", "12.5", description="Café", buy_date=date(2025, 12, 1), **ids)
    assert body(lines(sale)) == [
        {
            "code": "007",
            "Description": "Café",
            "quantity": 2,
            "price": Decimal("49.99"),
            "cost": Decimal("12.50"),
            "deptID": 5,
            "catID": 12,
            "subCatID": 33,
            "sizeID": 7,
            "brandID": 41,
            "buyDate": "2025-12-01",
        }
    ]


def test_what_is_missing_is_omitted_and_a_sale_gets_no_buy_date():
    assert body(lines(line("a", price=None))) == [{"code": "a", "quantity": 1}]


def test_a_buy_carries_its_day_and_its_ids_as_text():
    [buy] = body(lines(line("a", size_id="M", dept_id="05"), kind=DataType.BUYS))
    assert (buy["buyDate"], buy["sizeID"], buy["deptID"]) == ("2026-03-04", "M", "05")


@pytest.mark.parametrize(
    ("kind", "size"), [("sales", "M"), ("sales", "2147483648"), ("buys", "x" * 21)]
)
def test_an_id_that_does_not_fit_is_omitted_with_a_note(kind, size):
    upload = lines(line("a", size_id=size), kind=DataType(kind))
    assert "sizeID" not in body(upload)[0]
    assert "sizeID was left out of 1 record" in upload.outcome.notes[0]


@given(st.text(min_size=1, max_size=20), st.text(max_size=300))
def test_any_text_arrives_as_ascii_json_with_no_control_character(code, description):
    [record] = body(lines(line(code, description=description * 3)))
    assert record["code"] == code
    assert len(record.get("Description", "")) <= 255
    assert all(" " <= letter != "\x7f" for letter in record.get("Description", ""))


def test_a_tiny_negative_price_is_not_minus_zero():
    assert '"price":0.00' in lines(line("a", price="-0.001")).records[0]


def test_a_bad_line_holds_the_day_unless_a_person_sends_the_valid_ones():
    held = lines(line("a"), line("x"), bad=BAD)
    assert (held.state, held.problem.cause, held.bad) == (State.HELD, Cause.BAD_LINES, tuple(BAD))
    upload = lines(line("a"), line("x"), bad=BAD, send_valid=True)
    assert (upload.outcome.state, [r["code"] for r in body(upload)]) == (State.PARTIAL, ["a"])


def test_an_empty_array_is_never_made():
    assert lines(bad=BAD, send_valid=True).state is State.HELD
    settings = LineSettings(path=".", ignore_codes=["bag"])
    assert prepare(DataType.SALES, DAY, Lines([line("BAG")]), settings).state is State.NO_DATA


def test_a_code_that_has_gone_is_set_to_zero():
    upload = lines(line("A"), kind=DataType.BUYS, sent_before=["a", "b"])
    voided = {"code": "b", "quantity": 0, "price": 0, "cost": 0, "buyDate": "2026-03-04"}
    assert (body(upload)[1:], upload.names) == ([voided], ["A"])


def test_a_code_that_has_turned_bad_is_not_set_to_zero():
    upload = lines(line("a"), bad=BAD, sent_before=["a", "x"], send_valid=True)
    assert ([r["code"] for r in body(upload)], upload.names) == (["a"], ["a", "x"])


@pytest.mark.parametrize(
    ("before", "gone", "held"), [(6, 5, False), (7, 6, True), (30, 6, False), (29, 6, True)]
)
def test_a_day_is_held_when_over_a_fifth_and_more_than_five_codes_have_gone(before, gone, held):
    codes = [str(n) for n in range(before)]
    result = lines(*map(line, codes[gone:]), sent_before=codes)
    assert (getattr(result, "state", None) is State.HELD) == held


def test_approval_covers_only_the_data_that_was_shown():
    before = list("abcdefghij")
    digest = lines(line("a"), line("b"), sent_before=before).digest
    assert len(lines(line("a"), line("b"), sent_before=before, approved=digest).records) == 10
    assert lines(line("a"), sent_before=before, approved=digest).state is State.HELD


def test_the_digest_follows_the_content_and_not_the_order():
    first = lines(line("a"), line("b")).outcome.digest
    assert lines(line("b"), line("a", row=9)).outcome.digest == first
    assert lines(line("a"), line("b", price="1.01")).outcome.digest != first


def test_a_close_sends_every_field_and_whole_numbers_as_integers():
    [record] = close(cashActual="0.00", count="40.0", other="-1.50").records
    assert record == '{"closingDate":"2026-03-04","cashActual":0,"count":40,"other":-1.5}'


def test_a_close_that_its_reader_found_fault_with_is_held():
    problem = Problem(Cause.MAPPING, "It has no gross sales.")
    reading = Close({"cashActual": Decimal(5)}, {}, problem=problem)
    assert prepare(DataType.DAILY_CLOSE, DAY, reading, CloseSettings(path=".")).problem == problem


def test_a_close_that_lost_a_field_is_held_until_approved():
    held = close(cashActual="1", sent_before=["cashActual", "taxCollected"])
    assert held.problem.cause is Cause.FIELDS_GONE
    upload = close(cashActual="1", sent_before=["cashActual", "taxCollected"], approved=held.digest)
    assert upload.names == ["cashActual"]


def test_a_renamed_field_has_not_gone():
    upload = close({"cashActual": "Drawer"}, cashActual="1", sent_before=["Drawer"])
    assert upload.outcome.state is State.SENT


def test_no_data_unreadable_and_conflicting_days_differ():
    problem = Problem(Cause.UNREADABLE, "Gone.")
    readings = [NoData(), Unreadable(problem), Conflict(problem)]
    states = [prepare(DataType.SALES, DAY, r, LineSettings(path=".")).state for r in readings]
    assert states == [State.NO_DATA, State.WAITING, State.HELD]
