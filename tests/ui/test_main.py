"""The whole program, as a process of its own. The offscreen platform has no tray."""

import asyncio
import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app.core.outcomes import State
from app.engine.service import Service
from app.system.instance import Instance
from app.system.threads import in_thread
from tests.support.clocks import until


class Program:
    def __init__(self, world, *flags, **env):
        keys = [world.server.api_key, world.server.ably.key]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.ui.launcher", *keys, *flags],
            cwd=Path(__file__).parents[2],
            env={
                **os.environ,
                "POS_CATCHUP_HOME": str(world.home.folder),
                "QT_QPA_PLATFORM": "offscreen",
                **env,
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def send(self, *words):
        self.process.stdin.write(json.dumps(words).encode() + b"\n")
        self.process.stdin.flush()

    async def do(self, *words):
        self.send(*words)
        return json.loads(await in_thread(self.process.stdout.readline))

    async def shows(self, *titles):
        async with asyncio.timeout(60):
            while sorted(await self.do("windows")) != sorted(titles):
                await asyncio.sleep(0.05)

    async def exit_code(self):
        await until(lambda: self.process.poll() is not None, timeout=60)
        return self.process.returncode


@pytest.fixture
def launch(world):
    programs = []

    def launch(*flags, **env):
        programs.append(Program(world, *flags, **env))
        return programs[-1]

    yield launch
    for program in programs:
        with program.process:
            program.process.kill()


@pytest.fixture
async def program(world, launch):
    world.configure(auto_catchup=False)
    program = launch()
    await program.shows("POS Catchup")
    return program


async def resync_last_week(program):
    await program.do("menu", "Resync…")
    await program.do("press", "Send")


async def quit_by_menu(program):
    await program.do("menu", "Quit")
    program.send("press", "Quit")


async def test_first_run_shows_the_wizard_and_quit_works_over_it(launch):
    program = launch()
    await program.shows("Set up POS Catchup")
    await quit_by_menu(program)
    assert await program.exit_code() == 0


async def test_with_no_tray_a_window_shows_even_in_the_background(world, launch):
    world.configure(auto_catchup=False)
    program = launch("background", "demo")
    await program.shows("POS Catchup (demo)")
    await quit_by_menu(program)
    assert await program.exit_code() == 0


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("trayer")), reason="needs Xvfb and trayer"
)
async def test_work_starts_with_no_tray_and_the_icon_appears_when_one_does(world, launch):
    world.configure(auto_catchup=False)
    xvfb = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24")
    with running(*xvfb, stdout=subprocess.PIPE) as screen:
        display = f":{int(await in_thread(screen.stdout.readline))}"
        # Without a bus, Qt cannot find the tray of the desktop that runs the tests.
        env = {"DISPLAY": display, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        program = launch("background", QT_QPA_PLATFORM="xcb", **env)
        await program.shows("POS Catchup")
        await resync_last_week(program)
        week = world.store.open_days[-7:]
        await until(lambda: not world.store.differences(world.server.db, week))
        assert await program.do("icon_place") == [0, 0]
        with running("trayer", "--edge", "bottom", env=os.environ | env):
            async with asyncio.timeout(60):
                while (await program.do("icon_place"))[1] < 700:
                    await asyncio.sleep(0.05)
            await quit_by_menu(program)
            assert await program.exit_code() == 0


async def test_a_second_launch_opens_the_first_ones_window_and_quit_works_hidden(program, launch):
    await program.do("close")
    await program.shows()
    assert await launch().exit_code() == 0
    await program.shows("POS Catchup")
    await program.do("close")
    await quit_by_menu(program)
    assert await program.exit_code() == 0


@pytest.mark.parametrize("way", ["menu", "window", "engine", "ask_to_close", "end_session"])
async def test_ending_in_mid_upload_keeps_the_work_for_the_next_start(world, program, way):
    world.server.faults.hold(after=3)
    await resync_last_week(program)
    await world.server.faults.wait_held()
    if way == "menu":
        await quit_by_menu(program)
    elif way in ("window", "engine"):
        assert await Instance(world.home.folder, way).tell("quit")
    else:
        program.send(way)
    assert await program.exit_code() == 0
    assert not list(world.home.folder.glob("*.address"))

    world.server.faults.release()
    world.launch()
    (request,) = world.service.views.requests()
    assert request.sending
    assert (await world.settled(request.request_id)).counts == {State.SENT: 21}
    assert world.store.differences(world.server.db, world.store.open_days[-7:]) == []


async def test_with_a_source_that_never_answers_the_window_responds_and_quit_works(world, program):
    await program.do("hang_sources")
    await program.do("menu", "Resync…")
    await asyncio.sleep(0.3)  # the preview begins to read
    await program.do("press", "Send")
    await program.shows("POS Catchup")
    await program.do("press", "Pause")
    await quit_by_menu(program)
    assert await program.exit_code() == 0
    service = Service(world.home, keys=world.keys)
    assert service.overview(running=False).unfinished == {State.QUEUED: 21}
    await service.stop()


async def test_a_crash_with_no_streams_is_logged_and_shown_without_the_key(world, program):
    for _ in range(3):
        await program.do("crash", f"a customer's name, and {world.server.api_key}")
    await program.shows("POS Catchup", "POS Catchup")
    await program.do("press", "Copy")
    copied = await program.do("clipboard")
    assert "KeyError" in copied and "[hidden]" in copied and world.server.api_key not in copied
    log = (world.home.logs / "pos-catchup.log").read_text("utf-8")
    assert log.count("KeyError") == 1 and "customer" not in log
    await resync_last_week(program)
    await until(lambda: not world.store.differences(world.server.db, world.store.open_days[-7:]))


async def test_a_home_that_cannot_be_used_is_said_in_a_box(world, launch):
    world.home.folder.write_text("a file, where the folder should be")
    program = launch()
    await program.shows("POS Catchup")
    program.send("press", "OK")
    assert await program.exit_code() != 0
