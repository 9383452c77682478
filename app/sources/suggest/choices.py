"""Lines whose meaning is open, apart from those with a mark: no code, or a code that recurs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from app.core.combine import code_key
from app.core.settings import LineSettings, Mark
from app.sources.suggest.item_columns import Items
from app.sources.suggest.recent_rows import Column

_GIFT = re.compile(r"gift ?(card|cert|voucher)", re.IGNORECASE)
NOT_GOODS = re.compile(
    rf"{_GIFT.pattern}|voucher|\b(gc|bags?|fees?|tips?|rounding)\b|gratuity|donation"
    r"|round ?up|deposit|layaway|shipping|postage|store credit|on account",
    re.IGNORECASE,
)
_MOST_CODES = 100


class Subject(Enum):
    MARK = auto()
    NO_CODE = auto()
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


def code_choices(items: Items, settings: LineSettings) -> list[Choice]:
    choices = []
    if uncoded := [n for n, code in enumerate(items.code.texts) if not code and items.names[n]]:
        given: dict[str | None, tuple[Mark, ...]] = {"description": ("count",), "skip": ("skip",)}
        options = given.get(settings.no_code, ("count", "skip"))
        reason = "Some lines have a description and no code."
        choices.append(
            Choice(Subject.NO_CODE, "", uncoded, options, reason, depends_on_register=True)
        )

    by_code = defaultdict(list)
    for n, name in enumerate(items.names):
        by_code[code_key(name)].append(n)
    by_code.pop("", None)
    for key in by_code.keys() & map(code_key, settings.ignore_codes):
        rows = by_code.pop(key)
        choices.append(Choice(Subject.CODE, items.names[rows[0]], rows, ("skip",)))

    described = (items.description or items.code).texts

    def words(rows: Sequence[int]) -> str:
        return f"{items.names[rows[0]]} {described[rows[0]]}"

    def is_gift(rows: Sequence[int]) -> bool:
        return bool(_GIFT.search(words(rows)))

    # A code that was sold on one day alone could explain that day's difference by chance.
    recurring = [
        rows
        for rows in by_code.values()
        if (len(rows) > 1 and len({items.rows.days[n] for n in rows}) > 1) or is_gift(rows)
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
