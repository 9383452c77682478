"""Every async test here runs on the app's own loop, inside Qt's."""

import pytest
from PySide6.QtWidgets import QApplication

from app.ui import theme
from app.ui.loop import make_loop
from tests.ui.world import practice_world


def _qt_loop():
    app = QApplication.instance() or QApplication([])
    app.setQuitOnLastWindowClosed(False)
    return make_loop(app)


def pytest_asyncio_loop_factories(config, item):
    return {"qt": _qt_loop}


@pytest.fixture
async def world(qtbot, tmp_path, monkeypatch):
    """Twenty days of exports and a practice server. `await world.start()` runs the app on them."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    theme.follow_system()
    async with practice_world(tmp_path) as world:
        yield world
