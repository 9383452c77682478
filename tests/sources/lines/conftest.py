from functools import partial

import pytest

from tests.sources.lines.days import Export


@pytest.fixture
def export(tmp_path):
    return partial(Export, tmp_path)
