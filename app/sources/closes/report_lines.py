"""Each row of a report as a heading, or as a label and its values.

A report is either printed (`Net Sales ..... $1,097.10`) or has cells (a workbook, or a CSV of
names and values). A printed one reaches us split at its commas, and is first put together again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from app.sources.closes import labels
from app.sources.formats.sheets import Row
from app.sources.tables.cells import UNSAVED, is_number, text
from app.sources.tables.dates import Dates

COUNT_WORD = r"(?:qty|qt|quantity|count|cnt|ct|no|number|items?|units?|pcs|trans\w*|txns?|x|#)\.?"
# A longer line is prose, and would only make the patterns below slow.
_LONGEST_LINE = 300
_LETTER = re.compile(r"[^\W\d_]")
_COMMENT = re.compile(r";|//|#(?!.*\W\d)")  # but "# of Items: 12" is a figure
_PRINTED = re.compile(r"\D \S*\d$")
_FRAME = " \t\f|*=~_+[]<>" + "".join(map(chr, range(0x2500, 0x2580)))
# Between a label and a value, or two values. A colon between digits belongs to a time.
_GAP = re.compile(
    r"(?:\s*(?:[=|\t\u2502\u2551]|(?<!\d):|:(?!\d)|(?: ?[.\u00b7]){2,}|\u2026+|_{2,}|-{2,}(?= ))"
    r"\s*|\s{2,})+"
)
# A sign or a currency symbol that is printed in a column of its own: "$   12.50", "12.50  CR".
_LOOSE_PREFIX = re.compile(r"(?<!\w)([($\u00a3\u00a5\u20a0-\u20bf]|USD|CAD) +(?=[-($\d])")
_LOOSE_MINUS = re.compile(r"(?<=  |[:=.] )- (?=\$?\d)")
_DASH_BEFORE_VALUE = re.compile(r"(?<=[^\s:=.]) - (?=[^\w\s]{0,3}\d[\d,./]*[-)]?$)")
# Cash registers print a star or a dot where others print a currency sign.
_STAR_BEFORE_AMOUNT = re.compile(r"[*\u2022](?=-?\d[\d,]*\.\d\d\b)")
_LOOSE_SUFFIX = re.compile(r"(?<=\d) +(?=(CR|DR|USD|CAD|[-)%\u20ac])(  |$))")
_LOOSE_COUNT_WORD = re.compile(rf"(?<=  )({COUNT_WORD}):? +(?=\d+(  |$))", re.IGNORECASE)
_STARTS_AS_VALUE = re.compile(rf"[^\w\s]{{0,3}}\d|-$|{COUNT_WORD} ?\d+$", re.IGNORECASE)
_AMOUNT = r"[^\w\s]{0,3}\d[\d,.']*[.,]\d\d(?![\d.,/%])|[-(]?[$\u00a3\u20a0-\u20bf]-?\d"
_AMOUNT_AFTER_SPACE = re.compile(rf"(?<=\S) (?={_AMOUNT})")
_NUMBER_AFTER_SPACE = re.compile(r"(\D*[^\W\d]\S*) #?(-?\d[\d,]*)")
_NEXT_LABEL = re.compile(rf"\s{{2,}}(?=[A-Za-z]{{2}})(?!{COUNT_WORD}\W*\d)", re.IGNORECASE)
_COUNT_IN_LABEL = re.compile(r"(.*\S) +(\(\d+\)|\[\d+\]|x\d+)")
_THOUSANDS = re.compile(r"\D{0,3}[1-9]\d{0,2}(,\d{3})+\.\d\d[-)]?")
_COLUMN_TITLE = re.compile(
    rf"{COUNT_WORD}|amount|amt|value|total|sales|net|gross|expected|actual|counted|today|[$%]",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Heading:
    title: str
    # The titles of the columns of figures below it.
    columns: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    values: list[Any]


ReportLine = Heading | Entry


def report_lines(rows: Sequence[Row], delimiter: str, dates: Dates) -> list[ReportLine]:
    filled = [[cell for cell in row if text(cell) or cell is UNSAVED] for row in rows]
    pairs = [cells for cells in filled if _is_plainly_cells(cells, dates)]
    printed = [cells for cells in filled if len(cells) == 1 and _PRINTED.search(text(cells[0]))]
    # "Tax 1,250.00" is a label and a value either way, so the report's other rows decide.
    in_cells = delimiter != "," or len(pairs) > len(printed)
    # Likewise "Gross,1,138.00" is one amount, unless the report has a column of counts.
    has_columns = delimiter != "," or 2 * sum(len(cells) > 2 for cells in pairs) > len(pairs) > 1
    texts = [_as_printed(cells, delimiter) for cells in filled]
    # The dash in "Over/Short - 1.50" is no minus if most lines have one. If few do, it may be:
    # it then becomes a value of its own, which leaves the line without one plain amount.
    dashed = sum(bool(_DASH_BEFORE_VALUE.search(line)) for line in texts)
    dash = ": " if 2 * dashed > max(sum(map(labels.has_cents, texts)), 2) else "  -  "

    lines: list[ReportLine] = []
    found: list[ReportLine] = []
    for cells, written in zip(filled, texts, strict=True):
        if not cells or _COMMENT.match(written) or len(written) > _LONGEST_LINE:
            found = []
        elif found and _is_lone_amount(written):
            _add_amount(lines, written)
            found = []
        elif _is_plainly_cells(cells, dates) or (in_cells and _may_be_cells(cells)):
            found = _from_cells(cells if has_columns else _with_thousands_joined(cells), dates)
            has_columns |= any(isinstance(x, Heading) and len(x.columns) > 2 for x in found)
        else:
            parts = _side_by_side(_DASH_BEFORE_VALUE.sub(dash, written))
            found = [line for part in parts for line in _from_print(part, dates)]
        lines += found
    return lines


def _as_printed(cells: Row, delimiter: str) -> str:
    line = _STAR_BEFORE_AMOUNT.sub("", (delimiter or " ").join(map(text, cells)))
    # Reading it as CSV took the space from after each comma between words.
    return re.sub(",(?=[A-Za-z])", ", ", line)


def _may_be_cells(cells: Row) -> bool:
    """Whether the first of several cells is a label alone, with no start of a value in it."""
    if len(cells) < 2:
        return False
    first = text(cells[0]).rstrip(":= ")
    pieces = _GAP.split(first)
    return "=" not in first and not re.search(r"\d", "".join(pieces[1:]))


def _is_plainly_cells(cells: Row, dates: Dates) -> bool:
    """Whether a value has a cell to itself, and the delimiter before it is not inside a number."""
    if not _may_be_cells(cells):
        return False
    for before, cell in pairwise(cells):
        if text(before)[-1:].isdigit():
            break
        if cell is UNSAVED or is_number(cell) or dates.is_date(cell):
            return True
    return False


def _with_thousands_joined(cells: list[Any]) -> list[Any]:
    whole = ",".join(map(text, cells[1:]))
    return [cells[0], whole] if _THOUSANDS.fullmatch(whole) else cells


def _is_lone_amount(written: str) -> bool:
    return bool(re.match(_AMOUNT, written)) and is_number(written)


def _add_amount(lines: list[ReportLine], amount: str) -> None:
    """A narrow printer puts the label and count on one line, and the amount on the next."""
    last = lines[-1]
    if isinstance(last, Heading):
        lines[-1] = Entry(last.title, [amount])
    else:
        last.values.append(amount)


def _from_cells(cells: Row, dates: Dates) -> list[ReportLine]:
    written = [text(cell).rstrip("=: ") for cell in cells]
    first = next((n for n in range(1, len(cells)) if _is_value(cells[n], dates)), None)
    if first is None:
        return _without_figures(written, " ".join(written[:-1]))
    if first == 2 and len(cells) == 3:
        # Section, label, value.
        return [Heading(written[0]), *_entry(written[1], list(cells[2:]))]
    # Another label and its value may stand to the right.
    others = (n for n in range(first, len(cells) - 1) if _is_label(cells[n], dates))
    following = next(others, None)
    values = [piece for cell in cells[first:following] for piece in _pieces(cell)]
    entry = _entry(" ".join(written[:first]), values)
    return entry + (_from_cells(cells[following:], dates) if following else [])


def _pieces(cell: Any) -> list[Any]:
    """A tab may part the label from the figures, and only spaces the figures from each other."""
    spaced = isinstance(cell, str) and "  " in cell and not re.search(r"\d[-/:]\d", cell)
    return re.split(" {2,}", _with_signs_attached(text(cell))) if spaced else [cell]


def _with_signs_attached(line: str) -> str:
    return _LOOSE_SUFFIX.sub("", _LOOSE_PREFIX.sub(r"\1", _LOOSE_MINUS.sub("-", line)))


def _side_by_side(line: str) -> Iterator[str]:
    """Splits "Date: 3/4/26   Time: 21:05" and "Cash  10.00   Card  20.00" into their two parts."""
    start = 0
    for gap in _NEXT_LABEL.finditer(line):
        left, right = line[start : gap.start()], line[gap.end() :]
        both_joined = re.search(r"[:=]\s*\S", left) and re.match(r"[\w #./]+[:=]\s*\S", right)
        both_amounts = re.search(rf"\s({_AMOUNT})\S*$", left) and re.search(r"\w\s.*\d", right)
        if _LETTER.search(left) and (both_joined or both_amounts):
            yield left
            start = gap.end()
    yield line[start:]


def _from_print(line: str, dates: Dates) -> list[ReportLine]:
    line = re.sub(r"^-{2,}|(?<!\d)-{2,}$", "", line.strip(_FRAME.replace("=", ""))).lstrip(_FRAME)
    if dated := _dated(line, dates):
        return [dated]
    line = _with_signs_attached(line)
    line = _LOOSE_COUNT_WORD.sub(r"\1 ", line)
    ends_open = re.search(r"[^= ] ?=$|\.\.$", line)
    line = line.rstrip(_FRAME + ":")
    gaps = list(_GAP.finditer(line))
    pieces = _GAP.split(line)
    for n, gap in enumerate(gaps, 1):
        # After an equals sign comes the value, whatever it looks like.
        if _is_value(pieces[n], dates) or "=" in gap[0]:
            label, values = line[: gap.start()], [piece.strip('"') for piece in pieces[n:]]
            if (space := _AMOUNT_AFTER_SPACE.search(label)) and not re.search("[:=]", gap[0]):
                label, values = label[: space.start()], [label[space.end() :], *values]
            return _entry(label, values)
    if space := _AMOUNT_AFTER_SPACE.search(line):
        return _entry(line[: space.start()], [line[space.end() :]])
    if not gaps and (numbered := _NUMBER_AFTER_SPACE.fullmatch(line)):
        # "REGISTER 2" says whose figures follow, and is their heading too.
        heading = [Heading(line)] if labels.names_origin(numbered[1]) else []
        return [*heading, *_entry(numbered[1], [numbered[2]])]
    if gaps and (":" in line or ".." in line):
        return _entry(line[: gaps[-1].start()], pieces[-1:])
    return [] if ends_open else _without_figures(pieces, " ".join(pieces[:-1]))


def _dated(line: str, dates: Dates) -> Entry | None:
    """A date can hold gaps and words of its own, as in "Date: Wed, March 4, 2026  9:05 PM"."""
    if not re.search(r"\d[-/.]\w+[-/.]\d|\d{4}", line) or dates.is_date(line):
        return None
    for gap in re.finditer(r"[\s:=]*(?:\.{2,}|[\s:=])[\s:=]*", line[:60]):
        label, value = line[: gap.start()], " ".join(line[gap.end() :].strip('"').split())
        if re.search(r"\d", label):
            break
        if _LETTER.search(label) and dates.is_date(value):
            return Entry(label.rstrip(" -"), [value])
    return None


def _is_value(cell: Any, dates: Dates) -> bool:
    written = text(cell)
    if cell is UNSAVED or _STARTS_AS_VALUE.match(written):
        return True
    return bool(re.search(r"\d", written)) and (is_number(cell) or dates.is_date(cell))


def _is_label(cell: Any, dates: Dates) -> bool:
    written = text(cell)
    is_word = re.match(r"[^\W\d]{3}", written) and not re.fullmatch(COUNT_WORD, written.lower())
    return bool(is_word) and not _is_value(cell, dates)


def _without_figures(pieces: Sequence[str], label: str) -> list[ReportLine]:
    """A heading, perhaps with the titles of columns, or else a label whose value is text."""
    if len(pieces) == 2 and not _COLUMN_TITLE.fullmatch(pieces[1]):
        return _entry(label, [pieces[1]])
    title = pieces[0].strip(_FRAME + "-. ")
    # One with a date or a long number in it changes from day to day, so no setting could name it.
    if not _LETTER.search(title) or re.search(r"\d{3}|\d[-/.:]\d", title):
        return []
    return [Heading(title, pieces if len(pieces) > 1 else ())]


def _entry(label: str, values: list[Any]) -> list[ReportLine]:
    label = " ".join(label.split()).strip(_FRAME + ":.").removeprefix("- ")
    if counted := _COUNT_IN_LABEL.fullmatch(label):
        label, values = counted[1], [counted[2], *values]
    return [Entry(label, values)] if _LETTER.search(label) else []
