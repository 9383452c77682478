"""The demo's script: plays BuyerKiosk's side, and judges the app by the server's own records."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from app.core.clock import Clock
from app.core.text import count
from app.engine.service import Views
from app.practice.contract import TYPES
from app.practice.daily_job import Message
from app.practice.register_store import RegisterStore
from app.practice.scene import Scene, set_the_scene
from app.practice.server import PracticeServer
from app.practice.server_data import Status
from app.practice.store import TIMEZONE, GeneratedStore, generate_store, write_config
from app.system.home import Home
from app.system.keys import Key, Keys, MemoryKeys

TIMEOUT = 120


@dataclass(frozen=True)
class Demo:
    home: Home
    keys: Keys
    server: PracticeServer
    store: GeneratedStore
    scene: Scene
    today: date

    async def play(self, views: Views, say: Callable[[str], None], pace: float = 0) -> bool:
        """Whether the server ended up right. `pace` spaces the requests, for a person to follow."""
        server = self.server
        say(f"Practice server at {server.base_url}; a store with {len(self.store.open_days)} days.")
        try:
            async with asyncio.timeout(TIMEOUT):
                await server.ably.wait_attached(server.store)
                messages = server.job.run(self.today)
                say(f"The daily job detected and commanded: {self._states()}.")
                for message in messages:
                    await asyncio.sleep(pace)
                    await server.publish(message)
                    say(f"  Asked     {_about(message)}")
                await _follow(messages, views, say)
        except TimeoutError:
            say(f"The app did not finish within {TIMEOUT} seconds.")
            return False
        asked_again = server.job.run(self.today + timedelta(1))
        say(f"The next day's job found: {self._states()}.")
        say(f"The boundary is {server.db.boundary}.")
        faults = [f"Asked again for {_about(message)}" for message in asked_again] + self._faults()
        for fault in faults[:20]:
            say(f"WRONG: {fault}")
        if not faults:
            rows = sum(map(server.db.count, TYPES))
            say(f"Every gap with data is resolved. The server's {rows:,} rows equal the store's.")
        return not faults

    def _states(self) -> str:
        wanted = {"gap": self.server.db.gaps(), "stale close": self.server.db.resyncs()}
        return ", ".join(
            f"{count(number, noun)} {status}"
            for noun, states in wanted.items()
            for status, number in Counter(states.values()).items()
        )

    def _faults(self) -> list[str]:
        db, scene = self.server.db, self.scene
        gaps = dict.fromkeys(scene.missing, Status.RESOLVED)
        gaps |= dict.fromkeys(scene.unavailable, Status.UNAVAILABLE)
        holds = {
            "A gap did not end as it should.": db.gaps() == gaps,
            "The stale close was not resolved.": db.resyncs() == {scene.stale: Status.RESOLVED},
            "The boundary is not the store's first day.": db.boundary == self.store.open_days[0],
        }
        return [fault for fault, held in holds.items() if not held] + self.store.differences(db)


@contextlib.asynccontextmanager
async def stage(folder: Path, *, delay: float = 0) -> AsyncIterator[Demo]:
    """A server with gaps, a store that can fill them, and a home that is set up for both."""
    today = Clock().today(ZoneInfo(TIMEZONE))
    store = RegisterStore.of(generate_store(today - timedelta(1)))
    exports = folder / "exports"
    store.write_csv(exports)
    async with PracticeServer(delay=delay) as server:
        # Left on, the app's own check would fill some gaps before the server could ask.
        write_config(
            folder,
            server,
            exports,
            auto_catchup=False,
            replace_existing=True,
            **store.settings(exports),
        )
        keys = MemoryKeys({Key.API: server.api_key, Key.ABLY: server.ably.key})
        yield Demo(Home(folder), keys, server, store, set_the_scene(server, store, today), today)


async def _follow(messages: Sequence[Message], views: Views, say: Callable[[str], None]) -> None:
    for message in messages:
        while not (request := views.request(message["requestId"])) or request.sending:
            await asyncio.sleep(0.05)
        say(f"  Uploaded  {_about(message)}. {request.result}")


def _about(message: Message) -> str:
    dates = message["dateRange"]
    return f"{dates['startDate']} to {dates['endDate']}: {', '.join(message['dataTypes'])}"
