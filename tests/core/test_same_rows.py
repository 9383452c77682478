from pathlib import Path

import pytest

from app.core.errors import SettingsError
from app.system.config import validate_settings

QUERY = "SELECT * FROM lines WHERE kind = 'S'"


def accept(sales, buys):
    return validate_settings({"store": "pc1", "sales": sales, "buys": buys}, Path("/home"))


def dated(column):
    return {"path": "items.csv", "columns": {"date": column}}


def marked(marks):
    return {"path": "all.csv", "marks": {"Type": marks}}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"path": "exports"}, {"path": "./exports/"}),
        (dated("Sold"), dated("sold")),
        (dated("Sold"), {"path": "items.csv"}),
        ({"path": "exports"}, {"path": "other/../exports/buys"}),
        ({"path": "exports"}, {"path": "/home/exports/buys.csv"}),
        ({"path": "exports"}, {"path": "exports", "query": QUERY}),
        ({"path": "dbf", "query": QUERY}, {"path": "dbf", "query": QUERY}),
        (
            {"sqlite": "pos.db", "query": QUERY},
            {"sqlite": "./pos.db", "query": "select *\nfrom LINES where kind='S';"},
        ),
        ({"odbc": "DSN=POS;UID=a", "query": QUERY}, {"odbc": "uid=a; dsn=pos;", "query": QUERY}),
        (marked({"Void": "skip"}), marked({"Void": "skip"})),
        (marked({"N": "count", "Y": "skip"}), marked({"Y": "count", "": "skip", "*": "skip"})),
        (marked({"Sale": "count", "*": "skip"}), marked({"Buy": "count", "*": "skip"})),
        (marked({"Buy": "skip", "*": "count"}), marked({"": "skip", "*": "count"})),
    ],
)
def test_sales_and_buys_may_not_read_the_same_rows(one, other):
    for sales, buys in ((one, other), (other, one)):
        with pytest.raises(SettingsError, match="same rows"):
            accept(sales, buys)


@pytest.mark.parametrize(
    ("sales", "buys"),
    [
        ({"path": "exports"}, {"path": "exports2"}),
        (dated("Sold"), dated("Bought")),
        ({"path": "exports/sales.csv"}, {"path": "exports/buys.csv"}),
        ({"path": "pos", "query": QUERY}, {"path": "pos/buys"}),
        ({"path": "dbf", "query": QUERY}, {"path": "dbf", "query": "SELECT * FROM buys"}),
        ({"sqlite": "a.db", "query": QUERY}, {"sqlite": "a.db", "query": QUERY.lower()}),
        ({"sqlite": "a.db", "query": QUERY}, {"sqlite": "b.db", "query": QUERY}),
        ({"odbc": "DSN=A", "query": QUERY}, {"odbc": "DSN=B", "query": QUERY}),
        (
            marked({"Sale": "count", "buy": "skip"}),
            marked({"Buy": "count", "": "skip", "Sale": "skip"}),
        ),
    ],
)
def test_one_place_may_serve_both_where_the_rows_differ(sales, buys):
    assert len(accept(sales, buys).sources) == 2
