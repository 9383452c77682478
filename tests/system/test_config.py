from pathlib import Path

import pytest

from app.core.errors import SettingsError
from app.system.config import load_settings, save_settings

FULL = """\
# Set up for the Café
store = "pc80586"   # from the welcome letter
timezone = "America/Chicago"

[sales]
path = 'exports/sales'  # nightly
ignore_codes = ["BAG", 999]

[sales.columns]
code = "StockCode"

[daily_close]
sqlite = "till.db"
query = "SELECT * FROM closes"
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_load_however_notepad_saved_them(file, encoding):
    file.write_text(FULL.replace("exports/sales", "Café"), encoding=encoding, newline="\r\n")
    settings = load_settings(file)
    assert settings.sales.path == file.parent / "Café"
    assert settings.sales.ignore_codes == ("BAG", "999")
    assert (settings.auto_catchup, settings.send_every_day) == (True, False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "store is missing"),
        ('store = "../x"', "such as pc80586"),
        ('store = "a"\nbase_url = "http://example.com"', "must start with https://"),
        ('store = "a"\nbase_url = "http://127.0.0.1.example.com"', "must start with https://"),
        ('store = "a"\nbase_url = "https://me:pw@example.com"', "name or password"),
        ('store = "a"\n[ably]\nauth_url = "http://example.com"', "must start with https://"),
        ('store = "a"\ntimezone = "Central"', "such as America/Chicago"),
        ('store = "a"\ntimezon = "UTC"', "Did you mean timezone"),
        ('store = "a"\n[sales]\npath = "x"\ntimezone = "UTC"', "belongs at the top"),
        ('store = "a"\n[sales]\npath = "C:\\Users"', "single quotes"),
        ('store = "a"\n[sales]\nsqlite = "x"', "needs a query"),
        ('store = "a"\n[sales]\npath = "x"\nodbc = "y"', "exactly one of"),
        ('store = "a"\n[sales]\npath = "x"\n[sales.columns]\nsku = "y"', "no column sku"),
        ('store = "a"\n[buys]\nodbc = "DSN=x; Pwd=hunter22"\nquery = "q"', "set-key odbc"),
        ('store = "a"\napi_key = "hunter22"', "no setting api_key"),
        pytest.param("#" * 2_000_000, "larger than 1 MB", id="huge"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_quoted(file, text, words):
    file.write_text(text)
    with pytest.raises(SettingsError, match=words) as caught:
        load_settings(file)
    assert "hunter22" not in str(caught.value)


def test_saving_keeps_comments_and_relative_paths(file):
    file.write_text(FULL, encoding="utf-8")
    old = load_settings(file)
    sales = old.sales.model_copy(update={"columns": {}, "date_order": "dmy"})
    new = old.model_copy(update={"sales": sales, "send_every_day": True, "daily_close": None})
    save_settings(file, new)
    assert load_settings(file) == new
    for kept in (
        "# Set up for the Café",
        "# from the welcome letter",
        "'exports/sales'  # nightly",
    ):
        assert kept in file.read_text(encoding="utf-8")


def test_saving_over_a_broken_file_keeps_a_copy_of_it(file):
    file.write_text(FULL, encoding="utf-8")
    settings = load_settings(file)
    file.write_text("store = ")
    save_settings(file, settings)
    assert load_settings(file) == settings
    assert file.with_suffix(".unreadable.toml").read_text() == "store = "


def test_a_refused_rename_loses_no_settings(file, monkeypatch):
    file.write_text(FULL, encoding="utf-8")
    settings = load_settings(file)

    def refuse(*_):
        raise PermissionError(13, "The file is in use")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(SettingsError, match="in use"):
        save_settings(file, settings.model_copy(update={"store": "other"}))
    assert load_settings(file) == settings
