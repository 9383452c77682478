import pytest

from app.core.readings import Conflict, NoData
from tests.sources.exports import (
    CLOSE,
    DAY,
    NEXT,
    put,
    read,
    source,
    trouble,
)


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content)
        return source(tmp_path, **settings)

    return given


@pytest.mark.parametrize(
    "content",
    [
        "Cash Actual 1,138.00\nTax 3.00\n",
        "cashActual,1,138.00\nTax,3\n",
        "Date: 3/4/2026   Time: 21:05\nCash Actual: 1,138.00    Tax: 3\n",
        "Date=3/4/2026\ncashActual=1138\n\fDate=3/4/2026\nTax=3\n",
        "Date,cashActual,Tax\n3/4/2026,1138,3\nWeek 10 Total,1138,3\n",
    ],
)
def test_a_printed_close_gives_its_figures(given, content):
    assert read(given(content, kind=CLOSE)).fields == {"cashActual": 1138, "Tax": 3}


def test_closes_may_have_a_suffix_of_the_tills_own(given):
    given("cashActual=1\n", "S030526.SFL.part")
    opened = given("cashActual=9\n", "S030426.SFL", kind=CLOSE)
    assert read(opened).fields == {"cashActual": 9}
    assert "not a type of file" in trouble(read(opened, NEXT))


def test_a_remarks_name_reaches_no_note(given):
    close = read(given("cashActual=9\ntax=N/A\nJane Doe: called\n", kind=CLOSE))
    assert close.notes == ["Left out, not being numbers: tax.", "Left out, being text: 1 field."]


def test_a_table_of_closes_is_not_read_askew(given):
    head = "Date,cashActual,tax,note\n"
    shifted = given(f"{head}{DAY},1,250.00,3,\n{NEXT},9,1,\n", kind=CLOSE)
    assert isinstance(read(shifted), Conflict)
    reordered = given(f"{head}{DAY},9,1,\nDate,tax,cashActual,note\n{NEXT},1,9,\n", kind=CLOSE)
    assert "another order" in trouble(read(reordered))
    footed = given(f"{head}{DAY},9,1,\n3/5/2026 9:14 AM,Page 1 of 1,,\n", kind=CLOSE)
    assert read(footed, NEXT) == NoData()
