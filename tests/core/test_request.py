import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.errors import RequestRefusedError, SettingsError
from app.core.readings import DataType
from app.core.request import manual_days, parse_message
from tests.support.messages import REFUSED, message

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def test_an_object_a_string_and_bytes_are_one_request():
    text = json.dumps(message())
    parsed = [parse_message(form, "pc80586") for form in (message(), text, text.encode())]
    assert parsed[0] == parsed[1] == parsed[2]
    assert parsed[0].days[DataType.BUYS] == [date(2026, 3, day) for day in (2, 3, 4)]


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    payload, words = REFUSED[name]
    with pytest.raises(RequestRefusedError, match=words):
        parse_message(payload, "pc80586")


def test_400_days_are_served():
    dates = {"startDate": "2025-01-29", "endDate": "2026-03-04"}
    assert len(parse_message(message(dateRange=dates), "pc80586").days[DataType.SALES]) == 400


def test_an_unknown_type_is_skipped_with_a_note_and_unknown_keys_are_ignored():
    payload = message(dataTypes=["returns", "buys", "buys"], colour="red", endpoints=[])
    request = parse_message(payload, "pc80586")
    assert list(request.days) == [DataType.BUYS]
    assert "returns" in request.notes[0]


@given(st.sampled_from([*message(), "endpoints"]), values)
def test_any_value_of_any_key_is_served_or_refused(key, value):
    try:
        request = parse_message(message(**{key: value}), "pc80586")
    except RequestRefusedError as refusal:
        assert str(refusal).isprintable()
    else:
        assert request.request_id.encode()
        assert all(path.startswith("/api/pc80586/") for path in request.paths.values())


def test_a_manual_range_reaches_ten_years_and_no_further():
    assert len(manual_days(date(2016, 1, 1), date(2025, 12, 31))) == 3653
    with pytest.raises(SettingsError, match="ten years"):
        manual_days(date(2016, 1, 1), date(2026, 1, 1))
