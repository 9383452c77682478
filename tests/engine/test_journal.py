import sqlite3
from contextlib import closing

import pytest

from app.core.errors import Cause, JournalError, Problem
from app.core.outcomes import Outcome, State
from app.core.request import manual_request
from app.engine.journal import database
from app.engine.journal import journal as journal_module
from app.engine.journal.database import Database
from app.engine.journal.journal import Journal
from app.engine.journal.queries import Views
from app.engine.status.attention import Action
from app.practice.server import PracticeServer
from app.practice.store import write_config
from app.system.keys import Key
from tests.support.clocks import ManualClock
from tests.support.shop import SALES, ago, span


def journal_file(shop):
    return shop.home.journal(shop.server.store, shop.server.base_url)


async def test_a_restart_resumes_without_sending_finished_days_again(shop):
    shop.server.faults.hold(after=5)
    await shop.start()
    request_id = shop.service.resync(ago(20), ago(1), [SALES])
    await shop.until(lambda: shop.request(request_id).done == 5, step=0)
    finished = list(shop.uploads(SALES))
    await shop.stop()
    shop.server.faults.release()
    await shop.start()
    await shop.completes(shop.request(request_id), step=0)
    assert shop.differences(types=[SALES]) == []
    assert [shop.uploads(SALES)[day] for day in finished] == [1] * 5


async def test_a_changed_server_inherits_no_work_and_the_old_work_is_kept(shop):
    await shop.server.stop_listening()
    await shop.start()
    request = await shop.resync(ago(3))
    async with PracticeServer(api_key=shop.keys.get(Key.API)) as other:
        write_config(shop.home.folder, other, shop.exports, auto_catchup=False, ably=None)
        shop.keys.set(Key.ABLY, None)
        await shop.service.apply(None)
        await shop.resync(ago(9), types=[SALES])
        assert [post.days for post in other.posts] == [(ago(9),)]
    await shop.server.listen()
    shop.configure()
    await shop.service.apply(None)
    await shop.completes(request)


@pytest.mark.parametrize("start", [0, 4096], ids=["header", "pages"])
async def test_a_damaged_journal_is_set_aside_and_the_app_says_so(shop, start):
    await shop.start()
    await shop.resync(ago(3))
    await shop.stop()
    file = journal_file(shop)
    data = file.read_bytes()
    file.write_bytes(data[:start] + b"\xa5" * (len(data) - start))
    await shop.start()
    await shop.until(lambda: any("set aside" in item.problem.title for item in shop.attention()))
    await shop.until(lambda: shop.service.overview().link == "connected", step=1)
    assert (await shop.ask(ago(4))).complete
    shop.service.act(*shop.attention(Cause.JOURNAL), Action.DISMISS)
    assert shop.attention() == []


async def test_on_a_full_disk_a_request_waits_in_memory_and_the_cause_is_named(shop):
    await shop.start(listening=True)
    db = shop.service._journal.db
    db.rows(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    request_id = await shop.publish(ago(400), ago(1))
    await shop.until(lambda: shop.attention(Cause.JOURNAL), step=0)
    assert shop.attention()[0].problem.title == "The disk is full."
    db.rows("PRAGMA max_page_count = 1000000")
    await shop.until(lambda: (r := shop.request(request_id)) and r.complete)
    await shop.until(lambda: not shop.attention())
    assert shop.differences(span(20, 1)) == []


def test_a_journal_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "j")) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = (tmp_path / "j").read_bytes()
    with pytest.raises(JournalError, match="newer"):
        Database(tmp_path / "j").rows("SELECT 1")
    assert (tmp_path / "j").read_bytes() == before


def test_a_migration_keeps_the_rows(tmp_path, monkeypatch):
    with closing(Database(tmp_path / "j")) as db:
        Journal(db, ManualClock()).add(manual_request(ago(3), ago(1), [SALES]))
    later = [*database.MIGRATIONS, "ALTER TABLE jobs ADD extra DEFAULT 7"]
    monkeypatch.setattr(database, "MIGRATIONS", later)
    with closing(Database(tmp_path / "j")) as db:
        assert db.rows("SELECT extra FROM jobs") == [(7,)] * 3


def test_pruning_keeps_the_newest_requests_and_all_open_work(tmp_path, monkeypatch):
    monkeypatch.setattr(journal_module, "KEPT_REQUESTS", 5)
    with closing(Database(tmp_path / "j")) as db:
        journal = Journal(db, ManualClock())
        journal.add(first := manual_request(ago(99), ago(99), [SALES]))
        for _ in range(30):
            journal.add(manual_request(ago(2), ago(1), [SALES]))
            for job in journal.due(SALES, (), 10)[1:]:
                journal.settle(job, Outcome(State.SENT))
        while journal.prune():
            pass
        kept = Views(db).requests()
        assert (len(kept), kept[-1].request_id) == (6, first.request_id)
        assert db.value("SELECT count(*) FROM jobs") == 11


async def test_the_app_keeps_listening_while_the_journal_cannot_be_written(shop, monkeypatch):
    def full(*_, **__):
        raise JournalError(Problem(Cause.JOURNAL, "The disk is full."))

    await shop.start(listening=True)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "writing", full)
        await shop.publish(ago(3))
        await shop.until(lambda: shop.service.fault, step=0)
        await shop.publish(ago(5))
    await shop.until(lambda: not shop.differences([ago(3), ago(5)]))


@pytest.mark.parametrize("byte", [b"#", b"\xff"])
async def test_damage_inside_a_value_is_set_aside_too(shop, byte):
    await shop.start()
    await shop.resync(ago(3))
    await shop.stop()
    file = journal_file(shop)
    file.write_bytes(file.read_bytes().replace(b'{"awake_since"', byte + b'"awake_since"'))
    await shop.start()
    await shop.until(lambda: any("set aside" in item.problem.title for item in shop.attention()))
    assert (await shop.ask(ago(4))).complete


def test_a_request_reaches_the_main_file_unasked(tmp_path):
    folder = tmp_path / "100% of #1 é"
    with closing(Database(folder / "j")) as db:
        Journal(db, ManualClock()).add(request := manual_request(ago(3), ago(1), [SALES]))
        db._flusher.wait()
        assert request.request_id.encode() in (folder / "j").read_bytes()
