"""Many small file operations at once: on a share, each one waits for the network."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MOST_THREADS = 32
_FEWEST_PER_THREAD = 8


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Like `map`. The threads are daemons, unlike a pool's, so a dead share cannot block Quit."""
    count = min(len(items) // _FEWEST_PER_THREAD, _MOST_THREADS)
    if count < 2:
        return list(map(work, items))
    results: dict[int, _Result] = {}
    errors: list[Exception] = []

    def run(first: int) -> None:
        try:
            for n in range(first, len(items), count):
                results[n] = work(items[n])
        except Exception as error:
            errors.append(error)

    threads = [threading.Thread(target=run, args=[n], daemon=True) for n in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    return [results[n] for n in range(len(items))]
