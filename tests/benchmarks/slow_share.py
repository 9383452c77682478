"""Makes a folder answer as a share does: each file operation waits, and is counted."""

import builtins
import contextlib
import io
import os
import time
from collections import Counter
from types import SimpleNamespace
from unittest import mock

DELAY = 0.005
_ENTRIES_PER_REPLY = 100


@contextlib.contextmanager
def slow_share(folder):
    """A listed file's status is charged too, as on Linux. Windows sends it with the listing."""
    counts = Counter()

    def charged(call, **costs):
        def slow(path, *more, **options):
            if str(path).startswith(str(folder)):
                counts.update(costs)
                time.sleep(DELAY * sum(costs.values()))
            return call(path, *more, **options)

        return slow

    real_scandir = os.scandir
    slow_stat = charged(os.stat, stat=1)
    slow_open = charged(io.open, open=1, read=1, close=1)

    @contextlib.contextmanager
    def listed(path):
        with real_scandir(path) as found:
            entries = list(found)
        charged(str, list=1 + len(entries) // _ENTRIES_PER_REPLY)(path)
        yield [
            SimpleNamespace(
                name=entry.name,
                path=entry.path,
                is_dir=entry.is_dir,
                stat=lambda entry=entry: slow_stat(entry.path),
            )
            for entry in entries
        ]

    def scandir(path="."):
        return listed(path) if str(path).startswith(str(folder)) else real_scandir(path)

    with (
        mock.patch.multiple(os, stat=slow_stat, scandir=scandir),
        mock.patch.object(io, "open", slow_open),
        mock.patch.object(builtins, "open", slow_open),
    ):
        yield counts
