"""Starts and ends the tray app.

The icon is shown before the engine is imported, and windows are built only when asked for.
"""

import asyncio
import contextlib
import gc
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from app.core.errors import SettingsError
from app.system.home import Home
from app.system.instance import Instance
from app.system.threads import in_thread
from app.ui import crash
from app.ui.icons import app_icon
from app.ui.loop import make_loop

if TYPE_CHECKING:
    from app.engine.service import Service
    from app.system.keys import Keys

CLAIM_TRIES = 100


def run_tray(
    home: Home, *, background: bool = False, keys: "Keys | None" = None, demo: bool = False
) -> int:
    app = QApplication(["pos-catchup"])
    app.setApplicationName("POS Catchup")
    app.setWindowIcon(app_icon())
    app.setQuitOnLastWindowClosed(False)
    loop = make_loop(app)
    asyncio.set_event_loop(loop)
    ending = asyncio.Event()
    # Qt says this when the session ends, or an installer asks the app to close.
    app.aboutToQuit.connect(ending.set)
    crash.install(on_interrupt=ending.set)
    with contextlib.closing(loop):
        for number in (signal.SIGINT, signal.SIGTERM):
            with contextlib.suppress(NotImplementedError):
                loop.add_signal_handler(number, ending.set)
        running = loop.create_task(
            _run_single_instance(home, keys, ending, background=background, demo=demo)
        )
        running.add_done_callback(lambda _: loop.stop())
        # Qt may end the loop when the session ends. It must then run again, to stop the engine.
        while not running.done():
            loop.run_forever()
    return running.result()


async def _run_single_instance(
    home: Home, keys: "Keys | None", ending: asyncio.Event, *, background: bool, demo: bool
) -> int:
    instance = Instance(home.folder, "window")
    wanted = asyncio.Event()
    commands = {"show": wanted, "quit": ending}

    def on_command(command: str) -> None:
        if command in commands:
            commands[command].set()

    try:
        if await _claim(instance, on_command, "stay" if background else "show"):
            if not background or not QSystemTrayIcon.isSystemTrayAvailable():
                wanted.set()
            await _serve(home, keys, wanted, ending, demo=demo)
    except Exception as error:
        # The windowed program has no other way to say why it will not start.
        await crash.show_fatal_error(error, ending)
        raise
    finally:
        instance.release()
    return 0


async def _claim(instance: Instance, on_command: Callable[[str], None], command: str) -> bool:
    """False once another process has taken the command. One that is starting or ending does not."""
    if sys.platform == "win32":
        import ctypes

        # Without this, the first process's window would only flash in the taskbar.
        ctypes.windll.user32.AllowSetForegroundWindow(-1)
    for _ in range(CLAIM_TRIES):
        if await instance.claim(on_command):
            return True
        if await instance.tell(command):
            return False
        await asyncio.sleep(0.1)
    raise SettingsError("POS Catchup is running, but does not answer.", "Restart this PC.")


async def _serve(
    home: Home, keys: "Keys | None", wanted: asyncio.Event, ending: asyncio.Event, *, demo: bool
) -> None:
    icon = QSystemTrayIcon(app_icon())
    icon.setToolTip("POS Catchup is starting")
    icon.show()
    service = (await in_thread(_import_engine))(home, keys=keys)
    from app.ui.controller import Controller

    # Imported modules live until exit. Freezing them keeps each garbage collection short.
    gc.freeze()
    service.start()
    controller = Controller(service, icon, demo=demo)
    ends = [asyncio.ensure_future(event.wait()) for event in (ending, service.quit_asked)]

    async def show_when_wanted() -> None:
        while await wanted.wait():
            wanted.clear()
            with crash.reported():
                controller.open_window()

    showing = asyncio.ensure_future(show_when_wanted())
    try:
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in (showing, *ends):
            task.cancel()
        await controller.close()
        await service.stop()


def _import_engine() -> "type[Service]":
    from app.engine.service import Service

    return Service
