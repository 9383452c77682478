"""A busy year as a register exports it: marks, discounts, Z reports and the check against them."""

from decimal import Decimal
from functools import cache

from app.practice.exports import sections
from app.practice.register_store import RegisterStore
from tests.benchmarks import baselines
from tests.benchmarks.cases import DELAY, baseline_seconds, stall_text, store_of


@cache
def exported(rig, days):
    store, folder = RegisterStore.of(store_of(days)), rig.folder / f"register-{days}"
    store.write_csv(folder)
    return store, folder


def register_year(rig):
    """The baselines post the same days from clean CSVs, with nothing to work out."""
    store, folder = exported(rig, 365)
    days = store.open_days
    worth = sum(line.price * line.quantity for day in days for line in store.sales(day))
    loop, curl = (baseline_seconds(rig, run) for run in (baselines.guide_loop, baselines.curl))
    for name, set_up in (("after setup", True), ("in a new home", False)):
        env = rig.home(folder, **store.settings(folder))
        if set_up:
            # It reads every file, as the wizard does. `suggest` reads only the newest.
            rig.command(env, "resync", days[-1], days[-1], "--dry-run")
        rig.reset(DELAY)
        run = rig.by_message(env, days)
        assert Decimal(rig.get("totals")["sales"]["price"]) == worth
        ratios = f"{loop / run.seconds:.1f}x the loop's speed, {curl / run.seconds:.2f}x curl's"
        yield f"A register's year, {name}", f"{run.seconds:.2f} s", ratios + stall_text(run)


def suggest(rig):
    store, folder = exported(rig, 1095)
    year = store.open_days[-365:]
    env = rig.home(folder, **store.settings(folder))
    dry_run = rig.command(env, "resync", year[0], year[-1], "--dry-run").seconds
    seconds = rig.command(rig.home(folder, **sections(folder, {})), "suggest", "--write").seconds
    ratio = f"{seconds / dry_run:.2f}x a dry run of one year, of {dry_run:.1f} s"
    yield "`suggest` on three years, in a new home", f"{seconds:.1f} s", ratio


CASES = {"register-year": register_year, "suggest": suggest}
