"""Runs the tray app as the windowed program does, with no streams, and works it from outside.

Each line of standard input names a method of Hands. Its result goes back as a line of JSON.
"""

import asyncio
import gc
import json
import os
import sys
import threading

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from app.system.home import Home
from app.system.keys import Key, MemoryKeys
from app.system.logs import hide, start_logging
from app.ui import main
from app.ui.controller import Controller
from tests.support import loopback


class Hands:
    @property
    def controller(self):
        return next((each for each in gc.get_objects() if type(each) is Controller), None)

    def windows(self):
        return [w.windowTitle() for w in QApplication.topLevelWidgets() if w.isVisible()]

    def menu(self, text):
        next(a for a in self.controller.tray.menu.actions() if a.text() == text).trigger()

    def press(self, text):
        found = (w for w in QApplication.allWidgets() if isinstance(w, QPushButton))
        next(button for button in found if button.text() == text and button.isVisible()).click()

    def icon_place(self):
        return self.controller.tray.icon.geometry().topLeft().toTuple()

    def close(self):
        self.controller.window.close()

    def ask_to_close(self):
        """What Qt makes of an installer's WM_CLOSE."""
        QApplication.postEvent(QApplication.instance(), QEvent(QEvent.Type.Quit))

    def end_session(self):
        """What Qt makes of WM_ENDSESSION: the signal, with the event loop still running."""
        QApplication.instance().metaObject().invokeMethod(QApplication.instance(), "aboutToQuit")

    def hang_sources(self):
        sources = self.controller.service.settings.sources.values()
        dead, scandir = {str(source.path) for source in sources}, os.scandir
        os.scandir = lambda path: threading.Event().wait() if str(path) in dead else scandir(path)

    def crash(self, text):
        QTimer.singleShot(0, lambda: {}[text])

    def clipboard(self):
        return QApplication.clipboard().text()


def serve(loop, out):
    async def do(name, *args):
        return getattr(Hands(), name)(*args)

    # Unbuffered, because a daemon thread must not hold a buffer's lock when Python ends.
    for line in open(0, "rb", buffering=0, closefd=False):  # noqa: SIM115
        result = asyncio.run_coroutine_threadsafe(do(*json.loads(line)), loop).result()
        os.write(out, json.dumps(result).encode() + b"\n")


def make_loop(app, make=main.make_loop):
    loop = make(app)
    threading.Thread(target=serve, args=(loop, 1), daemon=True).start()
    return loop


if __name__ == "__main__":
    loopback.enforce()
    api_key, ably_key, *flags = sys.argv[1:]
    hide(api_key)
    sys.stdout = sys.stderr = None
    main.make_loop = make_loop
    home = Home.find()
    with start_logging(home.logs):
        keys = MemoryKeys({Key.API: api_key, Key.ABLY: ably_key})
        sys.exit(main.run_tray(home, keys=keys, **dict.fromkeys(flags, True)))
