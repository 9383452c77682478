"""The same two sales in each format whose reader is a library of its own."""

import sqlite3
import struct
from contextlib import closing
from datetime import date
from pathlib import Path

from openpyxl import Workbook

DAY = date(2026, 3, 4)
HEADERS = ("date", "code", "quantity", "price", "cost")
SALES = [(DAY, "A1", 2, 12.5, 4.25), (DAY, "B2", 1, 7.99, 3)]
TOTALS = {
    "lines": 2,
    "records": 2,
    "quantity": 3,
    "value": "32.99",
    "cost": "11.50",
    "gross": "32.99",
}

# Each returns the settings that name its file.


def workbook(folder: Path) -> str:
    book = Workbook()
    for row in (HEADERS, *SALES):
        book.worksheets[0].append(row)
    book.save(folder / "sales.xlsx")
    return 'path = "sales.xlsx"'


def dbf(folder: Path) -> str:
    kinds = [(b"D", 0), (b"C", 0), (b"N", 0), (b"N", 2), (b"N", 2)]
    count = len(kinds)
    table = struct.pack("<4BI2H20x", 3, 126, 3, 4, len(SALES), 33 + 32 * count, 1 + 8 * count)
    for name, (kind, decimals) in zip(HEADERS, kinds, strict=True):
        table += struct.pack("<11sc4x2B14x", name.upper().encode(), kind, 8, decimals)
    table += b"\r"
    for day, code, quantity, price, cost in SALES:
        table += f" {day:%Y%m%d}{code:8}{quantity:8}{price:8.2f}{cost:8.2f}".encode()
    (folder / "sales.dbf").write_bytes(table + b"\x1a")
    return 'path = "sales.dbf"'


def sqlite(folder: Path) -> str:
    with closing(sqlite3.connect(folder / "store.db")) as db, db:
        db.execute(f"CREATE TABLE sales {HEADERS}")
        rows = [(str(day), *rest) for day, *rest in SALES]
        db.executemany("INSERT INTO sales VALUES (?, ?, ?, ?, ?)", rows)
    return 'sqlite = "store.db"\nquery = "SELECT * FROM sales"'
