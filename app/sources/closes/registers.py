"""One close for the day, from all that were found: copies, versions and several registers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from pathlib import PurePath

from app.core.errors import Cause, Problem, Setting
from app.core.readings import Close, Conflict, NoData, Reading
from app.core.text import some
from app.sources.closes import labels
from app.sources.tables.layout import Part

# Two registers may take the same amount on a slow day, but not this many different ones.
_NO_COINCIDENCE = 3
MOST_CLOSES_A_DAY = 200
_REGISTER_IN_NAME = re.compile(
    rf"(?<![a-z])(?:{labels.REGISTER_WORD}|drawer|[rt](?=\d))[-_ #]?0*(\d{{1,3}}(?![-.]?\d)"
    r"|\d{1,2}(?=[-_ .]\d{4})|(?<=[-_ ])[a-z](?![a-z]))"
)
_COPY_MARK = re.compile(
    r"\(\d+\)|(?<![a-z])(copy( of)?|backup|bak|old|archive|reprint(ed)?|duplicate)(?![a-z])"
    r"|[.( ]*(sync-conflict|conflicted copy).*"
)
_ALL_REGISTERS = re.compile(r"all( \w+)?|store|combined")
_ADD_UP = "If each register has a close of its own, set add_up = true under [daily_close]."
_NAME_REGISTERS = "If they are two registers', put each one's number in its file's name: reg2."


@dataclass(frozen=True, slots=True)
class RegisterClose(Close):
    """A close with what it says about where it is from; "" where it does not say."""

    register: str = ""
    # Its shift, drawer or Z number.
    session: str = ""
    # Whether it is a table's row that is labeled as a total.
    is_total: bool = False


class _Relation(Enum):
    COPY = auto()
    # Two different closes of one register.
    VERSION = auto()
    # Closes of different registers or shifts, which add up.
    SEPARATE = auto()
    # Equal figures, but too few of them to rule out two registers.
    UNKNOWN = auto()


def merge_closes(files: Mapping[str, Sequence[Part]], *, add_up: bool) -> Reading:
    # The shortest name first, since a copy's name is the original's and more.
    parts = [part for name in sorted(files, key=lambda n: (len(n), n)) for part in files[name]]
    if conflict := next((part for part in parts if isinstance(part, Conflict)), None):
        return conflict
    closes = [part for part in parts if isinstance(part, RegisterClose)]
    if len(closes) > MOST_CLOSES_A_DAY:
        title = f"This day has {len(closes):,} closes, so {closes[0].place} may list single sales."
        remedy = "Choose the POS's end-of-day reports as the source of the daily close."
        return Conflict(Problem(Cause.MAPPING, title, remedy, closes[0].file or None))
    closes = _without_other_reports(closes)
    if add_up:
        closes = [close for close in closes if not _is_labeled_total(close)] or closes

    kept: list[RegisterClose] = []
    for close in closes:
        relations = [(_relation(other, close), other) for other in kept]
        if any(relation is _Relation.COPY for relation, _ in relations):
            continue
        for relation, other in relations:
            if relation is _Relation.UNKNOWN and not add_up:
                break
            if relation is not _Relation.SEPARATE or not add_up:
                return _conflict(relation, other, close, add_up=add_up)
        else:
            kept.append(close)
    if not kept:
        return NoData()
    return _sum([close for close in kept if not _is_sum_of_the_rest(close, kept)])


def _without_other_reports(closes: list[RegisterClose]) -> list[RegisterClose]:
    """Leaves out what has no field and shares no figure, such as a sheet of sales by hour."""
    real = [close for close in closes if close.fields]
    if not real:
        return [close for close in closes if close.figures] or closes[:1]
    names = {name for close in real for name in close.figures}
    return [close for close in closes if close.recognized or not names.isdisjoint(close.figures)]


def _relation(first: RegisterClose, second: RegisterClose) -> _Relation:
    """What the closes say about themselves counts first, then their files' names, then figures."""
    equal = _have_equal_figures(first, second)
    if _differ(first.register, second.register):
        return _Relation.SEPARATE
    same_register = bool(first.register and second.register)
    if same_register and equal:
        return _Relation.COPY
    if _differ(first.session, second.session):
        return _Relation.SEPARATE
    if _differ(register_in_name(first.place), register_in_name(second.place)):
        return _Relation.SEPARATE
    named_alike = first.file != second.file and (
        _original(first.file) == _original(second.file)
        or bool(register_in_name(first.place) and register_in_name(second.place))
    )
    one_source = same_register or named_alike or bool(first.session and second.session)
    if not equal:
        return _Relation.VERSION if one_source else _Relation.SEPARATE
    if one_source or _is_distinctive(first) or not any(first.figures.values()):
        return _Relation.COPY
    return _Relation.UNKNOWN


def _differ(first: str, second: str) -> bool:
    return bool(first and second) and first != second


def _have_equal_figures(first: Close, second: Close) -> bool:
    """A figure that is not sent and that only one has, such as a reprint's counter, is ignored."""
    common = first.figures.keys() & second.figures.keys()
    same = all(first.figures[name] == second.figures[name] for name in common)
    return bool(common) and same and _trade(first.fields).keys() == _trade(second.fields).keys()


def _trade(fields: Mapping[str, Decimal]) -> dict[str, Decimal]:
    return {name: value for name, value in fields.items() if not labels.names_printing(name)}


def _is_distinctive(close: Close) -> bool:
    return len(set(close.figures.values()) - {0}) >= _NO_COINCIDENCE


def register_in_name(place: str) -> str:
    """From the name of a folder, file or sheet; "" if it has none."""
    found = _REGISTER_IN_NAME.search(place.lower())
    return found[1] if found else ""


def _original(file: str) -> str:
    """A file's name without what copying it adds."""
    return re.sub(r"[\W_]+", "", _COPY_MARK.sub("", str(PurePath(file.lower()).with_suffix(""))))


def _is_labeled_total(close: RegisterClose) -> bool:
    return close.is_total or bool(_ALL_REGISTERS.fullmatch(close.register))


def _is_sum_of_the_rest(close: RegisterClose, closes: Sequence[RegisterClose]) -> bool:
    """Whether it is the store's own close, lying among those of its registers."""
    rest = [other for other in closes if other is not close]
    if len(rest) < 2 or close.register or register_in_name(close.place):
        return False
    if not (_is_distinctive(close) or all(o.register or register_in_name(o.place) for o in rest)):
        return False
    total = _added(other.figures for other in rest)
    common = [name for name in total if close.figures.get(name)]
    # Most, because a count of customers or a cash float need not add up.
    return 2 * sum(total[name] == close.figures[name] for name in common) > len(common)


def _added(figures: Iterable[Mapping[str, Decimal]]) -> dict[str, Decimal]:
    total: dict[str, Decimal] = {}
    for each in figures:
        for name, value in each.items():
            if labels.is_additive(name):
                total[name] = total.get(name, 0) + value
    return total


def _sum(closes: Sequence[Close]) -> Close:
    first = closes[0]
    fields, figures = first.fields, first.figures
    notes = [note for close in closes for note in close.notes]
    if len(closes) > 1:
        fields = _added(close.fields for close in closes)
        figures = _added(close.figures for close in closes)
        files = some(list(dict.fromkeys(close.place for close in closes)))
        notes.append(f"Added up {len(closes)} closes, from {files}.")
        if left_out := sorted({name for close in closes for name in close.fields} - fields.keys()):
            notes.append(f"Left out, since a sum would mean nothing: {some(left_out)}.")
    recognized = {ours: theirs for close in closes for ours, theirs in close.recognized.items()}
    problem = next((close.problem for close in closes if close.problem), None)
    return Close(
        fields, recognized, first.file, list(dict.fromkeys(notes)), figures, problem, first.place
    )


def _conflict(relation: _Relation, first: Close, second: Close, *, add_up: bool) -> Conflict:
    where = " and ".join(dict.fromkeys([first.place, second.place]))
    title = f"This day has two different closes, in {where}."
    remedy = "Remove the one that is wrong."
    setting = None
    if relation is _Relation.UNKNOWN:
        title = f"This day has two equal closes, in {where}, and neither names its register."
        remedy = "If one is a copy, remove it. Otherwise have the POS name the register in each."
    elif relation is _Relation.SEPARATE:
        remedy = f"{_ADD_UP} Otherwise remove the one that is wrong."
        setting = Setting.CLOSES_ADD_UP
    elif first.file != second.file and add_up:
        remedy += f" {_NAME_REGISTERS}"
    return Conflict(Problem(Cause.CONFLICT, title, remedy, second.file or None, setting))
