"""Which files are read for a day, and what is remembered of them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest

from app.core.readings import Conflict, NoData
from app.sources.folder import export_file
from tests.sources.exports import DAY, HEAD, NEXT, THIRD, as_csv, as_dbf, codes, put, read, source


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that are read through."""
    names, scan = [], export_file.ExportFile.scan
    monkeypatch.setattr(
        export_file.ExportFile, "scan", lambda self: names.append(self.file.name) or scan(self)
    )
    return names


@pytest.fixture
def daily(tmp_path):
    for n in range(-100, 100):
        day = DAY + timedelta(n)
        put(tmp_path / "exports" / f"{day}.csv", f"{HEAD}{day},SECRET1,1,2.00\n")
    return tmp_path / "exports"


def test_no_day_is_given_out_before_a_file_under_a_far_name_is_read(daily):
    put(daily / "2027-01-01.csv", f"{HEAD}{DAY},B2,1,2.00\n")
    assert isinstance(read(source(daily)), Conflict)


def test_no_data_is_said_only_after_every_file_has_been_read(daily):
    (daily / f"{DAY}.csv").rename(daily / "2020-01-01.csv")
    assert codes(read(source(daily))) == ["SECRET1"]


def test_another_process_reads_only_the_days_file_and_those_that_changed(daily, tmp_path, opened):
    cache = tmp_path / "cache"
    assert len(source(daily, cache=cache).survey().days) == 200
    put(daily / f"{THIRD}.csv", f"{HEAD}{THIRD},B2,1,2.00\n")
    opened.clear()
    assert codes(read(source(daily, cache=cache))) == ["SECRET1"]
    assert sorted(opened) == [f"{DAY}.csv", f"{THIRD}.csv"]
    assert not any(b"SECRET" in path.read_bytes() for path in cache.iterdir())


def test_a_mark_is_changed_without_reading_every_file_again(tmp_path, opened):
    folder, cache = tmp_path / "sales", tmp_path / "cache"
    for day in (DAY, NEXT):
        put(folder / f"{day}.csv", f"date,code,quantity,price,Type\n{day},A1,1,2.00,Hold\n")

    def marked(column, mark):
        return source(folder, cache=cache, marks={column: {"Hold": mark}})

    assert codes(read(marked("Type", "count"))) == ["A1"]
    opened.clear()
    assert read(marked("Type", "skip")).left_out == ["A1"]
    assert opened == [f"{DAY}.csv"]
    # These need a column that the files lack.
    assert marked("Type", "skip_ticket").survey().problems
    assert marked("Status", "skip").survey().problems


def test_threads_that_meet_a_new_folder_together_read_each_file_once(daily, opened):
    exports = source(daily)
    with ThreadPoolExecutor(3) as pool:
        surveys = list(pool.map(lambda _: exports.survey(), range(3)))
    assert [len(survey.days) for survey in surveys] == [200] * 3
    assert len(opened) == 200


def test_what_is_remembered_does_not_outlast_the_settings(tmp_path):
    path, cache = put(tmp_path / "a.csv", f"{HEAD}04/03/2026,A1,1,2\n"), tmp_path / "cache"
    assert read(source(path, cache=cache)) == NoData()
    assert codes(read(source(path, cache=cache, date_order="dmy"))) == ["A1"]


def large(write):
    random = Random(1)
    names = ["Café", "two\r\nlines", 'a "b", c', "x" * 59]
    rows = [
        [DAY + timedelta(random.randrange(3)), f"C{n}", random.choice(names), 2]
        for n in range(30_000)
    ]
    return write([["date", "code", "desc", "price"], *rows]), rows


@pytest.mark.parametrize(
    ("name", "write", "encoding", "first"),
    [
        ("a.csv", as_csv, "utf-8-sig", 2),
        ("a.csv", as_csv, "cp1252", 2),
        ("a.csv", as_csv, "utf-16", 2),
        ("a.dbf", as_dbf, "", 1),
    ],
)
def test_a_large_unsorted_file_is_read_through_once(tmp_path, opened, name, write, encoding, first):
    content, rows = large(write)
    path, cache = put(tmp_path / name, content, encoding), tmp_path / "cache"
    for day in (DAY, THIRD):
        lines = read(source(path, cache=cache), day).lines
        expected = [(n, row[1], row[2]) for n, row in enumerate(rows, first) if row[0] == day]
        assert [(line.row, line.code, line.description) for line in lines] == expected
    assert opened == [name]
    assert not any(b"lines" in path.read_bytes() for path in cache.iterdir())


def test_a_damaged_or_unwritable_cache_changes_nothing(tmp_path):
    path, cache = put(tmp_path / "a.csv", large(as_csv)[0]), tmp_path / "cache"
    right = read(source(path, cache=cache))
    for kept in cache.iterdir():
        kept.write_bytes(kept.read_bytes()[:-40] + b"7" * 40)
    assert read(source(path, cache=cache)) == right
    assert read(source(path, cache=path / "not a folder")) == right


def test_a_days_stamp_changes_with_its_files_and_with_any_new_one(tmp_path):
    put(tmp_path / "a.csv", f"{HEAD}{DAY},A1,1,2\n")
    exports = source(tmp_path)
    exports.survey()
    before = exports.stamps([DAY, NEXT])
    assert exports.stamps([DAY, NEXT]) == before
    put(tmp_path / "b.csv", f"{HEAD}{NEXT},A1,1,2\n")
    assert exports.stamps([NEXT])[NEXT] != before[NEXT]
    exports.survey()
    after = exports.stamps([DAY, NEXT])
    assert (after[DAY] == before[DAY], after[NEXT] == before[NEXT]) == (True, False)


def test_release_lets_go_of_the_rows_that_were_kept(tmp_path, opened):
    exports = source(put(tmp_path / "a.csv", f"{HEAD}{DAY},A1,1,2\n"))
    assert read(exports) == read(exports)
    assert len(opened) == 1
    exports.release()
    read(exports)
    assert len(opened) == 2


def test_several_threads_may_read_at_once(daily, tmp_path):
    exports, days = source(daily, cache=tmp_path / "cache"), [DAY + timedelta(n) for n in range(50)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: exports.release() or dict(exports.read(days)), range(4)))
    assert found == [dict(source(daily).read(days))] * 4


def test_scattered_days_that_are_read_together_each_get_their_own_rows(tmp_path):
    days = [DAY + timedelta(n) for n in range(40)]
    rows = [[days[n * 7 % 40], f"C{n}", "x" * 10, 2, *"abc"] for n in range(40_000)]
    path = put(tmp_path / "a.csv", as_csv([["date", "code", "desc", "price", *"abc"], *rows]))
    found = {day: codes(reading) for day, reading in source(path).read(days[1:])}
    assert found == {day: [row[1] for row in rows if row[0] == day] for day in days[1:]}


def test_a_file_that_no_longer_fits_the_marks_is_not_remembered_as_readable(tmp_path):
    path, cache = put(tmp_path / "a.csv", large(as_csv)[0]), tmp_path / "cache"
    assert not source(path, cache=cache).survey().problems
    marks = {"Type": {"Void": "skip"}}
    assert source(path, cache=cache, marks=marks).survey() == source(path, marks=marks).survey()
