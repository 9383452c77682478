"""Each case yields rows: what was run, its figure, and how that compares with its baseline."""

import statistics
import time
from contextlib import closing
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

from app.core.clock import Clock
from app.core.outcomes import Outcome, State
from app.core.readings import DataType
from app.core.request import Origin, manual_request
from app.engine.journal.journal import Journal
from app.practice.store import generate_store
from app.system.home import Home
from tests.benchmarks import baselines, forms
from tests.benchmarks.rig import Child

LAST_DAY = date(2025, 12, 31)
DELAY = 0.1
IDLE_SECONDS = 120


def store_of(days=365, sales=600, buys=400):
    return generate_store(
        LAST_DAY, days=days, sales_per_day=sales, buys_per_day=buys, closed_days=False
    )


@cache
def daily(rig, *size):
    store, folder = store_of(*size), rig.folder / f"daily{size}"
    store.write_csv(folder)
    return store, folder


@cache
def _worth(*size):
    store = store_of(*size)
    return sum(line.price * line.quantity for day in store.open_days for line in store.sales(day))


def upload(rig, run, *size, delay=DELAY):
    """Runs one upload on an empty server, and checks what the server then holds."""
    rig.reset(delay)
    result, store = run(), store_of(*size)
    totals, days = rig.get("totals"), len(store.open_days)
    records = [totals[kind]["records"] for kind in DataType]
    assert records == [days * store.sales_per_day, days * store.buys_per_day, days], records
    assert Decimal(totals["sales"]["price"]) == _worth(*size)
    return result


def stall_text(run):
    return f"; longest stall {run.stall_ms:.0f} ms" if run.stall_ms else ""


@cache
def _year_by_message(rig):
    store, folder = daily(rig)
    return upload(rig, lambda: rig.by_message(rig.home(folder), store.open_days))


@cache
def baseline_seconds(rig, baseline):
    store, folder = daily(rig)
    return upload(rig, lambda: baseline(rig, folder, store.open_days))


def year(rig):
    loop = baseline_seconds(rig, baselines.guide_loop)
    yield "A year: the guide's loop", f"{loop:.1f} s", ""
    curl = baseline_seconds(rig, baselines.curl)
    yield "A year: `curl --parallel`", f"{curl:.2f} s", ""
    app = _year_by_message(rig)
    ratios = f"{loop / app.seconds:.1f}x the loop's speed, {curl / app.seconds:.2f}x curl's"
    yield "A year: 13 messages to the tray app", f"{app.seconds:.2f} s", ratios + stall_text(app)


def forms_and_interfaces(rig):
    store, folder = daily(rig)
    days, base = store.open_days, _year_by_message(rig)
    yield "The year: by message, from daily CSVs", f"{base.seconds:.2f} s", stall_text(base)[2:]

    def row(name, run):
        result = upload(rig, run)
        ratio = f"{result.seconds / base.seconds:.2f}x the time"
        return f"The year: {name}", f"{result.seconds:.2f} s", ratio + stall_text(result)

    yield row("resync dialog", lambda: rig.by_dialog(rig.home(folder), days))
    yield row(
        "`resync` command", lambda: rig.command(rig.home(folder), "resync", days[0], days[-1])
    )
    sqlite, odbc = forms.database(store, rig.folder / "till.db")
    for name, settings in {
        "SQLite": sqlite,
        "ODBC": odbc,
        "monthly workbooks": forms.workbooks(store, rig.folder / "books"),
        "one unsorted CSV of 41 columns": forms.one_csv(
            store, rig.folder / "untidy", shuffled=True, wide=True
        ),
    }.items():
        yield row(name, lambda given=settings: rig.by_message(rig.home(folder, **given), days))


def small(rig):
    size = 30, 25, 10
    store, folder = daily(rig, *size)
    loop = upload(rig, lambda: baselines.guide_loop(rig, folder, store.open_days), *size)
    app = upload(rig, lambda: rig.by_message(rig.home(folder), store.open_days), *size)
    ratio = f"{loop / app.seconds:.1f}x the loop's speed"
    yield "A small store's month, by message", f"{app.seconds:.2f} s", ratio + stall_text(app)


def first_post(rig):
    store, folder = daily(rig, 1095)
    env, waits = rig.home(folder), []
    rig.reset(DELAY)
    with rig.tray(env) as child:
        for number, start in enumerate(range(500, 1000, 100), 1):
            rig.reset(DELAY)
            rig.ask(store.open_days[start : start + 30])
            run = rig.served(child, number)
            stats = rig.get("stats")
            waits.append(stats["first_post"] - stats["published"])
    name = "Message to first POST, three years of daily files"
    yield f"{name}: first ever", f"{waits[0]:.3f} s", ""
    yield f"{name}: slowest of the next 4", f"{max(waits[1:]):.3f} s", stall_text(run)[2:]


def million(rig):
    store = store_of(1000, 1000, 0)
    for name, shuffled in (("sorted", False), ("unsorted", True)):
        settings = forms.one_csv(store, rig.folder / name, ["sales"], shuffled=shuffled)
        file, env = Path(settings["sales"]["path"]), rig.home(rig.folder, **settings)
        bare = statistics.median(baselines.bare_pass(file) for _ in range(3))
        rig.reset(0)
        first, *later = (rig.command(env, "resync", d, d) for d in store.open_days[100::200])
        assert rig.get("totals")["sales"]["records"] == 5000
        for when, run in (("first time", first), ("later", sorted(later)[len(later) // 2])):
            ratio = f"{run.seconds / bare:.2f}x a bare pass of {bare:.2f} s; {run.peak_mb:.0f} MB"
            yield f"One day of a million {name} lines: {when}", f"{run.seconds:.2f} s", ratio
    rig.reset(0)
    with rig.tray(rig.home(rig.folder, **settings)) as child:
        rig.ask(store.open_days[:1], ["sales"])
        run = rig.served(child, 1)
    yield "The same by message", f"{run.stall_ms:.0f} ms", "longest stall"


def tenfold(rig):
    def timed(*size):
        store, folder = daily(rig, *size)
        env = rig.home(folder)
        return upload(rig, lambda: rig.by_message(env, store.open_days), *size, delay=0)

    one, ten = timed(), timed(365, 6000, 4000)
    yield (
        "The year, with no server delay",
        f"{one.seconds:.2f} s",
        f"{one.peak_mb:.0f} MB" + stall_text(one),
    )
    ratios = (
        f"{ten.seconds / one.seconds:.1f}x the time, {ten.peak_mb / one.peak_mb:.2f}x the memory"
    )
    yield "Ten times its lines", f"{ten.seconds:.1f} s", ratios + stall_text(ten)


def long_log(rig):
    store, folder = daily(rig)
    env = rig.home(folder)
    file = Home(Path(env["POS_CATCHUP_HOME"])).journal(rig.store, rig.base_url)
    journal = Journal(file, Clock())

    def fill():
        for number in range(10_000):
            days = store.open_days[number % 360 :]
            request = manual_request(days[0], days[4], DataType)
            named = replace(request, request_id=f"catchup_{number}", origin=Origin.SERVER)
            journal.requests.add(named)
            journal.jobs.make_due()
            for job in [j for kind in DataType for j in journal.jobs.due(kind, (), 5).values()]:
                journal.jobs.settle(job, Outcome(State.SENT))

    with closing(journal):
        journal.together(fill)
    rig.reset(DELAY)
    with rig.tray(env) as child:
        rig.ask(store.open_days)
        child.tell("browse")
        run = rig.served(child, 1)
    name = "Opening, scrolling and searching 10,000 requests during the year"
    yield name, f"{run.stall_ms:.0f} ms", "longest stall"


def idle(rig):
    store, folder = daily(rig)
    env = rig.home(folder)
    rig.reset(DELAY)
    with rig.tray(env, "empty") as empty, rig.tray(env, "hidden") as child:
        rig.ask(store.open_days[-30:])
        rig.served(child, 1)
        time.sleep(5)
        before = sum(child.usage.cpu_times()[:2])
        time.sleep(IDLE_SECONDS)
        busy = (sum(child.usage.cpu_times()[:2]) - before) / IDLE_SECONDS
        base, ours = (app.usage.memory_info().rss / 2**20 for app in (empty, child))
    ratio = f"{ours / base:.2f}x an empty tray app's {base:.0f} MB"
    yield "Idle after a request: memory", f"{ours:.0f} MB", ratio
    yield f"Idle after a request: CPU over {IDLE_SECONDS} s", f"{busy:.3%}", ""


def launch(rig):
    env = rig.home(rig.folder)

    def timed(mode):
        child = Child(env, mode)
        seconds = child.hear("icon") - child.began
        child.end()
        return seconds

    pairs = [(timed("empty"), timed("launch")) for _ in range(9)]
    base, ours = map(statistics.median, zip(*pairs, strict=True))
    yield "Launch to tray icon", f"{ours:.2f} s", f"{ours / base:.2f}x an empty one's {base:.2f} s"


CASES = {
    "year": year,
    "forms": forms_and_interfaces,
    "small": small,
    "first-post": first_post,
    "million": million,
    "tenfold": tenfold,
    "long-log": long_log,
    "idle": idle,
    "launch": launch,
}
