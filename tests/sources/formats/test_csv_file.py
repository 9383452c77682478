import csv
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.sources.formats import csv_file
from tests.sources.exports import as_csv, put


@given(
    st.lists(st.lists(st.text('aé"\r\n', max_size=4), min_size=3, max_size=3), max_size=20),
    st.integers(3, 40),
)
def test_any_row_is_found_again_by_its_offset(rows, chunk):
    content = as_csv([["a", "b", "c"], *rows])
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        sheet = csv_file.TextSheet(put(Path(folder, "a.csv"), content), None, len)
        patch.setattr(csv_file, "_CHUNK", chunk)
        patch.setattr(csv_file, "BATCH_ROWS", chunk // 3)
        expected = list(csv.reader(io.StringIO(content, newline="")))
        assert [row for batch in sheet.batches() for row in batch if row] == expected
        assert sheet.pick(range(0, len(expected), 2)) == expected[::2]
