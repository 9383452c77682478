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

    def _exists(home: Home) -> bool:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, home.name)[0])

    def _add(home: Home) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.SetValueEx(key, home.name, 0, winreg.REG_SZ, windows_line(command(home)))

    def _remove(home: Home) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            winreg.DeleteValue(key, home.name)

else:

    def _entry(home: Home) -> Path:
        name = home.name.lower().replace(" ", "-")
        return platformdirs.user_config_path("autostart") / f"{name}.desktop"

    def _exists(home: Home) -> bool:
        return _entry(home).exists()

    def _add(home: Home) -> None:
        _entry(home).parent.mkdir(parents=True, exist_ok=True)
        _entry(home).write_text(
            f"[Desktop Entry]\nType=Application\nName={home.name}\n"
            f"Exec={desktop_line(command(home))}\n",
            encoding="utf-8",
        )

    def _remove(home: Home) -> None:
        _entry(home).unlink()


def is_enabled(home: Home) -> bool:
    try:
        return _exists(home)
    except OSError:
        return False


def set_enabled(home: Home, on: bool) -> None:
    """Raises SettingsError."""
    try:
        if on:
            _add(home)
        else:
            with contextlib.suppress(FileNotFoundError):
                _remove(home)
    except OSError as error:
        raise SettingsError(
            f"Start at login cannot be changed: {error.strerror}.",
            "Ask whoever looks after this PC.",
        ) from None
