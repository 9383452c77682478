"""One day's lines, where exports overlap or a copy of one has been left beside it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from app.core.errors import Cause, Problem, Setting
from app.core.readings import CONTENT, Conflict, Lines, NoData, Reading
from app.sources.tables.layout import NO_COINCIDENCE

_COPY = re.compile(r"\(\d+\)\.\w+$|(?<![a-z])(copy|backup)(?![a-z])", re.IGNORECASE)


def merge_lines(files: Mapping[str, Sequence[Lines]], section: str, *, add_up: bool) -> Reading:
    """A file's own parts, the sheets of a workbook, always add up."""
    found = {name: _joined(parts) for name, parts in files.items() if parts}
    if len(found) < 2:
        return next(iter(found.values()), NoData())
    counts = {name: _counted(lines) for name, lines in found.items()}
    names = sorted(found, key=lambda n: (-counts[n].total(), bool(_COPY.search(n)), len(n), n))
    kept: list[str] = []
    for name in names:
        if not any(
            counts[name] <= counts[other] and (not add_up or _is_copy(name, other, counts[name]))
            for other in kept
        ):
            kept.append(name)
    if len(kept) > 1 and not add_up:
        first, second = sorted(kept[:2])
        title = f"{first} and {second} both hold this day, with different lines."
        remedy = (
            "Remove the one that is wrong. If each register has a file of its own, "
            f"set files_add_up = true under [{section}]."
        )
        return Conflict(Problem(Cause.CONFLICT, title, remedy, first, Setting.FILES_ADD_UP))
    return _joined([found[name] for name in sorted(kept)])


def _is_copy(name: str, other: str, lines: Counter[object]) -> bool:
    return len(lines) >= NO_COINCIDENCE or bool(_COPY.search(name) or _COPY.search(other))


def _counted(lines: Lines) -> Counter[object]:
    """A void is a line too, or an export from before the void would seem to be the fuller one."""
    return Counter(
        chain(
            (line[CONTENT] for line in lines.lines),
            (bad.code for bad in lines.bad),
            (("left out", code) for code in lines.left_out),
        )
    )


def _joined(parts: Sequence[Lines]) -> Lines:
    if len(parts) == 1:
        return parts[0]
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    return Lines(
        [line for part in parts for line in part.lines],
        [bad for part in parts for bad in part.bad],
        list(notes),
        next((part for part in parts if part.bad), parts[0]).file,
        left_out=[code for part in parts for code in part.left_out],
    )
