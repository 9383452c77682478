"""Secrets, which live in the OS keyring and nowhere else. Every call may block."""

import contextlib
import re
from enum import StrEnum
from typing import Protocol
from urllib.parse import urlsplit

from app.core.errors import Cause, KeyStoreError, Problem, SettingsError
from app.core.settings import check_url
from app.system.home import Home
from app.system.logs import hide

# Windows' credential store takes 1,280.
MAX_SECRET = 1000


class Key(StrEnum):
    API = "api"
    ABLY = "ably"
    ODBC = "odbc"
    # A Healthchecks ping URL. Whoever has it can raise or clear the store's alerts.
    MONITOR = "monitor"


class Keys(Protocol):
    def get(self, key: Key) -> str | None: ...

    def set(self, key: Key, secret: str | None) -> None:
        """None removes the key."""


def clean_secret(key: Key, typed: str) -> str:
    """What a person typed or pasted, checked for the key's form."""
    secret = typed.lstrip("\ufeff")
    secret = secret.rstrip("\r\n") if key is Key.ODBC else secret.strip()
    if not secret:
        raise SettingsError("Nothing was entered.")
    if len(secret) > MAX_SECRET:
        raise SettingsError(f"That is longer than {MAX_SECRET:,} characters, so it is no key.")
    # At a hidden prompt, Windows' classic console types Ctrl+V as a character, and does not paste.
    if re.search(r"[\x00-\x1f\x7f]", secret):
        raise SettingsError(
            "What was entered holds a control character, as when Ctrl+V does not paste.",
            "Enter it again. In a console window, paste with a right-click.",
        )
    if key is Key.MONITOR:
        _check_ping_url(secret)
    if key is Key.API and not re.fullmatch(r"[A-Za-z0-9]{60}", secret):
        has = "other signs" if len(secret) == 60 else f"{len(secret)} characters"
        raise SettingsError(
            f"An API key is 60 letters and digits; this has {has}.", "Copy the whole key again."
        )
    if key is Key.ABLY and not re.fullmatch(r"[!-9;-~]+:[!-9;-~]+", secret):
        raise SettingsError("An Ably key looks like name.id:secret.", "Copy the whole key again.")
    hide(secret)
    return secret


def _check_ping_url(url: str) -> None:
    remedy = "Copy the check's ping URL from Healthchecks, such as https://hc-ping.com/ and a UUID."
    try:
        path = urlsplit(check_url(url)).path.strip("/")
    except ValueError:
        raise SettingsError("A ping URL is an address that starts with https://.", remedy) from None
    if not path or path.endswith(("/fail", "/start", "/log")):
        raise SettingsError("A ping URL ends with the check's UUID or slug.", remedy)


class OsKeys:
    def __init__(self, home: Home) -> None:
        self._home = home

    def _service(self, key: Key) -> str:
        return f"{self._home.name} ({key} key)"

    def get(self, key: Key) -> str | None:
        import keyring

        try:
            secret = keyring.get_password(self._service(key), key.value)
        except Exception as error:  # each backend raises its own kinds
            raise _keyring_error() from error
        if secret:
            hide(secret)
        return secret or None

    def set(self, key: Key, secret: str | None) -> None:
        import keyring.errors

        try:
            if secret is None:
                with contextlib.suppress(keyring.errors.PasswordDeleteError):
                    keyring.delete_password(self._service(key), key.value)
            else:
                keyring.set_password(self._service(key), key.value, secret)
        except Exception as error:
            raise _keyring_error() from error
        # The null backend takes a secret and keeps nothing.
        if self.get(key) != secret:
            raise _keyring_error()


class MemoryKeys:
    """For the demo, which must not touch the keyring."""

    def __init__(self, secrets: dict[Key, str | None]) -> None:
        self._secrets = secrets

    def get(self, key: Key) -> str | None:
        return self._secrets.get(key)

    def set(self, key: Key, secret: str | None) -> None:
        self._secrets[key] = secret


def _keyring_error() -> KeyStoreError:
    return KeyStoreError(
        Problem(
            Cause.KEYRING,
            "This user's keyring is missing or locked, and keys are kept nowhere else.",
            "On Windows, check that Credential Manager works. On Linux, start and unlock a "
            "Secret Service such as GNOME Keyring.",
        )
    )
