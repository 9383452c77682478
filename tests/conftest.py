import importlib
import os
import threading
from pathlib import Path

import keyring
import pytest
from hypothesis import settings

from app.practice.exports import FOLDERS
from app.practice.server import PracticeServer
from tests.support import loopback
from tests.support.keyrings import MemoryKeyring
from tests.support.program import Program
from tests.support.shop import Shop

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:
    # Offscreen, Qt does not ask Windows for its fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "\\Fonts")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
loopback.enforce()


def _qt_fault():
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        if os.environ.get("CI"):
            raise
        return str(error)


# A bare Linux machine lacks the system libraries that Qt needs.
QT_FAULT = _qt_fault()
collect_ignore = ["ui"] if QT_FAULT else []


def pytest_addoption(pluginmanager):
    if QT_FAULT:
        pluginmanager.set_blocked("pytest-qt")


def pytest_terminal_summary(terminalreporter):
    if QT_FAULT:
        terminalreporter.line(f"The window's tests were NOT run: {QT_FAULT}", yellow=True)


@pytest.fixture(autouse=True)
def stays_on_loopback():
    """Fails the test even where the code under test swallowed the guard's error."""
    yield
    strayed = list(loopback.STRAYS)
    loopback.STRAYS.clear()
    assert not strayed


@pytest.fixture(autouse=True)
def memory_keyring():
    backend = MemoryKeyring()
    keyring.set_keyring(backend)
    return backend


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("POS_CATCHUP_HOME", str(tmp_path_factory.mktemp("home")))
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
async def shop(tmp_path):
    async with PracticeServer() as server:
        made = Shop(server, tmp_path)
        yield made
        await made.stop()


@pytest.fixture
def hang(monkeypatch):
    """`hang(kind)` makes every later read of that type's folder block, as on a dead share."""
    over, scandir, dead = threading.Event(), os.scandir, set()

    def blocking(path="."):
        if Path(str(path)).name in dead:
            over.wait()
        return scandir(path)

    monkeypatch.setattr(os, "scandir", blocking)
    yield lambda kind: dead.add(FOLDERS[kind])
    dead.clear()
    over.set()


@pytest.fixture
async def program(shop, tmp_path):
    """The real command line, in processes of its own, for the shop's home."""
    async with Program(shop.home, tmp_path, shop.keys) as made:
        yield made
