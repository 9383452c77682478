import shutil
from types import SimpleNamespace

from app.engine.service import Service
from tests.support.shop import ago


async def test_another_process_reports_a_full_disk_and_not_sending(shop, monkeypatch):
    await shop.start()
    shop.server.faults.hold("sales")
    shop.service.resync(ago(3), ago(2), shop.service.settings.sources)
    other = Service(shop.home, keys=shop.keys, clock=shop.clock)
    assert other.overview().headline == "Sending, 2 days to go"
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    overview = other.overview()
    assert overview.headline == "Needs attention"
    assert overview.attention[0].problem.title == "The disk is full."
    shop.server.faults.release()
    await other.stop()
