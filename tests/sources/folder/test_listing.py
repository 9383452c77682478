import contextlib
import os
import sys
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest

from app.sources.folder.listing import list_files
from app.sources.shared_open import open_shared
from tests.sources.exports import DAY, HEAD, NEXT, codes, put, read, source, trouble
from tests.support.clocks import ManualClock


def list_with(monkeypatch, status_of):
    """Makes a folder's listing take each file's status from `status_of`."""
    scandir = os.scandir

    @contextlib.contextmanager
    def listing(folder):
        with scandir(folder) as found:
            yield [
                SimpleNamespace(
                    name=e.name, path=e.path, is_dir=e.is_dir, stat=lambda e=e: status_of(e)
                )
                for e in found
            ]

    monkeypatch.setattr(os, "scandir", listing)


@pytest.mark.parametrize("name", ["sales.csv", "2026-03.csv"])
def test_a_file_that_its_writer_keeps_open_is_read_though_listed_as_it_was(
    tmp_path, monkeypatch, name
):
    path = put(tmp_path / name, f"{HEAD}{DAY},A1,1,2\n")
    for day in (DAY - timedelta(n) for n in range(10, 50)):
        put(tmp_path / f"{day}.csv", f"{HEAD}{day},A1,1,2\n")
    when_last_closed = {entry.name: entry.stat() for entry in os.scandir(tmp_path)}
    list_with(monkeypatch, lambda entry: when_last_closed[entry.name])
    exports = source(tmp_path)
    before = exports.stamps([NEXT])
    put(path, f"{HEAD}{DAY},A1,1,2\n{NEXT},B2,1,2\n")
    assert exports.stamps([NEXT]) != before
    assert codes(read(exports, NEXT)) == codes(read(source(tmp_path), NEXT)) == ["B2"]


def test_many_files_are_looked_at_together(tmp_path, monkeypatch):
    names = {put(tmp_path / str(n % 20) / f"{n}.csv", "x").name for n in range(64)}
    together = threading.Barrier(8, timeout=20)
    list_with(monkeypatch, lambda entry: (together.wait(), entry.stat())[1])
    assert {file.path.name for file in list_files(tmp_path, "mdy", any_suffix=False).files} == names


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege there.")
def test_a_link_back_to_a_folder_above_is_not_followed(tmp_path):
    put(tmp_path / "a" / "b.csv", "x")
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert [file.name for file in list_files(tmp_path, "mdy", any_suffix=False).files] == [
        "a/b.csv"
    ]


def test_the_pos_can_rename_and_delete_a_file_that_is_being_read(tmp_path):
    path = put(tmp_path / "café.csv", b"old\r\n\x1a")
    with open_shared(path) as file:
        path.rename(tmp_path / "old.csv").unlink()
        put(path, "new")
        assert file.read() == b"old\r\n\x1a"
    with pytest.raises(FileNotFoundError):
        open_shared(tmp_path / "none.csv")


def test_an_old_file_that_is_listed_as_it_was_is_read_anew_once_it_is_asked_for(
    tmp_path, monkeypatch
):
    for day in (DAY + timedelta(n) for n in range(40)):
        path = put(tmp_path / f"{day}.csv", f"{HEAD}{day},A1,1,2\n")
        os.utime(path, (10**9 + day.toordinal(),) * 2)
    when_last_closed = {entry.name: entry.stat() for entry in os.scandir(tmp_path)}
    list_with(monkeypatch, lambda entry: when_last_closed[entry.name])
    clock = ManualClock()
    exports = source(tmp_path, clock=clock)
    exports.survey()
    put(tmp_path / f"{DAY}.csv", f"{HEAD}{DAY},B22,1,2\n")
    assert "still being written" in trouble(read(exports))
    clock.advance(6)
    assert codes(read(exports)) == ["B22"]
