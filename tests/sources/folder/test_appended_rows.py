"""One long file, to which the POS adds each sale."""

import os
import tempfile
from datetime import datetime, time, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.errors import Cause
from app.sources.folder.checksum import FULL_CHECK_SECONDS
from app.sources.folder.export_file import ExportFile
from tests.sources.exports import DAY, NEXT, THIRD, ZONE, codes, read, sold, source
from tests.support.clocks import ManualClock

TODAY = THIRD
DAYS = [DAY, NEXT, TODAY]


class Register(ManualClock):
    """Its file's time follows its clock. `on_look` runs whenever anyone looks at the time."""

    on_look = None

    def __init__(self, folder, rows=3):
        super().__init__(datetime.combine(TODAY, time(12), ZONE).timestamp())
        self.path = Path(folder, "sales.csv")
        self.cache = Path(folder, "cache")
        padding = "x" * 300
        lines = [
            f"{day} 10:{n % 60:02},A{n},{padding},2.00\n" for day in DAYS[:2] for n in range(rows)
        ]
        self.write("Sales\ndate,code,description,price\n" + "".join(lines))
        self.advance(10)

    def now(self):
        if self.on_look:
            self.on_look()
        return self.time

    def write(self, content):
        with self.path.open("ab") as file:
            file.write(content.encode())
        os.utime(self.path, (self.time, self.time))

    def sell(self, day=TODAY):
        self.advance(3)
        self.write(f"{day} 11:30,B2,Hat,5.00\n")

    def source(self):
        return source(self.path, clock=self, cache=self.cache)

    def edit_in_the_middle(self, old, new):
        content = self.path.read_bytes()
        at = content.index(old.encode(), len(content) // 4)
        self.path.write_bytes(content[:at] + new.encode() + content[at + len(old) :])


LARGE = 2000


@pytest.fixture
def scans(monkeypatch):
    done, scan = [], ExportFile.scan
    monkeypatch.setattr(ExportFile, "scan", lambda self: done.append(self) or scan(self))
    return done


@pytest.mark.parametrize("rows", [3, LARGE])
def test_a_sale_changes_only_todays_stamp_and_no_old_row_is_read(tmp_path, scans, rows):
    register = Register(tmp_path, rows)
    exports = register.source()
    before = exports.stamps(DAYS)
    for _ in range(3):
        register.sell()
        after = exports.stamps(DAYS)
        assert [after[day] == before[day] for day in DAYS] == [True, True, False]
        before = after
    assert len(scans) == 1
    assert register.source().stamps([DAY]) == {DAY: before[DAY]}


def test_a_large_file_that_has_grown_is_not_read_through_again(tmp_path, scans):
    register = Register(tmp_path, LARGE)
    register.source().survey()
    register.sell(NEXT)
    register.sell()
    found = dict(register.source().read(DAYS))
    assert [len(found[day].lines) for day in DAYS] == [LARGE, LARGE + 1, 1]
    assert (found[TODAY].lines[0].row, found[NEXT].last_time) == (2 * LARGE + 4, time(11, 30))
    assert len(scans) == 1


@pytest.mark.parametrize("rows", [3, LARGE])
def test_a_file_that_is_never_still_blocks_only_today(tmp_path, rows):
    register = Register(tmp_path, rows)
    register.sell()
    exports = register.source()
    # The clock stands still, so the file is never left alone for a second.
    register.on_look = lambda: register.write(f"{TODAY} 11:30,B2,Hat,5.00\n")
    found = dict(exports.read(DAYS))
    assert [len(codes(found[day])) for day in DAYS[:2]] == [rows, rows]
    assert found[TODAY].problem.cause is Cause.STILL_WRITING


@pytest.mark.parametrize(("growing", "blocked"), [(DAY, [True] * 3), (NEXT, [False, True, True])])
def test_an_export_that_goes_on_with_past_days_blocks_those_that_it_may_gain(
    tmp_path, growing, blocked
):
    register = Register(tmp_path)
    exports = register.source()
    exports.survey()
    register.sell(growing)
    register.on_look = lambda: register.write(f"{growing} 11:30,B2,Hat,5.00\n")
    assert [hasattr(found, "problem") for _, found in exports.read(DAYS)] == blocked


def test_an_edit_that_keeps_every_length_is_seen_soon_and_by_any_read(tmp_path):
    register = Register(tmp_path, LARGE)
    watcher, reader = register.source(), source(register.path, clock=register)
    before = watcher.stamps([DAY])
    reader.survey()
    register.edit_in_the_middle(str(DAY), str(NEXT))
    register.sell()
    watcher.stamps([DAY])
    assert len(codes(read(reader))) == LARGE - 1
    register.advance(FULL_CHECK_SECONDS)
    assert watcher.stamps([DAY]) != before


def test_an_edit_that_changes_a_length_is_seen_at_once(tmp_path):
    register = Register(tmp_path, LARGE)
    exports = register.source()
    before = exports.stamps([DAY])
    register.edit_in_the_middle("2.00", "12.00")
    register.sell()
    assert exports.stamps([DAY]) != before
    assert sum(price for *_, price in sold(read(exports))) == 2 * LARGE + 10


def test_a_file_that_is_rewritten_during_a_read_gives_no_part_of_a_day(tmp_path, monkeypatch):
    register = Register(tmp_path)
    exports = register.source()
    exports.survey()
    whole, open_file = register.path.read_bytes(), ExportFile.__init__

    def rewriting(*arguments):
        """The register empties the file, and is part-way through writing it again."""
        monkeypatch.undo()
        register.path.write_bytes(b"".join(whole.splitlines(keepends=True)[:3]))
        open_file(*arguments)
        register.path.write_bytes(whole)
        register.sell()

    monkeypatch.setattr(ExportFile, "__init__", rewriting)
    assert codes(read(exports)) == ["A0", "A1", "A2"]


ADDITIONS = [
    *(f"{DAY + timedelta(n)} 0{n}:15,C{n},Cap,1.00\r\n" for n in range(4)),
    f'{NEXT},D4,"Café,\ntwo lines",3.00\n',
    f"{TODAY},E5,Half a li",
    "ne,4.00\n",
    ",F6,No date,4.00\n",
    "Total,,,9.00\n",
    "\n",
    "date,code,description,price\n",
    "code,date,description,price\n",
]


@pytest.mark.parametrize(("rows", "examples"), [(3, 60), (LARGE, 8)])
def test_whatever_is_appended_reads_as_the_whole_file_does(rows, examples):
    @settings(max_examples=examples)
    @given(st.lists(st.sampled_from(ADDITIONS), min_size=1, max_size=4))
    def check(additions):
        with tempfile.TemporaryDirectory() as folder:
            register = Register(folder, rows)
            exports = register.source()
            stamps, found = exports.stamps(DAYS), dict(exports.read(DAYS))
            for addition in additions:
                register.write(addition)
                register.advance(10)
                old_stamps, stamps = stamps, exports.stamps(DAYS)
                old, found = found, dict(exports.read(DAYS))
                assert all(stamps[d] != old_stamps[d] or found[d] == old[d] for d in DAYS)
            afresh = source(register.path, clock=register)
            assert (found, exports.survey()) == (dict(afresh.read(DAYS)), afresh.survey())

    check()
