"""Folders as a trading store has them: one long file that grows, and years of files on a share."""

import contextlib
import csv
import os
import threading
import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from app.core.readings import DataType
from app.core.settings import LineSettings
from app.practice.exports import FOLDERS, TIMEZONE
from app.sources.opening import open_source
from tests.benchmarks import forms
from tests.benchmarks.cases import DELAY, daily, store_of
from tests.benchmarks.slow_share import slow_share

SALE_EVERY = 3
TRADING_SECONDS = 120


def append(file, row):
    with file.open("a", newline="", encoding="utf-8") as opened:
        csv.writer(opened).writerow(row)


@contextlib.contextmanager
def selling(file, line):
    closed = threading.Event()

    def sell():
        while not closed.wait(SALE_EVERY):
            append(file, [datetime.now(ZoneInfo(TIMEZONE)).date(), *line])

    register = threading.Thread(target=sell)
    register.start()
    try:
        yield
    finally:
        closed.set()
        register.join()


def first_post(rig, days, types=None):
    """Seconds from a message to its first POST."""
    rig.reset(DELAY)
    rig.ask(days, types)
    give_up = time.monotonic() + 120
    while not (stats := rig.get("stats"))["first_post"]:
        assert time.monotonic() < give_up, "nothing was sent"
        time.sleep(0.2)
    time.sleep(3)
    return stats["first_post"] - stats["published"]


def growing_csv(rig):
    store = store_of(1000, 1000, 0)
    settings = forms.one_csv(store, rig.folder / "growing", ["sales"])
    file, days = Path(settings["sales"]["path"]), store.open_days
    line = store.sales(days[0])[0]
    append(file, [days[-1], "X1", "Hat", 1, "no price", *line[4:]])
    # Or the app would hear the last case's requests when it rewinds.
    rig.reset(DELAY)
    with rig.tray(rig.home(rig.folder, **settings), "hidden") as child, selling(file, line):
        first_post(rig, days[-2:], ["sales"])
        assert rig.get("totals")["sales"]["records"] == 1000, "the last day must be held"
        time.sleep(10)
        before = sum(child.usage.cpu_times()[:2])
        time.sleep(TRADING_SECONDS)
        busy = (sum(child.usage.cpu_times()[:2]) - before) / TRADING_SECONDS
        waits = [first_post(rig, [day], ["sales"]) for day in days[700:950:50]]
    name = f"A million-line CSV that gains a sale every {SALE_EVERY} s"
    yield f"{name}, with a day held: CPU over {TRADING_SECONDS} s", f"{busy:.2%}", ""
    yield f"{name}: message to first POST", f"{max(waits):.3f} s", "the slowest of 5"


def share(rig):
    store, folder = daily(rig, 1095)
    days, env = store.open_days, rig.home(folder)
    with rig.tray(env):
        first_post(rig, days[-1:])

    # Python runs a sitecustomize module at start, which slows the folder for the app's process.
    (startup := rig.folder / "on-share").mkdir()
    (startup / "sitecustomize.py").write_text(
        "from tests.benchmarks.slow_share import slow_share\n"
        f"share = slow_share({str(folder.resolve())!r})\n"
        "share.__enter__()\n"
    )
    with rig.tray(env | {"PYTHONPATH": f"{startup}{os.pathsep}{env['PYTHONPATH']}"}):
        waits = [first_post(rig, days[start : start + 30]) for start in range(750, 1000, 50)]
    counts = _operations_for_one_day(folder / FOLDERS["sales"], days[-1])
    shown = ", ".join(f"{number:,} {name}" for name, number in counts.most_common())
    name = "Message to first POST, three years of daily files on a share with 5 ms an operation"
    yield name, f"{max(waits):.2f} s", f"the slowest of 5; for one day's sales: {shown}"


def _operations_for_one_day(folder, day):
    settings = LineSettings(path=folder)
    source = open_source(DataType.SALES, settings, zone=ZoneInfo(TIMEZONE), cache=None)
    source.survey()
    with slow_share(folder) as counts:
        list(source.read([day]))
    return counts


CASES = {"growing-csv": growing_csv, "share": share}
