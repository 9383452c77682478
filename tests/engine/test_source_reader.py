import threading

import pytest

from app.core.errors import SourceError
from app.engine import source_reader
from app.engine.source_reader import SourceReader
from tests.support.clocks import until


class Share:
    def __init__(self):
        self.back = threading.Event()
        self.calls = self.releases = 0

    def survey(self):
        self.calls += 1
        return self.back.wait()

    def release(self):
        self.releases += 1


async def fails(reader):
    with pytest.raises(SourceError, match="does not answer"):
        await reader.one(Share.survey)


async def test_a_dead_share_costs_one_thread_and_is_read_again_when_it_is_back(monkeypatch):
    monkeypatch.setattr(source_reader, "LONGEST_SILENCE", 0.05)
    reader = SourceReader(share := Share())
    threads = set(threading.enumerate())
    for _ in range(20):
        await fails(reader)
    assert share.calls == 1
    share.back.set()
    await until(lambda: set(threading.enumerate()) <= threads)
    assert await reader.one(Share.survey)


async def test_threads_that_hang_for_good_are_bounded(monkeypatch):
    monkeypatch.setattr(source_reader, "LONGEST_SILENCE", 0.05)
    monkeypatch.setattr(source_reader, "SECONDS_BETWEEN_TRIES_WHILE_HUNG", 0)
    reader = SourceReader(share := Share())
    for _ in range(20):
        await fails(reader)
    assert share.calls == source_reader.MOST_HUNG_THREADS
    share.back.set()


async def test_a_source_is_released_once_nobody_reads_it(monkeypatch):
    monkeypatch.setattr(source_reader, "KEPT_OPEN", 0)
    reader = SourceReader(share := Share())
    async for _ in reader.each(lambda source: range(3)):
        await reader.one(lambda source: None)
        assert share.releases == 0
    assert await until(lambda: share.releases) == 1
