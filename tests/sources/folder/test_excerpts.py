from datetime import timedelta

import pytest

from app.core.errors import SourceError
from tests.sources.exports import CLOSE, DAY, HEAD, put, source


def test_the_newest_sixty_days_come_first_and_a_broken_file_is_passed_over(tmp_path):
    days = [DAY - timedelta(n) for n in range(70)]
    for day in days:
        put(tmp_path / f"{day}.csv", f"{HEAD}{day},A1,1,2\n\n")
    put(tmp_path / f"{DAY}.xlsx", "broken")
    found = source(tmp_path).excerpts(1000)
    assert [excerpt.named_day for excerpt in found] == days[:60]
    assert (found[0].rows, found[0].cut) == ([[str(DAY), "A1", "1", "2"]], False)


def test_unknown_headers_are_found_below_their_titles(tmp_path):
    put(
        tmp_path / "a.csv",
        "Report\nDate,4.3.2026\n\nTag;Artikel;Menge;Preis\n4.3.2026;A1;1;2\n".replace(",", ";"),
    )
    [excerpt] = source(tmp_path).excerpts(10)
    assert (list(excerpt.headers), len(excerpt.rows)) == (["Tag", "Artikel", "Menge", "Preis"], 1)


@pytest.mark.parametrize("head", [HEAD, "Tag,Artikel,Menge,Preis\n"])
@pytest.mark.parametrize("order", [range(1, 29), range(28, 0, -1)])
def test_a_long_file_gives_its_newest_whole_days_in_either_date_order(tmp_path, head, order):
    put(tmp_path / "a.csv", head + "".join(f"{n}/02/2026,A1,1,2\n" * 3 for n in order))
    [excerpt] = source(tmp_path).excerpts(7)
    assert sorted(row[0] for row in excerpt.rows) == ["27/02/2026"] * 3 + ["28/02/2026"] * 3
    assert excerpt.cut


def test_a_long_file_with_no_dates_gives_its_last_rows(tmp_path):
    put(tmp_path / "a.csv", "SKU,Price\n" + "".join(f"A{n},2\n" for n in range(9)))
    assert [row[0] for row in source(tmp_path).excerpts(2)[0].rows] == ["A7", "A8"]


def test_a_report_is_one_row(tmp_path):
    put(tmp_path / f"{DAY}.txt", "Gross=12.00\nTax=1.00\n")
    [excerpt] = source(tmp_path, CLOSE).excerpts(10)
    assert dict(zip(excerpt.headers, *excerpt.rows, strict=True)) == {
        "Gross": "12.00",
        "Tax": "1.00",
    }


def test_nothing_readable_is_an_error(tmp_path):
    with pytest.raises(SourceError, match="no exports yet"):
        source(tmp_path).excerpts(10)
    put(tmp_path / "a.xlsx", "broken")
    with pytest.raises(SourceError, match=r"a\.xlsx"):
        source(tmp_path).excerpts(10)
