"""The process under measurement: the command line, the tray app, or an empty tray app."""

import json
import re
import sys
import time
from pathlib import Path


def report(name, value):
    print(json.dumps({name: value}), flush=True)


def report_peak():
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    report("peak_mb", int(kilobytes) / 1024)


def report_the_icon():
    from PySide6.QtWidgets import QSystemTrayIcon

    show = QSystemTrayIcon.show

    def shown(icon):
        show(icon)
        report("icon", time.time())

    QSystemTrayIcon.show = shown
    # With no tray the app opens its window, and a virtual display has none.
    QSystemTrayIcon.isSystemTrayAvailable = staticmethod(lambda: True)


def empty_tray():
    import asyncio
    import importlib

    import qasync
    from PySide6.QtWidgets import QApplication, QStyle, QSystemTrayIcon

    for library in ("ably", "httpx", "keyring", "platformdirs", "pydantic.main"):
        importlib.import_module(library)
    app = QApplication([])
    icon = QSystemTrayIcon(app.style().standardIcon(QStyle.StandardPixmap.SP_ComputerIcon))
    icon.show()
    loop = qasync.QEventLoop(app)
    asyncio.set_event_loop(loop)
    loop.call_soon(report, "ready", True)
    loop.run_forever()


def main(mode, *args):
    if mode != "cli":
        report_the_icon()
    if mode == "empty":
        return empty_tray()
    if mode in ("window", "hidden"):
        from tests.benchmarks import puppeteer

        puppeteer.take_over(watching=mode == "window")
    from app.cli.main import main

    code = main(args if mode == "cli" else [] if mode == "window" else ["--background"])
    report_peak()
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
