"""Runs setup's guessing on folders, and reads them as an upload then would."""

import os
from datetime import datetime
from zoneinfo import ZoneInfo

from app.core.prepare import outcome_of, prepare
from app.core.readings import DataType
from app.core.settings import CloseSettings, LineSettings
from app.sources.opening import open_source
from app.sources.suggest.suggester import suggest

ZONE = ZoneInfo("America/Chicago")
FOLDERS = {DataType.SALES: "sales", DataType.BUYS: "buys", DataType.DAILY_CLOSE: "closes"}


def opened(kind, settings):
    return open_source(kind, settings, zone=ZONE, cache=None)


def age(root):
    """So that no file seems to be still growing, or to have been written before its days."""
    december = datetime(2026, 12, 1, 22, tzinfo=ZONE).timestamp()
    for file in root.glob("*/*"):
        os.utime(file, (december, december))


def suggestions(root, **given):
    """For whichever of the three folders are there. `given` has settings by folder name."""
    age(root)
    sections = {
        kind: (CloseSettings if name == "closes" else LineSettings)(
            path=root / name, **given.get(name, {})
        )
        for kind, name in FOLDERS.items()
        if (root / name).exists()
    }
    return suggest(sections, {kind: opened(kind, s) for kind, s in sections.items()}, ZONE)


def table(file, headers, rows):
    file.parent.mkdir(exist_ok=True)
    file.write_text("\n".join([headers, *rows, ""]))


def proposed(found, kind=DataType.SALES):
    """Each proposed value, by its dotted name within the type's section."""
    return {".".join(p.change.keys[1:]): p.change.value for p in found.sources[kind].proposals}


def outcomes(found, kind=DataType.SALES):
    """Each day of the source, under the proposed settings and with no check against the close."""
    settings = found.sources[kind].settings
    source = opened(kind, settings)
    days = source.read(source.survey().days)
    return {day: outcome_of(prepare(kind, day, reading, settings)) for day, reading in days}


def sent(found, kind=DataType.SALES):
    """The totals of the days that would go."""
    return {day: o.totals for day, o in outcomes(found, kind).items() if o.totals and not o.problem}


def verdict(register, root):
    """Whether every day goes and is right, and the days that would go wrong."""
    register.write(root)
    found = suggestions(root)
    sales, truth = sent(found), register.truth()

    def is_right(day, totals):
        items, cents = truth.get(day, (None, 0))
        # Prices are rounded on their way, by at most half a cent an item.
        slack = sum(line.quantity for line in register.lines if line.day == day) / 2
        return totals.quantity == items and abs(totals.value * 100 - cents) <= slack

    wrong = [day for day, totals in sales.items() if not is_right(day, totals)]
    closes, gross = sent(found, DataType.DAILY_CLOSE), register.gross()
    wrong += [day for day, totals in closes.items() if totals.value * 100 != gross.get(day)]
    return sales.keys() == closes.keys() == truth.keys() and found.is_settled and not wrong, wrong
