import json
import tracemalloc

import pytest

from tests.sources.exports import DAY, codes, put, read, source, trouble

LINE = {"date": str(DAY), "sku": "A1", "price": 1}
WIDE = {f"extra {n} date": 1 for n in range(1990)}


@pytest.mark.parametrize(
    "document",
    [
        [LINE | WIDE, *[LINE] * 5000],
        [LINE | {f"extra {n % 1990}": 1} for n in range(5000)],
        WIDE | {"items": [{"sku": "A1"}] * 5000},
    ],
    ids=["one wide record", "a different field in each", "a wide wrapper"],
)
def test_a_small_file_that_would_make_a_huge_table_is_refused_first(tmp_path, document):
    opened = source(put(tmp_path / "a.json", json.dumps(document)))
    tracemalloc.start()
    try:
        assert "too large" in trouble(read(opened))
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_records_may_have_different_fields(tmp_path):
    content = json.dumps([LINE | {"note": "gift"}, LINE | {"sku": "B2", "color": "red"}])
    assert codes(read(source(put(tmp_path / "a.json", content)))) == ["A1", "B2"]
