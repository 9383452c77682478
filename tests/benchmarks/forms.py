"""A generated store in forms other than daily CSVs. Each writer returns the settings for it."""

import csv
import os
import random
import sqlite3
import time
from contextlib import closing
from datetime import date
from decimal import Decimal
from itertools import groupby

import openpyxl

from app.practice.exports import LINE_HEADERS

SECTIONS = ("sales", "buys", "daily_close")
SPARE_COLUMNS = 30


def headers(store, section):
    if section == "daily_close":
        return ["date", *store.close(store.open_days[0])]
    return [*LINE_HEADERS, "buyDate"] if section == "sales" else list(LINE_HEADERS)


def rows(store, section, days=None):
    for day in days or store.open_days:
        if section == "daily_close":
            yield (day, *store.close(day).values())
        elif section == "sales":
            yield from ((day, *line) for line in store.sales(day))
        else:
            yield from ((day, *line[:-1]) for line in store.buys(day))


def _aged(file):
    """So that it is not taken for a file that is still being written."""
    os.utime(file, (time.time() - 3600,) * 2)
    return str(file)


def one_csv(store, folder, sections=SECTIONS, *, shuffled=False, wide=False):
    folder.mkdir()
    spare = [f"Note {n}" for n in range(SPARE_COLUMNS * wide)]
    settings = dict.fromkeys(SECTIONS)
    for section in sections:
        lines = rows(store, section)
        if shuffled:
            random.Random(0).shuffle(lines := list(lines))
        with (folder / f"{section}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerow([*headers(store, section), *spare])
            csv.writer(file).writerows([*line, *spare] for line in lines)
        settings[section] = {"path": _aged(folder / f"{section}.csv")}
    return settings


def workbooks(store, folder):
    for section in SECTIONS:
        (folder / section).mkdir(parents=True)
        for month, days in groupby(store.open_days, lambda day: f"{day:%Y-%m}"):
            book = openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for row in (headers(store, section), *rows(store, section, list(days))):
                sheet.append(row)
            book.save(folder / section / f"{month}.xlsx")
            _aged(folder / section / f"{month}.xlsx")
    return {section: {"path": str(folder / section)} for section in SECTIONS}


def database(store, file):
    """Returns the settings for SQLite, and for the same file through ODBC."""
    stored = {date: str, Decimal: float}
    with closing(sqlite3.connect(file)) as db, db:
        for section in SECTIONS:
            names = headers(store, section)
            db.execute(f"CREATE TABLE {section} ({', '.join(names)})")
            db.executemany(
                f"INSERT INTO {section} VALUES ({', '.join('?' * len(names))})",
                (
                    [stored[type(cell)](cell) if type(cell) in stored else cell for cell in row]
                    for row in rows(store, section)
                ),
            )
    places = {"sqlite": _aged(file)}, {"odbc": f"Driver=SQLite3;Database={file}"}
    return [{s: {**place, "query": f"SELECT * FROM {s}"} for s in SECTIONS} for place in places]
