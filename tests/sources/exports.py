"""Writes exports in each format, and reads them back as the engine would."""

import csv
import io
import json
import os
import sqlite3
import struct
import time
from contextlib import closing
from datetime import date
from decimal import Decimal
from zoneinfo import ZoneInfo

import openpyxl
import xlwt

from app.core.prepare import Upload, prepare
from app.core.readings import DataType, Lines, Unreadable
from app.core.settings import CloseSettings, LineSettings
from app.sources.opening import open_source

SALES, BUYS, CLOSE = DataType
ZONE = ZoneInfo("America/Chicago")
DAY, NEXT, THIRD = date(2026, 3, 4), date(2026, 3, 5), date(2026, 3, 6)
HEAD = "date,code,quantity,price\n"


def settings_of(kind, **settings):
    return (CloseSettings if kind is CLOSE else LineSettings)(**settings)


def source(path=None, kind=SALES, *, cache=None, clock=None, password=None, **settings):
    more = {"clock": clock} if clock else {}
    chosen = settings_of(kind, path=path, **settings)
    return open_source(kind, chosen, zone=ZONE, cache=cache, password=lambda: password, **more)


def read(opened, day=DAY):
    [(found, reading)] = opened.read([day])
    assert found == day
    return reading


def sold(reading):
    assert isinstance(reading, Lines), reading
    assert not reading.bad
    return [(line.code, line.quantity, line.price) for line in reading.lines]


def codes(reading):
    return [code for code, _, _ in sold(reading)]


def trouble(reading):
    assert isinstance(reading, Unreadable), reading
    return str(reading.problem)


def uploads(kind, days, **settings):
    chosen = settings_of(kind, **settings)
    found = {}
    for day, reading in open_source(kind, chosen, zone=ZONE, cache=None).read(days):
        ready = prepare(kind, day, reading, chosen)
        found[day] = sorted(ready.records) if isinstance(ready, Upload) else ready
    return found


def aged(path):
    past = time.time() - 3600
    os.utime(path, (past, past))
    return path


def put(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return aged(path)


def as_csv(rows, **dialect):
    written = io.StringIO()
    csv.writer(written, **dialect).writerows(rows)
    return written.getvalue()


def as_json(rows):
    head, *body = rows
    records = [dict(zip(head, row, strict=True)) for row in body]
    return json.dumps(records, default=lambda v: float(v) if isinstance(v, Decimal) else str(v))


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(written := io.BytesIO())
    return written.getvalue()


def as_xls(rows):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="M/D/YY")
    sheet = book.add_sheet("Sheet1")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell, *([dated] if isinstance(cell, date) else []))
    book.save(written := io.BytesIO())
    return written.getvalue()


def as_dbf(rows, deleted=()):
    head, *body = rows
    kinds = [{date: "D", str: "C"}.get(type(cell), "N") for cell in body[0]]
    sizes = [{"D": 8, "C": 60, "N": 12}[kind] for kind in kinds]
    parts = [struct.pack("<4BIHH20x", 3, 126, 3, 4, len(body), 33 + 32 * len(head), 1 + sum(sizes))]
    for name, kind, size in zip(head, kinds, sizes, strict=True):
        parts.append(struct.pack("<11sc4xB15x", name[:10].upper().encode(), kind.encode(), size))
    parts.append(b"\r")
    for number, row in enumerate(body):
        parts.append(b"*" if number in deleted else b" ")
        for cell, kind, size in zip(row, kinds, sizes, strict=True):
            text = f"{cell:%Y%m%d}" if kind == "D" else str(cell)
            parts.append((text.rjust if kind == "N" else text.ljust)(size).encode("cp1252"))
    return b"".join([*parts, b"\x1a"])


def put_sqlite(path, rows, types=()):
    head, *body = rows
    columns = ", ".join(f'"{name}" {dict(types).get(name, "")}' for name in head)
    stored = {Decimal: float, date: str}
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute(f"CREATE TABLE t ({columns})")
        db.executemany(
            f"INSERT INTO t VALUES ({','.join('?' * len(head))})",
            ([stored.get(type(cell), lambda v: v)(cell) for cell in row] for row in body),
        )
    return path
