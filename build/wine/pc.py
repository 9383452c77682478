"""The Windows PC that session.sh has started, as a user or a script would work it."""

import asyncio
import csv
import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from typing import NamedTuple

DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
PROFILE = next(DRIVE.glob("users/*/AppData/Local")).parent
START_MENU = PROFILE / "Roaming/Microsoft/Windows/Start Menu/Programs"
RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"


class Ran(NamedTuple):
    code: int
    text: str


def windows_path(path: Path) -> str:
    inside = path.is_relative_to(DRIVE)
    return (f"C:/{path.relative_to(DRIVE)}" if inside else f"Z:{path}").replace("/", "\\")


async def host(*command: str | Path, typed: str = "") -> Ran:
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=STDOUT)
    output, _ = await process.communicate(typed.encode())
    return Ran(await process.wait(), output.decode(errors="replace"))


async def run(*command: str | Path, typed: str = "") -> Ran:
    return await host("wine", *_words(command), typed=typed)


async def start(*command: str | Path) -> asyncio.subprocess.Process:
    """From C:\\, and with no streams for what it starts to hold open."""
    return await asyncio.create_subprocess_exec(
        "wine", *_words(command), cwd=DRIVE, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL
    )


async def until(condition: Callable[[], Awaitable[object]]) -> None:
    while not await condition():
        await asyncio.sleep(1)


async def process_ids(program: str) -> set[str]:
    rows = csv.reader((await run("tasklist", "/fo", "csv", "/nh")).text.splitlines())
    return {row[1] for row in rows if row and row[0].lower() == program.lower()}


async def login_entries() -> dict[str, str]:
    text = (await run("reg", "query", RUN_KEY)).text
    return dict(re.findall(r"^ +(POS Catchup.*?) +REG_SZ +(.*?)\r?$", text, re.MULTILINE))


async def credentials() -> set[str]:
    """The names in the credential store, which Wine keeps in its registry."""
    text = (await run("reg", "query", r"HKCU\Software\Wine\Credential Manager")).text
    return set(re.findall(r"Generic: (.*?)\r?$", text, re.MULTILINE))


async def windows(title: str) -> list[str]:
    return (await host("xdotool", "search", "--onlyvisible", "--name", title)).text.split()


async def screenshot(file: Path) -> int:
    """Returns how many colours are on the screen."""
    await host("import", "-window", "root", file)
    return int((await host("identify", "-format", "%k", file)).text)


def _words(command: tuple[str | Path, ...]) -> list[str]:
    return [windows_path(word) if isinstance(word, Path) else word for word in command]
