"""Runs the real command line in child processes, with a keyring that they share."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from app.system.keys import Key, OsKeys
from tests.support.keyrings import FileKeyring

ROOT = Path(__file__).parents[2]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def environment(home, scratch, keys):
    """For a child process that is to use this home and these keys."""
    env = os.environ | {
        "POS_CATCHUP_HOME": str(home.folder),
        "PYTHON_KEYRING_BACKEND": "tests.support.keyrings.FileKeyring",
        "TEST_KEYRING": str(scratch / "keyring"),
        "LOOPBACK_STRAYS": str(scratch / "strays"),
        "PYTHONPATH": str(ROOT),
    }
    with mock.patch.dict(os.environ, env), mock.patch("keyring.core.get_keyring", FileKeyring):
        for key in Key:
            if secret := keys.get(key):
                OsKeys(home).set(key, secret)
    return env


class Program:
    def __init__(self, home, scratch, keys):
        self.env = environment(home, scratch, keys)
        self.strays = Path(self.env["LOOPBACK_STRAYS"])
        self.output = scratch / "output"
        self.children = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for child in self.children:
            if child.returncode is None:
                child.kill()
            await child.communicate()
        assert not self.strays.exists(), self.strays.read_text()

    async def __call__(self, *args, typed=""):
        child = await self._spawn(args, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        out, err = (
            text.decode(errors="replace") for text in await child.communicate(typed.encode())
        )
        assert "Traceback" not in err, err
        return Result(child.returncode, out, err)

    async def start(self, *args):
        """What it prints is added to `output`."""
        with self.output.open("ab") as output:
            return await self._spawn(args, stdout=output, stderr=STDOUT)

    async def _spawn(self, args, **streams):
        command = [sys.executable, "-m", "tests.support.guarded", *map(str, args)]
        self.children.append(
            await asyncio.create_subprocess_exec(*command, env=self.env, **streams)
        )
        return self.children[-1]
