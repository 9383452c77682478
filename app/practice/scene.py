"""The state of the server when the demo starts."""

from dataclasses import dataclass
from datetime import date, timedelta

from app.practice.contract import SALES, STALE_FIELDS, TYPES
from app.practice.server import PracticeServer
from app.practice.store import GeneratedStore

_FEWEST_DAYS = 20


@dataclass(frozen=True, slots=True)
class Scene:
    # The types that the server lacks, for each day that the store can supply.
    missing: dict[date, tuple[str, ...]]
    # Days on which the store traded, but from before its oldest export.
    unavailable: list[date]
    stale: date


def set_the_scene(server: PracticeServer, store: GeneratedStore, today: date) -> Scene:
    """Seeds all but the last five days, a hole in the middle and one day's sales."""
    # Yesterday may not have ended in the store's time zone, and the app would wait for it.
    days = [day for day in store.open_days if day < today - timedelta(1)]
    if len(days) < _FEWEST_DAYS:
        raise ValueError(f"The scene needs a store with at least {_FEWEST_DAYS} past open days.")
    middle = len(days) // 2
    missing: dict[date, tuple[str, ...]] = {days[middle // 2]: (SALES,)}
    missing |= dict.fromkeys([*days[middle : middle + 3], *days[-5:]], TYPES)
    for kind in TYPES:
        held = [day for day in store.open_days if kind not in missing.get(day, ())]
        store.seed(server.db, held, [kind])

    stale = days[-6]
    server.db.put_close(stale, {**store.close(stale), **dict.fromkeys(STALE_FIELDS)})

    unavailable = [days[0] - timedelta(n) for n in (4, 3, 2, 1)]
    server.db.mark_open(unavailable)
    # A store with a full year of exports leaves the usual lookback no room for older days.
    server.job.lookback_days = max(server.job.lookback_days, (today - unavailable[0]).days)
    return Scene(missing, unavailable, stale)
