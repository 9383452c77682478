"""`demo`: the real app against the practice server, in a scratch folder."""

import asyncio
import contextlib
import tempfile
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from app.cli.terminal import Exit, why_no_window
from app.engine.service import Service
from app.practice.demo import Demo, stage
from app.system.logs import start_logging

# Slow enough to watch.
SHOWN_DELAY = 0.6
SHOWN_PACE = 2.0


def demo(*, headless: bool, verbose: bool) -> int:
    if not headless and (reason := why_no_window()):
        print(f"{reason}, so the demo runs headless.")
        headless = True
    with tempfile.TemporaryDirectory(prefix="pos-catchup-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        with start_logging(folder / "logs", verbose=verbose):
            return asyncio.run(_headless(folder)) if headless else _shown(folder)


async def _headless(folder: Path) -> Exit:
    async with stage(folder) as show:
        service = Service(show.home, keys=show.keys)
        service.start()
        try:
            return Exit.DONE if await show.play(service.views, print) else Exit.OPEN
        finally:
            await service.stop()


def _shown(folder: Path) -> int:
    from app.ui.main import run_tray

    with _backstage(folder) as show:
        print("To end the demo, choose Quit in the tray menu, or press Ctrl+C.")
        return run_tray(show.home, keys=show.keys, demo=True)


@contextlib.contextmanager
def _backstage(folder: Path) -> Iterator[Demo]:
    """The server has a thread of its own, since it must be up before Qt's loop is."""
    ready: Future[tuple[Demo, asyncio.Task[None]]] = Future()

    async def serve() -> None:
        async with stage(folder, delay=SHOWN_DELAY) as show:
            task = asyncio.current_task()
            assert task
            ready.set_result((show, task))
            onlooker = Service(show.home, keys=show.keys)
            try:
                await show.play(onlooker.views, print, SHOWN_PACE)
                await asyncio.Event().wait()
            finally:
                await onlooker.stop()

    def cancel(staged: Future[tuple[Demo, asyncio.Task[None]]]) -> None:
        task = staged.result()[1]
        if not task.done():
            task.get_loop().call_soon_threadsafe(task.cancel)

    with ThreadPoolExecutor(1) as pool:
        served = pool.submit(asyncio.run, serve())
        try:
            either: list[Future[Any]] = [ready, served]
            wait(either, return_when=FIRST_COMPLETED)
            if not ready.done():
                served.result()
            yield ready.result()[0]
        finally:
            ready.add_done_callback(cancel)
