import json
import tomllib
from pathlib import Path

import pytest

from app.core.errors import SettingsError
from app.system.config import load_settings, password_problem, save_settings, validate_settings
from app.system.home import Home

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


def test_a_store_id_in_capitals_names_the_real_channel_and_keeps_its_journal(file):
    home = Home(file.parent)
    released = home.journal("PC80586", "https://buyerkiosk.com")
    released.write_text("open work")
    file.write_text('store = "PC80586"')
    settings = load_settings(file)
    assert settings.store == "pc80586"
    assert home.journal(settings.store, settings.base_url).read_text() == "open work"
    assert not home.journal("pc80587", settings.base_url).exists()
    assert not home.journal(settings.store, "https://other.example").exists()


def with_odbc(file, connection):
    file.write_text(f'store = "a"\n[sales]\nquery = "q"\nodbc = {json.dumps(connection)}')
    return load_settings(file)


@pytest.mark.parametrize(
    "secret",
    [
        "Passwd=hunter22",
        "pass = hunter22",
        "Database Password=hunter22",
        "Jet OLEDB:Database Password=hunter22",
        "pqopt={sslmode=require password=hunter22}",
        "Pass={a}};Server=hunter22}",
        'Passwd="a;Server=hunter22"',
        "AuthToken=hunter22",
    ],
)
def test_a_drivers_name_for_a_password_loads_but_is_reported_and_cannot_be_entered(file, secret):
    settings = with_odbc(file, f"DSN=POS;{secret};Port=5")
    assert settings.for_support()["sales"]["odbc"] == "DSN=POS;[hidden];Port=5"
    assert "set-key odbc" in password_problem(settings).remedy
    save_settings(file, settings.model_copy(update={"send_every_day": True}))
    with pytest.raises(SettingsError, match="holds a password") as caught:
        validate_settings(tomllib.loads(file.read_text()), file.parent)
    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize(
    "unknown", ["Kennwort=hunter22", "UID=scott/hunter22", "DBQ=scott/hunter22@pos", "hunter22"]
)
def test_support_gets_only_what_is_known_to_be_harmless(file, unknown):
    settings = with_odbc(file, f"Driver={{SQL Server}};{unknown};Bypass=1;")
    assert settings.for_support()["sales"]["odbc"] == "Driver={SQL Server};[hidden];[hidden]"
    assert password_problem(settings) is None
