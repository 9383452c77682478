"""Many small file operations at once: on a share, each one waits for the network."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MOST_THREADS = 64
_FEWEST_PER_THREAD = 8


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Like `map`. The threads are daemons, unlike a pool's, so a dead share cannot block Quit."""
    count = min(len(items) // _FEWEST_PER_THREAD, _MOST_THREADS)
    if count < 2:
        return list(map(work, items))
    waiting = deque(enumerate(items))
    results: dict[int, _Result] = {}
    errors: list[Exception] = []

    def run() -> None:
        while not errors:
            try:
                n, item = waiting.popleft()
            except IndexError:
                return
            try:
                results[n] = work(item)
            except Exception as error:
                errors.append(error)

    # On a local disk the first few threads finish the work, and no more are started.
    threads: list[threading.Thread] = []
    while waiting and len(threads) < count:
        threads.append(threading.Thread(target=run, daemon=True))
        threads[-1].start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    return [results[n] for n in range(len(items))]
