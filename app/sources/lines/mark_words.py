"""Which columns look as if they need marks, and what their words usually mean.

This decides what is asked, and what setup proposes. Only the settings decide what is sent.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from app.core.readings import DataType
from app.sources.lines import mark_headers
from app.sources.lines.header_words import is_payment_method
from app.sources.lines.marks import is_nothing, mark_key
from app.sources.tables.headers import header_key

MOST_VALUES = 12


class Meaning(Enum):
    # Blank, zero, No or False.
    NOTHING = auto()
    # An ordinary sale, or in a table of buys an ordinary buy.
    ORDINARY = auto()
    RETURN = auto()
    VOID = auto()
    # Anything else, such as Layaway: only a person can say.
    OTHER = auto()


# Under Sign, a dash is a minus and not a blank.
_BY_SIGN = {"+": Meaning.ORDINARY, "-": Meaning.RETURN}


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


_SALE = _words("sale sales sold venta vente")
_BUY = _words("buy buys bought")
# Ordinary by themselves (Payment and Refund), but something else beside the word Sale.
_STAND_INS = _words("payment purchase order invoice charge")
_DONE = _words("closed complete completed finalized finished posted settled cerrado")
_PLAIN = _words(
    "normal regular standard ok active valid approved accepted shipped delivered done success "
    "item product merchandise"
)
_RETURN = _words(
    "return returns returned rtn refund refunds refunded credit_memo credit_note "
    "devolución devolucion reembolso retour remboursement"
)
_VOID = _words(
    "void voids voided cancel canceled cancelled cancellation deleted reversed reversal post_void "
    "aborted rejected declined anulado cancelado annulé"
)
_NOT_SALES = _words(
    "layaway lay_away layby deposit payout paid_out paid_in no_sale exchange quote fail failed"
)
# Initials mean something only under a header such as Type: elsewhere S is a size.
_INITIALS = {
    **dict.fromkeys(_words("r rt ret rf ref"), Meaning.RETURN),
    **dict.fromkeys(_words("v vd vo cxl"), Meaning.VOID),
}
_SIGNS = [{"+", "-"}, {"dr", "cr"}]
_TENDERS = _words("cash check card credit_card debit_card visa mastercard amex store_credit")
# A value made of these words is no one's name or address.
_SAFE_WORDS = frozenset(
    " ".join(
        [*_SALE, *_BUY, *_STAND_INS, *_DONE, *_PLAIN, *_RETURN, *_VOID, *_NOT_SALES, *_TENDERS]
    ).split()
) | _words(
    "true yes y t x 1 dr cr partial partially fully not un unpaid pending open hold held on saved "
    "parked authorized expired gift certificate line special trade consignment "
    "pickup account fee service tax tip shipping discount coupon adjustment transfer rental repair "
    "donation training test draft suspended restocked fulfilled unfulfilled"
)


def meaning_of(value: Any, kind: DataType) -> Meaning:
    """What a value usually means, whatever its column."""
    phrase = _phrase(value)
    if is_nothing(value):
        return Meaning.NOTHING
    if phrase in _own_words(kind) | _STAND_INS | _DONE | _PLAIN or phrase == "paid":
        return Meaning.ORDINARY
    if phrase in _RETURN:
        return Meaning.RETURN
    return Meaning.VOID if phrase in _VOID else Meaning.OTHER


@dataclass(frozen=True, slots=True)
class MarkColumn:
    kind: DataType
    # What any value means, under a header such as Void? or Refunded Amount.
    flag: Meaning | None = None
    # Whether it gives each line's sign, as Debit/Credit does.
    is_sign: bool = False
    # Whether its header is a word such as Type or Status.
    names_a_kind: bool = False
    # Set for a column such as Notes or Category, where only a word like Void says anything.
    is_descriptive: bool = False
    has_word_for_sale: bool = False

    @property
    def is_flag(self) -> bool:
        return self.flag is not None

    def meaning(self, cell: Any) -> Meaning:
        usual, phrase = meaning_of(cell, self.kind), _phrase(cell)
        if self.is_sign and mark_key(cell) in _BY_SIGN:
            return _BY_SIGN[mark_key(cell)]
        if self.is_flag and re.match("not |no |non ", phrase) and _says_undone(phrase):
            # As in Not Voided.
            return Meaning.ORDINARY
        if self.has_word_for_sale and phrase in _STAND_INS:
            return Meaning.OTHER
        if usual is not Meaning.OTHER:
            return usual
        if self.names_a_kind and phrase == self.kind[0]:
            return Meaning.ORDINARY
        return self.flag or (_INITIALS.get(phrase, usual) if self.names_a_kind else usual)

    def needs_answer(self, cell: Any) -> bool:
        meaning = self.meaning(cell)
        if self.is_descriptive:
            in_phrase = self.names_a_kind and _says_undone(_phrase(cell))
            return in_phrase or meaning in (Meaning.RETURN, Meaning.VOID)
        return meaning not in (Meaning.NOTHING, Meaning.ORDINARY)

    def may_quote(self, cell: Any) -> bool:
        """False if it could be a person's detail. Under Type, one unknown word is allowed."""
        phrase = _phrase(cell)
        unknown = [word for word in phrase.split() if word not in _SAFE_WORDS]
        if len(phrase) > 30 or re.search(r"@|\d{3}", mark_key(cell)):
            return False
        return len(unknown) <= (self.names_a_kind and not self.is_descriptive)


def describe_column(kind: DataType, header: str, cells: Iterable[Any]) -> MarkColumn:
    """How to read a column's values, whether or not it looks as if it needs marks."""
    key, values = header_key(header), set(cells)
    phrases = set(map(_phrase, values))
    if mark_headers.VOID_FLAG.fullmatch(key):
        return MarkColumn(kind, flag=Meaning.VOID)
    if mark_headers.RETURN_FLAG.fullmatch(key) and not mark_headers.SALE_OR_RETURN.fullmatch(key):
        return MarkColumn(kind, flag=Meaning.RETURN)
    if mark_headers.SIGN.fullmatch(key) or set(map(mark_key, values)) in _SIGNS:
        return MarkColumn(kind, flag=Meaning.OTHER, is_sign=True, names_a_kind=True)
    # Under another header, Debit and Credit may be the sign or the kind of card.
    if mark_headers.DOUBTFUL_FLAG.fullmatch(key) or phrases == {"debit", "credit"}:
        return MarkColumn(kind, flag=Meaning.OTHER)
    has_word_for_sale = bool(phrases & _own_words(kind))
    lists_tenders = bool(phrases & _TENDERS) and not has_word_for_sale
    has_many = len(phrases - {""}) > MOST_VALUES
    return MarkColumn(
        kind,
        names_a_kind=bool(mark_headers.KIND.fullmatch(key)),
        is_descriptive=bool(mark_headers.DESCRIPTIVE.search(key)) or lists_tenders or has_many,
        has_word_for_sale=has_word_for_sale,
    )


def mark_column(kind: DataType, header: str, cells: Iterable[Any]) -> MarkColumn | None:
    """None unless the column looks as if it says what its lines are."""
    values, key = set(cells), header_key(header)
    by_header = any(pattern.fullmatch(key) for pattern in mark_headers.TELLING)
    # Only to save time on a column such as Time. The exact count, without case, comes below.
    if is_payment_method(header) or (len(values) > 4 * MOST_VALUES and not by_header):
        return None
    column = describe_column(kind, header, values)
    phrases = set(map(_phrase, values)) - {""}
    # A header such as Type is believed however many values it has, so that a void is noticed on
    # a busy day as on a quiet one.
    if column.is_flag or (column.names_a_kind and any(map(_says_undone, phrases))):
        return column
    if len(phrases) > MOST_VALUES:
        return None
    if column.names_a_kind and not column.is_descriptive:
        # As in Layaway Pmt.
        phrases |= _NOT_SALES.intersection(" ".join(phrases).split())
    return column if phrases & _telling_words(column) else None


def _telling_words(column: MarkColumn) -> frozenset[str]:
    """The values that show a column to be about what its lines are."""
    words = _RETURN | _VOID
    if column.is_descriptive:
        return words
    words |= _SALE | _BUY | _NOT_SALES | {"paid"}
    if column.names_a_kind:
        words |= _DONE | _STAND_INS | {*_INITIALS, column.kind[0], "credit", "cr", "x"}
    return words


def _says_undone(phrase: str) -> bool:
    """As Void does, and Item Void or Partially Refunded."""
    return not (_RETURN | _VOID).isdisjoint([phrase, *phrase.split()])


def _own_words(kind: DataType) -> frozenset[str]:
    return _SALE if kind is DataType.SALES else _BUY


@lru_cache(maxsize=4096, typed=True)
def _phrase(cell: Any) -> str:
    return " ".join(re.findall(r"[^\W_]+", mark_key(cell)[:80]))
