"""`run`: the engine with no window."""

import asyncio
import signal
import sys

from app.cli.terminal import Exit
from app.core.errors import SettingsError
from app.engine.service import Service
from app.system.logs import echo_log


async def run(service: Service) -> Exit:
    store = service.require_settings().store
    if service.resident_elsewhere:
        raise SettingsError(
            f"POS Catchup is already running for {store}.", "`pos-catchup quit` ends it."
        )
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(service.quit_asked.set))
    print(f"POS Catchup is running for {store}. Ctrl+C ends it.")
    with echo_log(sys.stdout):
        service.start()
        await service.quit_asked.wait()
    return Exit.DONE
