import keyring
import pytest
from keyring.backends import fail, null

from app.core.errors import KeyStoreError, SettingsError
from app.system.home import Home
from app.system.keys import Key, OsKeys, clean_secret


def test_two_homes_keep_their_own_keys(tmp_path):
    first, second = OsKeys(Home(tmp_path / "a")), OsKeys(Home(tmp_path / "b"))
    first.set(Key.API, "one")
    second.set(Key.API, "two")
    second.set(Key.ABLY, None)
    assert (first.get(Key.API), second.get(Key.API), first.get(Key.ABLY)) == ("one", "two", None)
    first.set(Key.API, None)
    assert (first.get(Key.API), second.get(Key.API)) == (None, "two")


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_with_no_keyring_a_key_is_refused_and_kept_nowhere(tmp_path, backend):
    keyring.set_keyring(backend())
    with pytest.raises(KeyStoreError, match="missing or locked"):
        OsKeys(Home(tmp_path)).set(Key.API, "a" * 60)
    assert list(tmp_path.iterdir()) == []


def test_a_pasted_key_is_trimmed_but_a_password_keeps_its_spaces():
    assert clean_secret(Key.API, f"\ufeff {'k' * 60} \r\n") == "k" * 60
    assert clean_secret(Key.ODBC, " pass word \r\n") == " pass word "


@pytest.mark.parametrize(
    ("key", "typed"), [(Key.API, "z" * 59), (Key.ABLY, "z" * 20), (Key.ODBC, "\n")]
)
def test_a_key_of_the_wrong_form_is_refused_unquoted(key, typed):
    with pytest.raises(SettingsError) as caught:
        clean_secret(key, typed)
    assert "zzz" not in str(caught.value)


@pytest.mark.parametrize("key", Key)
@pytest.mark.parametrize("typed", ["\x16", "\x16hunter22", "hunter\x0022", "\x1b[200~hunter22"])
def test_a_control_key_typed_at_the_prompt_is_no_secret(key, typed):
    with pytest.raises(SettingsError, match="right-click"):
        clean_secret(key, typed)


@pytest.mark.parametrize(
    "typed",
    [
        "hunter22",
        "http://checks.example/ping/hunter22",
        "https://me:hunter22@checks.example/ping/x",
        "https://checks.example:hunter22/x",
        "https://checks.example/",
        "https://checks.example/ping/hunter22/fail",
    ],
)
def test_what_is_no_ping_url_is_refused_and_not_quoted(typed):
    with pytest.raises(SettingsError, match="A ping URL") as caught:
        clean_secret(Key.MONITOR, typed)
    assert "hunter22" not in str(caught.value)
