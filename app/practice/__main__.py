"""The practice server in a process of its own."""

import argparse
import asyncio
import json
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from app.practice.control import Control
from app.practice.scene import set_the_scene
from app.practice.server import PracticeServer
from app.practice.store import TIMEZONE, generate_store, write_config


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m app.practice",
        description="A stand-in for BuyerKiosk on this PC. Prints its addresses and keys as JSON.",
    )
    add = parser.add_argument
    add("--store", default="pc80586", help="the store ID (default: %(default)s)")
    add("--delay", type=float, default=0.0, metavar="S", help="seconds that each POST takes")
    add("--fault-rate", type=float, default=0.0, metavar="R", help="the share of POSTs to fail")
    add("--seed", type=int, default=0, help="for the faults and the generated store")
    add("--scene", type=Path, metavar="DIR", help="a new folder for a store's exports and settings")
    arguments = parser.parse_args()
    if arguments.scene:
        # A folder that exists could be a real home, whose config.toml would be overwritten.
        try:
            arguments.scene.mkdir(parents=True)
        except OSError as error:
            parser.error(f"--scene needs a new folder: {error.strerror}")
    return arguments


def _stage(server: PracticeServer, folder: Path, seed: int) -> dict[str, str]:
    today = datetime.now(ZoneInfo(TIMEZONE)).date()
    store = generate_store(today - timedelta(1), days=350, seed=seed)
    store.write_csv(folder / "exports")
    set_the_scene(server, store, today)
    write_config(folder, server, folder / "exports")
    return {"home": str(folder.resolve()), "today": str(today)}


async def _serve(arguments: argparse.Namespace) -> None:
    server = PracticeServer(arguments.store, delay=arguments.delay)
    server.faults.random(arguments.fault_rate, seed=arguments.seed)
    control = Control(server)
    server.routes += control.routes()
    async with server:
        details = {
            "base_url": server.base_url,
            "store": server.store,
            "api_key": server.api_key,
            "ably_endpoint": server.ably.endpoint,
            "ably_key": server.ably.key,
            "ably_auth_url": server.ably.auth_url,
            "ping_url": server.ping_url,
        }
        if arguments.scene:
            details |= _stage(server, arguments.scene, arguments.seed)
        print(json.dumps(details), flush=True)
        await control.stopped.wait()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(_arguments()))
