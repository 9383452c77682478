import pytest

from tests.sources.exports import CLOSE, DAY, put, source


@pytest.fixture
def given(tmp_path):
    def given(content, name=f"{DAY}.txt", **settings):
        put(tmp_path / name, content)
        return source(tmp_path, CLOSE, **settings)

    return given
