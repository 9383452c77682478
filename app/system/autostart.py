"""Starting the tray app when this user logs in."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

import platformdirs

from app.core.errors import SettingsError
from app.system.home import Home

RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager switches an entry off with a value of the same name here, and leaves it in RUN_KEY.
APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


def command(home: Home) -> list[str]:
    python = Path(sys.executable)
    if getattr(sys, "frozen", False):
        program = [str(python.with_stem("POSCatchup"))]
    else:
        windowed = python.with_stem("pythonw") if sys.platform == "win32" else python
        program = [str(windowed), "-c", "from app.cli.main import main; main()"]
    return [*program, "--background", *([] if home.is_default else ["--home", str(home.folder)])]


def windows_line(words: list[str]) -> str:
    return f'"{words[0]}" {subprocess.list2cmdline(words[1:])}'


def desktop_line(words: list[str]) -> str:
    """An Exec value is unescaped twice: as a string, and then as quoted arguments."""
    line = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in words)
    return line.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


if sys.platform == "win32":
    import winreg

    def _value(path: str, home: Home) -> object:
        with (
            contextlib.suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key,
        ):
            return winreg.QueryValueEx(key, home.name)[0]
        return None

    def _delete_value(path: str, home: Home) -> None:
        if _value(path, home) is not None:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
                winreg.DeleteValue(key, home.name)

    def _starts(home: Home) -> bool:
        approval = _value(APPROVED_KEY, home)
        # Its first byte is even for on (2 or 6), and odd for off (3 or 7).
        switched_off = isinstance(approval, bytes) and int.from_bytes(approval[:1]) % 2 == 1
        return bool(_value(RUN_KEY, home)) and not switched_off

    def _add(home: Home) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.SetValueEx(key, home.name, 0, winreg.REG_SZ, windows_line(command(home)))
        _delete_value(APPROVED_KEY, home)

    def _remove(home: Home) -> None:
        _delete_value(RUN_KEY, home)
        _delete_value(APPROVED_KEY, home)

else:

    def _entry(home: Home) -> Path:
        name = home.name.lower().replace(" ", "-")
        return platformdirs.user_config_path("autostart") / f"{name}.desktop"

    def _starts(home: Home) -> bool:
        # A desktop's own settings switch an entry off by adding one of these lines to it.
        switched_off = {b"Hidden=true", b"X-GNOME-Autostart-enabled=false"}
        return switched_off.isdisjoint(_entry(home).read_bytes().splitlines())

    def _add(home: Home) -> None:
        _entry(home).parent.mkdir(parents=True, exist_ok=True)
        _entry(home).write_text(
            f"[Desktop Entry]\nType=Application\nName={home.name}\n"
            f"Exec={desktop_line(command(home))}\n",
            encoding="utf-8",
        )

    def _remove(home: Home) -> None:
        _entry(home).unlink(missing_ok=True)


def is_enabled(home: Home) -> bool:
    try:
        return _starts(home)
    except OSError:
        return False


def set_enabled(home: Home, on: bool) -> None:
    """Raises SettingsError."""
    try:
        if on:
            _add(home)
        else:
            _remove(home)
    except OSError as error:
        raise SettingsError(
            f"Start at login cannot be changed: {error.strerror}.",
            "Ask whoever looks after this PC.",
        ) from None
