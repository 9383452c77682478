"""Runs each benchmark beside its baseline, on Linux: `python -m tests.benchmarks [CASE ...]`."""

import argparse
import os

from tests.benchmarks import cases, folders, register_year, trading_queries, window_stalls
from tests.benchmarks.rig import rig

CASES = cases.CASES | register_year.CASES | folders.CASES | trading_queries.CASES
CASES |= window_stalls.CASES

options = argparse.ArgumentParser(description=__doc__)
options.add_argument("cases", nargs="*", metavar="CASE", help=f"some of {', '.join(CASES)}")
chosen = options.parse_args().cases or CASES
for name in set(chosen) - CASES.keys():
    options.error(f"there is no case {name}")
if not os.environ.get("DISPLAY"):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
print("| Case | Figure | Compared |\n| --- | --- | --- |")
with rig() as running:
    for name in chosen:
        for row in CASES[name](running):
            print(f"| {' | '.join(row)} |", flush=True)
