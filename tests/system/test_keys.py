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
