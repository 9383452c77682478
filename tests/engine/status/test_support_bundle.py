import zipfile

from app.core.errors import Cause
from app.engine.service import Service
from app.system.keys import Key


async def test_a_password_in_an_odbc_string_fails_check_and_reaches_no_bundle(shop, tmp_path):
    shop.configure(buys={"odbc": "Driver=None;Passwd=hunter22;Kennwort=swordfish", "query": "q"})
    shop.keys.set(Key.MONITOR, shop.server.ping_url)
    shop.service = Service(shop.home, keys=shop.keys)
    verdicts = {verdict.name: verdict async for verdict in shop.service.check_all()}
    assert verdicts["Settings"].problem.cause is Cause.SETTINGS
    await shop.service.write_bundle(tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        text = b"".join(map(bundle.read, bundle.namelist())).decode()
    assert "Driver=None;[hidden];[hidden]" in text
    for secret in ("hunter22", "swordfish", shop.server.healthchecks.uuid):
        assert secret not in text
