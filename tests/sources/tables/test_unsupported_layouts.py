import pytest

from tests.sources.exports import CLOSE, DAY, NEXT, put, read, source, trouble


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content.replace("|", "\n") + "\n")
        return read(source(tmp_path, **settings))

    return given


@pytest.mark.parametrize("name", ["a.txt", f"{DAY}.xls"])
@pytest.mark.parametrize(
    ("content", "kind", "words"),
    [
        (f"Sales|Date        SKU  Unit Price|{DAY}  A1   1,200.00", {}, "fixed-width"),
        (f"Date SKU Price|{DAY} A1 2", {}, "fixed-width"),
        ("<html><table><tr><td>SKU</td></tr></table></html>", {}, "web page"),
        (f"Date        Cash Actual  Tax|{DAY}  5.00  1.00", {"kind": CLOSE}, "fixed-width"),
        (f"Date,{DAY},{NEXT}|cashActual,5,7|tax,1,2", {"kind": CLOSE}, "column for each day"),
        (f",{DAY},{NEXT}|Gross,5,7", {"kind": CLOSE}, "column for each day"),
        (f"Date,Name,Value|{DAY},cashActual,5|{DAY},x,1", {"kind": CLOSE}, "more than two columns"),
    ],
)
def test_a_layout_that_is_not_read_is_named(given, name, content, kind, words):
    assert words in trouble(given(content, name, **kind))
