"""Whether the sales and the buys would read the same rows, and so store each as the other."""

import os
import re
from pathlib import Path

from app.core.settings import LineSettings

_LEFT_OUT = ("skip", "skip_ticket")


def read_same_rows(sales: LineSettings, buys: LineSettings) -> bool:
    """Judged from the settings alone, since a place may be a share that does not answer."""
    if _marks_divide_rows(sales, buys):
        return False
    if _place(sales) == _place(buys) and _have_own_dates(sales, buys):
        return False
    if sales.query and buys.query:
        return _place(sales) == _place(buys) and _words(sales.query) == _words(buys.query)
    return _reads_files_of(sales, buys) or _reads_files_of(buys, sales)


def _reads_files_of(source: LineSettings, other: LineSettings) -> bool:
    """Without a query, a source reads every file in its folder and all its subfolders."""
    if source.query or not source.path or not other.path:
        return False
    return _normal(other.path).is_relative_to(_normal(source.path))


def _have_own_dates(sales: LineSettings, buys: LineSettings) -> bool:
    """One list of items may serve both, if it has the day each was bought and the day it sold."""
    sold = sales.columns.get("date", "").strip().casefold()
    bought = (buys.columns.get("date") or buys.columns.get("buyDate", "")).strip().casefold()
    return bool(sold and bought) and sold != bought


def _marks_divide_rows(sales: LineSettings, buys: LineSettings) -> bool:
    """Whether some column sends each row to one side at most, as in one export of both.

    One side must skip each value by name, and a blank too: a blank counts unless it is listed, and
    "*" does not stand for it, nor for values like No and 0.
    """
    of_sales, of_buys = _marks(sales), _marks(buys)
    for column in of_sales.keys() & of_buys.keys():
        sides = of_sales[column], of_buys[column]
        values = {"", *sides[0], *sides[1]}
        if all(any(marks.get(value) in _LEFT_OUT for marks in sides) for value in values):
            return True
    return False


def _marks(source: LineSettings) -> dict[str, dict[str, str]]:
    return {
        column.strip().casefold(): {value.strip().casefold(): mark for value, mark in marks.items()}
        for column, marks in source.marks.items()
    }


def _place(source: LineSettings) -> object:
    if file := source.path or source.sqlite:
        return _normal(file)
    return {"".join(part.split()) for part in (source.odbc or "").casefold().split(";")} - {""}


def _normal(path: Path) -> Path:
    """Without any `..`. On Windows, paths already compare without case."""
    return Path(os.path.normpath(path))


def _words(query: str) -> list[str]:
    """SQL ignores spacing and case, except inside a quoted string."""
    words = re.findall(r"'[^']*'|\w+|[^\s;]", query)
    return [word if word.startswith("'") else word.casefold() for word in words]
