import shutil
import sys
from types import SimpleNamespace

import pytest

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


@pytest.mark.skipif(sys.platform != "linux", reason="It limits another process's file sizes.")
async def test_another_process_reports_a_journal_that_may_not_grow(shop, program):
    resource = pytest.importorskip("resource")
    other = Service(shop.home, keys=shop.keys)
    shop.server.faults.hold("sales")
    app = await program.start("run")
    await shop.publish(ago(3), types=["sales"])
    await shop.server.faults.wait_held(1)
    resource.prlimit(app.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    shop.server.faults.release()
    await shop.until(lambda: other.overview().headline == "Needs attention")
    assert other.overview().attention[0].problem.cause == "journal"
    await other.stop()
