import base64
import zipfile

from app.practice.contract import EVENT
from tests.support.clocks import until
from tests.support.shop import CLOSE, SALES, ago

CUSTOMER = "Zebulon Quillfeather"


async def test_nothing_that_the_app_writes_holds_a_key_or_a_customer(shop, program, tmp_path):
    server = shop.server
    for day in (ago(3), ago(4)):
        for kind in (SALES, CLOSE):
            shop.rewrite(kind, day, [row | {"Customer": CUSTOMER} for row in shop.rows(kind, day)])
    shop.spoil(SALES, ago(4))
    server.faults.random(0.3, seed=1)
    server.faults.retry_after = 0
    app = await program.start("run", "--verbose")
    await server.ably.wait_attached(server.store)
    await server.ably.publish(server.store, "startBuy", {"customerName": CUSTOMER})
    await server.ably.publish(server.store, CUSTOMER, f'{{"name": "{CUSTOMER}"')
    message = server.request_message(ago(4), ago(3)) | {"customer": CUSTOMER}
    for payload in (CUSTOMER, message | {"requestId": "r", "category": CUSTOMER}, message):
        await server.ably.publish(server.store, EVENT, payload)
    await until(lambda: not shop.differences([ago(3)]), timeout=90)
    server.faults.clear()
    secrets = [server.api_key, server.ably.key.partition(":")[2], *CUSTOMER.split()]
    secrets.append(base64.b64encode(server.ably.key.encode()).decode())
    server.api_key = "k" * 60

    bundle = tmp_path / "bundle.zip"
    commands = [("check",), ("status", "--json"), ("support-bundle", bundle)]
    commands += [("resync", ago(4), ago(3), *more) for more in ([], ["--dry-run", "--json"])]
    written = [repr(await program(*command, "--verbose")).encode() for command in commands]
    written += [file.read_bytes() for file in shop.home.folder.glob("*-wal")]
    await program("quit")
    await app.wait()
    written += [file.read_bytes() for file in shop.home.folder.rglob("*") if file.is_file()]
    written.append(program.output.read_bytes())
    with zipfile.ZipFile(bundle) as archive:
        assert "pos-catchup.log" in archive.namelist()
        written += map(archive.read, archive.namelist())

    everything = b"".join(written)
    assert message["requestId"].encode() in everything
    for secret in secrets:
        assert secret.encode() not in everything
        assert secret.encode("utf-16-le") not in everything
