"""One store, written in every format and form, gives the same uploads."""

import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import groupby
from random import Random

import pytest

from tests.sources import exports
from tests.sources.exports import (
    BUYS,
    CLOSE,
    SALES,
    ZONE,
    as_csv,
    as_dbf,
    as_json,
    as_xls,
    as_xlsx,
    put,
    put_sqlite,
)

DAYS = [date(2026, 2, 27) + timedelta(n) for n in (0, 1, 2, 4, 5, 15)]
IDS = ["deptID", "catID", "subCatID", "sizeID", "brandID"]
# DBF names have at most ten letters.
LINES = ["date", "code", "descript", "quantity", "price", "cost", *IDS, "buyDate"]
USUAL = ["Sale Date", "Item #", " DESCRIPTION ", "Qty", "Unit Price", "unit_cost", *IDS, "Buy Date"]
NAMES = ["Café jacket", 'Plate, 12" “blue”', "Total Gym", "Semi;colon | bar", "Boots"]


def table(kind):
    random = Random(str(kind))

    def money():
        return Decimal(random.choice([random.randrange(9999), random.randrange(200_000)])) / 100

    if kind is CLOSE:
        rows = [[day, money(), -money(), 40, Decimal(0)] for day in DAYS]
        return [["date", "GROSS", "cashActual", "ITEMS", "TIPS"], *rows]
    rows = [
        [day, code, random.choice(NAMES), random.choice([1, 1, 2, -1]), money(), money()]
        + [random.randrange(50) for _ in IDS]
        + [day - timedelta(30)]
        for day in DAYS
        for code in [f"{n:05}" for n in range(8)] + ["AB-1", "BAG"]
    ]
    rows += rows[::7]
    rows.sort(key=lambda row: row[0])
    return [row if kind is SALES else row[:-1] for row in [LINES, *rows]]


def spelt(rows, kind, spell):
    return [[spell(cell) if isinstance(cell, kind) else cell for cell in row] for row in rows]


def one(name, write, encoding="utf-8"):
    return lambda folder, rows: put(folder / name, write(rows), encoding)


def cells(kind, spell, **dialect):
    return one("all.csv", lambda rows: as_csv(spelt(rows, kind, spell), **dialect))


def split(name, write, *, dated=True):
    def each(folder, rows):
        for file, group in groupby(rows[1:], lambda row: name.format(row[0])):
            put(folder / file, write([row[not dated :] for row in [rows[0], *group]]))

    return each


def report(rows):
    head, *body = rows
    total = ["Grand Total", *[""] * (len(head) - 3), 12, 34]
    top = [["Main Street, daily report"], ["Printed", "03/20/2026"], []]
    return [*top, head, *body[:3], [], head, *body[3:], total, ["Page 1 of 1"]]


def renamed(rows):
    if len(rows[0]) < len(IDS) + 2:
        return [["Closing Date", "Gross", "CASH_ACTUAL", *rows[0][3:]], *rows[1:]]
    head = USUAL if "buyDate" in rows[0] else ["Buy Date", *USUAL[1:-1]]
    return [head, *rows[1:]]


def with_litter(folder, rows):
    put(folder / "ALL.CSV", as_csv(rows))
    put(folder / "ALL (1).CSV", as_csv(rows))
    put(folder / "old" / "part.xlsx", as_xlsx(Sheet1=rows[:4]))
    put(folder / "~$part.xlsx", b"\x05owner")
    put(folder / "readme.txt", "The till writes here every night.\nPlease leave it be.\n")
    put(folder / "Thumbs.db", b"\0\1")


def late_in_utc(day):
    return datetime.combine(day, time(23, 30), ZONE).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


FORMS = {
    "daily": split("{:%Y/%m/s_%Y%m%d}.csv", as_csv),
    "dated by name": split("export {:%m-%d-%Y}.txt", as_csv, dated=False),
    "daily json": split("{}.json", as_json, dated=False),
    "monthly xlsx": split("{:%b %Y}.xlsx", lambda rows: as_xlsx(Sheet1=rows)),
    "sheets": one("all.xlsx", lambda rows: as_xlsx(a=rows[:4], empty=[], b=rows[:1] + rows[4:])),
    "xlsx report": one("all.xlsx", lambda rows: as_xlsx(a=[["", *row] for row in report(rows)])),
    "xls": one("all.xls", as_xls),
    "text called xls": one("all.xls", lambda rows: as_csv(rows, delimiter="\t")),
    "dbf": one("ALL.DBF", as_dbf),
    "json": one("all.json", as_json),
    "json lines": one("a.jsonl", lambda r: "\n".join(map(json.dumps, json.loads(as_json(r))))),
    "wrapped json": one("all.json", lambda rows: f'{{"rows": {as_json(rows)}}}', "utf-8-sig"),
    "reversed": one("all.csv", lambda rows: as_csv(rows[:1] + rows[:0:-1])),
    "report": one("all.csv", lambda rows: as_csv(report(rows))),
    "usual names": one("all.csv", lambda rows: as_csv(renamed(rows))),
    "litter": with_litter,
    "no last line end": one("all.csv", lambda rows: as_csv(rows).rstrip()),
    "all quoted": one("all.csv", lambda rows: as_csv(rows, quoting=1)),
    "sep line": one("all.csv", lambda rows: "sep=;\n" + as_csv(rows, delimiter=";")),
    **{name: one("all.csv", as_csv, name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "utf-16-be": one("all.csv", lambda rows: "\ufeff" + as_csv(rows), "utf-16-be"),
    **{f"split by {mark!r}": cells(str, str, delimiter=mark) for mark in ";\t|"},
    **{f"ended by {end!r}": cells(str, str, lineterminator=end) for end in "\r\n"},
    "dollars": cells(Decimal, lambda v: f"${v:,.2f}" if v >= 0 else f"(${-v:,.2f})"),
    "minus last": cells(int | Decimal, lambda v: str(v) if v >= 0 else f"{-v}-"),
    "decimal commas": cells(Decimal, lambda v: f"{v:.2f}".replace(".", ","), delimiter=";"),
    "floats": cells(int, float),
    "serial dates": cells(date, lambda day: (day - date(1899, 12, 30)).days),
    "zoned times": cells(date, late_in_utc),
    **{
        form: cells(date, lambda day, form=form: day.strftime(form))
        for form in ("%m/%d/%Y", "%m/%d/%y 9:05 PM", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%d 23:59:59")
    },
}


def uploads(kind, days, **settings):
    if kind is CLOSE:
        columns = {"grossSalesRetail": "GROSS", "grossSalesNumber": "ITEMS", "tipsPaid": "TIPS"}
        settings["columns"] = columns
    return exports.uploads(kind, days, **settings)


def clean(kind, tmp_path):
    found = uploads(kind, DAYS, path=put(tmp_path / "clean.csv", as_csv(table(kind))))
    assert [len(found[day]) for day in DAYS] == [1 if kind is CLOSE else 10] * len(DAYS)
    return found


@pytest.mark.parametrize("kind", [SALES, BUYS, CLOSE])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_files_uploads(tmp_path, kind, form):
    FORMS[form](tmp_path / "exports", table(kind))
    assert uploads(kind, DAYS, path=tmp_path / "exports") == clean(kind, tmp_path)


@pytest.mark.parametrize("kind", [SALES, BUYS, CLOSE])
def test_a_database_gives_the_clean_files_uploads(tmp_path, kind, reach):
    rows = table(kind)
    path = put_sqlite(tmp_path / "till.db", rows)
    assert uploads(kind, DAYS, query="SELECT * FROM t", **reach(path)) == clean(kind, tmp_path)


@pytest.mark.parametrize("joint", ["=", " = ", ": ", ",", "\t", ";"])
@pytest.mark.parametrize("dated", [True, False])
def test_names_and_values_give_the_tables_closes(tmp_path, joint, dated):
    def write(rows):
        pairs = (f"{name}{joint}{value}" for name, value in zip(*rows, strict=True))
        return "\r\n".join(["End of day", "[Totals]", "# made by the till: v2", *pairs])

    split("S{:%m%d%y}.001", write, dated=dated)(tmp_path / "exports", table(CLOSE))
    assert uploads(CLOSE, DAYS, path=tmp_path / "exports") == clean(CLOSE, tmp_path)


def test_the_clean_file_gives_the_guides_record(tmp_path):
    rows = [LINES, ["2026-02-27", "007", "Café", 2, "49.99", "12.5", 5, 12, 33, 7, 41, "12/1/2025"]]
    [record] = uploads(SALES, DAYS[:1], path=put(tmp_path / "a.csv", as_csv(rows)))[DAYS[0]]
    assert json.loads(record) == {
        "code": "007",
        "Description": "Café",
        "quantity": 2,
        "price": 49.99,
        "cost": 12.5,
        **dict(zip(IDS, [5, 12, 33, 7, 41], strict=True)),
        "buyDate": "2025-12-01",
    }
