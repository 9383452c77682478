import sqlite3
from contextlib import closing, suppress

import pytest

from app.core.errors import Cause, JournalError, Problem
from app.core.outcomes import Outcome, State
from app.core.request import manual_request
from app.engine.journal import requests, schema
from app.engine.journal.journal import Journal
from app.engine.journal.journal_file import JournalFile
from app.engine.service import Action
from app.practice.server import PracticeServer
from app.practice.store import write_config
from app.system.keys import Key
from tests.support.clocks import ManualClock, until
from tests.support.shop import SALES, ago, span


def journal_file(shop):
    return shop.home.journal(shop.server.store, shop.server.base_url)


class Disk:
    """SQLite's own limit on a file's pages gives the same error as a full disk."""

    def __init__(self):
        self.connections = []

    def fill(self):
        self.limit(1)

    def free(self):
        self.limit(1_000_000)

    def limit(self, pages):
        for connection in self.connections:
            with suppress(sqlite3.ProgrammingError):  # closed, or another thread's
                connection.execute(f"PRAGMA max_page_count = {pages}")


@pytest.fixture
def disk(monkeypatch):
    made, connect = Disk(), sqlite3.connect

    def noted(path, **options):
        connection = connect(path, **options)
        if "journal-" in str(path):
            made.connections.append(connection)
        return connection

    monkeypatch.setattr(sqlite3, "connect", noted)
    return made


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


async def test_on_a_full_disk_a_request_waits_in_memory_and_the_cause_is_named(shop, disk):
    await shop.start(listening=True)
    disk.fill()
    request_id = await shop.publish(ago(400), ago(1))
    await shop.until(lambda: shop.attention(Cause.JOURNAL), step=0)
    assert shop.attention()[0].problem.title == "The disk is full."
    disk.free()
    await shop.until(lambda: (r := shop.request(request_id)) and r.complete)
    await shop.until(lambda: not shop.attention())
    assert shop.differences(span(20, 1)) == []


def test_a_journal_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "j")) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = (tmp_path / "j").read_bytes()
    with pytest.raises(JournalError, match="newer"):
        JournalFile(tmp_path / "j").rows("SELECT 1")
    assert (tmp_path / "j").read_bytes() == before


def test_a_migration_keeps_the_rows(tmp_path, monkeypatch):
    with closing(Journal(tmp_path / "j", ManualClock())) as journal:
        journal.requests.add(manual_request(ago(3), ago(1), [SALES]))
    later = [*schema.MIGRATIONS, "ALTER TABLE jobs ADD extra DEFAULT 7"]
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    with closing(JournalFile(tmp_path / "j")) as db:
        assert db.rows("SELECT extra FROM jobs") == [(7,)] * 3


def test_pruning_keeps_the_newest_requests_and_all_open_work(tmp_path, monkeypatch):
    monkeypatch.setattr(requests, "KEPT_REQUESTS", 5)
    with closing(Journal(tmp_path / "j", ManualClock())) as journal:
        journal.requests.add(first := manual_request(ago(99), ago(99), [SALES]))
        for _ in range(30):
            journal.requests.add(manual_request(ago(2), ago(1), [SALES]))
            for job in journal.jobs.due(SALES, [ago(99)], 10).values():
                journal.jobs.settle(job, Outcome(State.SENT))
        while journal.requests.prune():
            pass
        kept = journal.views.requests()
        assert (len(kept), kept[-1].request_id) == (6, first.request_id)
    with closing(JournalFile(tmp_path / "j")) as db:
        assert db.value("SELECT count(*) FROM jobs") == 11


async def test_the_app_keeps_listening_while_the_journal_cannot_be_written(shop, monkeypatch):
    def full(*_, **__):
        raise JournalError(Problem(Cause.JOURNAL, "The disk is full."))

    await shop.start(listening=True)
    with monkeypatch.context() as patch:
        patch.setattr(JournalFile, "writing", full)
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


async def test_a_request_reaches_the_main_file_unasked(tmp_path):
    folder = tmp_path / "100% of #1 é"
    with closing(Journal(folder / "j", ManualClock())) as journal:
        journal.requests.add(request := manual_request(ago(3), ago(1), [SALES]))
        assert await until(lambda: request.request_id.encode() in (folder / "j").read_bytes())
