from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import shiboken6

from app.engine.service import Service
from app.practice.exports import TIMEZONE, write_config
from app.practice.register_store import RegisterStore
from app.practice.server import PracticeServer
from app.practice.store import generate_store
from app.system import autostart
from app.system.home import Home
from app.system.keys import Key, OsKeys
from tests.support.clocks import until


@pytest.fixture(autouse=True)
def login_entries(monkeypatch):
    """Keeps the tests out of the real Run key and autostart folder."""
    homes = set()

    def set_enabled(home, on):
        (homes.add if on else homes.discard)(home)

    monkeypatch.setattr(autostart, "is_enabled", homes.__contains__)
    monkeypatch.setattr(autostart, "set_enabled", set_enabled)
    return homes


@pytest.fixture
def home():
    return Home.find()


@pytest.fixture
async def server():
    async with PracticeServer() as server:
        yield server


@pytest.fixture
def store():
    last = datetime.now(ZoneInfo(TIMEZONE)).date() - timedelta(days=3)
    return generate_store(last, days=5, sales_per_day=6, buys_per_day=3, closed_days=False)


@pytest.fixture
def exports(store, tmp_path):
    store.write_csv(tmp_path / "exports")
    return tmp_path / "exports"


@pytest.fixture
def register(tmp_path):
    """Two weeks of a register's own exports, which need settings to be read."""
    last = datetime.now(ZoneInfo(TIMEZONE)).date() - timedelta(days=3)
    store = RegisterStore.of(
        generate_store(last, days=14, sales_per_day=40, buys_per_day=6, closed_days=False)
    )
    store.write_csv(tmp_path / "register")
    return store, tmp_path / "register"


@pytest.fixture
def configure(home, server, exports):
    def write(*, keys=True, **settings):
        if keys:
            OsKeys(home).set(Key.API, server.api_key)
            OsKeys(home).set(Key.ABLY, server.ably.key)
        return write_config(home.folder, server, exports, **settings)

    return write


@pytest.fixture
async def show(qapp, home):
    """Opens a dialog on a new service, and waits until it has looked in the keyring."""
    opened = []

    async def open_dialog(kind, **options):
        service = Service(home)
        dialog = kind(service, **options)
        opened.append((dialog, service))
        dialog.show()
        boxes = [dialog.store.key, dialog.live.key]
        boxes += [dialog.monitor.url, *(place.password for place in dialog.data.locations.values())]
        await until(lambda: all(box.lookup.done() for box in boxes))
        return dialog

    yield open_dialog
    for dialog, service in opened:
        if shiboken6.isValid(dialog):
            dialog.reject()
        await service.stop()
