import pytest

from app.core.readings import Conflict
from tests.sources.exports import CLOSE, DAY, NEXT, put, read, source


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content.replace("|", "\n") + "\n")
        return read(source(tmp_path, **settings))

    return given


@pytest.mark.parametrize(
    ("rows", "held"),
    [
        ("{0}|{1}|,12,3", False),
        (",12,3|{0}|{1}", False),
        ("{0}|,5,1|{1}|,7,2|,12,3", False),
        ("{0}|{1}|,0,0", False),
        ("{0}|{1}|,9,3", True),
        ("{0}|Thursday,9,3|{1}", True),
    ],
)
def test_a_close_with_no_date_is_a_total_only_if_it_adds_up(given, rows, held):
    rows = rows.format(f"{DAY},5,1", f"{NEXT},7,2")
    reading = given(f"Date,cashActual,tax|{rows}", "closes.csv", kind=CLOSE)
    if held:
        assert isinstance(reading, Conflict)
        assert "date is blank" in reading.problem.title
    else:
        assert reading.figures == {"cashActual": 5, "tax": 1}
