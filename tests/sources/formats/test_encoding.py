import io
from random import Random

import pytest

from app.sources.formats.encoding import encoding_of
from tests.sources.exports import DAY, HEAD, put, read, source, trouble

WORDS = ["Café", "Größe", "12” plate", "£5", "€299", "Levi\u2019s", "™", "½ zip", "É", "25°", "Hat"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def decoded(content):
    return content.decode(encoding_of(io.BytesIO(content))).removeprefix("\ufeff")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_small_file_keeps_its_accents_and_signs(encoding):
    random = Random(1)
    for _ in range(300):
        words = random.choices(random.sample(WORDS, 2), k=random.choice([1, 2, 5, 200]))
        written = "".join(f"{word},{random.randrange(999)}\r\n" for word in words)
        assert decoded(written.encode(encoding)) == written


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("before", [*range((1 << 18) - 6, (1 << 18) + 2), 900_000])
def test_a_late_accent_is_read_wherever_a_block_ends(encoding, before):
    written = "x" * before + "€€ Café\n"
    assert decoded(written.encode(encoding)) == written


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark_is_explained(tmp_path, encoding):
    path = put(tmp_path / "a.csv", f"{HEAD}{DAY},Café1,1,2\n", encoding)
    assert "save it as UTF-8" in trouble(read(source(path)))
