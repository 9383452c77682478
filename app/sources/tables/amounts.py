"""The ways in which exports write an amount: signs, currencies, and decimal and group marks."""

import re
import unicodedata
from decimal import Decimal

_LONGEST = 60
# Every currency sign is replaced by this one, Unicode's own "some currency", before matching.
_ANY_SIGN = "\xa4"
# 50 cents is not 50, so these stay as they are, and are not read.
_SUBUNIT_SIGNS = "\xa2\uffe0\u20a5\u20b0"
_WORD_SIGNS = "円元원"
_CODES = (
    "USD|CAD|EUR|GBP|AED|ARS|AUD|BRL|CHF|CLP|CNY|COP|CZK|DKK|HKD|HUF|IDR|ILS|INR|JPY|KES|KRW|MXN"
    "|MYR|NGN|NOK|NZD|PHP|PLN|RON|SAR|SEK|SGD|THB|TWD|VND|ZAR"
)
# R100 is likelier an item's code, so these need a space or two decimals.
_LETTERS_BEFORE = r"(?:[Kk]r|Rs|Rp|RM|R|Fr|KSh|Ksh|Php|P|Q|S/)\.?"
_LETTERS_AFTER = r"(?:kr\.?|Ft|zł|Kč|lei|TL|лв\.?)"
_CURRENCY = rf"(?:[A-Z]{{0,3}}[${_ANY_SIGN}]|{_CODES})"
_AMOUNT = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY}|{_LETTERS_BEFORE}(?= |.*[.,]\d\d\b))?"
    r" ?(?P<inside>[-(]?) ?"
    r"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.])?)(?P<power>[eE][-+]?[0-9]{1,2})?"
    rf" ?(?:{_CURRENCY}|{_LETTERS_AFTER})? ?(?P<after>[-)]?) ?(?:(?P<side>(?i:CR|DR))\.?)?"
)
# A credit is money going back. Two signs at once, as in -10.00 CR, could mean either.
_SIGNS = {"": "", "+": "", "DR": "", "-": "-", "()": "-", "CR": "-"}
_SIDE_FIRST = re.compile("(CR|DR) (.*)", re.IGNORECASE)
# What keeps a spreadsheet from taking a cell for a formula, or from changing it.
_GUARDED = re.compile('\'(.*)|="(.*)"')
_POINT = re.compile(
    r"(\d*|[1-9]\d{0,2}([,' ])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3}(?=\.\d))(\.\d*)?"
)
_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}([.' ])\d{3}(\2\d{3})*)(,\d+)?")
_FROM_POINT = str.maketrans("", "", ",' ")
_FROM_COMMA = str.maketrans(",", ".", ".' ")


def parse_amount(written: str) -> tuple[Decimal | None, Decimal | None]:
    """Its value if the decimal mark is a point, and if it is a comma. None where it has none."""
    if len(written) > _LONGEST:
        return None, None
    if not written.isascii():
        written = "".join(map(_simplified, written))
    if guarded := _GUARDED.fullmatch(written):
        written = guarded[1] or guarded[2] or ""
    if leading := _SIDE_FIRST.fullmatch(written):
        written = f"{leading[2]} {leading[1]}"
    parts = _AMOUNT.fullmatch(written)
    if not parts or not (digits := parts["digits"]).strip(".,' "):
        return None, None
    side = (parts["side"] or "").upper()
    sign = _SIGNS.get(parts["before"] + parts["inside"] + parts["after"] + side)
    if sign is None:
        return None, None
    power = parts["power"] or ""
    point = comma = None
    if _POINT.fullmatch(digits):
        point = Decimal(sign + digits.translate(_FROM_POINT) + power)
    if point is not None and (power or parts["currency"] == "$"):
        return point, point
    if _COMMA.fullmatch(digits):
        comma = Decimal(sign + digits.translate(_FROM_COMMA) + power)
    return point, comma


def _simplified(character: str) -> str:
    if character.isascii() or character in _SUBUNIT_SIGNS:
        return character
    if character in "\u2212\u2013":
        return "-"
    if character == "\u2019":
        return "'"
    if character.isspace() or "\uff01" <= character <= "\uff5e":
        return unicodedata.normalize("NFKC", character)
    category = unicodedata.category(character)
    if category == "Sc" or character in _WORD_SIGNS:
        return _ANY_SIGN
    # Invisible marks of writing direction stand beside the sign in some locales.
    return "" if category == "Cf" else character
