import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from app.core.readings import Conflict
from tests.sources.exports import DAY, HEAD, NEXT, SALES, as_csv, codes, put, read, source, uploads

lines = st.tuples(
    st.sampled_from([DAY, NEXT]),
    st.sampled_from(["A1", "a1", "B2", "007"]),
    st.integers(-3, 3),
    st.decimals(0, 99, places=2),
)


def export(path, *sold):
    put(path, HEAD + "".join(f"{DAY},{code},1,2.00\n" for code in sold))


@given(st.lists(lines, min_size=1, max_size=12), st.integers(0, 12), st.booleans())
def test_a_copy_of_a_file_or_of_its_start_changes_nothing(rows, kept, add_up):
    with tempfile.TemporaryDirectory() as folder:
        put(Path(folder, "sales.csv"), HEAD + as_csv(rows))
        before = uploads(SALES, [DAY, NEXT], path=folder, files_add_up=add_up)
        put(Path(folder, "sales (1).csv"), HEAD + as_csv(rows[:kept]))
        assert uploads(SALES, [DAY, NEXT], path=folder, files_add_up=add_up) == before


def test_the_larger_file_is_used_counting_repeats(tmp_path):
    export(tmp_path / "a.csv", "A1", "B2")
    export(tmp_path / "b.csv", "B2", "A1", "A1")
    assert codes(read(source(tmp_path))) == ["B2", "A1", "A1"]


def test_files_that_differ_hold_the_day_unless_they_add_up(tmp_path):
    export(tmp_path / "a.csv", "A1", "A1")
    export(tmp_path / "b.csv", "A1", "B2")
    reading = read(source(tmp_path))
    assert isinstance(reading, Conflict)
    assert "a.csv and b.csv" in reading.problem.title
    assert "files_add_up = true" in reading.problem.remedy
    assert codes(read(source(tmp_path, files_add_up=True))) == ["A1", "A1", "A1", "B2"]


def test_two_registers_may_sell_the_same_item(tmp_path):
    export(tmp_path / "front.csv", "BAG")
    export(tmp_path / "back.csv", "BAG", "A1")
    assert codes(read(source(tmp_path, files_add_up=True))) == ["BAG", "A1", "BAG"]
