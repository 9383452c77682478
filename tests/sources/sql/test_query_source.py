import pytest

from tests.sources.exports import (
    DAY,
    codes,
    put_sqlite,
    read,
    source,
    trouble,
)

SHEET = [["Date", "SKU", "Qty", "Price"], [DAY, "A1", 1, 2.5]]


@pytest.mark.parametrize(
    "ending", [";;", "; -- don't touch", "; /* end */\n", ";\nGO", " WHERE SKU != '; --'"]
)
def test_a_query_may_end_as_it_did_in_the_databases_own_tool(tmp_path, ending):
    path = put_sqlite(tmp_path / "a.db", SHEET)
    assert codes(read(source(sqlite=path, query=f"SELECT * FROM t{ending}"))) == ["A1"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("SELECT *, 9 AS Price FROM t", "could be the price"),
        ("SELECT * FROM t WHERE Date > ?", "adds the days itself"),
    ],
)
def test_a_query_with_two_prices_or_a_parameter_is_explained(tmp_path, query, words):
    assert words in trouble(read(source(sqlite=put_sqlite(tmp_path / "a.db", SHEET), query=query)))
