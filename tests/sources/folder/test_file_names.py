import pytest

from app.sources.folder.file_names import period_of
from tests.sources.exports import DAY


@pytest.mark.parametrize(
    "name",
    [
        "s_20260304_2130.csv",
        "2026/03/04.csv",
        "03-04-2026 (1).csv",
        "S030426.001",
        "4 Mar 2026.xls",
    ],
)
def test_a_name_gives_its_day(name):
    assert period_of(name, "mdy") == (DAY, DAY)


@pytest.mark.parametrize("name", ["sales.csv", "pc80586.csv", "register 12.csv"])
def test_other_numbers_in_a_name_are_no_day(name):
    assert period_of(name, "mdy") is None
