"""Lines whose meaning is open, apart from those with a mark: no code, or a code that recurs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from app.core.combine import code_key
from app.core.settings import LineSettings, Mark
from app.sources.suggest.recent_rows import Column
from app.sources.suggest.row_patterns import RowPatterns

_GIFT = re.compile(r"gift ?(card|cert|voucher)", re.IGNORECASE)
NOT_GOODS = re.compile(
    rf"{_GIFT.pattern}|voucher|\b(gc|bags?|fees?|tips?|rounding)\b|gratuity|donation"
    r"|round ?up|deposit|layaway|shipping|postage|store credit|on account",
    re.IGNORECASE,
)
_VOIDED = re.compile(r"\(void(ed)?\)$")
_MOST_CODES = 100


class Subject(Enum):
    MARK = auto()
    NO_CODE = auto()
    NO_NAME = auto()
    CODE = auto()


@dataclass(frozen=True, eq=False)
class Choice:
    """Some rows that one setting would give a meaning to."""

    subject: Subject
    # The mark or the code, as written.
    value: str
    rows: Sequence[int]
    # What the rows may mean, the likeliest first.
    options: tuple[Mark, ...]
    # Why the first option can be proposed with no close to confirm it; "" if it cannot.
    reason: str = ""
    column: Column | None = None
    # Each row takes back an earlier line, so that neither is in the register's gross sales.
    reverses: bool = False
    # Registers differ on whether such lines are sales, as with gift cards and lines with no code.
    depends_on_register: bool = False
    # Nothing but exact agreement could show that the rows are not ordinary goods.
    looks_like_goods: bool = False
    # The settings, or their defaults, already say what the mark means.
    is_given: bool = False


def code_choices(patterns: RowPatterns, settings: LineSettings) -> list[Choice]:
    items = patterns.items
    choices = []
    nameless = [n for n, name in enumerate(items.names) if not name]
    if uncoded := [n for n, code in enumerate(items.code.texts) if not code and items.names[n]]:
        given: dict[str | None, tuple[Mark, ...]] = {"description": ("count",), "skip": ("skip",)}
        options = given.get(settings.no_code, ("count", "skip"))
        reason = "Some lines have a description and no code."
        choices.append(
            Choice(Subject.NO_CODE, "", uncoded, options, reason, depends_on_register=True)
        )
    if nameless and patterns.are_not_items(nameless):
        why = "A row that names no item is its ticket's total."
        choices.append(Choice(Subject.NO_NAME, "", nameless, ("skip",), why))

    by_code = defaultdict(list)
    for n, name in enumerate(items.names):
        by_code[code_key(name)].append(n)
    by_code.pop("", None)
    for key in by_code.keys() & map(code_key, settings.ignore_codes):
        rows = by_code.pop(key)
        choices.append(Choice(Subject.CODE, items.names[rows[0]], rows, ("skip",)))
    for key in [key for key in by_code if _VOIDED.search(key)]:
        if patterns.are_worth_nothing(rows := by_code[key]):
            why = "Its name says that it was voided, and nothing was paid."
            choices.append(Choice(Subject.CODE, items.names[rows[0]], rows, ("skip", "count"), why))
            del by_code[key]

    described = (items.description or items.code).texts

    def words(rows: Sequence[int]) -> str:
        return f"{items.names[rows[0]]} {described[rows[0]]}"

    def is_gift(rows: Sequence[int]) -> bool:
        return bool(_GIFT.search(words(rows)))

    # A code that was sold on one day alone could explain that day's difference by chance.
    recurring = [
        rows
        for rows in by_code.values()
        if (len(rows) > 1 and len({items.rows.days[n] for n in rows}) > 1)
        or is_gift(rows)
        or NOT_GOODS.fullmatch(items.names[rows[0]])
    ]
    recurring.sort(key=lambda rows: (bool(NOT_GOODS.search(words(rows))), len(rows)), reverse=True)
    return choices + [
        Choice(
            Subject.CODE,
            items.names[rows[0]],
            rows,
            ("count", "skip"),
            "It is an item.",
            depends_on_register=is_gift(rows) and bool(items.code.texts[rows[0]]),
            looks_like_goods=not NOT_GOODS.search(words(rows)),
        )
        for rows in recurring[:_MOST_CODES]
    ]
