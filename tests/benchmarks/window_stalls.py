"""Stalls of the window while a person works in it, on three years of a register's exports."""

from datetime import date, timedelta

from app.practice.register_store import RegisterStore
from app.practice.store import generate_store


def window(rig):
    """The store trades until now, since only the last year's sent days are looked at again."""
    days = generate_store(
        date.today() - timedelta(2), days=1095, sales_per_day=600, buys_per_day=400
    )
    store, folder = RegisterStore.of(days), rig.folder / "until-now"
    store.write_csv(folder)
    env = rig.home(folder, **store.settings(folder))
    rig.reset(0)
    rig.command(env, "resync", store.open_days[-1] - timedelta(360), store.open_days[-1])
    with rig.tray(env) as child:
        for order, name in {
            "months": "The Days page, through 36 months",
            "settings": "Opening Settings",
            "change": "The preview of a change to a year's sent days",
        }.items():
            child.tell(order)
            yield name, f"{child.hear('stall_ms'):.0f} ms", "longest stall"


CASES = {"window": window}
