from datetime import timedelta

import pytest

from app.core.errors import SourceError
from tests.sources.exports import DAY, put_sqlite, source

DAYS = [DAY + timedelta(n) for n in range(40)]
ALL = "SELECT * FROM t"


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%m/%d/%Y 10:00", "%d/%m/%Y"])
@pytest.mark.parametrize("headers", [["Date", "SKU", "Buy Date"], ["Wann", "Was", "Kauf"]])
def test_an_excerpt_is_the_newest_whole_days_as_they_stand(tmp_path, reach, headers, spelling):
    rows = [
        [f"{day:{spelling}}", f"00{n}", f"{day - timedelta(90):{spelling}}"]
        for n in range(3)
        for day in reversed(DAYS)
    ]
    opened = source(query=ALL, **reach(put_sqlite(tmp_path / "a.db", [headers, *rows])))
    [excerpt] = opened.excerpts(50)
    newest = [f"{day:{spelling}}" for day in DAYS[-16:]]
    assert (excerpt.headers, excerpt.cut) == (headers, True)
    assert excerpt.rows == [row for day in newest for row in rows if row[0] == day]
    [whole] = opened.excerpts(120)
    assert (len(whole.rows), whole.cut) == (120, False)
    assert len(opened.excerpts(2)[0].rows) == 2


def test_without_dates_an_excerpt_is_the_last_rows(tmp_path, reach):
    path = put_sqlite(tmp_path / "a.db", [["a"], *[[f"x{n}"] for n in range(9)]])
    [excerpt] = source(query=ALL, **reach(path)).excerpts(2)
    assert ([row[0] for row in excerpt.rows], excerpt.cut) == (["x7", "x8"], True)


def test_a_failing_query_has_no_excerpt(tmp_path):
    with pytest.raises(SourceError, match="no such table"):
        source(query="SELECT * FROM gone", sqlite=put_sqlite(tmp_path / "a.db", [["a"]])).excerpts(
            9
        )
