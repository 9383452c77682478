"""`quit`, which installers use. It needs no settings."""

import asyncio
import time

from app.cli.terminal import Exit, warn
from app.system.home import Home
from app.system.instance import Instance

QUIT_PATIENCE = 30


async def quit_app(home: Home) -> Exit:
    """Returns once the app has let go of the home."""
    roles = [Instance(home.folder, role) for role in ("window", "engine")]
    deadline = time.monotonic() + QUIT_PATIENCE
    told = False
    while holders := [role for role in roles if role.taken]:
        if time.monotonic() > deadline:
            warn("POS Catchup does not answer, and is still running.")
            return Exit.OPEN
        for holder in holders:
            told |= await holder.tell("quit")
        await asyncio.sleep(0.1)
    print("POS Catchup has quit." if told else "POS Catchup was not running.")
    return Exit.DONE
