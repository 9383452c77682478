"""A year of the automatic check in many stores: `python -m tests.simulation`."""

import argparse
import logging
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from tests.simulation.pc import play
from tests.simulation.world import SCENARIOS, World

COLUMNS = {
    "stores": "Stores",
    "missed": "Missed days",
    "in_time": "On the server within two trading days",
    "back_filled": "Of those, by the other program",
    "left": "Never filled",
    "not_shown": "Of those, not shown",
    "overwritten": "Overwritten",
    "ran_ahead": "Sent ahead",
    "asked": "Asked about",
}


def one_store(seed, scenario, days):
    logging.disable()
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        seen = play(World(seed, scenario, days), Path(folder))
    return seen + Counter(seconds=time.process_time() - began)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--stores", type=int, default=100, help="shared out among the scenarios")
    options.add_argument("--days", type=int, default=365)
    options.add_argument("--seed", type=int, default=0, help="that of the first store")
    args = options.parse_args()
    print("| Scenario |", " | ".join(COLUMNS.values()), "|")
    print("| --- " * (len(COLUMNS) + 1) + "|")
    first, seconds = args.seed, 0
    with ProcessPoolExecutor() as cores:
        for scenario in SCENARIOS:
            seeds = range(first, first := first + round(args.stores * scenario.share))
            total = sum(cores.map(one_store, seeds, repeat(scenario), repeat(args.days)), Counter())
            cells = {name: f"{total[name]:,}" for name in COLUMNS}
            if total["missed"]:
                cells["in_time"] += f" ({total['in_time'] / total['missed']:.1%})"
            print(f"| {scenario.name} |", " | ".join(cells.values()), "|", flush=True)
            seconds += total["seconds"]
    print(f"\n{seconds:.0f} s of CPU")


if __name__ == "__main__":
    main()
