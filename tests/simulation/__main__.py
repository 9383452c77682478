"""A year of the automatic check in many stores: `python -m tests.simulation`."""

import argparse
import logging
import tempfile
import time
from collections import Counter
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


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--stores", type=int, default=100, help="shared out among the scenarios")
    options.add_argument("--days", type=int, default=365)
    options.add_argument("--seed", type=int, default=0, help="that of the first store")
    args = options.parse_args()
    logging.disable()
    print("| Scenario |", " | ".join(COLUMNS.values()), "|")
    print("| --- " * (len(COLUMNS) + 1) + "|")
    first = args.seed
    for scenario in SCENARIOS:
        seeds = range(first, first := first + round(args.stores * scenario.share))
        total = Counter()
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                total += play(World(seed, scenario, args.days), Path(folder))
        cells = {name: f"{total[name]:,}" for name in COLUMNS}
        if total["missed"]:
            cells["in_time"] += f" ({total['in_time'] / total['missed']:.1%})"
        print(f"| {scenario.name} |", " | ".join(cells.values()), "|", flush=True)
    print(f"\n{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
