import struct
from datetime import date, datetime
from decimal import Decimal as D
from random import Random

import pytest

from app.sources.errors import ReadError
from app.sources.formats.dbf_file import DbaseSheet
from tests.sources.exports import CLOSE, DAY, as_dbf, codes, put, read, source, trouble

NULLABLE = 2
SALES = [["date", "sku", "price"], *([DAY, f"A{n}", 5] for n in range(4))]


def table(fields, records, *, version=0x32, language=3):
    """Fields are (name, type, length, flags). A record is its bytes, after the deletion mark."""
    if version & 7 == 4:
        descriptors = b"DB850US0".ljust(36, b"\0")
        descriptors += b"".join(struct.pack("<32scB14x", *field[:3]) for field in fields) + b"\r"
    else:
        descriptors = b"".join(struct.pack("<11sc4xBxB13x", *field) for field in fields)
        descriptors += b"\r" + bytes(263)
    sizes = len(records), 32 + len(descriptors), 1 + sum(field[2] for field in fields)
    header = struct.pack("<B3xIHH17xB2x", version, *sizes, language)
    return header + descriptors + b"".join(b" " + record for record in records) + b"\x1a"


@pytest.fixture
def rows(tmp_path):
    return lambda content: list(map(list, DbaseSheet(put(tmp_path / "a.dbf", content)).head))


def test_a_logical_is_true_false_or_blank(rows):
    content = table([(b"VOID", b"L", 1, 0)], [b"T", b"y", b"F", b"n", b"?", b" "])
    assert rows(content) == [["VOID"], [True], [True], [False], [False], [None], [None]]


def test_foxpros_binary_fields_are_values_and_its_blobs_are_left_out(rows):
    fields = [
        (kind, kind, length, 0)
        for kind, length in [(b"I", 4), (b"W", 4), (b"Y", 8), (b"M", 4), (b"B", 8), (b"T", 8)]
    ]
    record = struct.pack("<iiqidII", -3, 7, 12_5000, 7, 0.25, 2_461_104, 3_600_000) + b"20260304"
    assert rows(table([*fields, (b"D", b"D", 8, 0)], [record])) == [
        ["I", "Y", "B", "T", "D"],
        [-3, D("12.5"), 0.25, datetime.fromisoformat("2026-03-04 01:00"), DAY],
    ]


def test_each_varchar_and_nullable_field_has_its_own_bits(rows):
    fields = [
        (b"RAW", b"Q", 2, 0),  # bit 0: short
        (b"SKU", b"V", 4, NULLABLE),  # bit 1: short, bit 2: NULL
        (b"NOTE", b"M", 4, NULLABLE),  # bit 3: NULL
        (b"QTY", b"I", 4, NULLABLE),  # bit 4: NULL
        (b"_NullFlags", b"0", 1, 5),
    ]
    records = [
        b"xxABCD" + bytes(8) + bytes([0b01001]),
        b"xxABC\x02" + bytes(8) + bytes([0b10010]),
        b"xx   \x00" + bytes(8) + bytes([0b00110]),
    ]
    assert rows(table(fields, records)) == [["SKU", "QTY"], ["ABCD", 0], ["AB", None], [None, 0]]


def test_a_null_is_omitted_from_a_close_and_a_zero_is_sent(tmp_path):
    names = [f"F{n}" for n in range(10)]
    fields = [*((name.encode(), b"Y", 8, NULLABLE) for name in names), (b"_NullFlags", b"0", 2, 5)]
    path = put(tmp_path / f"{DAY}.dbf", table(fields, [bytes(80) + b"\x00\x02"]))
    close = read(source(path, CLOSE, columns={"cashActual": "F8", "cashVariance": "F9"}))
    assert close.fields == {"cashActual": 0}


@pytest.mark.parametrize(
    ("language", "encoding"), [(3, "cp1252"), (2, "cp850"), (0, "cp1252"), (0, "utf-8")]
)
def test_names_and_text_follow_the_tables_code_page(rows, language, encoding):
    fields = [("CÓDIGO".encode(encoding), b"C", 6, 0)]
    content = table(fields, ["Año".encode(encoding).ljust(6)], language=language)
    assert rows(content) == [["CÓDIGO"], ["Año"]]


def test_a_dbase_7_table_has_long_names_and_numbers_of_its_own(rows):
    fields = [(b"Item Description", b"C", 1), (b"N", b"I", 4), (b"X", b"O", 8), (b"AT", b"@", 8)]
    records = [
        b"\x82" + bytes.fromhex("80000002 c004000000000000 42cc418ba99a0000"),
        b" " + bytes.fromhex("7ffffffe 3ffbffffffffffff 0000000000000000"),
    ]
    assert rows(table(fields, records, version=4, language=0)) == [
        ["Item Description", "N", "X", "AT"],
        ["é", 2, 2.5, datetime.combine(date(1970, 1, 1), datetime.min.time())],
        ["", -2, -2.5, None],
    ]


def with_count(content, count):
    return content[:4] + struct.pack("<I", count) + content[8:]


@pytest.mark.parametrize("count", [0, 2, 4])
@pytest.mark.parametrize("ending", [b"", b"\x1a", b"\x1a" + as_dbf(SALES)[-81:], b"\x1a\0\0\0"])
def test_records_go_on_past_a_stale_count_but_not_past_the_end_mark(tmp_path, count, ending):
    content = with_count(as_dbf(SALES, deleted=[2]), count)[:-1] + ending
    assert codes(read(source(put(tmp_path / "a.dbf", content)))) == ["A0", "A1", "A3"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (with_count(as_dbf(SALES), 5), "part-way"),
        (with_count(as_dbf(SALES), 2)[:-20], "part-way"),
        (as_dbf(SALES)[:-100] + bytes(100), "part-way"),
        (as_dbf(SALES)[:15] + b"\1" + as_dbf(SALES)[16:], "encrypted"),
        (b"date,sku,price\n2026-03-04,A1,5.00\n" * 9, "not a dBase"),
    ],
    ids=["count too high", "half a record", "unwritten end", "encrypted", "text"],
)
def test_a_table_that_cannot_be_read_says_why(tmp_path, content, words):
    assert words in trouble(read(source(put(tmp_path / "a.dbf", content))))


def test_random_damage_gives_rows_or_a_plain_error(rows):
    random = Random(7)
    fields = [(b"A", bytes([kind]), 8, NULLABLE) for kind in b"CVDLTYBIO@"]
    for version in [0x32, 4] * 150:
        content = bytearray(
            table([*fields, (b"_NullFlags", b"0", 2, 5)], [random.randbytes(82)], version=version)
        )
        for _ in range(random.randrange(6)):
            content[random.randrange(len(content))] = random.choice([0, 13, random.randrange(256)])
        try:
            headers, *records = rows(bytes(content))
        except ReadError:
            continue
        assert {len(record) for record in records} <= {0, len(headers)}
