"""Labels in a close that are about the close itself, or about people, and not about the trade."""

import re
from functools import lru_cache

from app.sources.tables.headers import header_key

# The labels of the close's day, the surest first.
DATE_LABELS = (
    ("closingdate",),
    ("businessdate", "businessday"),
    ("date", "closedate"),
    ("day",),
)

_NUMBERED = "(no|num|nbr|number|id|name|code)"
REGISTER_WORD = "(?:register|reg|till|terminal|term|station|workstation|lane|pos|machine|device)"
_REGISTER = re.compile(f"(cash|pos)?{REGISTER_WORD}{_NUMBERED}?")
_SESSION = re.compile(
    f"(shift|batch|session|(cash)?drawer|z(report|read|reading|out)?(counter)?){_NUMBERED}*"
    f"|(close|closing|closure){_NUMBERED}"
)
_STORE = re.compile(f"(store|shop|branch|location|site){_NUMBERED}?")
_PRINTING = re.compile(
    r"\b((re ?)?print(s|ed)?|copy|duplicate|page|generated|time)\b"
    r"|^(report|receipt|document|consecutive|sequence|seq) (no|number|id)$"
)
_PRIVATE = re.compile(
    r"\bpins?\b(?! (debit|pad|based))"
    r"|\b(pass ?(word|code|phrase)s?|passwd|pwd|secret|token|login|ssn|tin|ein|iban|routing)\b"
    r"|\b(pass|code|key|id|combination|combo|phone|mobile|fax|zip|badge|dob)( no| number| \d+)?$"
    r"|\b(manager|mgr|supervisor|cashier|clerk|employee|staff|operator|user|owner|by)s?"
    r"( no| num| number| \d+)?$"
    r"|^(card|account|acct|bank account|license|member|customer) (no|num|number)$"
)
_NOT_ADDITIVE = re.compile(r"\b(average|avg|mean|rate|ratio|percent|percentage|pct|per)\b")
_SERVER_STYLE = re.compile(r"[a-z][a-z0-9]{0,30}[A-Z][A-Za-z0-9]{0,60}")
_CENTS = re.compile(r"(?<![\d.:/-])-?\d[\d,]*[.,]\d\d(?![\d.,/])")
_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=4096)
def words(label: str) -> str:
    """managerPIN, MANAGER_PIN and Manager Pin are all "manager pin"."""
    return " ".join(_WORD.findall(label.replace("#", " no ").replace("%", " pct "))).lower()


def is_server_style(label: str) -> bool:
    """lowerCamelCase, of two words or more."""
    return bool(_SERVER_STYLE.fullmatch(label))


def has_cents(written: str) -> bool:
    """Whether the text holds an amount, as against a count, a register's number or a date."""
    return bool(_CENTS.search(written))


@lru_cache(maxsize=4096)
def names_date(label: str) -> bool:
    return any(header_key(label) in labels for labels in DATE_LABELS)


def names_register(label: str) -> bool:
    return bool(_REGISTER.fullmatch(header_key(label)))


def names_session(label: str) -> bool:
    """A shift, drawer or Z number: it tells apart two closes of one register."""
    return bool(_SESSION.fullmatch(header_key(label)))


@lru_cache(maxsize=4096)
def names_origin(label: str) -> bool:
    return (
        names_register(label) or names_session(label) or bool(_STORE.fullmatch(header_key(label)))
    )


def names_printing(label: str) -> bool:
    """Whether its value may differ between two printouts of one close."""
    return bool(_PRINTING.search(words(label)))


@lru_cache(maxsize=4096)
def is_private(label: str) -> bool:
    """Whether it names a credential or identifies a person. PIN Debit is a means of payment."""
    return bool(_PRIVATE.search(words(label))) and not names_origin(label)


@lru_cache(maxsize=4096)
def is_additive(label: str) -> bool:
    """Whether the sum over several registers is the store's figure."""
    return not (_NOT_ADDITIVE.search(words(label)) or names_origin(label))
