import io

import pytest
import xlwt
from xlwt.CompoundDoc import XlsDoc

from tests.sources.exports import as_xls, put, read, source, trouble


def ole_file(stream):
    XlsDoc().save(written := io.BytesIO(), stream)
    return written.getvalue()


def encrypted_xls():
    book = xlwt.Workbook()
    book.add_sheet("a")
    records = book.get_biff_data()
    file_pass = b"\x2f\0\x36\0\1\0\1\0\1\0" + bytes(48)
    return ole_file(records[:20] + file_pass + records[20:])


def encrypted_xlsx():
    content = ole_file(bytes(range(256)) * 20)
    at = content.index("Workbook".encode("utf-16-le"))
    entry = "EncryptedPackage".encode("utf-16-le").ljust(64, b"\0") + b"\x22\0"
    return content[:at] + entry + content[at + len(entry) :]


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx"])
@pytest.mark.parametrize("make", [encrypted_xls, encrypted_xlsx])
def test_a_workbook_with_a_password_is_named_as_such(tmp_path, name, make):
    assert "protected by a password" in trouble(read(source(put(tmp_path / name, make()))))


def test_a_damaged_workbook_is_not_said_to_have_a_password(tmp_path):
    content = as_xls([["date", "sku"]])[:1500]
    assert "damaged" in trouble(read(source(put(tmp_path / "a.xls", content))))
