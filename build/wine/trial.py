"""The installer's life on one PC, against the practice server. Each step builds on the last."""

import asyncio
import json
import shutil
import signal
import struct
import sys
import time
import traceback
from collections.abc import Awaitable, Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import pc
import samples

from app import __version__
from app.practice.server import PracticeServer
from app.practice.store import generate_store, write_config

RESULTS = Path("dist/trial").resolve()
SETUP = RESULTS.with_name(f"POSCatchup-Setup-{__version__}.exe")
APP = pc.PROFILE / "Local/Programs/POS Catchup"
TRAY, CONSOLE = APP / "POSCatchup.exe", APP / "pos-catchup.exe"
HOME = pc.PROFILE / "Local/POSCatchup"
GIVEN = pc.DRIVE / "config.toml"
KEYS = {"POS Catchup (api key)", "POS Catchup (ably key)"}
# build/wine/trial.sh puts the installer of the last release here.
RELEASED = RESULTS.with_name("released") / "POSCatchup-Setup.exe"
MOST_SETUP_MB, MOST_FOLDER_MB = 40, 110
STEP_SECONDS = 420

# Its last day has ended in every time zone, and is too recent for the exports to look stopped.
STORE = generate_store(date.today() - timedelta(2), days=20, closed_days=False)
# What the last release has done with each day when the new one is installed over it.
SENT_DAYS, HELD_DAY, OPEN_DAYS = STORE.open_days[:5], STORE.open_days[5], STORE.open_days[6:]
HELD_EXPORT = HOME / f"exports/sales/sales-{HELD_DAY}.csv"
Step = Callable[[PracticeServer], Awaitable[str | None]]
STEPS: list[Step] = []


def step(function: Step) -> Step:
    """Its docstring is what it shows, and what it returns is printed after that."""
    STEPS.append(function)
    return function


async def silently(program: Path, *options: str) -> int:
    log = pc.windows_path(RESULTS / f"{time.strftime('%H%M%S')}-{program.stem}.log")
    process = await pc.start(program, "/VERYSILENT", "/SUPPRESSMSGBOXES", f"/LOG={log}", *options)
    return await process.wait()


async def uninstall(*options: str) -> None:
    assert await silently(APP / "unins000.exe", *options) == 0
    # It finishes in a second process.
    await pc.until(lambda: asyncio.to_thread(lambda: not APP.exists()))


async def command(*words: str | Path, typed: str = "") -> str:
    code, text = await pc.run(CONSOLE, *words, typed=typed)
    assert code == 0, f"{words} gave exit code {code}:\n{text}"
    return text


async def set_keys(server: PracticeServer) -> None:
    for name, secret in (("api", server.api_key), ("ably", server.ably.key)):
        await command("set-key", name, typed=f"{secret}\r\n")


async def status() -> dict[str, Any]:
    """Its exit code is 1 while work is open."""
    return dict(json.loads((await pc.run(CONSOLE, "status", "--json")).text))


async def arrival(server: PracticeServer, days: list[date]) -> None:
    await pc.until(lambda: asyncio.to_thread(lambda: not STORE.differences(server.db, days)))


async def holding(home: Path) -> None:
    await pc.until(lambda: asyncio.to_thread((home / "window.address").exists))


def is_windowed(program: Path) -> bool:
    data = program.read_bytes()
    (header,) = struct.unpack_from("<I", data, 0x3C)
    return struct.unpack_from("<H", data, header + 92) == (2,)


@step
async def missing_config(server: PracticeServer) -> None:
    """A missing or empty /CONFIG fails, and installs nothing"""
    for option in ("/CONFIG=nowhere.toml", "/CONFIG="):
        assert await silently(SETUP, option) == 1
    assert not APP.exists()


@step
async def install(server: PracticeServer) -> None:
    """It installs silently, with its settings, a Start menu entry and start at login"""
    STORE.write_csv(HOME / "exports")
    server.db.mark_open(STORE.open_days)
    folders = {"sales": "sales", "buys": "buys", "daily_close": "closes"}
    sources = {name: {"path": f"exports/{folder}"} for name, folder in folders.items()}
    write_config(GIVEN.parent, server, HOME, auto_catchup=False, **sources)
    assert await silently(SETUP, f"/CONFIG={GIVEN.name}") == 0
    assert (HOME / "config.toml").read_bytes() == GIVEN.read_bytes()
    assert (pc.START_MENU / "POS Catchup.lnk").exists()
    assert await pc.login_entries() == {"POS Catchup": f'"{pc.windows_path(TRAY)}" --background'}


@step
async def sizes(server: PracticeServer) -> str:
    """The installer is at most 40 MB, and the installed folder at most 110 MB"""
    setup = SETUP.stat().st_size / 1e6
    folder = sum(file.stat().st_size for file in APP.rglob("*") if file.is_file()) / 1e6
    figures = f"{setup:.1f} MB and {folder:.1f} MB"
    assert setup <= MOST_SETUP_MB and folder <= MOST_FOLDER_MB, figures
    return figures


@step
async def details(server: PracticeServer) -> None:
    """Both programs have the icon and the version, and the licences are there"""
    last_picture = Path("resources/app.ico").read_bytes()[-256:]
    for program in (TRAY, CONSOLE):
        data = program.read_bytes()
        assert last_picture in data
        assert f"ProductVersion\0{__version__}\0".encode("utf-16-le") in data
    licences = (APP / "Third-party licences.txt").read_text(encoding="utf-8")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in licences


@step
async def demo(server: PracticeServer) -> None:
    """The installed `pos-catchup.exe demo --headless` exits 0"""
    await command("demo", "--headless")


@step
async def formats(server: PracticeServer) -> None:
    """It reads a workbook, a DBF and SQLite, to the cent"""
    for write in (samples.workbook, samples.dbf, samples.sqlite):
        home = pc.DRIVE / write.__name__
        home.mkdir()
        settings = f'store = "{server.store}"\nbase_url = "{server.base_url}"\n'
        (home / "config.toml").write_text(f"{settings}[sales]\n{write(home)}\n")
        day = str(samples.DAY)
        text = await command("--home", home, "resync", day, day, "--dry-run", "--json")
        assert json.loads(text)["totals"]["sales"] == samples.TOTALS, text


@step
async def started(server: PracticeServer) -> None:
    """The installer started the tray app, with no console and no window"""
    await holding(HOME)
    assert len(await pc.process_ids(TRAY.name)) == 1
    assert is_windowed(TRAY) and not is_windowed(CONSOLE)
    assert not await pc.windows("POS Catchup")


@step
async def keys(server: PracticeServer) -> None:
    """`set-key` keeps keys in the Windows credential store, and in no file of the home"""
    await set_keys(server)
    for secret in (server.api_key, server.ably.key):
        files = (file for file in HOME.rglob("*") if file.is_file())
        assert not any(secret.encode() in file.read_bytes() for file in files)
    assert await pc.credentials() == KEYS


@step
async def serve(server: PracticeServer) -> str:
    """The tray app serves a request from the practice server, every row right; `check` passes"""
    days = STORE.open_days[:5]
    await server.ably.wait_attached(server.store)
    await server.publish(server.request_message(days[0], days[-1]))
    await arrival(server, days)
    await command("check")
    await command("status")
    return f"{len(days)} days"


@step
async def window(server: PracticeServer) -> str:
    """The Start menu entry shows its window"""
    await pc.start("start", pc.START_MENU / "POS Catchup.lnk")
    await pc.until(lambda: pc.windows("^POS Catchup$"))
    picture = RESULTS / "window.png"

    async def painted() -> bool:
        await asyncio.sleep(3)
        return await pc.screenshot(picture) > 200

    await pc.until(painted)
    return f"see {picture}"


@step
async def upgrade(server: PracticeServer) -> None:
    """Installing in mid-upload, over a second home and a hung copy too, works; the work resumes"""
    second, third = pc.DRIVE / "second store", pc.DRIVE / "hung"
    entry = f'"{pc.windows_path(TRAY)}" --background --home "{pc.windows_path(second)}"'
    await pc.run("reg", "add", pc.RUN_KEY, "/v", "POS Catchup 0123abcd", "/d", entry, "/f")
    await pc.run("reg", "delete", pc.RUN_KEY, "/v", "POS Catchup", "/f")
    polite, hung = [
        await pc.start(TRAY, "--background", "--home", home) for home in (second, third)
    ]
    await asyncio.gather(holding(second), holding(third))
    hung.send_signal(signal.SIGSTOP)
    (APP / "_internal/stale.dll").touch()

    days = STORE.open_days[5:]
    server.faults.hold(after=6)
    await server.publish(server.request_message(days[0], days[-1]))
    await server.faults.wait_held()
    # Ably would replay the request. Now only the journal knows of it.
    await server.ably.stop()
    assert await silently(SETUP) == 0
    assert await polite.wait() == 0 and await hung.wait() != 0
    assert STORE.differences(server.db, days)
    server.faults.release()
    await arrival(server, days)
    await server.ably.start()
    await holding(second)
    assert len(await pc.process_ids(TRAY.name)) == 2


@step
async def after_upgrade(server: PracticeServer) -> None:
    """The upgrade left no stale file, and did not switch start at login back on"""
    assert not (APP / "_internal/stale.dll").exists()
    assert list(await pc.login_entries()) == ["POS Catchup 0123abcd"]


@step
async def remove(server: PracticeServer) -> None:
    """Uninstalling the running app leaves no program file or start-up entry, and keeps its data"""
    await uninstall()
    assert not await pc.process_ids(TRAY.name)
    assert not await pc.login_entries()
    assert not list(pc.START_MENU.glob("POS Catchup*"))
    assert (HOME / "config.toml").exists() and list(HOME.glob("journal-*.sqlite3"))
    assert await pc.credentials() == KEYS


@step
async def replace_config(server: PracticeServer) -> None:
    """A faulty /CONFIG is refused, and a good one keeps a copy of the earlier settings"""
    earlier = GIVEN.read_text()
    GIVEN.write_text(f"shop = 1\n{earlier}")
    assert await silently(SETUP, f"/CONFIG={GIVEN.name}", "/NOSTART") == 10
    assert (HOME / "config.toml").read_text() == earlier
    GIVEN.write_text(f"# Changed\n{earlier}")
    assert await silently(SETUP, f"/CONFIG={pc.windows_path(GIVEN)}", "/NOSTART") == 0
    assert (HOME / "config.toml").read_text() == GIVEN.read_text()
    assert [file.read_text() for file in HOME.glob("config.before-*.toml")] == [earlier]
    assert not await pc.process_ids(TRAY.name)


@step
async def remove_data(server: PracticeServer) -> None:
    """/REMOVEDATA also removes the settings, keys and journal, but not the store's exports"""
    await uninstall("/REMOVEDATA")
    assert [file.name for file in HOME.iterdir()] == ["exports"], list(HOME.iterdir())
    assert not await pc.credentials()
    assert not await pc.login_entries()


@step
async def released(server: PracticeServer) -> str:
    """The last release installs, sends some days, holds one, and is in the middle of others"""
    server.db.clear()
    server.db.mark_open(STORE.open_days)
    assert await silently(RELEASED, f"/CONFIG={GIVEN.name}") == 0
    await holding(HOME)
    await set_keys(server)
    STORE.write_csv(HOME / "exports")
    with HELD_EXPORT.open("a", encoding="utf-8") as export:
        export.write(f"{HELD_DAY},BAD1,Unreadable price,1,ask,1.00,1,1,1,1,1,\n")
    server.ably.drop_history()
    await server.ably.wait_attached(server.store)
    await server.publish(server.request_message(SENT_DAYS[0], HELD_DAY))
    await arrival(server, SENT_DAYS)

    async def only_the_held_day_is_open() -> bool:
        return (await status())["open_work"] == {"held": 1}

    await pc.until(only_the_held_day_is_open)
    server.faults.hold(after=6)
    await server.publish(server.request_message(OPEN_DAYS[0], OPEN_DAYS[-1]))
    await server.faults.wait_held()
    return (await command("--version")).strip()


@step
async def over_released(server: PracticeServer) -> None:
    """Installed over that running release, it finishes the open work and resends nothing"""
    await server.ably.stop()
    server.posts.clear()
    assert await silently(SETUP) == 0
    assert __version__ in await command("--version")
    assert STORE.differences(server.db, OPEN_DAYS)
    server.faults.release()
    await arrival(server, OPEN_DAYS)
    assert not server.db.rows("sales", HELD_DAY)
    report = await status()
    assert (report["version"], len(report["requests"])) == (__version__, 2), report
    assert any(str(HELD_DAY) in item["days"] for item in report["attention"]), report

    STORE.write_csv(HOME / "exports", [HELD_DAY])
    await arrival(server, [HELD_DAY])
    assert not {day for post in server.posts for day in post.days}.intersection(SENT_DAYS)
    assert await pc.credentials() == KEYS
    assert len(await pc.process_ids(TRAY.name)) == 1
    await server.ably.start()


@step
async def monitor(server: PracticeServer) -> None:
    """After `set-key monitor` the running app pings, and /REMOVEDATA removes that key too"""
    await command("set-key", "monitor", typed=f"{server.ping_url}\r\n")
    await pc.until(lambda: asyncio.to_thread(lambda: server.healthchecks.status == "up"))
    await uninstall("/REMOVEDATA")
    assert not await pc.credentials()


async def main() -> int:
    for installer in (SETUP, RELEASED):
        if not installer.exists():
            sys.exit(f"There is no {installer}.")
    for old in (*RESULTS.glob("*.log"), *RESULTS.glob("*.png")):
        old.unlink()
    async with PracticeServer() as server:
        for passed, current in enumerate(STEPS):
            began = time.monotonic()
            try:
                async with asyncio.timeout(STEP_SECONDS):
                    note = await current(server)
            except Exception:
                traceback.print_exc()
                await pc.screenshot(RESULTS / "failure.png")
                for log in HOME.glob("logs/*.log"):
                    shutil.copy(log, RESULTS)
                print("FAILED ", current.__doc__)
                for skipped in STEPS[passed + 1 :]:
                    print("not run", skipped.__doc__)
                print(f"{passed} of {len(STEPS)} steps passed. The logs are in {RESULTS}.")
                return 1
            said = f"{current.__doc__}: {note}" if note else current.__doc__
            print(f"passed  {said} ({time.monotonic() - began:.0f} s)")
    print(f"All {len(STEPS)} steps passed.")
    return 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
