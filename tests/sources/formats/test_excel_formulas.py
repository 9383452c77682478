import io
import zipfile

import pytest

from tests.sources.exports import (
    CLOSE,
    DAY,
    as_xlsx,
    codes,
    put,
    read,
    sold,
    source,
)

SHEET = [["Date", "SKU", "Qty", "Price"], [DAY, "A1", 1, 2.5]]


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.csv", **settings):
        put(tmp_path / name, content)
        return source(tmp_path, **settings)

    return given


def with_results(book, result):
    """As a program that stores `result` for every formula would have saved it."""
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v></v>", b"<v />")
            new.writestr(name, part.replace(b"<v />", b"<v>%d</v>" % result))
    return out.getvalue()


@pytest.mark.parametrize("row", [[DAY, "B2", 1, "=1+2"], [DAY, "=B2", 1, 3], ["=A2"] * 4])
@pytest.mark.parametrize("margin", [[], [None, None]])
def test_a_formula_with_no_saved_result_is_a_bad_line(given, row, margin):
    book = as_xlsx(a=[[], *(margin + cells for cells in (*SHEET, row))])
    for content in (book, with_results(book, 0)):
        [bad] = read(given(content, "a.xlsx")).bad
        assert (bad.row, "no saved result" in bad.reason) == (4, True)


def test_a_formula_is_read_by_its_result_and_needs_none_where_it_is_not_read(given):
    book = as_xlsx(a=[*SHEET, [DAY, "B2", 1, "=1+2"]])
    assert sold(read(given(with_results(book, 3), "a.xlsx")))[1] == ("B2", 1, 3)
    rows = [[*SHEET[0], "Total"], [*SHEET[1], "=C2*D2"], [None, None, "=SUM(C2)", None, "=E2"]]
    assert codes(read(given(as_xlsx(a=rows), "a.xlsx"))) == ["A1"]


@pytest.mark.parametrize(
    "rows",
    [[["Date", "cashActual", "tax"], [DAY, "=1+2", 2]], [["Date", DAY], ["taxPaid", "=1+2"]]],
)
def test_a_formula_with_no_saved_result_holds_a_close(given, rows):
    assert "no saved result" in read(given(as_xlsx(a=rows), "a.xlsx", kind=CLOSE)).problem.title
