"""Days that are in several files: copies of one export, or one file for each register."""

import re
from collections import Counter, defaultdict
from datetime import date
from itertools import combinations

from app.sources.closes.labels import names_register
from app.sources.closes.registers import register_in_name
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column, RecentRows

_MINUTE = re.compile(r"\d:(\d\d)")


def without_copies(items: Items, dates: Column | None) -> tuple[RecentRows, int]:
    """The rows with each sale once, and the number of days that are split between files.

    A day whose files have many rows in common, and each has others, is left out: which file is
    right cannot be told.
    """
    rows = items.rows
    by_day: dict[date | None, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for n, (day, file) in enumerate(zip(rows.days, rows.files, strict=True)):
        by_day[day][file].append(n)
    if all(len(files) == 1 for files in by_day.values()):
        return rows, 0
    keys = _keys(items, dates)
    kept: list[int] = []
    split = disputed = 0
    for files in by_day.values():
        distinct: list[tuple[list[int], Counter[object]]] = []
        for numbers in sorted(files.values(), key=len, reverse=True):
            content = Counter[object](keys[n] for n in numbers)
            if not any(content <= larger for _, larger in distinct):
                distinct.append((numbers, content))
        contents = [content for _, content in distinct]
        # Two registers may well ring up a few lines that look alike.
        if any(3 * (a & b).total() > b.total() for a, b in combinations(contents, 2)):
            disputed += 1
        else:
            split += len(distinct) > 1
            kept += (n for numbers, _ in distinct for n in numbers)
    return rows.only(sorted(kept), rows.days), split if split > 4 * disputed else 0


def _keys(items: Items, dates: Column | None) -> list[tuple[str, ...]]:
    """What tells one row from another, even in a copy that a spreadsheet has saved its own way."""
    numbered = [items.ticket, *(c for c in items.spare if names_register(c.header))]
    registers = {file: register_in_name(file) for file in set(items.rows.files)}
    parts = [
        [registers[file] for file in items.rows.files],
        # A spreadsheet drops leading zeros, and cuts a long number down to 1.23E+11.
        items.description.texts if items.description else [n.lstrip("0") for n in items.names],
        ["" if len(name) > 11 or "E+" in name else name.lstrip("0") for name in items.names],
        *([text.lstrip("0") for text in column.texts] for column in numbered if column),
    ]
    if dates:
        parts.append([found[1] if (found := _MINUTE.search(text)) else "" for text in dates.texts])
    return list(zip(*parts, strict=True))
