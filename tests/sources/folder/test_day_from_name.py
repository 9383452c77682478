import pytest

from tests.sources.exports import CLOSE, DAY, put, read, sold, source, trouble


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content.replace("|", "\n") + "\n")
        return read(source(tmp_path, **settings))

    return given


def value(reading):
    assert not reading.bad
    return sum(quantity * price for _, quantity, price in sold(reading))


@pytest.mark.parametrize("title", ["Sales for 3/3/2026", "3/5/2026", '"Tuesday, March 3, 2026"'])
def test_a_title_with_another_day_is_not_overruled_by_the_name(given, title):
    content = f"{title}|SKU,Price|A1,2"
    assert "another day" in trouble(given(content))
    assert value(given(content, columns={"date": ""})) == 2
    assert "another day" in trouble(given(f"{title}|cashActual=2", kind=CLOSE))


@pytest.mark.parametrize("title", ["3/5/2026|For 3/4/2026", "Run: 3/5/2026", "3/5/2026 9:14 AM"])
def test_a_title_may_say_when_it_was_printed(given, title):
    assert value(given(f"{title}|SKU,Price|A1,2")) == 2
