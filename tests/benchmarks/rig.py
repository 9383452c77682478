"""The practice server in one process, and the app in another."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import httpx
import psutil

from app.practice.store import write_config
from app.system.home import Home
from app.system.keys import Key, MemoryKeys
from tests.support.program import environment

CHUNK_DAYS = 30


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    stall_ms: float = 0


class Child:
    """A process of `tests.benchmarks.subject`, which reports in lines of JSON."""

    def __init__(self, env, *args):
        self.began = time.time()
        command = [sys.executable, "-m", "tests.benchmarks.subject", *map(str, args)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, text=True)
        self.usage = psutil.Process(self.process.pid)

    def hear(self, name):
        for line in self.process.stdout:
            if line.startswith(f'{{"{name}"'):
                return json.loads(line)[name]
        raise RuntimeError(f"The app ended without reporting {name}.")

    def tell(self, line):
        print(line, file=self.process.stdin, flush=True)

    def end(self):
        self.process.terminate()
        self.process.communicate()


class Rig:
    def __init__(self, folder, facts):
        self.folder = folder
        self.base_url, self.store, self.api_key = (
            facts["base_url"],
            facts["store"],
            facts["api_key"],
        )
        self.ably = SimpleNamespace(endpoint=facts["ably_endpoint"], key=facts["ably_key"])
        self._http = httpx.Client(
            base_url=f"{self.base_url}/practice", timeout=300, trust_env=False
        )

    def get(self, name):
        return self._http.get(name).raise_for_status().json()

    def post(self, name, **body):
        return self._http.post(name, json=body).raise_for_status().json()

    def reset(self, delay):
        self.post("reset")
        self.post("settings", delay=delay)

    def home(self, exports, **settings):
        """The environment of a new home: no journal, and nothing remembered of any file."""
        home = Home(Path(tempfile.mkdtemp(dir=self.folder)).resolve())
        write_config(home.folder, self, exports, **{"auto_catchup": False, **settings})
        keys = MemoryKeys({Key.API: self.api_key, Key.ABLY: self.ably.key})
        # An installed app has its bytecode.
        return environment(home, home.folder, keys) | {"PYTHONDONTWRITEBYTECODE": ""}

    def command(self, env, *args):
        """A whole command, from launch to exit."""
        child = Child(env, "cli", *args)
        peak = child.hear("peak_mb")
        child.process.communicate()
        assert child.process.returncode == 0, f"{args} exited {child.process.returncode}"
        return Run(time.time() - child.began, peak)

    @contextlib.contextmanager
    def tray(self, env, mode="window"):
        child = Child(env, mode)
        try:
            child.hear("ready")
            yield child
        finally:
            child.end()

    def ask(self, days, types=None):
        """As BuyerKiosk does: one message for each 30 days."""
        for first in days[::CHUNK_DAYS]:
            last = min(first + timedelta(CHUNK_DAYS - 1), days[-1])
            self.post(
                "request", start=str(first), end=str(last), **{"types": types} if types else {}
            )

    def served(self, child, requests, since=None):
        """Waits until the app has finished that many requests. The server's clock times them."""
        child.tell(f"await {requests}")
        stall, peak = child.hear("stall_ms"), child.hear("peak_mb")
        stats = self.get("stats")
        assert stats["peak_in_flight"] <= 8
        return Run(stats["last_reply"] - (since or stats["published"]), peak, stall)

    def by_message(self, env, days):
        with self.tray(env) as child:
            self.ask(days)
            return self.served(child, len(days[::CHUNK_DAYS]))

    def by_dialog(self, env, days):
        with self.tray(env) as child:
            child.tell(f"resync {days[0]} {days[-1]}")
            return self.served(child, 1, since=child.hear("clicked"))


@contextlib.contextmanager
def rig():
    command = [sys.executable, "-m", "app.practice"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdout=subprocess.PIPE) as server,
    ):
        try:
            yield Rig(Path(folder), json.loads(server.stdout.readline()))
        finally:
            server.terminate()
