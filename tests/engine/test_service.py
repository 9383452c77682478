import pytest

from app.core.errors import SettingsError
from app.core.questions import Change
from app.engine.status.support_bundle import export_csv
from app.system.keys import Key
from tests.support.shop import BUYS, SALES, ago


async def test_a_key_is_not_changed_when_its_settings_cannot_be_saved(shop):
    await shop.start()
    shop.home.config.with_suffix(".new").mkdir()
    moved = shop.service.settings.model_copy(update={"base_url": "http://127.0.0.1:9"})
    with pytest.raises(SettingsError):
        await shop.service.apply(moved, {Key.API: "n" * 60})
    assert shop.keys.get(Key.API) == shop.server.api_key


async def test_a_source_that_hangs_stops_neither_the_others_nor_the_end(shop, hang):
    await shop.start(listening=True)
    hang(SALES)
    shop.service.resync(ago(3), ago(3), [SALES])
    assert (await shop.ask(ago(3), types=[BUYS])).complete
    await shop.stop()
    assert not shop.service.instance.taken


async def test_a_broken_file_is_reported_with_its_type_before_any_request(shop):
    shop.file(BUYS, ago(3)).with_suffix(".xlsx").write_bytes(b"PK\x03\x04 cut short")
    await shop.start()
    [item] = await shop.until(shop.attention, step=1)
    assert (item.types, item.problem.file.endswith(".xlsx")) == ((BUYS,), True)


async def test_changing_a_setting_keeps_a_recent_edit_of_the_settings(shop):
    await shop.start()
    shop.home.config.write_text("send_every_day = true\n" + shop.home.config.read_text())
    await shop.service.change_settings([Change(("sales", "ignore_codes"), ("BAG",))])
    settings = shop.service.settings
    assert (settings.send_every_day, settings.sales.ignore_codes) == (True, ("BAG",))


async def test_a_cancel_from_another_process_reaches_the_running_app(shop, program):
    shop.spoil(SALES, ago(3))
    await shop.start()
    request = await shop.resync(ago(3), types=[SALES])
    await shop.checked()
    heard = []
    shop.service.subscribe(lambda: heard.append(shop.request(request.request_id).result))
    assert (await program("cancel", request.request_id)).code == 0
    assert "1 canceled" in heard


async def test_an_export_holds_no_formula(shop, tmp_path):
    await shop.start()
    request = await shop.ask(ago(3), types=[SALES], request_id="=cmd|' /C calc'!A0")
    jobs = shop.service.views.jobs(request.request_id)
    export_csv(tmp_path / "out.csv", [(request.request_id, jobs)])
    row = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1]
    assert row.startswith(f"'=cmd|' /C calc'!A0,{ago(3)},Sales,Sent,10,10,")


async def test_a_mistake_in_the_settings_is_told_and_the_earlier_ones_go_on(shop, caplog):
    await shop.start(listening=True)
    shop.home.config.write_text("auto_catchupp = true\n" + shop.home.config.read_text())
    [item] = await shop.until(shop.attention)
    assert ("auto_catchupp" in item.problem.title, "auto_catchupp" in caplog.text) == (True, True)
    assert (await shop.ask(ago(3))).complete
    shop.configure()
    await shop.until(lambda: not shop.attention())
