"""A report of labels and values as a table: a column for each figure, a row for each close."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from app.sources.closes import labels
from app.sources.closes.fields import FieldChoice
from app.sources.closes.names import FigureName
from app.sources.closes.report_figures import Order, figures_of, order_of
from app.sources.closes.report_lines import Entry, Heading, ReportLine, report_lines
from app.sources.errors import TooBigError
from app.sources.formats.sheets import Grid, Sheet
from app.sources.tables.cells import is_number, text
from app.sources.tables.dates import Dates

MOST_LINES = 20_000
MOST_FIGURES = 2000
_MOST_CELLS = 1_000_000
_COLUMN_TITLES = {"name", "description", "type", "field", "label", "method", "count", "qty"}
_COLUMN_TITLES |= {"item", "amount", "expected"}
_WHOLE_STORE = re.compile(
    rf"all {labels.REGISTER_WORD}s.*|((store|grand|day) )?totals?|(store )?summary|combined.*"
    "|consolidated.*"
)

Lines = Sequence[ReportLine]


def read_report(sheet: Sheet, dates: Dates, choice: FieldChoice) -> Grid:
    """Row 0 holds a FigureName for each column."""
    rows = list(islice(chain.from_iterable(sheet.batches()), MOST_LINES + 1))
    if len(rows) > MOST_LINES:
        raise TooBigError(f"it has no row of headers, and over {MOST_LINES:,} rows")
    lines = report_lines(rows, sheet.delimiter, dates)
    report = _Report(order_of(_entries(lines)), choice.is_date_label)
    closes = [report.figures(part) for part in report.split(lines)]
    names = [name for name in dict.fromkeys(chain.from_iterable(closes)) if choice.keeps(name)]
    if len(names) > MOST_FIGURES or len(names) * len(closes) > _MOST_CELLS:
        raise TooBigError(f"it has no row of headers, and {len(names):,} different labels")
    table = [names, *([close.get(name, "") for name in names] for close in closes)]
    return Grid(table if names else [], sheet.name, delimiter=sheet.delimiter, keyed=True)


def _entries(lines: Lines) -> list[Entry]:
    return [line for line in lines if isinstance(line, Entry)]


class _Report:
    def __init__(self, order: Order, is_date_label: Callable[[str], bool]) -> None:
        self._order = order
        self._is_date_label = is_date_label

    def figures(self, lines: Lines) -> dict[FigureName, Any]:
        """One close's cells. A section lasts until the next heading."""
        found: dict[tuple[str, str], list[Any]] = defaultdict(list)
        section = ""
        titles: Sequence[str] = ()
        for line in lines:
            if isinstance(line, Heading):
                # "Tender  Count  Amount" under TENDERS only gives the titles of its columns.
                title = line.title.lower()
                if not (line.columns and (title in _COLUMN_TITLES or title in section.lower())):
                    section = line.title
                titles = line.columns
            elif self._identifies(line):
                # Each page's heading may give these again.
                value = _identity(line.values)
                if value not in found["", line.label]:
                    found["", line.label].append(value)
            else:
                for label, value in figures_of(line, titles, self._order):
                    found[section, label].append(value)
        return {
            FigureName(label, section, repeat if len(values) > 1 else 0): value
            for (section, label), values in found.items()
            for repeat, value in enumerate(values, 1)
        }

    def split(self, lines: Lines) -> list[Lines]:
        """The closes in a file that has one after another, for several days or registers.

        A new one starts where the date or the register is given again. That is also how a new page
        starts, so the cut stands only if the parts give the same labels different values.
        """
        markers = [entry.label for entry in _entries(lines) if self._starts_a_close(entry)]
        marker = next((label for label, times in Counter(markers).items() if times > 1), None)
        if marker is None:
            return [lines]
        starts = [n for n, x in enumerate(lines) if isinstance(x, Entry) and x.label == marker]
        preamble = _entries(lines[: starts[0]])
        if _has_whole_store(lines, preamble):
            return [lines]
        leading = {entry.label for entry in preamble}
        cuts = [0, *(_cut_before(lines, n, leading) for n in starts[1:]), len(lines)]
        parts = self._join_pages([lines[start:end] for start, end in pairwise(cuts)])
        first, *others = (self._trade_labels(part) for part in parts)
        if not others or not all(first & other for other in others):
            return [lines]
        # A date that stands once, above the first register, is every register's.
        shared = [entry for entry in preamble if self._is_date_label(entry.label)]
        closes: list[Lines] = []
        for part in parts:
            own = {entry.label for entry in _entries(part)}
            closes += self.split([*(entry for entry in shared if entry.label not in own), *part])
        return closes

    def _join_pages(self, parts: Sequence[Lines]) -> list[Lines]:
        """A part that contradicts nothing in the one before it is its next page, or a reprint."""
        joined = [list(parts[0])]
        before = self.figures(parts[0])
        for part in parts[1:]:
            after = self.figures(part)
            common = [n for n in before.keys() & after.keys() if not labels.names_printing(n.label)]
            if any(before[name] != after[name] for name in common):
                joined.append(list(part))
                before = after
            elif any(
                not labels.names_printing(name.label) for name in after.keys() - before.keys()
            ):
                joined[-1] += part
                before |= after
        return list(joined)

    def _trade_labels(self, lines: Lines) -> set[str]:
        return {
            entry.label
            for entry in _entries(lines)
            if any(map(is_number, entry.values))
            and not (self._identifies(entry) or labels.names_printing(entry.label))
        }

    def _starts_a_close(self, entry: Entry) -> bool:
        return self._identifies(entry) and (
            self._is_date_label(entry.label) or labels.names_register(entry.label)
        )

    def _identifies(self, entry: Entry) -> bool:
        """Whether it says which close this is. "Drawer 248.50" does not: that is an amount."""
        if self._is_date_label(entry.label):
            return True
        return labels.names_origin(entry.label) and not _has_amount(entry)


def _identity(values: Sequence[Any]) -> Any:
    """A date or a register's name as one cell, without any remark beside it."""
    parts = [value for value in values if re.search(r"\d", text(value))] or values
    return parts[0] if len(parts) == 1 else " ".join(map(text, parts))


def _has_amount(entry: Entry) -> bool:
    return any(labels.has_cents(text(value)) for value in entry.values)


def _has_whole_store(lines: Lines, preamble: Sequence[Entry]) -> bool:
    """Whether the store's own figures stand above or below those of its registers."""
    if any(map(_has_amount, preamble)):
        return True
    if len({text(x.values[0]) for x in _entries(lines) if labels.names_register(x.label)}) < 2:
        return False
    # A heading that comes only once is no register's own.
    headings = Counter(labels.words(line.title) for line in lines if isinstance(line, Heading))
    below = {
        labels.words(line.title)
        for line, after in pairwise(lines)
        if isinstance(line, Heading) and not (isinstance(after, Entry) and after in preamble)
    }
    return any(headings[title] == 1 and _WHOLE_STORE.fullmatch(title) for title in below)


def _cut_before(lines: Lines, marker: int, leading: set[str]) -> int:
    """Where a close starts: at its titles, or a label that the first has above its marker."""
    remaining = set(leading)
    while isinstance(above := lines[marker - 1], Heading) or above.label in remaining:
        if isinstance(above, Entry):
            remaining.remove(above.label)
        marker -= 1
    return marker
