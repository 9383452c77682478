import subprocess
import sys

import pytest

from app.core.errors import SettingsError
from app.system import autostart
from app.system.home import Home

linux = pytest.mark.skipif(sys.platform != "linux", reason="XDG autostart is Linux's")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    home = Home(tmp_path / "store one")
    yield home
    if autostart.is_enabled(home):
        autostart.set_enabled(home, False)


def test_each_home_is_turned_on_and_off_by_itself(home, tmp_path):
    for on in (False, True, True, False):
        autostart.set_enabled(home, on)
        assert autostart.is_enabled(home) == on
        assert not autostart.is_enabled(Home(tmp_path / "store two"))


def test_the_installed_app_starts_its_windowed_program_whichever_one_asked(home, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(home.folder / "pos-catchup.exe"))
    program = str(home.folder / "POSCatchup.exe")
    assert autostart.command(Home(home.folder, is_default=True)) == [program, "--background"]
    assert autostart.command(home) == [program, "--background", "--home", str(home.folder)]


def test_a_windows_command_always_quotes_the_program():
    words = [r"C:\App\POSCatchup.exe", "--background", "--home", "D:\\Store one\\"]
    line = r'"C:\App\POSCatchup.exe" --background --home "D:\Store one\\"'
    assert autostart.windows_line(words) == line


def test_a_desktop_entry_escapes_what_its_format_reserves():
    assert autostart.desktop_line(["a b", '5%"$\\']) == r'"a b" "5%%\\"\\$\\\\"'


def test_the_command_of_a_plain_installation_starts_this_program(home):
    words = [*autostart.command(home), "--version"]
    assert subprocess.run(words, capture_output=True).returncode == 0


@linux
def test_a_folder_that_cannot_be_written_is_said_plainly(home, tmp_path):
    (tmp_path / "config").touch()
    with pytest.raises(SettingsError, match="Start at login cannot be changed"):
        autostart.set_enabled(home, True)


@linux
@pytest.mark.parametrize("line", ["Hidden=true", "X-GNOME-Autostart-enabled=false"])
def test_an_entry_that_the_desktop_switched_off_is_off_until_turned_on(home, tmp_path, line):
    autostart.set_enabled(home, True)
    (entry,) = (tmp_path / "config/autostart").iterdir()
    entry.write_text(f"{entry.read_text()}{line}\n")
    assert not autostart.is_enabled(home)
    autostart.set_enabled(home, True)
    assert autostart.is_enabled(home)


@pytest.mark.skipif(sys.platform != "win32", reason="Task Manager is Windows'")
@pytest.mark.parametrize(("first_byte", "on"), [(2, True), (3, False), (6, True), (7, False)])
def test_task_managers_switch_is_followed_and_can_be_turned_back_on(home, first_byte, on):
    import winreg

    autostart.set_enabled(home, True)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, autostart.APPROVED_KEY) as key:
        winreg.SetValueEx(key, home.name, 0, winreg.REG_BINARY, bytes([first_byte, *[0] * 11]))
    assert autostart.is_enabled(home) == on
    autostart.set_enabled(home, True)
    assert autostart.is_enabled(home)
