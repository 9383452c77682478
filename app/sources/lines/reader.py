"""Sales or buys, as files and queries read them: finding the headers, and merging a day's parts."""

from collections.abc import Mapping
from functools import lru_cache, partial

from app.core.readings import DataType, Lines, Reading
from app.core.settings import LineSettings
from app.sources.formats.sheets import Row, Sheet
from app.sources.lines.columns import LineHeaders
from app.sources.lines.layout import CellParsers, LineLayout
from app.sources.lines.overlap import merge_lines
from app.sources.tables.cells import text
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Located, Part
from app.sources.tables.unsupported_layouts import fixed_width


class LineReader:
    any_suffix = False
    equal_files_are_copies = True

    def __init__(self, kind: DataType, settings: LineSettings, dates: Dates) -> None:
        self.dates = dates
        self.headers = LineHeaders(kind, settings)
        self.files_add_up = settings.files_add_up
        self._section = kind.section
        self._parsers = CellParsers(dates)
        self._layout = lru_cache(maxsize=16)(partial(LineLayout, self.headers, self._parsers))

    def score(self, row: Row) -> int:
        return self.headers.score(row)

    def layout(self, headers: Row) -> LineLayout:
        return self._layout(tuple(map(text, headers)))

    def locate(self, sheet: Sheet) -> Located:
        header = self._header_row(sheet)
        fault = self.layout(sheet.head[header] if sheet.head else ()).fault
        unsupported = fixed_width(sheet, self) if fault else None
        return Located(sheet, header, sheet.head[:header], unsupported)

    def merge(self, files: Mapping[str, list[Part]]) -> Reading:
        found = {name: [p for p in parts if isinstance(p, Lines)] for name, parts in files.items()}
        return merge_lines(found, self._section, add_up=self.files_add_up)

    def release(self) -> None:
        self._parsers.release()

    def _header_row(self, sheet: Sheet) -> int:
        """The first row that fits, or else the one with most known headers, and then most cells."""
        ranks = []
        for number, row in enumerate(sheet.head):
            score = self.score(row)
            if score > 1 and not self.layout(row).fault:
                return number
            ranks.append((score, sum(bool(text(cell)) for cell in row)))
        return ranks.index(max(ranks)) if ranks else 0
