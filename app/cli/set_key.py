"""`set-key`, which needs no settings."""

import getpass
import sys

from app.cli.terminal import Exit
from app.core.errors import SettingsError
from app.system.home import Home
from app.system.instance import Instance
from app.system.keys import MAX_SECRET, Key, OsKeys, clean_secret

_NAMES = {
    Key.API: "API key",
    Key.ABLY: "Ably key",
    Key.ODBC: "ODBC password",
    Key.MONITOR: "ping URL",
}


async def set_key(home: Home, name: str, *, remove: bool, typed: bool) -> Exit:
    key = Key(name)
    if typed:
        raise SettingsError(
            "A secret is never taken from the command line, where others can see it.",
            f"Run `pos-catchup set-key {key}`, and paste it when asked.",
        )
    OsKeys(home).set(key, None if remove else clean_secret(key, _secret(key)))
    await Instance(home.folder, "engine").tell("reload")
    print(f"The {_NAMES[key]} is {'no longer ' if remove else ''}in this user's keyring.")
    return Exit.DONE


def _secret(key: Key) -> str:
    try:
        if sys.stdin.isatty():
            return getpass.getpass(f"{_NAMES[key]} (not shown): ")
        return sys.stdin.buffer.readline(8 * MAX_SECRET).decode()
    except EOFError:
        return ""
    except UnicodeDecodeError:
        raise SettingsError("What was entered is not UTF-8 text.") from None
