"""ODBC connection strings: finding a password in one, and the part that is safe to share."""

import re

# One `key=value`. A semicolon inside braces or quotes does not end it, and `}}` is a brace.
_ATTRIBUTE = re.compile(r"""(?:\{(?:[^}]|\}\})*\}?|"[^"]*"?|'[^']*'?|[^;])+""")
# ODBC's own name is PWD, but each driver may add names, and may nest them in another value.
_SECRET = re.compile(
    r"(pwd|password|passwd|passphrase|secret|token|\bpass)\s*=(?!\s*(;|$))", re.IGNORECASE
)
_HARMLESS_KEYS = frozenset(
    {
        "applicationintent",
        "database",
        "dbq",
        "driver",
        "dsn",
        "encrypt",
        "exclusive",
        "host",
        "port",
        "readonly",
        "server",
        "servername",
        "sourcedb",
        "sourcetype",
        "sslmode",
        "trusted_connection",
        "trustservercertificate",
    }
)


def has_password(connection: str) -> bool:
    return bool(_SECRET.search(connection))


def harmless_part(connection: str) -> str:
    """Only attributes known to hold no secret. No list of the secret ones could be complete."""
    attributes = (found.strip() for found in _ATTRIBUTE.findall(connection))
    return ";".join(each if _is_harmless(each) else "[hidden]" for each in attributes if each)


def _is_harmless(attribute: str) -> bool:
    key, _, value = attribute.partition("=")
    # An address may hold a login (name/password@host) or options of its own (host?password=x).
    return key.strip().lower() in _HARMLESS_KEYS and not re.search("[@=]", value)
